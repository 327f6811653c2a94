"""Doubts a whistle or a toot that begins inside another and adds little: one breath often wavers."""

from dataclasses import replace

from flipper.events import RASPBERRY, WHISTLE
from flipper.hearing.onsets import Onset, log_odds, logistic
from flipper.hearing.timbre import Timbre, decibels

# Set by hand on the bench's train split. A breath counted twice can win a race, and one missed only loses it.
_BREATH_S, _LONGEST_BREATH_S = 0.6, 2.0
_HELD_DB = -12.0  # against its start, a long breath that is still going
_DOUBT = 1.5  # in log odds
_PLAIN_DB = 6.0


class Repeats:
    def __init__(self) -> None:
        self._latest = dict.fromkeys((WHISTLE, RASPBERRY), (float("-inf"), 0.0))  # its time and level

    def doubt(self, onset: Onset, timbre: Timbre) -> Onset:
        for action in self._latest.keys() & onset.chances:
            chance = onset.chances[action]
            began_s, level_db = self._latest[action]
            held = decibels(timbre.before.sum()) > level_db + _HELD_DB
            if onset.t - began_s < (_LONGEST_BREATH_S if held else _BREATH_S):
                racing = onset.t - began_s < _BREATH_S  # a rival would have begun by then
                shift = _DOUBT * ((0.5 if held else 1) * racing * min(timbre.rise_db / _PLAIN_DB, 1) - 1)
                onset = replace(onset, chances={action: logistic(log_odds(chance, 7) + shift)})
            if chance > 0.5:
                self._latest[action] = onset.t, timbre.added_db
        return onset
