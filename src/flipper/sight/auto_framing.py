"""Notices a camera that pans and zooms by itself, as with Center Stage or automatic framing. Seats are places."""

import math

import cv2
import numpy as np

from flipper.sight.nets import Array
from flipper.sight.picture import Picture

STEP_S = 0.4
GLIDE_STEPS = 2  # a knock moves the picture once, and a glide goes on
LEAST_PAN, LEAST_ZOOM = 0.006, 0.01  # in one step, as shares of the width. A tilt is somebody aiming the camera
AGREEING, SPREAD = 0.3, 0.6  # the share of the corners that must move as one, and of the width that they must cover
STILL_PX = 0.25  # in the small picture
MOST_STILL = 0.15  # of the corners. When the camera moves, nothing stays
REMEMBERED_S = 10.0


class AutoFraming:
    def __init__(self) -> None:
        self._last: tuple[float, Array] | None = None
        self._moves: list[Array] = []
        self._glided_s = -math.inf

    def is_gliding(self, t: float) -> bool:
        return t - self._glided_s < 1.5 * STEP_S

    def has_glided(self, t: float) -> bool:
        return t - self._glided_s < REMEMBERED_S

    def watch(self, picture: Picture) -> None:
        if self._last and picture.t - self._last[0] < STEP_S:
            return
        grey = cv2.pyrDown(picture.thumbnail)
        move = _move(self._last[1], grey) if self._last else np.zeros(2)
        self._last, self._moves = (picture.t, grey), [*self._moves, move][-GLIDE_STEPS:]
        moves = np.array(self._moves) / (LEAST_PAN, LEAST_ZOOM)
        if len(moves) == GLIDE_STEPS and np.any((moves > 1).all(axis=0) | (moves < -1).all(axis=0)):
            self._glided_s = picture.t


def _move(before: Array, after: Array) -> Array:
    """The pan and the zoom that the whole picture shares."""
    width = before.shape[1]
    corners = cv2.goodFeaturesToTrack(before, 40, 0.004, width / 14)
    if corners is None or len(corners) < 10:
        return np.zeros(2)
    moved = cv2.calcOpticalFlowPyrLK(before, after, corners, corners.copy(), winSize=(9, 9), maxLevel=2)[0]
    if np.mean(np.linalg.norm(moved - corners, axis=-1) < STILL_PX) > MOST_STILL:
        return np.zeros(2)
    fit, agree = cv2.estimateAffinePartial2D(corners, moved, ransacReprojThreshold=0.4, maxIters=100)
    if fit is None or agree.mean() < AGREEING or np.ptp(corners[agree > 0][:, 0]) < SPREAD * width:
        return np.zeros(2)
    pan = fit[0] @ [width / 2, len(before) / 2, 1] - width / 2
    return np.array([pan / width, math.hypot(*fit[:, 0]) - 1])
