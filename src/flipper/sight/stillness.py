"""What has hardly changed need not be read again. Grain passes for change, so a poor picture is always read."""

import cv2
import numpy as np

from flipper.sight.nets import Array

SETTLING_FRAMES = 2  # the networks are shown the last two changes, so it takes that many looks to see none
_NEAR = np.ones((3, 3), np.uint8)
_LEAST_CHANGE = (2.5 + 0.06 * np.arange(256)).astype(np.uint8)  # for each level of grey


def stirred(before: Array, now: Array, sway_px: float) -> Array:
    """Not zero wherever two grey pictures differ by more than a sharp edge does when it moves `sway_px`."""
    edges = cv2.morphologyEx(now, cv2.MORPH_GRADIENT, _NEAR)
    least = cv2.addWeighted(cv2.LUT(now, _LEAST_CHANGE), 1, edges, sway_px, 0)
    return cv2.subtract(cv2.absdiff(before, now), least)


class Stillness:
    """Of one part of one seat."""

    def __init__(self) -> None:
        self.frames = 0  # since it last stirred

    def stirs_or_settles(self, *, stirs: bool) -> bool:
        self.frames = 0 if stirs else self.frames + 1
        return self.frames <= SETTLING_FRAMES
