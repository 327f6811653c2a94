"""Gives each seat's chance of having made a sound."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from flipper.events import WHISTLE, AudioBlock
from flipper.hearing.seats.cells import FINE, VIEWS, Cells, find_cells
from flipper.hearing.seats.excerpt import AFTER_S, History, cut, floor_db
from flipper.hearing.seats.layout import Direction, Nearness
from flipper.hearing.seats.scorer import Clue, score
from flipper.hearing.seats.voices import Timbre, measure_timbre
from flipper.hearing.seats.warm_up import layout_of, pitches_of, timbres_of
from flipper.hearing.seats.wiring import are_distinct
from flipper.profile import Profile

# The chance that every cue misleads, as when somebody claps over a neighbour's place.
DOUBT = 0.01

_SAME_ONSET_S = 1e-4


class SeatFinder:
    """Keeps the last few seconds of every channel, and says who made the sounds in them."""

    def __init__(self, profile: Profile) -> None:
        self._history = History()
        self._layout = layout_of(profile)
        self._timbres = timbres_of(profile)
        self._pitches = pitches_of(profile)

    def push(self, block: AudioBlock) -> None:
        """Takes the source's own channels and rate, not lined up."""
        self._history.push(block)

    def seat_chances(
        self, t: float, actions: Iterable[str], others_s: Sequence[float] = ()
    ) -> dict[str, tuple[float, ...]]:
        """By action, each seat's chance of having made the sound that began at `t`, were it that action.

        Call it once every channel has been pushed to 120 ms past `t`; later sound is never used. `others_s` are the
        onsets of other sounds nearby. An action is left out where nothing tells the seats apart.
        """
        chances = {}
        for action, clues in self.clues(t, actions, others_s).items():
            scores = np.sum([score(clue, action) for clue in clues], axis=0, dtype=np.float64)
            odds = np.exp(scores - scores.max())
            if np.isfinite(odds).all():
                chances[action] = tuple(((1 - DOUBT) * odds / odds.sum() + DOUBT / len(odds)).tolist())
        return chances

    def clues(self, t: float, actions: Iterable[str], others_s: Sequence[float]) -> dict[str, list[Clue]]:
        """What each cue measures, before it is weighed."""
        clip, layout = self._history.clip, self._layout
        if not clip.start_s <= t < clip.end_s or not (layout or self._timbres):
            return {}
        channels = list(range(clip.samples.shape[1]))
        delays_s = [0.0] * len(channels)
        if layout is not None and len(layout.places.sources) == len(channels) and len(layout.places.live) > 1:
            channels, delays_s = layout.places.live, layout.delays_s.tolist()
        else:
            layout = None
        rows = cut(clip, t, delays_s, channels)
        if not rows.any():
            return {}
        if layout is not None and not are_distinct(rows):
            layout = None
        nearby_s = [other - t for other in others_s if _SAME_ONSET_S < abs(other - t) and other - t < AFTER_S]

        @cache
        def cells(views: tuple = VIEWS) -> Cells:
            return find_cells(rows, nearby_s, views)

        @cache
        def place_clue(cue: Direction | Nearness) -> Clue:
            return cue.clue(cells())

        @cache
        def timbre() -> Timbre:
            return measure_timbre(rows, floor_db(clip, t, channels))

        clues = {}
        for action in actions:
            found = [place_clue(cue) for cue in layout.cues_for(action)] if layout else []
            if action == WHISTLE and self._pitches:
                found.append(self._pitches.clue(cells((FINE,))))
            if action in self._timbres:
                found.append(self._timbres[action].clue(timbre(), nearby_s))
            if found:
                clues[action] = found
        return clues
