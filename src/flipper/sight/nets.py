"""Runs the models. MediaPipe's own types go no further than this file."""

import io
import os
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from flipper.errors import FlipperError
from flipper.sight.models import Models
from flipper.system import library_cure

Array = NDArray[Any]

NO_OPENGL = (
    "The library that sees hands and faces needs this Mac's graphics, and cannot reach them."
    " Start Flipper at the Mac itself, and not in a virtual machine or over a remote login."
)
MESH_PX = 192
LEAST_FACE_SCORE = 0.45
LEAST_HAND_SCORE = 0.35  # low, because motion must agree before a hand counts for anything
_PALM = [0, 5, 9, 13, 17]
_KNUCKLES, _TIPS = [6, 10, 14, 18], [8, 12, 16, 20]


@dataclass(frozen=True)
class Face:
    """A face's centre and width, in the picture's pixels."""

    x: float
    y: float
    size: float
    tilt: float = 0.0  # of the line of the eyes, in radians

    @property
    def centre(self) -> Array:
        return np.array([self.x, self.y])


@dataclass(frozen=True, eq=False)
class Hand:
    points: Array  # shape (21, 2), in the picture's pixels and MediaPipe's order
    solid: Array  # shape (21, 3): the same points in metres, about the hand's own middle

    @property
    def palm(self) -> Array:
        return np.asarray(self.points[_PALM].mean(axis=0))

    @property
    def middle(self) -> Array:
        return np.asarray(self.points.mean(axis=0))

    @property
    def length(self) -> float:
        return float(np.linalg.norm(self.points - self.points[0], axis=1).max())

    @property
    def straight_fingers(self) -> int:
        reach = np.linalg.norm(self.points - self.points[0], axis=1)
        return int(np.sum(reach[_TIPS] > 1.05 * reach[_KNUCKLES]))


@contextmanager
def hushed() -> Iterator[None]:
    """MediaPipe logs from C++ while it starts, and has no setting that stops it."""
    try:
        kept = os.dup(2)
    except OSError:  # started with no terminal
        yield
        return
    with suppress(AttributeError, OSError, ValueError):
        sys.stderr.flush()
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


def import_mediapipe() -> None:
    """Imports it without two libraries that it names and we never need from it.

    sounddevice starts PortAudio, whose exit step can hang. pyplot scans every font the first time, with no sign.
    """
    blanks = [name for name in ("sounddevice", "matplotlib", "matplotlib.pyplot") if name not in sys.modules]
    sys.modules.update({name: ModuleType(name) for name in blanks})
    try:
        import mediapipe  # noqa: F401
    finally:
        for name in blanks:
            del sys.modules[name]


def hand_bundle(models: Models) -> bytes:
    """The two hand models, packed as a `HandLandmarker` wants them."""
    bundle = io.BytesIO()
    with zipfile.ZipFile(bundle, "w") as archive:
        archive.writestr("hand_detector.tflite", models.palms)
        archive.writestr("hand_landmarks_detector.tflite", models.hand)
    return bundle.getvalue()


def cut(pixels: Array, to_picture: Array, size: tuple[int, int], border: int = cv2.BORDER_REPLICATE) -> Array:
    """The patch of this width and height whose pixels `to_picture`, of shape (2, 3), maps into the picture."""
    return cv2.warpAffine(pixels, to_picture, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=border)


def _lit_rgb(pixels: Array) -> Array:
    """The models miss what is dim, so raise it."""
    rgb = cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)
    brightest = float(cv2.resize(rgb, (24, 24)).max())
    return cv2.convertScaleAbs(rgb, alpha=min(160 / max(brightest, 1), 6)) if brightest < 160 else rgb


