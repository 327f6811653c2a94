"""The source's clock, in terms that both processes can read."""

import math
import time
from dataclasses import dataclass

MOST_LEAD_S = 0.1  # a simulation that cannot keep up slows the clock, so that the screen stays with it


@dataclass(frozen=True)
class Pace:
    origin_s: float  # `time.perf_counter`, which all processes share, when the source's clock stood at 0
    limit_s: float = math.inf

    def now_s(self) -> float:
        return min(time.perf_counter() - self.origin_s, self.limit_s)

    def after(self, reached_s: float) -> "Pace":
        """For a source with no clock of its own, which has been read as far as this."""
        limit_s = reached_s + MOST_LEAD_S
        return Pace(max(self.origin_s, time.perf_counter() - limit_s), limit_s)
