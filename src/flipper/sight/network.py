"""Runs one of sight's two networks, a frame at a time, for all seats at once. See models/sight.md."""

from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np

from flipper.sight.nets import Array

TOKEN, REMEMBERED = 96, 12  # what a network keeps of one frame, and of how many
USUAL_STEP_S = 1 / 30


def slowness(step_s: Array | float) -> Array:
    """How a network is told the time between two frames."""
    return np.asarray(np.log(np.clip(step_s, 0.02, 0.15) / USUAL_STEP_S), np.float32)


class SpottingNetwork:
    def __init__(self, name: str, seats: int, folder: Path | None = None) -> None:
        """With no `folder`, it is the one that Flipper ships."""
        model = ((folder or files("flipper.sight")) / f"{name}.onnx").read_bytes()
        self._net = cv2.dnn.readNetFromONNX(np.frombuffer(model, np.uint8))
        self._memory: Array = np.zeros((seats, TOKEN, 1, REMEMBERED), np.float32)

    def forget(self, seat: int) -> None:
        self._memory[seat] = 0

    def read(self, patches: Array, context: Array) -> Array:
        """Each has a row for each seat, and so have the scores."""
        for name, values in (("patches", patches), ("context", context), ("memory", self._memory)):
            self._net.setInput(np.ascontiguousarray(values, np.float32), name)
        scores, self._memory = self._net.forward(("scores", "remembered"))
        return np.asarray(scores)
