"""What the mouths' network is shown. It was trained on this, so any change here needs `python -m training.mouths`."""

import cv2
import numpy as np

from flipper.sight.nets import Array

SIZE = (48, 40)
PX_PER_SPAN = 38  # a span is the distance between the outer corners of the eyes
CHANNELS = 8

_LOG = np.log(np.arange(256, dtype=np.float32) + 5)
_TO_OPPONENTS = np.array([[0.11, 0.59, 0.3], [0, -1, 1], [-1, 1, 0]], np.float32)  # from blue, green and red
_MIDDLE = np.s_[..., 8:-8, 10:-10]


def to_spans(size: tuple[int, int], px_per_span: float) -> Array:
    """Takes the pixels of a patch to spans from its middle."""
    in_pixels: Array = np.array([[1, 0, (1 - size[0]) / 2], [0, 1, (1 - size[1]) / 2], [0, 0, px_per_span]])
    return in_pixels / px_per_span


def looks_of(patches: Array) -> Array:
    """Shade, redness and yellowness, each against the patch's own, so that neither light nor skin has a say."""
    logs = cv2.transform(cv2.LUT(patches.reshape(-1, SIZE[0], 3), _LOG), _TO_OPPONENTS)
    found: Array = np.ascontiguousarray(logs.reshape(-1, SIZE[1], SIZE[0], 3).transpose(0, 3, 1, 2))
    found -= found[_MIDDLE].mean(axis=(2, 3), keepdims=True)
    found[:, :1] /= found[:, :1][_MIDDLE].std(axis=(2, 3), keepdims=True) + 0.06
    found[:, 1:] *= 4
    return np.asarray(found.clip(-3, 3))


def features(looks: Array, before: Array, rests: Array) -> Array:
    """Each look, how it has moved since the frame before, and how it differs from the same mouth at rest."""
    step = looks[:, 0] - before[:, 0]
    between = (looks[:, 0] - 0.5 * step).reshape(-1, SIZE[0])
    across, down = (cv2.Sobel(between, -1, *way, scale=1 / 8).reshape(step.shape) for way in ((1, 0), (0, 1)))
    flow = -3 * step / (across * across + down * down + 0.25 * step * step + 0.03)
    moved = np.stack([3 * step, flow * across, flow * down], axis=1)
    moved[:, :, [0, -1]] = 0  # where a slope would reach into the next patch
    return np.concatenate([looks, moved, 1.5 * (looks - rests)[:, :2]], axis=1)
