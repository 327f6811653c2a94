"""Tells a change in what is there from a change in the light on it."""

import cv2
import numpy as np

from flipper.sight.nets import Array

DARK = 3.0  # of 255; added to both sides of a ratio, so that the grain in dark pixels does not sway it
CLIPPED_ABOVE = 250
MOST_BAND = 0.25  # how far one row's gain may lie from the whole picture's

_LOG_OF = np.where(np.arange(256) > CLIPPED_ABOVE, np.nan, np.log(np.arange(256) + DARK)).astype(np.float32)


def gains_between(before: Array, after: Array) -> Array:
    """What to multiply the picture `before` by, to light it as `after` is lit.

    Exposure and white balance give each colour a gain, and a flickering lamp gives each row one. Both are medians,
    so that what moves does not count.
    """
    rows, columns = after.shape[:2]
    size = (columns // 4, rows // 2)
    old, new = (cv2.LUT(cv2.resize(each, size, interpolation=cv2.INTER_NEAREST), _LOG_OF) for each in (before, after))
    logs = new - old
    by_colour = _medians(logs.reshape(-1, 3)[::5].T)
    by_row = _medians(logs.reshape(size[1], -1) - np.tile(by_colour, size[0]))
    by_row = cv2.medianBlur(np.clip(by_row, -MOST_BAND, MOST_BAND)[:, None], 3)
    column = cv2.resize(np.exp(by_row + by_colour), (3, rows))
    return cv2.resize(column[:, None], (columns, rows), interpolation=cv2.INTER_NEAREST)


def relit(pixels: Array, gains: Array) -> Array:
    return cv2.multiply(pixels, gains, dtype=cv2.CV_8U)


def difference(one: Array, other: Array) -> Array:
    """In whichever colour differs most, so that colour helps where the camera has it."""
    blue, green, red = cv2.split(cv2.absdiff(one, other))
    return cv2.max(blue, cv2.max(green, red))


def _medians(rows: Array) -> Array:
    """Of each row's known values, or 0 where there are few."""
    counts = np.isfinite(rows).sum(axis=1)
    return np.asarray(np.where(counts > 5, np.sort(rows)[np.arange(len(rows)), counts // 2], np.float32(0)))
