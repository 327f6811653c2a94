"""Frame stamps that can be trusted to rise."""

import math
from collections import deque

USUAL_FRAME_S = 1 / 30
LEAST_STEP_S = 0.002  # MediaPipe counts whole milliseconds, and refuses the same one twice
LONGEST_HOLE_S = 3600.0  # a leap beyond this is a broken stamp, not a pause in the recording
TRIAL_S, IN_STEP_S = 1.0, 0.02  # stamps are in step if they and the arrivals part by less than this in a trial


class RisingStamps:
    """Repairs stamps that are missing, repeat, run backwards or leap, and leaves good ones alone."""

    def __init__(self, frame_s: float = USUAL_FRAME_S, from_s: float = 0.0) -> None:
        self._frame_s, self._from_s = frame_s, from_s
        self._highest_s = -math.inf
        self._last_s: float | None = None

    def repair(self, stamp_s: float | None) -> float:
        last_s = self._last_s
        latest_s = (last_s or self._from_s) + LONGEST_HOLE_S
        if stamp_s is not None and stamp_s > self._highest_s and 0 <= stamp_s < latest_s:
            self._highest_s = stamp_s
            self._last_s = stamp_s if last_s is None else max(stamp_s, last_s + LEAST_STEP_S)
        else:
            self._last_s = 0.0 if last_s is None else last_s + self._frame_s
        return self._last_s


class CaptureTimes:
    """When a camera's frames were taken, on the computer's clock.

    A frame that waited in a buffer arrives late. The driver's stamps tell by how much, but many are zero, or only
    count frames at a rate that the camera does not keep. They are used while they keep step with the arrivals.
    """

    def __init__(self) -> None:
        self._recent: deque[tuple[float, float]] = deque()  # each frame's arrival and stamp
        self._last_s = -math.inf

    def time_of(self, arrived_s: float, stamp_s: float | None) -> float:
        recent = self._recent
        if stamp_s is None or not math.isfinite(stamp_s) or (recent and stamp_s <= recent[-1][1]):
            recent.clear()
        else:
            recent.append((arrived_s, stamp_s))
            while recent[0][1] < stamp_s - 2 * TRIAL_S:
                recent.popleft()
        self._last_s = max(min(arrived_s, self._stamped_s()), self._last_s + LEAST_STEP_S)
        return self._last_s

    def _stamped_s(self) -> float:
        """The latest frame's time by its stamp, or infinity while the stamps have not earned trust."""
        if not self._recent:
            return math.inf
        stamp_s = self._recent[-1][1]
        older = [arrived - stamp for arrived, stamp in self._recent if stamp < stamp_s - TRIAL_S]
        newer = [arrived - stamp for arrived, stamp in self._recent if stamp >= stamp_s - TRIAL_S]
        return stamp_s + min(newer) if older and abs(min(older) - min(newer)) < IN_STEP_S else math.inf
