"""The patch of the picture in which one seat's hands move, and the motion in it.

Lengths are in faces (a face is about 15 cm wide), from where the seat's face was when the patch was laid.
"""

from collections import deque

import numpy as np

from flipper.sight.motion import CORNER, PATCH_PX, PX_PER_FACE, MotionMeter
from flipper.sight.nets import Array, Face
from flipper.sight.picture import Picture
from flipper.sight.seating import Span

KEPT_S = 0.25  # of pictures, for a look at landmarks before a contact
LEAST_STEP_S = 0.024  # the network knows no camera quicker than this
STRAYED_FACES, STRAYED_SIZE, STRAYED_SPAN = 0.35, 0.15, 0.02  # how far things may move before the patch is laid again
STRAYED_IN_STROKE = 3.0  # times as far, while the hands move

Area = tuple[float, float, float, float]  # left, top, right, bottom
# Where to look for hands. Landmarks do not find them in a much larger picture.
CHEST: Area = (-2.4, -0.6, 2.4, 4.2)
ROUND_THE_HEAD: Area = (-2.4, -2.0, 2.4, 2.0)


def crop_px(picture: Picture, face: Face, span: Span, area: Area) -> tuple[int, int, int, int]:
    """The part of an area round a face that is in its seat, in the picture's pixels."""
    least, most = (span[0] * picture.width, 0), (span[1] * picture.width, picture.height)
    left, top, right, bottom = np.clip(face.centre + face.size * np.reshape(area, (2, 2)), least, most).flat
    return int(left), int(top), int(right), int(bottom)


class Body:
    def __init__(self, picture: Picture, face: Face, span: Span) -> None:
        self.anchor, self.span = face, span
        self.face_at = np.zeros(2)
        self.pictures = deque([picture])
        self.meter = MotionMeter(picture.t, self._cut(picture), self._inside(picture))

    def to_faces(self, points_px: Array) -> Array:
        return np.asarray((points_px - self.anchor.centre) / self.anchor.size)

    def see(self, picture: Picture, face: Face | None, span: Span, *, with_flow: bool) -> bool:
        """Adds a frame, unless it comes too soon or seems to repeat the last."""
        last = self.pictures[-1]
        if picture.t - last.t < LEAST_STEP_S:
            return False
        if face:
            steadied = Face(face.x - picture.jolt[0], face.y - picture.jolt[1], face.size)
            if self._strayed(steadied, span) > (STRAYED_IN_STROKE if self.meter.moving else 1):
                self.anchor, self.span = steadied, span
                self.meter.lay(self._cut(last), self._inside(last))
            self.face_at = self.to_faces(steadied.centre)
        if not self.meter.push(picture.t, self._cut(picture), with_flow=with_flow):
            return False
        self.pictures.append(picture)
        while picture.t - self.pictures[0].t > KEPT_S:
            self.pictures.popleft()
        return True

    def _strayed(self, face: Face, span: Span) -> float:
        return max(
            float(np.hypot(*self.to_faces(face.centre))) / STRAYED_FACES,
            abs(face.size / self.anchor.size - 1) / STRAYED_SIZE,
            max(abs(span[0] - self.span[0]), abs(span[1] - self.span[1])) / STRAYED_SPAN,
        )

    def _cut(self, picture: Picture) -> Array:
        scale = self.anchor.size / PX_PER_FACE
        x, y = self.anchor.centre + CORNER * self.anchor.size + picture.jolt
        return picture.patch(np.array([[scale, 0, x], [0, scale, y]]), PATCH_PX)

    def _inside(self, picture: Picture) -> Array:
        corners = np.array([[self.span[0] * picture.width, 0], [self.span[1] * picture.width, picture.height]])
        corners_px = np.rint((self.to_faces(corners) - CORNER) * PX_PER_FACE).astype(int)
        (left, top), (right, bottom) = np.clip(corners_px, 0, PATCH_PX)
        inside = np.zeros(PATCH_PX[::-1], np.uint8)
        inside[top:bottom, left:right] = 1
        return inside
