"""A microphone's real sample rate, from when its samples arrive. Some drivers state a wrong one."""

from collections import deque
from dataclasses import dataclass

import numpy as np

# Reasoned from how drivers deliver, not fitted.
HISTORY_S = 4.0
WINDOW_S = 0.25  # longer than a burst of Bluetooth's, so that each has a packet that did not wait
FEWEST_WINDOWS = 4
STRAIGHT_S = 0.005  # the least loss that counts as one, 20 ms, leaves a larger residual than this
STRAIGHT_SHARE = 0.04  # of the error that the line explains: a very wrong rate may have more jitter
USUAL_RATES = (8_000, 11_025, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000, 88_200, 96_000, 192_000)
NEAR_USUAL = 0.04


@dataclass(frozen=True)
class Line:
    period_s: float  # of one sample
    end_s: float  # the earliest that the latest sample could have arrived

    @property
    def nominal_rate(self) -> int:
        usual = min(USUAL_RATES, key=lambda rate: abs(rate * self.period_s - 1))
        return usual if abs(usual * self.period_s - 1) < NEAR_USUAL else round(1 / self.period_s)


class Arrivals:
    """Against the sample count, the earliest arrivals lie on a line whose slope is the rate. A loss is a step."""

    def __init__(self) -> None:
        self._count = 0
        self._recent: deque[tuple[int, float]] = deque()

    def note(self, count: int, arrived_s: float) -> None:
        self._count += count
        self._recent.append((self._count, arrived_s))
        while self._recent[0][1] < arrived_s - HISTORY_S:
            self._recent.popleft()

    def forget(self) -> None:
        self._recent.clear()

    def line(self, assumed_period_s: float) -> Line | None:
        """None unless the recent arrivals are straight."""
        counts, times_s = (np.array(self._recent) - self._recent[-1]).T
        numbers = -times_s // WINDOW_S
        windows = [np.flatnonzero(numbers == number) for number in np.unique(numbers)]
        if len(windows) < FEWEST_WINDOWS:
            return None
        period_s = assumed_period_s
        for _ in range(3):  # which packet is earliest depends on the slope
            late_s = times_s - counts * period_s
            earliest = [window[late_s[window].argmin()] for window in windows]
            period_s, offset_s = np.polyfit(counts[earliest], times_s[earliest], 1)
        residual_s = np.abs(times_s[earliest] - counts[earliest] * period_s - offset_s).max()
        explained_s = abs((period_s - assumed_period_s) * counts[0])
        if residual_s > max(STRAIGHT_S, STRAIGHT_SHARE * explained_s):
            return None
        return Line(float(period_s), self._recent[-1][1] + float(offset_s))
