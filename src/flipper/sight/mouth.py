"""A mouth as a small patch of the picture, and how it differs from the same mouth at rest."""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from flipper.events import RASPBERRY, WHISTLE
from flipper.sight.nets import Array
from flipper.sight.picture import Picture

# Profiles hold patches, so a change to any of these three, or to `cut_mouth`, needs new names in `measurements`.
SHAPE = (16, 24, 2)  # rows, columns; brightness and redness, as shares of the patch's mean brightness
PX_PER_SPAN = 28
BLUR_PX = 0.7

SAME_MOUTH_ABOVE = 0.75  # correlation of the resting mouth with the one that was taught

_ROWS, _COLUMNS = np.indices(SHAPE[:2]) - (np.array(SHAPE[:2]) - 1)[:, None, None] / 2
# The corners of the patch may hold the jaw's edge, or a collar.
_WINDOW = np.repeat(np.clip(3 * (1.25 - np.hypot(_COLUMNS / 12, _ROWS / 8)), 0, 1).ravel(), 2).astype(np.float32)
_CHANNELS = np.array([[0.11, 0.59, 0.3], [0, -1, 1]], np.float32)


def cut_mouth(picture: Picture, pose: Array, centre: Array) -> Array:
    """`pose` is the head's, and `centre` is where the mouth is on it."""
    rows, columns = 2 * SHAPE[0], 2 * SHAPE[1]
    step = 0.5 / PX_PER_SPAN
    left, top = centre - step * (np.array([columns, rows]) - 1) / 2
    fine = picture.patch((pose @ [[step, 0, left], [0, step, top], [0, 0, 1]])[:2], (columns, rows))
    patch = cv2.transform(cv2.resize(fine.astype(np.float32), SHAPE[1::-1]), _CHANNELS)
    return np.asarray(cv2.GaussianBlur(patch, (5, 5), BLUR_PX) / (cv2.mean(patch)[0] + 1))


@dataclass(frozen=True)
class Measures:
    """What the mesh says of a mouth, in spans."""

    width: float
    opening: float

    @classmethod
    def of(cls, mesh: Array) -> "Measures":
        span, width, opening = np.linalg.norm(mesh[[33, 61, 13]] - mesh[[263, 291, 14]], axis=1)
        return cls(float(width / span), float(opening / span))


@dataclass(frozen=True, eq=False)
class TaughtLips:
    """One player's mouth, from the warm-up."""

    rest: Array
    changes: Mapping[str, Array]  # by action: the patch, less `rest`
    narrowing: Mapping[str, float]  # by action: the share of its width that the mouth loses


@dataclass(frozen=True)
class Match:
    """How far a mouth is on the way to its taught shapes."""

    formed: float
    explained: float  # the share of the change that those shapes account for
    toot: float  # from -1 for the whistle's shape to 1 for the toot's


class Rest:
    """A resting mouth. It measures change from itself, leaving out what light or a small slip would explain."""

    def __init__(self, patch: Array, taught: TaughtLips | None) -> None:
        self.patch = patch
        down, across = np.gradient(patch, axis=(0, 1))
        tilt = down * _COLUMNS[..., None] - across * _ROWS[..., None]
        lights = [np.ones(SHAPE) * [0, 1], patch, patch * _COLUMNS[..., None], patch * _ROWS[..., None]]
        effects = np.stack([across, down, tilt, np.ones(SHAPE) * [1, 0], *lights]).reshape(8, -1) * _WINDOW
        self._effects = effects.T.astype(np.float32)
        self._solver = np.linalg.solve(effects @ effects.T + 1e-6 * np.eye(8), effects).astype(np.float32)
        self.shapes = self._adopted(taught) if taught else {}
        self._stack = np.array(list(self.shapes.values())).reshape(-1, _WINDOW.size)
        products = self._stack @ self._stack.T
        products += np.eye(len(products)) * (0.01 * np.trace(products) + 1e-9)
        self._inverse, self._sizes = np.linalg.inv(products), np.diag(products)

    def slip(self, patch: Array) -> Array:
        """How far the mouth in a patch is from where it should be, in spans."""
        return np.asarray(-self._solver[:2] @ ((patch - self.patch).ravel() * _WINDOW) / PX_PER_SPAN)

    def change(self, patch: Array) -> Array:
        difference = (patch - self.patch).ravel() * _WINDOW
        return np.asarray(difference - self._effects @ (self._solver @ difference))

    def match(self, change: Array, noise: float) -> Match:
        amounts = self._amounts(change)
        fitted = amounts @ self._stack
        size, left = float(fitted @ fitted), change - fitted
        explained = size / (size + max(0.0, float(left @ left) - noise**2) + 1e-9)
        toot = 0.0
        if len(self.shapes) == 2:
            whistle, raspberry = self.shapes[WHISTLE], self.shapes[RASPBERRY]
            apart = raspberry - whistle
            toot = float(2 * (change - (whistle + raspberry) / 2) @ apart / (apart @ apart + noise**2))
        return Match(float(amounts.sum()), explained, min(1.0, max(-1.0, toot)))

    def _amounts(self, change: Array) -> Array:
        """Least squares, with no shape taken less than not at all."""
        along = self._stack @ change
        amounts = self._inverse @ along
        if min(amounts) >= 0:
            return np.asarray(amounts)
        alone = np.maximum(along, 0) / self._sizes
        return np.asarray(alone * (np.arange(len(alone)) == np.argmax(alone * along)))

    def _adopted(self, taught: TaughtLips) -> dict[str, Array]:
        """The taught shapes, lined up with this mouth. Somebody else in the seat has none."""
        total = np.zeros(2)
        for _ in range(3):
            total += np.clip(self.slip(_shifted(taught.rest, total)) * PX_PER_SPAN, -1.5, 1.5)
        spread = np.sum(((self.patch - self.patch.mean(axis=(0, 1))).ravel() * _WINDOW) ** 2)
        if np.sum(self.change(_shifted(taught.rest, total)) ** 2) > (1 - SAME_MOUTH_ABOVE**2) * spread:
            return {}
        return {action: self.change(self.patch + _shifted(change, total)) for action, change in taught.changes.items()}


def _shifted(patch: Array, by_px: Array) -> Array:
    move = np.column_stack([np.eye(2), -by_px])
    return cv2.warpAffine(patch, move, SHAPE[1::-1], flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
