"""Tells one player's skin from what is round them, by the colours of their own face and hands.

There is no general idea of what skin looks like here, so every skin tone and every lamp is served alike.
"""

from functools import cache

import cv2
import numpy as np

from flipper.sight.nets import Array

FACE_LEVEL = 120  # a darker face is raised to this, so that its colours spread over as many bins as a light one's
SHADES = np.geomspace(0.6, 1.5, 7)  # a hand is lit differently from a face, and a palm may be paler
SURROUNDINGS_WEIGHT = 1.5
LEAST_CHANGE = 9  # of 255
LEAST_BLUR_PX = 8
_BINS = (16, 40, 40)  # brightness, redness, blueness
_RANGES = [0, 256, 48, 208, 48, 208]
_SQUARE, _BLOCK = np.ones((2, 2), np.uint8), np.ones((3, 3), np.uint8)


@cache
def _blur(length: int, sigma: float) -> Array:
    weights = np.exp(-0.5 * (np.subtract.outer(np.arange(length), np.arange(length)) / sigma) ** 2)
    return np.asarray(weights / weights.sum(axis=0), np.float32)


class Skin:
    def __init__(self, own: Array, surroundings: Array) -> None:
        """Both are lists of pixels, of shape (n, 3)."""
        self.gain = float(np.clip(FACE_LEVEL / max(np.median(own.max(axis=1)), 1), 1, 5))
        self._colour = (0.9 * np.median(own, axis=0)).astype(np.float32)
        shaded = (own[None] * SHADES[:, None, None]).reshape(-1, 3)
        skin, others = self._shares(shaded, 0.7, 1.2), self._shares(surroundings, 0.4, 0.5)
        # A hand at speed is a blur, with the background showing through it.
        behind = surroundings[:: max(1, len(surroundings) // 600)]
        share = np.resize([0.35, 0.5, 0.65], len(behind))[:, None]
        blurred = 0.5 * self._shares(share * np.resize(0.9 * own, behind.shape) + (1 - share) * behind, 0.5, 0.7)
        cover = (skin + 0.5 * blurred) / (skin + blurred + SURROUNDINGS_WEIGHT * others + 3e-5)
        self._cover = cv2.Mat(cover.reshape(_BINS).astype(np.float32), wrap_channels=False)  # type: ignore[no-untyped-call]

    def cover(self, pixels: Array, where: Array) -> Array:
        """How much of each pixel is skin, from 0 to 1. Lines thinner than a finger, such as edges, are left out."""
        cover = cv2.calcBackProject([self._colours(pixels)], [0, 1, 2], self._cover, _RANGES, 255)
        opened = cv2.dilate(cv2.erode(cover, _SQUARE, anchor=(0, 0)), _SQUARE, anchor=(1, 1))
        return np.asarray((opened * where).astype(np.float32) * np.float32(1 / 255))

    def changed(self, pixels: Array, pixels_before: Array) -> Array:
        """1 where a pixel differs by more than the camera's grain, and 0 elsewhere."""
        apart = cv2.absdiff(pixels, pixels_before)
        over = cv2.threshold(apart, LEAST_CHANGE / self.gain, 255, cv2.THRESH_BINARY)[1]
        return cv2.threshold(cv2.cvtColor(over, cv2.COLOR_BGR2GRAY), 0, 1, cv2.THRESH_BINARY)[1]

    def add_blur(self, cover: Array, pixels: Array, cover_before: Array, pixels_before: Array, where: Array) -> None:
        """Raises `cover` where a patch has just gone part of the way to the skin's colour, as under a quick hand."""
        patches = cv2.erode(where, _BLOCK)
        if cv2.countNonZero(patches) < LEAST_BLUR_PX:
            return
        changed = np.flatnonzero((cv2.dilate(patches, _BLOCK) > 0) & (cover_before < 0.15))
        before = pixels_before.reshape(-1, 3)[changed].astype(np.float32)
        gone, way = pixels.reshape(-1, 3)[changed] - before, self._colour - before
        along, whole = np.einsum("ij,ij->i", gone, way), np.einsum("ij,ij->i", way, way) + 400 / self.gain**2
        straight = along**2 > 0.85 * whole * np.einsum("ij,ij->i", gone, gone)
        share = along / whole
        cover.flat[changed] = np.maximum(cover.flat[changed], share * (straight & (share > 0.18) & (share < 0.9)))

    def _colours(self, pixels: Array) -> Array:
        as_it_is = self.gain == 1 and pixels.dtype == np.uint8
        return cv2.cvtColor(pixels if as_it_is else cv2.convertScaleAbs(pixels, alpha=self.gain), cv2.COLOR_BGR2YCrCb)

    def _shares(self, pixels: Array, sigma_light: float, sigma_colour: float) -> Array:
        counts = np.asarray(cv2.calcHist([self._colours(pixels[None])], [0, 1, 2], None, _BINS, _RANGES))
        colour = _blur(_BINS[1], sigma_colour)
        spread = _blur(_BINS[0], sigma_light) @ (colour @ counts @ colour.T).reshape(_BINS[0], -1)
        return np.asarray(spread.ravel() / len(pixels))
