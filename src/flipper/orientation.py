"""The eight ways in which a picture can lie."""

from dataclasses import dataclass, replace
from itertools import product, starmap
from typing import Any

from numpy.typing import NDArray

from flipper.events import Frame
from flipper.flaws import Flaw


@dataclass(frozen=True)
class Orientation:
    """What must be done to a picture to right it, in this order."""

    transpose: bool = False
    flip_sides: bool = False
    flip_top: bool = False

    @property
    def is_mirrored(self) -> bool:
        return self.transpose ^ self.flip_sides ^ self.flip_top

    @property
    def flaws(self) -> set[Flaw]:
        signs = {Flaw.MIRRORED_PICTURE: self.is_mirrored, Flaw.TURNED_PICTURE: self.transpose or self.flip_top}
        return {flaw for flaw, shows in signs.items() if shows}

    def mirrored(self) -> "Orientation":
        return replace(self, flip_sides=not self.flip_sides)

    def righted(self, pixels: NDArray[Any]) -> NDArray[Any]:
        if self == UPRIGHT:
            return pixels
        import cv2  # slow to import, but ten times as quick as numpy at this

        pixels = cv2.transpose(pixels) if self.transpose else pixels
        if self.flip_sides or self.flip_top:
            pixels = cv2.flip(pixels, -1 if self.flip_sides and self.flip_top else int(self.flip_sides))
        return pixels

    def righted_frame(self, frame: Frame) -> Frame:
        return frame if self == UPRIGHT else Frame(frame.t, self.righted(frame.pixels), frame.camera)


UPRIGHT = Orientation()
ORIENTATIONS = tuple(starmap(Orientation, product((False, True), repeat=3)))
