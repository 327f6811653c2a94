"""Frame stamps that can be trusted to rise."""

import math

USUAL_FRAME_S = 1 / 30
LEAST_STEP_S = 0.002  # MediaPipe counts whole milliseconds, and refuses the same one twice
LONGEST_HOLE_S = 3600.0  # a leap beyond this is a broken stamp, not a pause in the recording


class RisingStamps:
    """Repairs stamps that are missing, repeat, run backwards or leap, and leaves good ones alone."""

    def __init__(self, frame_s: float = USUAL_FRAME_S) -> None:
        self._frame_s = frame_s
        self._highest_s = -math.inf
        self._last_s: float | None = None

    def repair(self, stamp_s: float | None) -> float:
        last_s = self._last_s
        if stamp_s is not None and stamp_s > self._highest_s and 0 <= stamp_s < (last_s or 0) + LONGEST_HOLE_S:
            self._highest_s = stamp_s
            self._last_s = stamp_s if last_s is None else max(stamp_s, last_s + LEAST_STEP_S)
        else:
            self._last_s = 0.0 if last_s is None else last_s + self._frame_s
        return self._last_s