class Nets:
    """Each call stands alone. MediaPipe is given no stamps, and keeps nothing from one picture to the next."""

    def __init__(self, models: Models, *, hands: bool = True) -> None:
        """The models for `hands` take two thirds of the time and the memory."""
        self._hands: Any = None
        cv2.setNumThreads(0)  # on patches this small, a pool's threads spin for longer than they work
        try:
            with hushed():
                self._start(models, hands=hands)
        except (ImportError, OSError, RuntimeError) as error:
            words = f"MediaPipe could not start: {error}. {library_cure()}."
            raise FlipperError(NO_OPENGL if "NSOpenGL" in words else words) from None

    def _start(self, models: Models, *, hands: bool) -> None:
        import_mediapipe()
        import mediapipe
        from mediapipe.tasks.python import BaseOptions, vision

        self._mediapipe = mediapipe
        self._faces = vision.FaceDetector.create_from_options(
            vision.FaceDetectorOptions(
                BaseOptions(model_asset_buffer=models.faces), min_detection_confidence=LEAST_FACE_SCORE
            )
        )
        self._mesh = cv2.dnn.readNetFromTFLite(np.frombuffer(models.face_mesh, np.uint8))
        blank = self._image(np.zeros((8, 8, 3), np.uint8))
        self._faces.detect(blank)
        if hands:
            self._hands = vision.HandLandmarker.create_from_options(
                vision.HandLandmarkerOptions(
                    BaseOptions(model_asset_buffer=hand_bundle(models)),
                    num_hands=2,
                    min_hand_detection_confidence=LEAST_HAND_SCORE,
                    min_hand_presence_confidence=LEAST_HAND_SCORE,
                )
            )
            self._hands.detect(blank)

    def _image(self, pixels: Array) -> Any:
        return self._mediapipe.Image(self._mediapipe.ImageFormat.SRGB, _lit_rgb(pixels))

    def faces(self, pixels: Array, left: int = 0, top: int = 0) -> list[Face]:
        """The faces in a part of the picture that begins at `left` and `top`."""
        height, width = pixels.shape[:2]
        shrink = max(1.0, max(height, width) / 384)
        size = max(1, round(width / shrink)), max(1, round(height / shrink))
        found = []
        for each in self._faces.detect(self._image(cv2.resize(pixels, size))).detections:
            box, (one_eye, other_eye) = each.bounding_box, each.keypoints[:2]
            x, y = (box.origin_x + box.width / 2) * shrink, (box.origin_y + box.height / 2) * shrink
            tilt = np.arctan2((other_eye.y - one_eye.y) * height, (other_eye.x - one_eye.x) * width)
            found.append(Face(left + x, top + y, max(box.width, box.height, 1) * shrink, float(tilt)))
        return found

    def hands(self, pixels: Array, left: int = 0, top: int = 0) -> list[Hand]:
        """Up to two hands in a part of the picture that begins at `left` and `top`."""
        height, width = pixels.shape[:2]
        found = self._hands.detect(self._image(pixels))
        hands = [
            Hand(
                np.array([(left + p.x * width, top + p.y * height) for p in points]),
                np.array([(p.x, p.y, p.z) for p in solid]),
            )
            for points, solid in zip(found.hand_landmarks, found.hand_world_landmarks, strict=True)
        ]
        if len(hands) == 2 and np.abs(hands[0].points - hands[1].points).mean() < 0.06 * hands[0].length:
            return hands[:1]  # one hand, reported twice
        return hands

    def mesh(self, pixels: Array, face: Face) -> Array | None:
        """The face's 468 points, as x, y and depth in the picture's pixels, or None if no face is there."""
        log_odds, points = self._meshed(pixels, face)
        return None if log_odds < 0 else points

    def face_log_odds(self, pixels: Array, face: Face) -> float:
        """By the mesh, which is far harder to please than the finder."""
        return self._meshed(pixels, face)[0]

    def _meshed(self, pixels: Array, face: Face) -> tuple[float, Array]:
        scale = 1.5 * face.size / MESH_PX
        turn = scale * np.array([[np.cos(face.tilt), -np.sin(face.tilt)], [np.sin(face.tilt), np.cos(face.tilt)]])
        corner = face.centre - turn @ np.full(2, MESH_PX / 2)
        patch = _lit_rgb(cut(pixels, np.column_stack([turn, corner]), (MESH_PX, MESH_PX)))
        self._mesh.setInput(cv2.dnn.blobFromImage(patch, 1 / 255))
        presence, found = self._mesh.forward(("conv2d_31", "conv2d_21"))
        points = found.reshape(-1, 3)
        return presence.item(), np.column_stack([points[:, :2] @ turn.T + corner, points[:, 2] * scale])

    def close(self) -> None:
        self._faces.close()
        if self._hands:
            self._hands.close()


def tried(models: Models) -> Models:
    """Raises while there is still time to go by ear. On a Mac, MediaPipe needs OpenGL even to run on the processor."""
    if sys.platform == "darwin":
        Nets(models, hands=False).close()
    return models
