"""The peak at which automatic gain holds loud sounds. It is cut by as much as a sound overshoots that."""

from collections import deque
from statistics import NormalDist

import numpy as np

from flipper.events import Samples
from flipper.hearing.measurements import Floats
from flipper.hearing.mending.floor import FRAMES

CLIPPED = 0.98

_USUAL = 0.25  # of full scale: an assumption, to begin with
_CREST = 3.0  # of noise: its peak over its deviation


class Ceiling:
    def __init__(self) -> None:
        self._peaks = deque([_USUAL] * 5, maxlen=200)  # of loud steps
        self._level = _USUAL
        self._owed_db = 0.0

    def note_loud(self, step: Samples) -> None:
        self._peaks.append(float(np.abs(step).max()))
        self._level = sorted(self._peaks)[len(self._peaks) * 3 // 4]  # most of the lower ones are echoes

    def cuts_db(self, step: Samples) -> Floats:
        """For each frame, the cut that the frame before it has called for."""
        sizes = np.abs(step[: len(step) // FRAMES * FRAMES]).reshape(FRAMES, -1)
        peaks = [_unclipped(frame) for frame in sizes]
        cuts_db = np.r_[self._owed_db, 20 * np.log10(np.maximum(np.divide(peaks, self._level), 1))]
        self._owed_db = cuts_db[-1]
        return np.asarray(cuts_db[:-1])


def _unclipped(sizes: Samples) -> float:
    """The peak that a frame would have had, from the share of it that was clipped."""
    if (peak := float(sizes.max())) < CLIPPED:
        return peak
    share = min(float(np.mean(sizes >= CLIPPED)), 0.95)
    return max(peak, _CREST / NormalDist().inv_cdf(1 - share / 2))
