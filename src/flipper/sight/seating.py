"""Which part of the picture is whose. A seat is a place: it stays put while its player leans, ducks or leaves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import numpy as np

from flipper.sight.nets import Face, Nets
from flipper.sight.picture import Picture

REACH_FACES = 2.75  # how far to either side of their face a player's hands are looked for
SETTLED_AFTER_S = 1.5  # a face that has kept its place this long is not passing by
HOME_FOLLOWS_S = 6.0  # far longer than a lean
BEHIND_BELOW = 0.6  # of the players' usual size of face. A small child's is about 0.75 of an adult's
NEWCOMER_BELOW = 0.8  # of the size of the face that the seat last held

Span = tuple[float, float]


def is_same(one: Face, other: Face) -> bool:
    return math.dist((one.x, one.y), (other.x, other.y)) < 0.6 * max(one.size, other.size)


def survey(nets: Nets, picture: Picture, known: Sequence[Face], wanted: int, homes: Sequence[Face] = ()) -> list[Face]:
    """Every face in the picture. The far ones show only in a part of it, so parts are tried if some are missing.

    `homes` are where the missing ones usually are, and those are tried first.
    """
    found, width, height = list(known), picture.width, picture.height
    side = min(width, max(height, round(0.56 * width)))
    near = [np.clip(home.centre + np.outer([-1, 1], [3, 3]) * home.size, 0, (width, height)).ravel() for home in homes]
    parts = [(0, 0, width, height), (0, 0, side, height), (width - side, 0, width, height)]
    for left, top, right, bottom in dict.fromkeys([*(tuple(map(int, box)) for box in near), *parts]):
        for face in (
            nets.faces(picture.pixels[top:bottom, left:right], left, top) if left < right and top < bottom else ()
        ):
            if not any(is_same(face, other) for other in found):
                found.append(face)
        if len(found) >= wanted:
            break
    return found


def at_the_table(faces: Sequence[Face], seats: int) -> list[Face]:
    """Leaves out whoever is far behind the rest."""
    sizes = sorted((face.size for face in faces), reverse=True)[:seats]
    return [face for face in faces if face.size >= BEHIND_BELOW * median(sizes)]


@dataclass(frozen=True)
class _FaceTrack:
    face: Face
    first: Face
    since_s: float


class Seating:
    def __init__(self, seats: int, spans: Sequence[Span], *, equal_columns: bool) -> None:
        self._fixed = equal_columns
        self._laid_out = not equal_columns and len(spans) == seats
        self.spans = list(spans) if self._laid_out else [(seat / seats, (seat + 1) / seats) for seat in range(seats)]
        self.homes: list[Face | None] = [None] * seats  # where each seat's face usually is
        self.people = 0
        self._tracks: list[_FaceTrack] = []
        self._last_s = 0.0

    def start_afresh(self) -> None:
        """The seats stay as they are until everybody has been found again."""
        self.homes, self._tracks, self._laid_out = [None] * len(self.homes), [], False

    def place(self, t: float, width_px: int, faces: Sequence[Face], held: Sequence[Face | None]) -> list[Face | None]:
        """Each seat's face, given all in the picture and the one that each seat has been following."""
        self._tracks = [self._track_of(t, face) for face in faces]
        settled = [seen.face for seen in self._tracks if t - seen.since_s >= SETTLED_AFTER_S]
        near = at_the_table(faces, len(held))
        self.people = len(near)
        if not self._fixed:
            self._lay_out(width_px, [face for face in near if face in settled or not self._laid_out])
        own = [
            face for face in faces if any(home and is_same(face, home) and _is_like(face, home) for home in self.homes)
        ]
        takers = [face for face in faces if face in near or face in own or not self._laid_out]
        placed = [self._pick(seat, width_px, takers, settled, held) for seat in range(len(held))]
        self._follow(t, placed, settled)
        homes = [home for home in self.homes if home]
        if not self._fixed and len(homes) == len(held) and all(a.x < b.x for a, b in pairwise(homes)):
            self.spans = _spans_round(homes, width_px)
        return placed

    def _track_of(self, t: float, face: Face) -> _FaceTrack:
        earlier = next((seen for seen in self._tracks if is_same(seen.first, face)), None)
        return _FaceTrack(face, earlier.first, earlier.since_s) if earlier else _FaceTrack(face, face, t)

    def _lay_out(self, width_px: int, sitters: Sequence[Face]) -> None:
        """Starts afresh when everybody is there, and the seats as they are would leave one of them out."""
        if len(sitters) < len(self.spans):
            return
        served = all(any(left <= face.x / width_px < right for face in sitters) for left, right in self.spans)
        if not (served and self._laid_out):
            nearest = sorted(sitters, key=lambda face: -face.size)[: len(self.spans)]
            nearest.sort(key=lambda face: face.x)
            self.homes, self.spans, self._laid_out = list(nearest), _spans_round(nearest, width_px), True

    def _pick(
        self, seat: int, width_px: int, faces: Sequence[Face], settled: Sequence[Face], held: Sequence[Face | None]
    ) -> Face | None:
        def is_within(face: Face, seat: int, slack: float = 0.0) -> bool:
            left, right = self.spans[seat]
            return left * width_px - slack <= face.x < right * width_px + slack

        # A player who leans a little over the line keeps their own seat.
        kept = [face if face and is_within(face, index, 0.7 * face.size) else None for index, face in enumerate(held)]
        home, own = self.homes[seat], kept[seat]
        free = [
            face
            for face in faces
            if is_within(face, seat)
            and not any(other and is_same(face, other) for other in kept)
            and (home is None or face in settled or _is_like(face, home))
        ]
        largest = max(free, key=lambda face: face.size, default=None)
        if own and not (largest in settled and largest and own.size < NEWCOMER_BELOW * largest.size):
            return own
        return largest

    def _follow(self, t: float, placed: Sequence[Face | None], settled: Sequence[Face]) -> None:
        share, self._last_s = min(0.3, (t - self._last_s) / HOME_FOLLOWS_S), t
        for seat, (home, face) in enumerate(zip(self.homes, placed, strict=True)):
            if face and home is None:
                self.homes[seat] = face
            elif face and home and face in settled:
                x, y = home.centre + share * (face.centre - home.centre)
                self.homes[seat] = Face(x, y, home.size + share * (face.size - home.size))


def _is_like(face: Face, home: Face) -> bool:
    """As near the camera as the seat's player, and not standing behind them."""
    return face.size >= NEWCOMER_BELOW * home.size and face.y > home.y - 1.2 * home.size


def _spans_round(faces: Sequence[Face], width_px: int) -> list[Span]:
    """The larger of two neighbours gets more of the room between them."""
    lines = [(a.x * b.size + b.x * a.size) / (a.size + b.size) for a, b in pairwise(faces)]
    edges = [faces[0].x - REACH_FACES * faces[0].size, *lines, faces[-1].x + REACH_FACES * faces[-1].size]
    return list(pairwise(min(1.0, max(0.0, float(edge) / width_px)) for edge in edges))
