"""Tells one player's skin from what is round them, by the colours of their own face and hands.

There is no general idea of what skin looks like here, so every skin tone and every lamp is served alike.
"""

import cv2
import numpy as np

from flipper.sight.nets import Array

FACE_LEVEL = 120  # a darker face is raised to this, so that its colours spread over as many bins as a light one's
SHADES = np.geomspace(0.6, 1.5, 7)  # a hand is lit differently from a face, and a palm may be paler
SURROUNDINGS_WEIGHT = 1.5
_BINS = (16, 40, 40)  # brightness, redness, blueness
_LEVELS = np.arange(256)
_TO_BIN = np.dstack([_LEVELS // 16, np.clip(_LEVELS // 4 - 12, 0, 39), np.clip(_LEVELS // 4 - 12, 0, 39)])
_STRIDES = np.array([[_BINS[1] * _BINS[2], _BINS[2], 1]], np.float32)


def _blur(length: int, sigma: float) -> Array:
    weights = np.exp(-0.5 * (np.subtract.outer(np.arange(length), np.arange(length)) / sigma) ** 2)
    return np.asarray(weights / weights.sum(axis=0), np.float32)


class Skin:
    def __init__(self, own: Array, surroundings: Array) -> None:
        """Both are lists of pixels, of shape (n, 3)."""
        self.gain = float(np.clip(FACE_LEVEL / max(np.median(own.max(axis=1)), 1), 1, 5))
        shaded = (own[None] * SHADES[:, None, None]).reshape(-1, 3)
        skin, others = self._shares(shaded, 0.7, 1.2), self._shares(surroundings, 0.4, 0.5)
        # A hand at speed is a blur, with the background showing through it.
        behind = surroundings[:: max(1, len(surroundings) // 600)]
        share = np.resize([0.35, 0.5, 0.65], len(behind))[:, None]
        blurred = 0.5 * self._shares(share * np.resize(0.9 * own, behind.shape) + (1 - share) * behind, 0.5, 0.7)
        self._cover = (skin + 0.5 * blurred) / (skin + blurred + SURROUNDINGS_WEIGHT * others + 3e-5)

    def cover(self, pixels: Array) -> Array:
        """How much of each pixel is skin, from 0 to 1. Lines thinner than a finger, such as edges, are left out."""
        cover = self._cover.take(self._bins(pixels))
        square = np.ones((2, 2), np.uint8)
        return cv2.dilate(cv2.erode(cover, square, anchor=(0, 0)), square, anchor=(1, 1))

    def _bins(self, pixels: Array) -> Array:
        colours = cv2.cvtColor(cv2.convertScaleAbs(pixels, alpha=self.gain), cv2.COLOR_BGR2YCrCb)
        return cv2.transform(cv2.LUT(colours, _TO_BIN.astype(np.float32)), _STRIDES).astype(np.intp)

    def _shares(self, pixels: Array, sigma_light: float, sigma_colour: float) -> Array:
        bins = self._bins(pixels[None].astype(np.float32)).ravel()
        counts = np.bincount(bins, minlength=np.prod(_BINS)).astype(np.float32).reshape(_BINS)
        colour = _blur(_BINS[1], sigma_colour)
        spread = _blur(_BINS[0], sigma_light) @ (colour @ counts @ colour.T).reshape(_BINS[0], -1)
        return np.asarray(spread.ravel() / len(bins))
