"""A simulated camera over the middle of a table, on which printed cards are tossed. Lengths are millimetres."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from flipper.events import Pixels
from flipper.sight.markers import CARD_MM, MARGIN_MM, MARKER_MM

FOCAL_WIDTHS = 0.785  # a 65° lens
FINE = 2  # drawn this much larger and then shrunk, as a sensor's pixels gather light
Points = NDArray[np.float32]


@dataclass(frozen=True)
class TabletopCamera:
    size: tuple[int, int] = (1280, 720)
    card_px: float = 160  # the length of a card that lies crosswise at the far edge of the middle
    degrees: float = 55  # above the table
    blur_px: float = 0.7
    glare: float = 0.35  # how far towards white the brightest spot is washed
    noise: float = 3.0  # in grey levels
    reach_mm: float = 90  # cards land up to this far from the centre


class Tabletop:
    def __init__(self, rng: Generator, faces: Sequence[Pixels], view: TabletopCamera) -> None:
        self._rng, self._faces, self._view = rng, faces, view
        width, height = view.size
        focal_px, tilt = FOCAL_WIDTHS * width, np.radians(view.degrees)
        away_mm = focal_px * CARD_MM[1] / view.card_px - view.reach_mm * np.cos(tilt)
        lens = np.array([[focal_px, 0, width / 2], [0, focal_px, height / 2], [0, 0, 1]])
        self._to_picture = lens @ np.array([[1, 0, 0], [0, np.sin(tilt), 0], [0, -np.cos(tilt), away_mm]])
        grain = cv2.resize(rng.normal(0, 12, (60, 5, 1)), (FINE * width, FINE * height), interpolation=cv2.INTER_CUBIC)
        self._bare = np.clip(rng.uniform(40, 220) * np.array([0.6, 0.8, 1]) + grain[..., None], 0, 255).astype(np.uint8)
        ys, xs = np.mgrid[:height, :width].astype(np.float32)
        spot = rng.uniform(0.35, 0.65, 2) * view.size
        self._glare = view.glare * np.exp(-((xs - spot[0]) ** 2 + (ys - spot[1]) ** 2) / (2 * view.card_px**2))
        self._light = rng.uniform(0.55, 0.9) * (1 + rng.uniform(-0.3, 0.3) * (xs / width - 0.5))
        self._grain = rng.normal(0, view.noise, (height + 32, width, 3)).astype(np.int16)
        self.lying: list[tuple[int, Points]] = []  # each card and its corners, from the bottom up
        self._hand: Points | None = None
        self._still: Pixels | None = None

    def toss(self, card: int, at_mm: tuple[float, float] | None = None) -> None:
        turn, reach_mm = self._rng.uniform(0, 2 * np.pi), self._view.reach_mm
        turning = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
        centre = self._rng.uniform(-reach_mm, reach_mm, 2) if at_mm is None else at_mm
        corners = (_box(0, 0, *CARD_MM) - np.divide(CARD_MM, 2)) @ turning + centre
        self.lying.append((card, corners.astype(np.float32)))
        self._still = None

    def cover(self, covered: bool) -> None:
        """Holds a hand over the middle, or takes it away."""
        self._hand, self._still = _box(-150, -130, 300, 260) if covered else None, None

    def clear(self) -> None:
        self.lying, self._still = [], None

    def uncovered(self) -> set[int]:
        """The cards that have a marker on which, and on whose white edge, no other card lies."""
        side_mm = MARKER_MM + 2 * MARGIN_MM
        squares = [_box(x, y, side_mm, side_mm) for x in (0, CARD_MM[0] - side_mm) for y in (0, CARD_MM[1] - side_mm)]
        found = set()
        for place, (card, corners) in enumerate(self.lying):
            laying = cv2.getPerspectiveTransform(_box(0, 0, *CARD_MM), corners)
            for square in (cv2.perspectiveTransform(one[None], laying)[0] for one in squares):
                if all(cv2.intersectConvexConvex(square, over)[0] <= 0 for _, over in self.lying[place + 1 :]):
                    found.add(card)
        return found

    def shoot(self) -> Pixels:
        if self._still is None:
            self._still = self._draw()
        row = self._rng.integers(32)
        return np.asarray(cv2.add(self._still, self._grain[row : row + self._view.size[1]], dtype=cv2.CV_8U), np.uint8)

    def _draw(self) -> Pixels:
        fine = self._bare.copy()
        for card, corners in self.lying:
            seen = self._seen(corners)
            face = self._faces[card]
            shrink = min(1.0, 1.5 * float(np.linalg.norm(seen[0] - seen[3])) / face.shape[0])
            small = cv2.resize(face, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
            x, y, width, height = cv2.boundingRect(np.maximum(seen, 0))
            if (part := fine[y : y + height, x : x + width]).size:
                warp = cv2.getPerspectiveTransform(_box(0, 0, *small.shape[1::-1]), (seen - (x, y)).astype(np.float32))
                part[:] = cv2.warpPerspective(
                    small, warp, part.shape[1::-1], part.copy(), borderMode=cv2.BORDER_TRANSPARENT
                )
            cv2.polylines(fine, [seen.round().astype(np.int32)], True, (150, 150, 150), 1, cv2.LINE_AA)
        if self._hand is not None:
            cv2.fillConvexPoly(fine, self._seen(self._hand).round().astype(np.int32), (120, 150, 205))
        picture = cv2.resize(fine, self._view.size, interpolation=cv2.INTER_AREA)
        lit = cv2.GaussianBlur(picture, (0, 0), self._view.blur_px) * self._light[..., None]
        return np.asarray(np.clip(lit + (255 - lit) * self._glare[..., None], 0, 255), np.uint8)

    def _seen(self, points_mm: Points) -> Points:
        return np.asarray(FINE * cv2.perspectiveTransform(points_mm[None], self._to_picture)[0], np.float32)


def _box(x: float, y: float, width: float, height: float) -> Points:
    return np.array([[x, y], [x + width, y], [x + width, y + height], [x, y + height]], np.float32)
