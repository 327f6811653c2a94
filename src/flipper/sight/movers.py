"""Explains where skin was lost and gained as the movement of one hand or two.

This needs no sharp picture and no small step, so it holds where optical flow and landmarks give up: a hand that
is a blur, or that crosses its own width between two frames.
"""

from dataclasses import dataclass

import numpy as np

from flipper.sight.body import CELLS
from flipper.sight.nets import Array

HAND_AREA = 0.33  # in square faces
LEAST_AREA = 0.015
CLEARLY_CLOSING = 0.03  # area times distance, from each side
_ANGLES = np.arange(8) * np.pi / 8
_ACROSS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_MOMENTS = np.column_stack([np.ones(len(CELLS)), CELLS]).astype(np.float32)


def unit(vector: Array) -> Array:
    return np.asarray(vector / max(float(np.hypot(*vector)), 1e-9))


@dataclass(frozen=True, eq=False)
class Mover:
    cells: Array  # which of CELLS are its side of the picture
    start: Array  # the middle of the skin that it lost
    end: Array  # and of the skin that it gained
    area: float
    leaves: bool  # by the bottom of the picture

    @property
    def step(self) -> Array:
        """How far it moved. A hand that moves less than its width changes only its edges."""
        return np.asarray((self.end - self.start) * min(1.0, self.area / HAND_AREA))

    @property
    def middle(self) -> Array:
        return np.asarray((self.start + self.end) / 2)


def mover_in(change: Array, cells: Array, bottom: float | None = None) -> Mover:
    """All the change in these cells, as one movement. Skin that vanishes just above `bottom` has gone below it."""
    own = change * cells
    gains = np.maximum(own, 0)
    gained, lost = gains @ _MOMENTS, (gains - own) @ _MOMENTS
    start = (lost[1:] + 1e-6 * gained[1:]) / max(lost[0] + 1e-6 * gained[0], 1e-12)
    leaves = bottom is not None and start[1] > bottom - 1.5 and gained[0] < 0.5 * lost[0]
    if leaves:
        gained = gained + (lost[0] - gained[0]) * np.array([1, start[0], max(bottom or 0, start[1]) + 0.3])
    area = 2 * gained[0] * lost[0] / max(gained[0] + lost[0], 1e-9)
    return Mover(cells, start, gained[1:] / gained[0] if gained[0] else start, float(area), bool(leaves))


def partings(change: Array) -> list[Array]:
    """Which of CELLS lie on one side of a straight line between two hands.

    The first line best leaves one compact movement on each side. A second is given if skin clearly closes on it
    from both sides, since hands that have just met are one patch, which the first may leave whole.
    """
    changed = np.flatnonzero(change)
    if np.abs(change[changed]).sum() < 2 * LEAST_AREA:
        return []
    amounts, along = change[changed, None], _ACROSS @ CELLS[changed].T
    parts = np.hstack([np.maximum(amounts, 0) * _MOMENTS[changed], np.maximum(-amounts, 0) * _MOMENTS[changed]])
    order = np.argsort(along, axis=1)
    stride = max(1, len(changed) // 40)
    near = np.cumsum(parts[order], axis=1)[:, ::stride]
    (near_fit, near_flow), (far_fit, far_flow) = _fit(near), _fit(parts.sum(axis=0) - near)
    closing = np.minimum(near_flow, -far_flow)
    sides = []
    for score in (near_fit + far_fit, closing)[: 1 + int(closing.max() > CLEARLY_CLOSING)]:
        angle, place = divmod(int(np.argmax(score)), score.shape[1])
        last, following = along[angle, order[angle, [place * stride, min(place * stride + 1, len(changed) - 1)]]]
        sides.append(CELLS @ _ACROSS[angle] <= (last + following) / 2)
    return sides


def _fit(sums: Array) -> tuple[Array, Array]:
    """How compact, how equal and how plausibly far apart the gains and losses are; and their flow towards the line."""
    gained, lost = np.maximum(sums[..., 0], 1e-6), np.maximum(sums[..., 3], 1e-6)
    compact = (sums[..., 1] ** 2 + sums[..., 2] ** 2) / gained + (sums[..., 4] ** 2 + sums[..., 5] ** 2) / lost
    across, down = sums[..., 1] / gained - sums[..., 4] / lost, sums[..., 2] / gained - sums[..., 5] / lost
    step, moved = np.hypot(across, down), np.minimum(gained, lost)
    fit = compact + moved * step * (0.8 - 0.4 * step) - 0.3 * np.abs(gained - lost)
    return fit, moved * (across * _ACROSS[:, :1] + down * _ACROSS[:, 1:])
