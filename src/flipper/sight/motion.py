"""How a small patch round one player moves: frame differences and optical flow, after levelling the light.

Nothing here knows the colour of skin. Lengths are in faces (a face is about 15 cm wide), from the middle of the face.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from flipper.sight.light import difference, gains_between, relit
from flipper.sight.nets import Array

# The gesture network was fitted on what this file measures, so any change here needs `python -m training.gestures`.
PX_PER_FACE = 16
CORNER = np.array([-3.0, -1.0])  # of the patch
PATCH_PX = (96, 96)
CELLS = 24  # along each side
CHANGE, ACROSS, DOWN, FOREGROUND = CHANNELS = range(4)
BIN_EDGES_S = np.array([0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19]) / 30  # before the latest frame
KEPT_FRAMES = 20

GRAINS, LEAST_CONTRAST = 2.0, 0.012  # a change must pass this many median differences, plus this share of white
HALF_CONTRAST = 0.07  # the share of white at which a change counts half
BACKGROUND_FOLLOWS_S = 1.0
SLOW_FACES_PER_S = 1.5  # flow is linear below this, and logarithmic above
FLOW_FROM, MOST_FLOW_CELLS = 0.15, 110  # the change in some cell that is worth finding flow for
# A frame this soon, with this share of the change of a frame that changed this many square faces, is a copy of it.
REPEAT_WITHIN_S, REPEAT_BELOW, REPEAT_AFTER = 0.05, 0.08, 0.05
STIRRED_S = (0.03, 0.26)  # before the latest frame: when hands that have just stopped were moving
BRISK_ABOVE = 0.15  # the flow in a cell that moves at about one face a second

CELL_FACES = PATCH_PX[0] / PX_PER_FACE / CELLS
CELL_X, CELL_Y = (np.indices((CELLS, CELLS))[::-1] + 0.5) * CELL_FACES + CORNER[:, None, None]
_CELL_PX = ((np.column_stack([CELL_X.ravel(), CELL_Y.ravel()]) - CORNER) * PX_PER_FACE - 0.5).astype(np.float32)
_CLEAR_OF_FACE = np.flatnonzero(np.hypot(CELL_X, CELL_Y / 1.2) > 0.9)
_LEVELS = np.arange(256, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Motion:
    """What happened from one frame to the next."""

    t: float
    step_s: float
    cells: Array  # shape (CHANNELS, CELLS, CELLS), from -1 to 1
    stir: float  # the area that changed, in square faces
    brisk: bool  # whether the flow was quick enough for a stroke

    @property
    def restless(self) -> bool:
        """Whether more than the face changed plainly."""
        return bool(self.cells[CHANGE].take(_CLEAR_OF_FACE).max() > 2 * FLOW_FROM)


class MotionMeter:
    def __init__(self, t: float, patch: Array, inside: Array) -> None:
        """A patch is BGR, of PATCH_PX. `inside` is 1 where it shows this seat, and 0 beyond the seat or the picture."""
        self.recent: deque[Motion] = deque(maxlen=KEPT_FRAMES)
        self.grain = 0.0  # the usual difference between two frames, as a share of white
        self._t = t
        self.lay(patch, inside)

    def lay(self, patch: Array, inside: Array) -> None:
        """Takes the latest frame again, cut from another place."""
        self._inside = inside.astype(np.float32)
        self.inside_cells = _cells(self._inside)
        self._sampled = np.flatnonzero(inside)[::11]
        self._last = _smoothed(patch)
        self._background: Array = self._last.astype(np.float32)

    @property
    def moving(self) -> bool:
        """Whether a slap or clap may be under way, or have just ended."""
        return any(motion.brisk and self._t - motion.t < STIRRED_S[1] for motion in self.recent)

    @property
    def stirred(self) -> bool:
        """Whether one may have just ended."""
        return any(
            motion.brisk and STIRRED_S[0] < self._t - motion.t + motion.step_s / 2 < STIRRED_S[1]
            for motion in self.recent
        )

    def push(self, t: float, patch: Array, *, with_flow: bool = True) -> bool:
        """False if the frame seems to repeat the last, as a slow camera's do. That would look like a dead stop."""
        now, step_s = _smoothed(patch), t - self._t
        gains = gains_between(self._last, now)
        before = relit(self._last, gains)
        apart = difference(now, before)
        grey = cv2.cvtColor(now, cv2.COLOR_BGR2GRAY)
        white, grain = max(self._white(grey), 16.0), self._grain(apart)
        least = GRAINS * grain + LEAST_CONTRAST * white
        cells = np.zeros((len(CHANNELS), CELLS, CELLS), np.float32)
        cells[CHANGE] = self._contrast(apart, least, white)
        stir = float(cells[CHANGE].sum()) * CELL_FACES**2
        last_stir = self.recent[-1].stir if self.recent else 0.0
        if step_s < REPEAT_WITHIN_S and last_stir > REPEAT_AFTER and stir < REPEAT_BELOW * last_stir:
            return False
        brisk = with_flow and _add_flow(cells, cv2.cvtColor(before, cv2.COLOR_BGR2GRAY), grey, white, step_s)
        self._background = cv2.threshold(self._background * gains, 255, 255, cv2.THRESH_TRUNC)[1]
        cells[FOREGROUND] = self._contrast(difference(now, cv2.convertScaleAbs(self._background)), 2 * least, 2 * white)
        share = min(1.0, step_s / BACKGROUND_FOLLOWS_S)
        cv2.accumulateWeighted(now, self._background, share)
        self._t, self._last = t, now
        self.grain += share * (grain / white - self.grain)
        self.recent.append(Motion(t, step_s, cells, stir, brisk))
        return True

    def _white(self, grey: Array) -> float:
        ordered = np.sort(grey.take(self._sampled), kind="stable")
        return float(ordered[-1 - len(ordered) // 20]) if len(ordered) else 0.0

    def _grain(self, apart: Array) -> float:
        """The mean of the lesser two thirds, which is near the median but not held to whole numbers."""
        ordered = np.sort(apart.take(self._sampled), kind="stable")[: 2 * len(self._sampled) // 3]
        return 1.3 * float(ordered.mean()) if len(ordered) else 0.0

    def _contrast(self, apart: Array, least: float, white: float) -> Array:
        """It saturates, so that dark hands on a dark top count nearly as much as pale ones."""
        over = np.maximum(_LEVELS - least, 0)
        return _cells(cv2.LUT(apart, over / (over + HALF_CONTRAST * white)) * self._inside)


def _add_flow(cells: Array, before: Array, now: Array, white: float, step_s: float) -> bool:
    """Lucas-Kanade flow, only in the cells that changed. Returns whether any of them moved briskly."""
    change = cells[CHANGE].ravel()
    if change[_CLEAR_OF_FACE].max() < FLOW_FROM:
        return False
    changed = np.flatnonzero(change > FLOW_FROM / 3)
    changed = changed[np.argsort(change[changed], kind="stable")[-MOST_FLOW_CELLS:]]
    old, new = (cv2.convertScaleAbs(grey, alpha=200 / white) for grey in (before, now))
    points = _CELL_PX[changed]
    came_from, found, _ = cv2.calcOpticalFlowPyrLK(
        new, old, points, points.copy(), winSize=(8, 8), maxLevel=2, criteria=(cv2.TERM_CRITERIA_COUNT, 4, 0)
    )
    velocities = ((points - came_from) * found).T / (PX_PER_FACE * step_s * SLOW_FACES_PER_S)
    speeds = np.hypot(*velocities) + 1e-6
    sizes = np.minimum(np.arcsinh(speeds) / 4, 1) * np.minimum(5 * change[changed], 1)
    cells.reshape(len(CHANNELS), -1)[ACROSS : DOWN + 1, changed] = velocities * (sizes / speeds)
    return bool(sizes.max() > BRISK_ABOVE)


def bin_shares(recent: Sequence[Motion]) -> Array:
    """How much of each time bin each motion fills, of shape (bins, motions). It makes every frame rate look alike."""
    ends_s = recent[-1].t - np.array([motion.t for motion in recent])
    starts_s = ends_s + [motion.step_s for motion in recent]
    overlaps_s = np.minimum(starts_s, BIN_EDGES_S[1:, None]) - np.maximum(ends_s, BIN_EDGES_S[:-1, None])
    return np.asarray(np.maximum(overlaps_s, 0) / np.diff(BIN_EDGES_S)[:, None], np.float32)


def _smoothed(patch: Array) -> Array:
    return cv2.GaussianBlur(patch, (3, 3), 0.6)


def _cells(values: Array) -> Array:
    return cv2.resize(values, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
