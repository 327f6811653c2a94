"""Where things stand. Every screen is laid out on one stage of 1600 by 900 units, whatever the window's size."""

from collections.abc import Sequence
from typing import NamedTuple

Point = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, centre: Point, w: float, h: float) -> "Box":
        return cls(centre[0] - w / 2, centre[1] - h / 2, w, h)

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def centre(self) -> Point:
        return self.x + self.w / 2, self.y + self.h / 2

    def at(self, across: float, down: float) -> Point:
        """The point at these shares of the width and the height."""
        return self.x + across * self.w, self.y + down * self.h

    def holds(self, point: Point) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    def inset(self, across: float, down: float | None = None) -> "Box":
        return Box.around(self.centre, self.w - 2 * across, self.h - 2 * (across if down is None else down))

    def moved(self, across: float, down: float) -> "Box":
        return Box(self.x + across, self.y + down, self.w, self.h)

    def fit(self, aspect: float) -> "Box":
        """The largest box of this width over height, in the middle."""
        h = min(self.h, self.w / aspect)
        return Box.around(self.centre, h * aspect, h)

    def towards(self, other: "Box", share: float) -> "Box":
        return Box(*(mine + (theirs - mine) * share for mine, theirs in zip(self, other, strict=True)))

    def columns(self, shares: int | Sequence[float], gap: float = 0) -> list["Box"]:
        """Side by side: so many equal parts, or parts in these proportions."""
        return [Box(x, self.y, w, self.h) for x, w in _parts(self.x, self.w, shares, gap)]

    def rows(self, shares: int | Sequence[float], gap: float = 0) -> list["Box"]:
        return [Box(self.x, y, self.w, h) for y, h in _parts(self.y, self.h, shares, gap)]

    def centred_row(self, count: int, most_w: float, gap: float = 0) -> list["Box"]:
        """Equal columns no wider than `most_w`, gathered in the middle."""
        w = min(self.w, count * most_w + (count - 1) * gap)
        return Box.around(self.centre, w, self.h).columns(count, gap)


def _parts(start: float, length: float, shares: int | Sequence[float], gap: float) -> list[tuple[float, float]]:
    weights = [1.0] * shares if isinstance(shares, int) else shares
    parts = []
    for weight in weights:
        size = (length - gap * (len(weights) - 1)) * weight / sum(weights)
        parts.append((start, size))
        start += size + gap
    return parts


STAGE = Box(0, 0, 1600, 900)
# A usual page. Notices and captions come and go above the title.
NOTICE = Box(20, 2, 1560, 62)
TITLE = Box(200, 56, 1200, 68)
BODY = Box(60, 136, 1480, 624)
FOOT = Box(60, 780, 1480, 96)
