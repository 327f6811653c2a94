"""Gathers the network's readings, frame after frame, into strokes: quick movements that may have ended in a contact."""

from dataclasses import dataclass

import numpy as np

from flipper.sight.gestures import Reading, chances_from
from flipper.sight.nets import Array

HOLD_S = 0.125  # how long after its contact a stroke in doubt is settled
PLAIN_CHANCE, PLAIN_SIGMA_S = 0.9, 0.02  # a stroke this plain is settled as soon as it shows
LEAST_CHANCE = 0.03
AGREEING_S = 0.06  # readings that differ by less are of one stroke
SHOWS_AFTER_S = 0.055  # a frame this long after a contact shows that the hands stopped
SAME_STROKE_S = 0.14  # nobody slaps or claps twice in less


@dataclass(frozen=True, eq=False)
class Stroke:
    t: float
    sigma_s: float
    log_odds: Array  # of each of HAND_ACTIONS, by motion alone

    @property
    def chance(self) -> float:
        return float(chances_from(self.log_odds).sum())


class Strokes:
    def __init__(self) -> None:
        self.waiting: Stroke | None = None  # as it seems so far
        self._readings: list[Reading] = []
        self._last: Stroke | None = None

    def add(self, reading: Reading) -> None:
        if self._readings or self._is_new(reading):
            self._readings.append(reading)
            self.waiting = self._gathered()

    def settle(self, now_s: float, *, early: bool = True) -> Stroke | None:
        """The stroke that has waited long enough, if there is one."""
        if (stroke := self.waiting) is None:
            return None
        plain = early and stroke.chance > PLAIN_CHANCE and stroke.sigma_s < PLAIN_SIGMA_S
        if now_s - stroke.t < (SHOWS_AFTER_S if plain else HOLD_S):
            return None
        self.waiting, self._readings = None, []
        if not self._is_new(stroke):
            return None
        self._last = stroke
        return stroke

    def _is_new(self, found: Reading | Stroke) -> bool:
        last = self._last
        echo = last is not None and found.t - last.t < SAME_STROKE_S and last.chance > found.chance / 4
        return found.chance > LEAST_CHANCE and not echo

    def _gathered(self) -> Stroke:
        best = max(filter(self._is_new, self._readings), key=lambda reading: reading.chance)
        agreeing = [reading for reading in self._readings if abs(reading.t - best.t) < AGREEING_S]
        times_s, sigmas_s, chances = np.array([(each.t, each.sigma_s, each.chance) for each in agreeing]).T
        weights = chances / sigmas_s**2
        t = float(np.average(times_s, weights=weights))
        # Readings share their frames, so several are no surer of the time than one.
        sigma_s = float(np.sqrt(np.average(sigmas_s**2 + (times_s - t) ** 2, weights=weights)))
        shown = [reading for reading in self._readings if reading.frame_s - t > SHOWS_AFTER_S] or [best]
        return Stroke(t, sigma_s, np.mean([reading.log_odds for reading in shown], axis=0))
