"""Picks events out of a network's scores: a contact of the hands, or the forming of the lips.

In every frame a network gives the odds that one has just happened, and how long ago. Each is reported once.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

AGE_UNIT_S = 0.05
LEAST_CHANCE, SURE = 0.04, 0.9
GROWN, FADED = 1.2, 0.7  # against the reading before: more may be to come, or the peak has passed
SAME_WITHIN_S = 0.11  # nobody strikes twice in less
SURPASSED_BY = 4.0  # a reading that is this much likelier than the last report is no echo of it


@dataclass(frozen=True)
class Ages:
    """A network knows of events from `youngest_s` to `oldest_s` ago. One that is `ripe_s` old has shown what it was."""

    youngest_s: float
    ripe_s: float
    oldest_s: float


HAND_AGES, LIP_AGES = Ages(-0.02, 0.055, 0.165), Ages(0.0, 0.11, 0.25)


@dataclass(frozen=True, eq=False)
class Spotted:
    t: float
    sigma_s: float
    chances: tuple[float, ...]  # of each of the network's two kinds of event

    @property
    def chance(self) -> float:
        return sum(self.chances)

    def timed(self, earliest_s: float) -> tuple[float, float]:
        """Its time and the doubt of it, where nothing may be timed before `earliest_s`."""
        return max(self.t, earliest_s), self.sigma_s + max(0.0, earliest_s - self.t)


def chances_from(log_odds: Sequence[float]) -> tuple[float, ...]:
    """The odds are of each against none of them."""
    odds = [math.exp(min(one, 30)) for one in log_odds]
    total = 1 + sum(odds)
    return tuple([one / total for one in odds])


class Spotter:
    def __init__(self, ages: Ages) -> None:
        self._ages = ages
        self._last: Spotted | None = None
        self.unripe: Spotted | None = None

    def push(self, t: float, scores: Sequence[float]) -> Spotted | None:
        """`scores` are the two log odds, the age and the logarithm of its mean error."""
        age_s, error_s = AGE_UNIT_S * scores[2], AGE_UNIT_S * math.exp(scores[3])
        found = Spotted(t - age_s, error_s * math.sqrt(math.pi / 2), chances_from(scores[:2]))
        last, before = self._last, self.unripe
        echo = last and found.t - last.t < SAME_WITHIN_S and found.chance < SURPASSED_BY * last.chance
        fresh = not echo and found.chance > max(LEAST_CHANCE, FADED * before.chance if before else 0)
        self.unripe = found if fresh else before
        growing = fresh and GROWN * (before.chance if before else 0) < found.chance < SURE
        return self.finish() if self.unripe and not growing and t - self.unripe.t >= self._ages.ripe_s else None

    def finish(self) -> Spotted | None:
        """Reports the event that is waiting, as it seems now."""
        found, self.unripe = self.unripe, None
        self._last = found or self._last
        return found
