"""Follows one face from frame to frame, to a fraction of a pixel, for a twentieth of the mesh's cost.

The mesh says where the eyes and the nose are. After that they are followed by their look, until that changes.
"""

import math

import cv2
import numpy as np

from flipper.sight.nets import Array, Face, Nets
from flipper.sight.picture import Picture

# Lengths on a face are in spans: the distance between the outer corners of the eyes.
SPANS_PER_FACE = 1.6
CENTRE_BELOW_EYES_SPANS = 0.3
STALE_BELOW = 0.9  # correlation with the kept look, under which the mesh is asked again
LOST_BELOW = 0.6
MESH_EVERY_S = 5.0  # even if all seems well, in case it is the wall that is being followed

_EYES, _OTHER_EYE, _LIPS = [33, 133], [263, 362], [61, 291, 0, 13]
_PX_PER_SPAN, _SIZE, _SEARCH_PX = 24, (32, 20), 10
_TO_SPANS = np.array([[1, 0, -15.5], [0, 1, -7], [0, 0, _PX_PER_SPAN]]) / _PX_PER_SPAN


def _grey(picture: Picture, to_picture: Array, size: tuple[int, int]) -> Array:
    grey = cv2.cvtColor(picture.patch(to_picture[:2], size), cv2.COLOR_BGR2GRAY).astype(np.float32)
    return cv2.GaussianBlur(grey, (3, 3), 0.8)


def _unit(grey: Array) -> Array:
    mean, spread = cv2.meanStdDev(grey)
    return np.asarray((grey.ravel() - mean.item()) / (spread.item() * math.sqrt(grey.size) + 1e-3))


def _pose_of(mesh: Array) -> Array:
    across = mesh[263, :2] - mesh[33, :2]
    middle = mesh[_EYES + _OTHER_EYE, :2].mean(axis=0)
    # A turned head's eyes look closer together, but it is no shorter.
    height = np.linalg.norm(mesh[263] - mesh[33]) / max(float(np.linalg.norm(across)), 1e-6)
    return np.array(
        [[across[0], -across[1] * height, middle[0]], [across[1], across[0] * height, middle[1]], [0, 0, 1]]
    )


class Head:
    """`pose` maps spans, measured from between the eyes, to the picture's pixels."""

    def __init__(self, picture: Picture, mesh: Array) -> None:
        self.pose = _pose_of(mesh)
        self._mouth = self._mouth_of(mesh)
        self.likeness = 1.0
        self._keep_look(picture)

    @classmethod
    def find(cls, nets: Nets, picture: Picture, face: Face) -> "Head | None":
        rough = nets.mesh(picture.pixels, face)
        if rough is None:
            return None
        # The mesh depends a little on its crop, so take it again from the crop that later frames will have.
        mesh = nets.mesh(picture.pixels, _face_at(_pose_of(rough)))
        return None if mesh is None else cls(picture, mesh)

    @property
    def face(self) -> Face:
        return _face_at(self.pose)

    def mouth_in(self, picture: Picture, to_spans: Array, size: tuple[int, int]) -> Array:
        """A patch round the lips, whose pixels `to_spans` takes to spans from them."""
        x, y = self._mouth
        return picture.patch((self.pose @ [[1, 0, x], [0, 1, y], [0, 0, 1]] @ to_spans)[:2], size)

    def _mouth_of(self, mesh: Array) -> Array:
        return np.asarray(np.linalg.solve(self.pose, np.append(mesh[_LIPS, :2].mean(axis=0), 1))[:2])

    def needs_mesh(self, t: float) -> bool:
        return self.likeness < STALE_BELOW or t - self.meshed_s > MESH_EVERY_S

    def follow(self, picture: Picture) -> None:
        before = self.pose
        self._refine(picture)
        if self.likeness < STALE_BELOW:
            self.pose = before
            found = self._search(picture)
            searched = self.pose
            self._refine(picture)
            if self.likeness < LOST_BELOW:
                self.pose = searched if found > LOST_BELOW else before

    def correct(self, picture: Picture, mesh: Array) -> None:
        """The mesh is noisier than the following, so it is believed only as far as the two disagree."""
        pose = _pose_of(mesh)
        apart = np.abs(pose - self.pose).max() / np.linalg.norm(pose[:2, 0])
        self.pose = self.pose + np.clip(apart / 0.1 - 0.5, 0, 1) * (pose - self.pose)
        self._mouth += 0.6 * (self._mouth_of(mesh) - self._mouth)
        self.likeness = 1.0
        self._keep_look(picture)

    def _keep_look(self, picture: Picture) -> None:
        self.meshed_s = picture.t
        self._grey = _grey(picture, self.pose @ _TO_SPANS, _SIZE)
        self._look = _unit(self._grey)
        down, across = (slope.ravel() for slope in np.gradient(self._look.reshape(self._grey.shape)))
        rows, columns = np.indices(self._grey.shape).reshape(2, -1)
        x, y = columns - _SIZE[0] / 2, rows - _SIZE[1] / 2
        # Shift, zoom and tilt; then light from the side or above, so that it is not taken for any of those.
        effects = np.column_stack([across, down, across * x + down * y, down * x - across * y, x, y, self._look])
        self._solver = np.linalg.pinv(effects)[:4]

    def _refine(self, picture: Picture) -> None:
        for _ in range(5):
            look = _unit(_grey(picture, self.pose @ _TO_SPANS, _SIZE))
            self.likeness = float(look @ self._look)
            x, y, zoom, tilt = self._solver @ (self._look - look)
            zoom, tilt = min(0.05, max(-0.05, zoom)), min(0.08, max(-0.08, tilt))
            step = [[1 + zoom, -tilt, x / _PX_PER_SPAN], [tilt, 1 + zoom, y / _PX_PER_SPAN], [0, 0, 1]]
            self.pose = self.pose @ step
            if abs(x) + abs(y) < 0.25:
                return

    def _search(self, picture: Picture) -> float:
        wider = self.pose @ _TO_SPANS @ [[1, 0, -_SEARCH_PX], [0, 1, -_SEARCH_PX], [0, 0, 1]]
        area = _grey(picture, wider, (_SIZE[0] + 2 * _SEARCH_PX, _SIZE[1] + 2 * _SEARCH_PX))
        _, likeness, _, best = cv2.minMaxLoc(cv2.matchTemplate(area, self._grey, cv2.TM_CCOEFF_NORMED))
        x, y = (np.array(best) - _SEARCH_PX) / _PX_PER_SPAN
        self.pose = self.pose @ [[1, 0, x], [0, 1, y], [0, 0, 1]]
        return likeness


def _face_at(pose: Array) -> Face:
    x, y, _ = pose @ [0, CENTRE_BELOW_EYES_SPANS, 1]
    return Face(float(x), float(y), SPANS_PER_FACE * math.hypot(*pose[:2, 1]), math.atan2(pose[1, 0], pose[0, 0]))
