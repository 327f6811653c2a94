"""The fitted model of slaps and claps: a small convolutional network over motion, and what hand pose adds to it.

`python -m training.gestures` fits `gestures.npz`. See models/sight.md.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from flipper.sight.motion import CELL_X, CELL_Y, CELLS, CHANNELS, Motion, bin_shares
from flipper.sight.nets import Array

Weights = Mapping[str, Array]

AGES_S = (0.025, 0.21)  # the network says whether hands made contact this long before the latest frame
AGE_UNIT_S, USUAL_AGE_S = 0.05, 0.11
KERNELS, STRIDES = (2, 3, 3, 3), (2, 1, 2, 1)
PLACES = np.dstack([np.abs(CELL_X) / 3, CELL_Y / 5]).astype(np.float32)  # the network is told where each cell is
USUAL_STEP_S = 1 / 30


@dataclass(frozen=True, eq=False)
class Reading:
    """What the network made of the moments up to one frame."""

    frame_s: float
    t: float  # of the contact, if there was one
    sigma_s: float
    log_odds: Array  # of each of HAND_ACTIONS, against no action

    @classmethod
    def of(cls, frame_s: float, outputs: Array) -> "Reading":
        age_s, scale_s = USUAL_AGE_S + AGE_UNIT_S * outputs[2], AGE_UNIT_S * np.exp(outputs[3])
        return cls(frame_s, frame_s - float(age_s), float(scale_s * np.sqrt(2)), outputs[:2])

    @property
    def chance(self) -> float:
        return float(chances_from(self.log_odds).sum())


@cache
def fitted_weights() -> Weights:
    with (files("flipper.sight") / "gestures.npz").open("rb") as file, np.load(file) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}


def chances_from(log_odds: Array) -> Array:
    odds = np.exp(np.minimum(log_odds, 30))
    return np.asarray(odds / (1 + odds.sum(axis=-1, keepdims=True)))


def read(weights: Weights, recent: Sequence[Motion], inside: Array) -> Reading:
    cells = np.array([motion.cells for motion in recent]).reshape(len(recent), -1)
    history = (cells.T @ bin_shares(recent).T).reshape(len(CHANNELS), CELLS, CELLS, -1)
    slowness = np.full_like(inside, np.log(recent[-1].step_s / USUAL_STEP_S))
    values, side = np.dstack([*history, inside, slowness, PLACES]).reshape(CELLS**2, -1), CELLS
    for layer, (kernel, stride) in enumerate(zip(KERNELS, STRIDES, strict=True)):
        padded = np.concatenate([values, np.zeros_like(values[:1])])
        windows = padded.take(_windows(side, kernel, stride), axis=0).reshape((side // stride) ** 2, -1)
        values, side = np.maximum(windows @ weights[f"conv{layer}"] + weights[f"bias{layer}"], 0), side // stride
    hidden = np.maximum(values.max(axis=0) @ weights["hidden"] + weights["hidden_bias"], 0)
    return Reading.of(recent[-1].t, hidden @ weights["head"] + weights["head_bias"])


def with_pose(weights: Weights, log_odds: Array, pose: Array) -> Array:
    """A stroke's final log odds: a logistic regression on the network's, and on `pose.features`."""
    return np.asarray(log_odds * weights["trust"] + pose @ weights["pose"])


@cache
def _windows(side: int, kernel: int, stride: int) -> Array:
    """For each place of a convolution, the cells under it. The cell after the last stands for the padding."""
    cells = np.pad(np.arange(side**2).reshape(side, side), (kernel - 1) // 2, constant_values=side**2)
    return np.lib.stride_tricks.sliding_window_view(cells, (kernel, kernel))[::stride, ::stride].ravel()
