"""Plain spectra, in decibels over the room's noise. Profiles store these, so a change here needs a new key there."""

from collections import deque
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from flipper.events import Samples
from flipper.hearing.measurements import LOWEST_DB, MEL_BANDS

RATE_HZ = 16_000
WINDOW, HOP = 512, 320
FRAME_S = HOP / RATE_HZ
FIRST_FRAME_S = (HOP - WINDOW / 2) / RATE_HZ  # from the first sample to the middle of the first frame
BANDS = MEL_BANDS
EDGES_HZ = 700 * np.expm1(np.linspace(np.log1p(80 / 700), np.log1p(7400 / 700), BANDS + 2))  # even in mels
SPEECH_BANDS = slice(6, 44)  # about 300 to 3400 Hz, which every microphone has
DEPTH = 1e-7  # of the loudest recent band. The noise is taken to be no fainter, so digital silence is a quiet room

_REMEMBERED = 200  # frames: the noise is the quietest moment of the last 4 s
_SILENCE = 1e-14


def band_powers(samples: Samples) -> Samples:
    """From shape (channels, n) to (frames, BANDS). The first `WINDOW - HOP` samples only lead in."""
    window, bands = _filters()
    bins = np.fft.rfft(sliding_window_view(samples, WINDOW, axis=1)[:, ::HOP] * window)
    return np.asarray((bins.real**2 + bins.imag**2).mean(axis=0) @ bands + _SILENCE, np.float32)


def usual_powers(powers: Samples) -> Samples:
    """One number for each frame, which a hum or a whistle hardly moves."""
    return np.asarray(np.exp(np.log(powers[..., SPEECH_BANDS]).mean(axis=-1)))


def over_noise_db(powers: Samples, noise: float) -> Samples:
    return np.asarray(10 * np.log10(powers / np.float32(noise) + np.float32(10 ** (LOWEST_DB / 10))), np.float32)


class Levels:
    """Follows one unbroken stream."""

    def __init__(self) -> None:
        self._tail: Samples | None = None
        self._usual: deque[float] = deque(maxlen=_REMEMBERED)
        self._loudest: deque[float] = deque(maxlen=_REMEMBERED)

    def push(self, samples: Samples) -> Samples:
        """Takes whole hops at `RATE_HZ`, shape (n, channels). Gives shape (frames, BANDS)."""
        rows = samples.T
        if self._tail is None or len(self._tail) != len(rows):
            self._tail = rows[:, WINDOW - HOP : 0 : -1]
        rows = np.concatenate([self._tail, rows], axis=1)
        self._tail = rows[:, HOP - WINDOW :]
        powers = band_powers(rows)
        for frame, usual in zip(powers, usual_powers(powers).tolist(), strict=True):
            self._usual.append(usual)
            self._loudest.append(float(frame.max()))
            frame[:] = over_noise_db(frame, max(min(self._usual), DEPTH * max(self._loudest), 100 * _SILENCE))
        return powers


@cache
def _filters() -> tuple[Samples, Samples]:
    window = np.hanning(WINDOW + 2)[1:-1]
    hz = np.fft.rfftfreq(WINDOW, 1 / RATE_HZ)
    bands = np.stack([np.interp(hz, EDGES_HZ[band : band + 3], [0, 1, 0]) for band in range(BANDS)], axis=1)
    return (window / np.linalg.norm(window)).astype(np.float32), (bands / bands.sum(axis=0)).astype(np.float32)
