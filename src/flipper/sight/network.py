"""Runs one of sight's two networks, a frame at a time. See models/sight.md.

Each is in two parts: one turns a seat's patch into a token, and the other reads the latest tokens of all the seats.
"""

from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np

from flipper.sight.nets import Array

TOKEN, REMEMBERED = 96, 13  # what a network keeps of one frame, and of how many
USUAL_STEP_S = 1 / 30
PARTS = "frame", "time"


def slowness(step_s: Array | float) -> Array:
    """How a network is told the time between two frames."""
    return np.asarray(np.log(np.clip(step_s, 0.02, 0.15) / USUAL_STEP_S), np.float32)


class SpottingNetwork:
    def __init__(self, name: str, seats: int, folder: Path | None = None) -> None:
        """With no `folder`, it is the one that Flipper ships."""
        models = (((folder or files("flipper.sight")) / f"{name}-{part}.onnx").read_bytes() for part in PARTS)
        self._frame, self._time = (cv2.dnn.readNetFromONNX(np.frombuffer(model, np.uint8)) for model in models)
        self._tokens = np.zeros((1, TOKEN, seats + 2, REMEMBERED), np.float32)  # with an empty seat at each end

    def forget(self, seat: int) -> None:
        self._tokens[0, :, seat + 1] = 0

    def look(self, seat: int, patch: Array, context: Array, ago: int = 0) -> Array:
        """Returns what one patch shows, of some frames `ago`. A seat that gets no look is taken to be as it was."""
        self._frame.setInput(np.ascontiguousarray(patch[None], np.float32), "patch")
        self._frame.setInput(np.ascontiguousarray(context[None], np.float32), "context")
        found: Array = self._frame.forward()[0]
        self._tokens[0, :, seat + 1, -1 - ago] = found[:TOKEN]
        return found[TOKEN:]

    def scores(self) -> list[list[float]]:
        """Ends the frame, and gives a row for each seat."""
        self._time.setInput(self._tokens)
        scores: list[list[float]] = self._time.forward()[0, :, :, 0].T.tolist()
        self._tokens[..., :-1] = self._tokens[..., 1:]
        return scores
