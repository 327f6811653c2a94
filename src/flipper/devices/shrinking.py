"""Makes a camera's frames small enough to keep."""

from typing import Any

from flipper.events import Frame


def shrunk(frame: Frame, widest_px: int) -> Frame:
    height, width = frame.pixels.shape[:2]
    if width <= widest_px:
        return frame
    import cv2  # a game by ear should not wait for it

    pixels: Any = cv2.resize(frame.pixels, (widest_px, max(1, height * widest_px // width)))
    return Frame(frame.t, pixels, frame.camera)
