"""Times an impact to a fraction of a millisecond, in the waveform."""

import numpy as np

from flipper.events import Samples
from flipper.hearing.spectra import RATE_HZ

SEARCH_S = 0.004  # to either side of where the network put it
BEFORE_S, AFTER_S = 0.012, 0.007
_CLEAR_RISE = 3.0  # in power. Any less could be an echo of something else
_RUSTLE = 0.004  # of the peak's power. The air that a hand pushes ahead of it is not yet the impact
_SIGMA_S = 0.001


def refine(samples: Samples, t: float, sigma_s: float) -> tuple[float, float]:
    """`samples`, shape (channels, n), run from `BEFORE_S` before `t` to `AFTER_S` after.

    Returns a better time and sigma. The impact is at the likeliest step in the variance of the waveform's slope.
    """
    slopes = np.square(np.diff(samples), dtype=np.float64).sum(axis=0)
    energy = np.cumsum(slopes + _RUSTLE * slopes.max() + 1e-20)
    cuts = np.arange(round((BEFORE_S - SEARCH_S) * RATE_HZ), round((BEFORE_S + SEARCH_S) * RATE_HZ))
    rest = len(energy) - cuts
    before, after = energy[cuts - 1] / cuts, (energy[-1] - energy[cuts - 1]) / rest + 1e-20
    best = np.where(after > before, cuts * np.log(before) + rest * np.log(after), np.inf).argmin()
    if after[best] < _CLEAR_RISE * before[best]:
        return t, sigma_s
    return t - BEFORE_S + int(cuts[best] + 1) / RATE_HZ, _SIGMA_S
