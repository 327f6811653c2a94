"""What the table has just done, when nobody has told the dealer that a race was on."""

import math
from copy import copy
from itertools import pairwise

from flipper.events import RAISE_HAND, Deed, Input
from flipper.table.replay_buffer import ReplayBuffer

LULL_S = 2.5  # deeds further apart than this belong to different races
OVER_AFTER_S = 1.2  # this long after a run's last deed, its sound and pictures are set aside
RULED_WITHIN_S = 12.0  # a run can be ruled on for this long after its last deed
BEFORE_S = 0.4  # a race is judged from this long before its first listed deed, for a fainter one may have come first
MOST_DEEDS = 40


class RecentDeeds:
    """The latest run of deeds, with the sound and pictures for its photo finish."""

    def __init__(self) -> None:
        self.deeds: tuple[Deed, ...] = ()
        self._recent = ReplayBuffer()
        self._kept: ReplayBuffer | None = None
        self._ruled_until_s = -math.inf

    @property
    def last_s(self) -> float:
        return self.deeds[-1].t if self.deeds else -math.inf

    def push(self, item: Input, shown_s: float) -> None:
        """`shown_s` is how far both the sound and a late camera's pictures have come."""
        self._recent.push(item)
        if self.deeds and self._kept is None and shown_s > self.last_s + OVER_AFTER_S:
            self._kept = self._recent.copy()

    def add(self, deed: Deed) -> None:
        if deed.action != RAISE_HAND and deed.t > self._ruled_until_s:
            earlier = self.deeds if deed.t - self.last_s < LULL_S else ()
            self.deeds, self._kept = tuple(sorted((*earlier, deed), key=lambda one: one.t))[-MOST_DEEDS:], None

    def start_s(self, now_s: float) -> float:
        """Where to begin judging a race that is named now."""
        begun = now_s - self.last_s < RULED_WITHIN_S
        return max((self.deeds[0].t if begun else now_s) - BEFORE_S, now_s - 2 * RULED_WITHIN_S, self._ruled_until_s)

    def since_lull_s(self, lull_s: float, before_s: float) -> float:
        """So long before the first deed after the latest such lull."""
        after_s = [later.t for first, later in pairwise(self.deeds) if later.t - first.t >= lull_s]
        return max(max(after_s, default=self.deeds[0].t) - before_s, self._ruled_until_s)

    def set_aside(self) -> "RecentDeeds":
        """The run as it is now, with its sound and pictures, to be ruled on later."""
        twin = copy(self)
        twin._kept = self._kept or self._recent.copy()
        return twin

    def buffer(self, finish_s: float | None) -> ReplayBuffer:
        kept = self._kept if finish_s is None or finish_s < self.last_s + OVER_AFTER_S else None
        return (kept or self._recent).copy()

    def forget(self, until_s: float) -> None:
        """Nothing up to then belongs to another race."""
        self.deeds = tuple(deed for deed in self.deeds if deed.t > until_s)
        self._kept, self._ruled_until_s = None, max(until_s, self._ruled_until_s)

    def forget_if_over(self, now_s: float) -> None:
        """Keeps the last moments, which may hold the start of a race not yet reported."""
        if now_s - self.last_s >= LULL_S:
            self.forget(now_s - LULL_S)
