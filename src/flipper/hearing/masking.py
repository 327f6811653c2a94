"""Says when the room is too loud for an action to be heard."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from flipper.events import ACTIONS, Masked, Samples
from flipper.hearing.spectra import BAND_SHARES, BANDS_HZ
from flipper.hearing.stream import Stretch
from flipper.hearing.timbre import decibels

# All by action, in the order of ACTIONS.
_BANDS_HZ = ((75, 1500), (700, 6000), (900, 3000), (200, 5000))  # where each has its energy
_USUAL_DB = np.array([80.0, 82.0, 74.0, 66.0])  # at the microphone, as in `flipper.simulator.sounds`
_USUAL_NOISE_DB = 38.0
_QUIETEST_DB = -75.0  # any less noise is a gate's or a file's doing, and says nothing of the gain
# Half are missed when other sound in their band is this much louder than they are, and this is how fast that changes.
# Set by hand on the races of the bench's train split.
_HALF_MISSED_DB = np.array([3.0, 3.0, 8.0, 4.0])
_HALF_DROWNED_DB = np.array([-12.0, -12.0, -3.0, -10.0])  # the same for steady noise
_SLOPE_DB = 5.0
_LEAST_CHANCE = 0.1
_STEADY_S = 3.0  # noise that has had no lull for so long is the room's, and no player's
_DROWNING, _DROWNED_S = 0.2, 8.0  # the family is told when it hides this share of an action for this long


class Masking:
    """Expects each action to be as loud as those heard lately, so that it follows the microphone's gain."""

    def __init__(self) -> None:
        self._bands = np.stack([BAND_SHARES * (low < BANDS_HZ) * (high > BANDS_HZ) for low, high in _BANDS_HZ], axis=1)
        self._offsets_db = np.zeros(len(ACTIONS))
        self._heard = np.zeros(len(ACTIONS), int)
        self._expected_db: NDArray[np.float64] | None = None
        self._recent: deque[tuple[float, Samples]] = deque()  # each stretch's end, and its power by action
        self._drowned_s = 0.0

    def note(self, action: str, level_db: float) -> None:
        """An action was surely heard, and was this loud."""
        index = ACTIONS.index(action)
        self._heard[index] += 1
        self._offsets_db[index] += (level_db - _USUAL_DB[index] - self._offsets_db[index]) / min(self._heard[index], 8)
        heard = self._heard > 0
        self._expected_db = _USUAL_DB + np.where(heard, self._offsets_db, self._offsets_db[heard].mean())

    @property
    def drowned(self) -> bool:
        """Whether steady noise has long been loud enough to matter."""
        return self._drowned_s > _DROWNED_S

    def masked(self, stretch: Stretch) -> list[Masked]:
        """By any sound, and by the steady noise under it. There is none where there is little to fear."""
        expected_db, (start_s, end_s) = self._expected_db, (stretch.raw.start_s, stretch.raw.end_s)
        if expected_db is None:
            expected_db = _USUAL_DB + max(stretch.noise_db, _QUIETEST_DB) - _USUAL_NOISE_DB
        powers = stretch.power @ self._bands
        self._recent.append((end_s, powers.mean(axis=0)))
        while self._recent[0][0] < end_s - _STEADY_S:
            self._recent.popleft()
        steady = np.min([power for _, power in self._recent], axis=0)
        by_sound = _chances(decibels(powers.min(axis=0)) - expected_db - _HALF_MISSED_DB)
        by_noise = _chances(decibels(steady) - expected_db - _HALF_DROWNED_DB)
        drowning = max(by_noise.values(), default=0) > _DROWNING
        self._drowned_s = (self._drowned_s + end_s - start_s) * drowning
        found = Masked(start_s, end_s, by_sound), Masked(start_s, end_s, by_noise, by_device=True)
        return [one for one in found if one.miss_chances]


def _chances(over_db: NDArray[np.float64]) -> dict[str, float]:
    chances = np.minimum(1 / (1 + np.exp(-over_db / _SLOPE_DB)), 0.95)
    return dict(zip(ACTIONS, chances.tolist(), strict=True)) if chances.max() > _LEAST_CHANCE else {}
