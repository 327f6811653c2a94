"""The cheap tier: a small map of where one seat's skin is, in every frame, and of how that has changed.

Lengths on the map are in faces (a face is about 15 cm wide), from where the seat's face was when the map was laid.
"""

from collections import deque
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from flipper.sight.nets import Array, Face, Hand
from flipper.sight.picture import Picture
from flipper.sight.seating import REACH_FACES, Span
from flipper.sight.skin import Skin

PX_PER_FACE = 16
ABOVE_FACES, BELOW_FACES = 2.0, 5.0
KEPT_S = 0.6
RELEARN_EVERY_S = 2.0
STILL_BELOW = 0.03  # square faces of changed skin
SOON_S = 0.05
REPEAT_BELOW = 0.06  # of the change in the frame before
REDONE_FRAMES = 6
HABIT_S = 8.0  # what has looked like skin for this long is furniture, or a hand at rest

Area = tuple[float, float, float, float]  # left, top, right, bottom
# Where to look for hands. Landmarks do not find them in a much larger picture.
CHEST: Area = (-2.4, -0.6, 2.4, 4.2)
ROUND_THE_HEAD: Area = (-2.4, -ABOVE_FACES, 2.4, 2.0)

_SIZE = (round(2 * REACH_FACES * PX_PER_FACE), round((ABOVE_FACES + BELOW_FACES) * PX_PER_FACE))
_CORNER = np.array([-REACH_FACES, -ABOVE_FACES])
# Changes are kept in cells of two pixels by two.
CELL_AREA = (2 / PX_PER_FACE) ** 2
CELLS = (np.indices((_SIZE[1] // 2, _SIZE[0] // 2))[::-1].reshape(2, -1).T * 2 + 0.5) / PX_PER_FACE + _CORNER
_NO_CHANGE = np.zeros(len(CELLS), np.float32)


@dataclass(eq=False)
class SkinFrame:
    picture: Picture
    face: Array  # where the face is
    pixels: Array
    cover: Array  # how much of each pixel is skin
    change: Array  # in each of CELLS, the area of skin gained since the frame before; negative where lost

    @property
    def t(self) -> float:
        return self.picture.t

    @cached_property
    def stir(self) -> float:
        """The area of all the skin that changed."""
        return float(np.abs(self.change).sum())


def _px(point: Array) -> Array:
    return np.asarray((point - _CORNER) * PX_PER_FACE)


def sample(cover: Array, points: Array) -> Array:
    """A map's values at points of shape (..., 2)."""
    at = np.clip(np.rint(_px(points)).astype(int), 0, np.array(_SIZE) - 1)
    return np.asarray(cover[at[..., 1], at[..., 0]])


class Body:
    def __init__(self, picture: Picture, face: Face, span: Span) -> None:
        self.frames: deque[SkinFrame] = deque()
        self._skipped: Picture | None = None
        self._face_colours = np.zeros((0, 3))
        self._hand_colours: deque[Array] = deque(maxlen=6)
        self._began_s = picture.t
        self._lay(picture, face, span)
        self._learn(picture, face)
        self._learned_s -= span[0]  # so that the seats do not all relearn in the same frame
        self.habit = np.zeros(_SIZE[::-1], np.float32)  # how much of the time each pixel looks like skin

    def to_faces(self, points_px: Array) -> Array:
        return np.asarray((points_px - self.anchor.centre) / self.anchor.size)

    def crop_px(self, picture: Picture, area: Area) -> tuple[int, int, int, int]:
        """The part of an area that is in this seat, in the picture's pixels."""
        corners = np.reshape(area, (2, 2))
        least, most = (self.span[0] * picture.width, 0), (self.span[1] * picture.width, picture.height)
        left, top, right, bottom = np.clip(self.anchor.centre + self.anchor.size * corners, least, most).flat
        return int(left), int(top), int(right), int(bottom)

    @staticmethod
    def row_at(y: float) -> int:
        return max(0, round((y + ABOVE_FACES) * PX_PER_FACE))

    @staticmethod
    def widened(cover: Array) -> Array:
        return cv2.dilate(cover, np.ones((5, 5), np.uint8))

    def see(self, picture: Picture, face: Face | None, span: Span) -> bool:
        """Adds a frame, unless the picture seems to repeat the last, or can wait until something moves."""
        still = all(frame.stir < STILL_BELOW for frame in list(self.frames)[-3:])
        if face and picture.t - self._learned_s > RELEARN_EVERY_S * (1 if still else 2):
            self._refresh(picture, face, span)
        last = self.frames[-1] if self.frames else None
        at = self.to_faces(face.centre - picture.jolt) if face else last.face if last else np.zeros(2)
        soon = last is not None and picture.t - last.t < SOON_S
        skipped, self._skipped = self._skipped, picture if still and soon else None
        if self._skipped:
            return False
        frame = self._frame(picture, at)
        if last and skipped and frame.stir > STILL_BELOW:
            self.frames.append(self._frame(skipped, (last.face + at) / 2))
            frame = self._frame(picture, at)
        # A slow camera sends a frame twice, which looks like a dead stop until the next one comes.
        elif last and soon and last.stir > STILL_BELOW and frame.stir < REPEAT_BELOW * last.stir:
            return False
        self.frames.append(frame)
        while picture.t - self.frames[0].t > KEPT_S:
            self.frames.popleft()
        if last:
            share = (picture.t - last.t) / min(HABIT_S, picture.t - self._began_s)
            cv2.accumulateWeighted(frame.cover, self.habit, min(1.0, share))
        return True

    def note_hand(self, picture: Picture, hand: Hand) -> None:
        """Adds the colours of a hand that the landmarks found, which may be paler than the face, or gloved."""
        points = np.concatenate([(hand.points[[0, 5, 9, 13, 17]] + hand.palm) / 2, hand.points[[2, 6, 10, 14]]])
        if np.all((points >= 0) & (points < (picture.width, picture.height))):
            self._hand_colours.append(picture.pixels[points[:, 1].astype(int), points[:, 0].astype(int)])

    def change(self, before: SkinFrame, after: SkinFrame) -> Array:
        return self._change(before, after, self._skin.changed(after.pixels, before.pixels))

    def _change(self, before: SkinFrame, after: SkinFrame, changed: Array) -> Array:
        gained = cv2.subtract(after.cover, before.cover, np.zeros_like(after.cover), changed)
        for frame in (before, after):
            self._blank_head(gained, frame.face)
        cells = cv2.resize(gained, None, fx=0.5, fy=0.5).ravel()
        return np.asarray((cells - np.minimum(np.maximum(cells, -0.1), 0.1)) * (CELL_AREA / 0.9))

    def limbs(self, frame: SkinFrame) -> Array:
        """The skin that is not the head's."""
        cover = frame.cover.copy()
        self._blank_head(cover, frame.face)
        return cover

    @staticmethod
    def _blank_head(cover: Array, face: Array) -> None:
        x, y = _px(face)
        cv2.ellipse(cover, ((x, y - 0.1 * PX_PER_FACE), (1.3 * PX_PER_FACE, 1.9 * PX_PER_FACE), 0), (0,), -1)

    def _lay(self, picture: Picture, face: Face, span: Span) -> None:
        self.anchor, self.span = face, span
        corners = self.to_faces(np.array([[span[0] * picture.width, 0], [span[1] * picture.width, picture.height]]))
        self.bottom = min(float(corners[1, 1]), BELOW_FACES)
        (left, top), (right, bottom) = np.clip(np.rint(_px(corners)).astype(int), 0, _SIZE)
        self._inside = np.zeros(_SIZE[::-1], np.uint8)
        self._inside[top:bottom, left:right] = 1

    def _cut(self, picture: Picture) -> Array:
        scale = self.anchor.size / PX_PER_FACE
        x, y = self.anchor.centre + _CORNER * self.anchor.size + picture.jolt
        return picture.patch(np.array([[scale, 0, x], [0, scale, y]]), _SIZE)

    def _learn(self, picture: Picture, face: Face) -> None:
        self._learned_s = picture.t
        step = face.size / 20  # the cheeks and the nose: below the eyes, and above any beard
        cheeks = np.array([[step, 0, face.x - 5.5 * step], [0, step, face.y - 1.5 * step]])
        self._face_colours = np.concatenate([picture.patch(cheeks, (12, 4)).reshape(-1, 3), self._face_colours[:48]])
        around = self._inside.copy()
        self._blank_head(around, self.to_faces(face.centre))
        pixels = self._cut(picture)
        surroundings = pixels[around > 0] if around.any() else pixels.reshape(-1, 3)
        self._skin = Skin(np.concatenate([self._face_colours, *self._hand_colours]), surroundings)

    def _refresh(self, picture: Picture, face: Face, span: Span) -> None:
        """Follows the light and the player. The kept frames are redone, so that this is not seen as movement."""
        kept = [(frame.picture, self.anchor.centre + frame.face * self.anchor.size) for frame in self.frames]
        kept = kept[-REDONE_FRAMES:]
        moved = np.linalg.norm(self.to_faces(face.centre)) > 0.6 or not 0.8 < face.size / self.anchor.size < 1.25
        self._lay(picture, face if moved else self.anchor, span)
        self._learn(picture, face)
        self.frames.clear()
        for earlier, centre in kept:
            self.frames.append(self._frame(earlier, self.to_faces(centre)))

    def _frame(self, picture: Picture, face: Array) -> SkinFrame:
        pixels = self._cut(picture)
        cover = self._skin.cover(pixels, self._inside)
        frame = SkinFrame(picture, face, pixels, cover, _NO_CHANGE)
        if self.frames:
            last = self.frames[-1]
            changed = self._skin.changed(pixels, last.pixels) & self._inside
            self._skin.add_blur(cover, pixels, last.cover, last.pixels, changed)
            frame.change = self._change(last, frame, changed)
        return frame
