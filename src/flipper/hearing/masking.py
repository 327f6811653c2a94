"""Says when the room is too loud, or the signal too clipped, for an action to be heard."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from flipper.events import ACTIONS, Samples
from flipper.hearing.spectra import BAND_SHARES, BANDS_HZ
from flipper.hearing.timbre import decibels

# All by action, in the order of ACTIONS.
_BANDS_HZ = ((75, 1500), (700, 6000), (900, 3000), (200, 5000))  # where each has its energy
_USUAL_DB = np.array([80.0, 82.0, 74.0, 66.0])  # at the microphone, as in `flipper.simulator.sounds`
_USUAL_NOISE_DB = 38.0
_QUIETEST_DB = -75.0  # any less noise is a gate's or a file's doing, and says nothing of the gain
# Half are missed when other sound in their band is this much louder than they are, and this is how fast that changes.
# Set by hand on the races of the bench's train split.
_HALF_MISSED_DB = np.array([3.0, 3.0, 8.0, 4.0])
_SLOPE_DB = 5.0
_LEAST_CHANCE = 0.1
_CLIPPED = 0.98
_BURIED_SHARE = 0.25  # of samples at full scale, at which nothing else can be heard


class Masking:
    """Expects each action to be as loud as those heard lately, so that it follows the microphone's gain."""

    def __init__(self) -> None:
        self._bands = np.stack([BAND_SHARES * (low < BANDS_HZ) * (high > BANDS_HZ) for low, high in _BANDS_HZ], axis=1)
        self._offsets_db = np.zeros(len(ACTIONS))
        self._heard = np.zeros(len(ACTIONS), int)
        self._expected_db: NDArray[np.float64] | None = None

    def note(self, action: str, level_db: float) -> None:
        """An action was surely heard, and was this loud."""
        index = ACTIONS.index(action)
        self._heard[index] += 1
        self._offsets_db[index] += (level_db - _USUAL_DB[index] - self._offsets_db[index]) / min(self._heard[index], 8)
        heard = self._heard > 0
        self._expected_db = _USUAL_DB + np.where(heard, self._offsets_db, self._offsets_db[heard].mean())

    def miss_chances(self, power: Samples, noise_db: float, raw: Samples) -> Mapping[str, float]:
        """For a stretch with these spectra and these samples. Empty where there is little to fear."""
        expected_db = self._expected_db
        if expected_db is None:
            expected_db = _USUAL_DB + max(noise_db, _QUIETEST_DB) - _USUAL_NOISE_DB
        over_db = decibels((power @ self._bands).min(axis=0)) - expected_db - _HALF_MISSED_DB
        clipped = np.count_nonzero(np.abs(raw) > _CLIPPED) / raw.size / _BURIED_SHARE
        chances = np.minimum(np.maximum(1 / (1 + np.exp(-over_db / _SLOPE_DB)), clipped), 0.95)
        return dict(zip(ACTIONS, chances.tolist(), strict=True)) if chances.max() > _LEAST_CHANCE else {}
