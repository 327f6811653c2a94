"""One frame at several sizes, and what can be told from the whole of it: its light, and the camera's shake."""

import math
from collections import deque

import cv2
import numpy as np

from flipper.sight.nets import Array, Face, cut
from flipper.sight.stillness import stirred

BLACK_BELOW = 14  # of 255, for the brightest hundredth of the picture
FLAT_BELOW = 5  # from the darkest hundredth to the brightest, as when a thumb is on the lens
SHAKE_SHARE = 0.002  # of the picture's width, from one frame to the next
SWAY_PX = 0.33  # of the thumbnail, between two frames: about 8 cm a second at a table of four
SPECKS = 0.02  # of a face's area. A hand that strikes changes far more
_THUMBNAIL_PX = 320


class Picture:
    def __init__(self, t: float, pixels: Array, last: "Picture | None" = None) -> None:
        self.t = t
        self.pixels = pixels
        self.height, self.width = pixels.shape[:2]
        self.jolt = np.zeros(2)  # how far the camera's shake has moved everything, in pixels
        self._halves = [pixels]
        small = self._halved(max(0, round(math.log2(self.width / _THUMBNAIL_PX))))
        self.thumbnail = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        self._stirred = stirred(last.thumbnail, self.thumbnail, SWAY_PX) if last else None
        levels = np.sort(self.thumbnail[::4, ::4], axis=None, kind="stable")  # for bytes, a radix sort
        self.darkest, self.brightest = int(levels[len(levels) // 100]), int(levels[-1 - len(levels) // 100])

    @property
    def is_blank(self) -> bool:
        return self.brightest < BLACK_BELOW or self.brightest - self.darkest < FLAT_BELOW

    def stirs(self, face: Face, box: Array) -> bool:
        """Whether anything has changed since the last picture, within a left, top, right and bottom given in faces."""
        if self._stirred is None:
            return True
        zoom = self.thumbnail.shape[1] / self.width
        left, top, right, bottom = (zoom * ((face.x, face.y) * 2 + face.size * box)).clip(0).astype(int)
        return bool(np.count_nonzero(self._stirred[top:bottom, left:right]) > SPECKS * (zoom * face.size) ** 2)

    def patch(self, to_picture: Array, size: tuple[int, int], border: int = cv2.BORDER_REPLICATE) -> Array:
        """Like `cut`, but from a copy small enough that fine detail is averaged, and does not flicker."""
        if halvings := _halvings(math.hypot(to_picture[0, 0], to_picture[1, 0])):
            to_picture = to_picture / 2**halvings
            to_picture[:, 2] += 0.5 / 2**halvings - 0.5
        return cut(self._halved(halvings), to_picture, size, border)

    def sampled(self, places: Array, scale: float, origin: Array, coarseness: float) -> Array:
        """The pixels at `origin + scale * places`, which are about `coarseness` pixels apart."""
        halvings = _halvings(coarseness)
        shrink, (x, y) = 0.5**halvings, origin.tolist()
        to_half = [[shrink * scale, 0, shrink * (x + 0.5) - 0.5], [0, shrink * scale, shrink * (y + 0.5) - 0.5]]
        in_half = cv2.transform(places, np.array(to_half))
        return cv2.remap(
            self._halved(halvings), in_half, np.empty(0), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )

    def _halved(self, times: int) -> Array:
        while len(self._halves) <= times:
            last = self._halves[-1]
            rows, columns = (max(1, side // 2) for side in last.shape[:2])
            self._halves.append(cv2.resize(last[: 2 * rows, : 2 * columns], (columns, rows)))
        return self._halves[times]


def _halvings(coarseness: float) -> int:
    return max(0, math.floor(math.log2(max(coarseness, 1)) + 0.3))


class Stabiliser:
    """Measures the camera's shake as the movement that most of the picture shares."""

    def __init__(self) -> None:
        self._last: Picture | None = None
        self._corners: Array | None = None
        self._corners_at = -math.inf
        self._shakes_s: deque[float] = deque(maxlen=12)

    def is_shaking(self, t: float) -> bool:
        """Whether it has shaken for longer than one slap would explain."""
        return len(self._shakes_s) == self._shakes_s.maxlen and t - self._shakes_s[0] < 3

    def steady(self, picture: Picture) -> None:
        last, self._last = self._last, picture
        if last is None:
            return
        if picture.t - self._corners_at > 2:
            self._corners, self._corners_at = _spread_corners(last.thumbnail), picture.t
        step = self._step(last, picture)
        if np.hypot(*step) > SHAKE_SHARE * picture.width:
            self._shakes_s.append(picture.t)
        picture.jolt = 0.98 * last.jolt + step  # it leaks, so that errors do not add up

    def _step(self, last: Picture, picture: Picture) -> Array:
        if self._corners is None:
            return np.zeros(2)
        columns, rows = self._corners.astype(int).T
        changes = cv2.dilate(cv2.absdiff(last.thumbnail, picture.thumbnail), np.ones((3, 3), np.uint8))[rows, columns]
        if 2 * np.count_nonzero(changes > 3) < len(changes):
            return np.zeros(2)
        moved, found, _ = cv2.calcOpticalFlowPyrLK(
            last.thumbnail, picture.thumbnail, self._corners, self._corners.copy(), winSize=(9, 9), maxLevel=1
        )
        steps = (moved - self._corners)[found.ravel() == 1]
        if len(steps) < 6:
            return np.zeros(2)
        step = np.median(steps, axis=0)
        agree = np.mean(np.linalg.norm(steps - step, axis=1) < 0.15 + 0.3 * np.hypot(*step))
        return np.asarray(step * picture.width / picture.thumbnail.shape[1]) if agree > 0.55 else np.zeros(2)


def _spread_corners(grey: Array) -> Array | None:
    """Far apart, so that no one player has most of them."""
    corners = cv2.goodFeaturesToTrack(grey, 32, 0.004, max(grey.shape) / 11)
    return None if corners is None else corners.reshape(-1, 2)
