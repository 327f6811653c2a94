"""Measures the colour of a sound, in a way that does not depend on the network."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from flipper.events import Samples
from flipper.hearing.spectra import RATE_HZ

# Profiles store these measurements. Other bands or windows need a new key in `measurements.py`.
EDGES_HZ = (45, 140, 235, 330, 455, 610, 800, 1050, 1360, 1770, 2300, 2950, 3800, 5100, 7000)
_WINDOW, _WINDOWS = 512, 4  # one before the onset, one from it, and two more that are averaged
_SPANS = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0.5, 0.5]], np.float32)
BEFORE_S = (_WINDOW + 48) / RATE_HZ
AFTER_S = _WINDOWS * _WINDOW / RATE_HZ - BEFORE_S
BANDS = len(EDGES_HZ) - 1
_DEPTH_DB = 35  # bands further below a take's loudest say more of the room than of the sound
_BURIED_DB = 20
_STILL_SOUNDING = np.array([[0.8], [0.5]], np.float32)  # of what sounded before the onset, in each window after it


@dataclass(frozen=True, eq=False)
class Timbre:
    """Power in each band."""

    before: Samples  # shape (bands,)
    during: Samples  # shape (2, bands): in the first 30 ms, and in the next 60
    microphones: tuple["Timbre", ...] = ()  # at each, if there are several. The rest is of their mean

    @cached_property
    def added_db(self) -> float:
        return float(decibels(np.maximum(self.during - self.before, 0).sum(axis=1).max()))

    @property
    def level_shows(self) -> bool:
        """Whether `added_db` says how loud it was. Under a louder sound that is dying away, it seems to add nothing."""
        return self.added_db > float(decibels(self.before.sum())) - _BURIED_DB

    @property
    def lingering(self) -> Samples:
        """What `during` would be had nothing begun."""
        return self.before * _STILL_SOUNDING

    @cached_property
    def rise_db(self) -> float:
        return float(self.apart_db(np.minimum(self.lingering, self.during)))

    def at_nearest_microphones(self) -> "Timbre":
        """Each microphone counts by how much the sound added there, which leaves out much of the neighbours' sounds."""
        if not self.microphones:
            return self
        shares = 10 ** (np.array([one.added_db - self.added_db for one in self.microphones], np.float32) / 10)
        powers = np.array([np.vstack([one.before, one.during]) for one in self.microphones])
        power = np.tensordot(shares / shares.sum(), powers, 1)
        return Timbre(power[0], power[1:])

    def apart_db(self, expected: Samples) -> Samples:
        """The root mean square of how far `during` is from each expectation, shape (..., 2, bands)."""
        depth = self.during.max() * 10 ** (-_DEPTH_DB / 10) + 1e-14
        errors = np.log10((expected + depth) / (self.during + depth))
        return np.asarray(10 * np.sqrt(np.square(errors).sum(axis=(-2, -1)) / self.during.size))


def decibels(power: Samples | float) -> Samples:
    return np.asarray(10 * np.log10(np.add(power, 1e-14)), dtype=np.float32)


def measure(samples: Samples) -> Timbre:
    """`samples`, shape (channels, n), run from `BEFORE_S` before the onset to `AFTER_S` after."""
    window, bands = _tools()
    bins = np.fft.rfft(samples.reshape(len(samples), _WINDOWS, _WINDOW) * window)
    powers = _SPANS @ ((bins.real**2 + bins.imag**2) @ bands)
    power = powers.mean(axis=0)
    return Timbre(power[0], power[1:], tuple(Timbre(one[0], one[1:]) for one in powers) if len(powers) > 1 else ())


@cache
def _tools() -> tuple[Samples, Samples]:
    # The window is flat but for 3 ms at each end, since an impact is over almost as it begins.
    from_end = np.minimum(np.arange(_WINDOW), np.arange(_WINDOW)[::-1]) + 0.5
    window = np.sin(np.pi / 2 * np.minimum(from_end / 48, 1)) ** 2 * np.sqrt(2) / _WINDOW
    band_of_bin = np.searchsorted(EDGES_HZ, np.fft.rfftfreq(_WINDOW, 1 / RATE_HZ)) - 1
    return window.astype(np.float32), (band_of_bin[:, None] == np.arange(BANDS)).astype(np.float32)
