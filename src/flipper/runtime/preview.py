"""A camera's latest frame, in memory that the two processes share."""

import ctypes
from multiprocessing.context import SpawnContext
from typing import Literal

import numpy as np

from flipper.devices.shrinking import shrunk
from flipper.events import Frame

MOST_WIDTH_PX, MOST_HEIGHT_PX = 1280, 720


class _Header(ctypes.Structure):
    _fields_ = (("writes", ctypes.c_uint32), ("height", ctypes.c_int), ("width", ctypes.c_int), ("t", ctypes.c_double))


class SharedFrame:
    """A seqlock: the count of writes is odd during one, so neither process ever waits for the other."""

    def __init__(self, context: SpawnContext, camera: Literal["players", "table"]) -> None:
        self._camera = camera
        self._header = context.RawValue(_Header)
        self._bytes = context.RawArray(ctypes.c_uint8, MOST_WIDTH_PX * MOST_HEIGHT_PX * 3)
        self._writes = 0
        self._frame: Frame | None = None  # the last that this process wrote or read

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_frame": None}

    def write(self, frame: Frame | None, apart_s: float) -> None:
        """A frame is passed over if it is less than `apart_s` newer than the last."""
        last, header = self._frame, self._header
        if frame is last or (frame and last and 0 <= frame.t - last.t < apart_s):
            return
        self._frame = frame
        if frame:
            height, width = frame.pixels.shape[:2]
            frame = shrunk(frame, min(MOST_WIDTH_PX, max(2, (MOST_HEIGHT_PX * width) // height)))
        header.writes |= 1
        if frame:
            pixels = frame.pixels[:MOST_HEIGHT_PX]
            header.height, header.width, header.t = *pixels.shape[:2], frame.t
            np.ctypeslib.as_array(self._bytes)[: pixels.size] = pixels.reshape(-1)
        else:
            header.height = header.width = 0
        header.writes += 1

    def read(self) -> Frame | None:
        """The same object until a newer frame has been written whole."""
        header, writes = self._header, self._header.writes
        if writes != self._writes and writes % 2 == 0:
            height, width, t = header.height, header.width, header.t
            pixels = np.ctypeslib.as_array(self._bytes)[: height * width * 3].copy()
            if header.writes == writes:
                self._writes = writes
                self._frame = Frame(t, pixels.reshape(height, width, 3), self._camera) if pixels.size else None
        return self._frame
