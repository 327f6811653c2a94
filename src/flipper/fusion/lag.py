"""Follows the camera's lag behind the microphone through a game, since exposure changes it."""

from collections.abc import Iterable

import numpy as np

from flipper.events import HAND_ACTIONS, Gesture, Sound
from flipper.fusion.clues import Floats, timing_density

LAGS_S = np.arange(-0.25, 0.45, 0.002)
# Assumptions: webcams are 30 to 150 ms late, and the lag drifts a little, and now and then jumps.
USUAL_LAG_S = 0.09
UNMEASURED_SIGMA_S = 0.06
MEASURED_SIGMA_S = 0.008
DRIFT = np.array([0.2, 0.6, 0.2])  # between one gesture and the next, over neighbouring lags
JUMP_CHANCE = 0.002
UNHEARD_PER_S = 1.5  # the likelihood left for a gesture whose own sound was not heard
LEAST_SIGMA_S = 0.012


class LagTracker:
    """Keeps a chance for every lag. Overlapping claps pair up in many ways, but only the true lag fits them all."""

    def __init__(self, measured_s: float | None) -> None:
        self._usual = self._around(USUAL_LAG_S, UNMEASURED_SIGMA_S)
        self._chances = self._usual if measured_s is None else self._around(measured_s, MEASURED_SIGMA_S)
        self._sum_up()

    @staticmethod
    def _around(lag_s: float, sigma_s: float) -> Floats:
        density = timing_density(LAGS_S - np.clip(lag_s, LAGS_S[0], LAGS_S[-1]), sigma_s)
        return np.asarray(density / density.sum())

    def observe(self, gesture: Gesture, sounds: Iterable[Sound]) -> None:
        """Takes a gesture on the camera's clock, once every sound that could be its own has been heard."""
        fit = np.full(len(LAGS_S), UNHEARD_PER_S)
        for sound in sounds:
            alike = sum(gesture.chances.get(a, 0.0) * sound.chances.get(a, 0.0) for a in HAND_ACTIONS)
            fit += alike * timing_density(gesture.t - sound.t - LAGS_S, max(gesture.sigma_s, LEAST_SIGMA_S))
        drifted = (1 - JUMP_CHANCE) * np.convolve(self._chances, DRIFT, "same") + JUMP_CHANCE * self._usual
        self._chances = drifted * fit / (drifted @ fit)
        self._sum_up()

    def _sum_up(self) -> None:
        low_s, self.lag_s, high_s = map(float, np.interp([0.16, 0.5, 0.84], np.cumsum(self._chances), LAGS_S + 0.001))
        self.sigma_s = (high_s - low_s) / 2
