"""How the demo's family and their living room look: a father and two children, who smile. Colours are RGB."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import cv2
import numpy as np

from flipper.simulator.drawing import Colour, Picture, hand_sprite
from flipper.simulator.puppets import Puppet
from flipper.simulator.webcam import Webcam

FINE = 4  # OpenCV's bits of fraction, for smooth edges
HAND_SHADING = 0.6  # of the bench's puppets', which look bony
INK, WHITE = (60, 38, 30), (250, 248, 240)


@dataclass(frozen=True)
class Look:
    build: float  # 1 for a grown-up
    skin: Colour
    hair: Colour
    shirt: Colour
    style: Literal["short", "bunches", "tufts"]


FAMILY = (
    Look(1.0, (226, 170, 132), (70, 48, 34), (52, 130, 110), "short"),
    Look(0.8, (208, 150, 112), (58, 36, 28), (120, 96, 200), "bunches"),
    Look(0.76, (236, 184, 148), (128, 78, 36), (50, 120, 210), "tufts"),
)


class HomeWebcam(Webcam):
    def __init__(self, rng: np.random.Generator, size: tuple[int, int], seats: int = len(FAMILY)) -> None:
        """With two seats, the children play."""
        super().__init__(rng, [Relative(rng, (size[0] // seats, size[1]), look) for look in FAMILY[-seats:]], size)
        self._wall = _living_room(size)


class Relative(Puppet):
    """A puppet with a look of its own. A child's head is large for its body."""

    def __init__(self, rng: np.random.Generator, size: tuple[int, int], look: Look) -> None:
        super().__init__(rng, size, table_in_view=True)
        self.look, self.build, self.skin = look, look.build, look.skin
        self.shirt = np.array(look.shirt, float)
        shaded = hand_sprite(0.18 * look.build * self.px_per_m, look.skin)
        flat = shaded[..., 3:] / 255 * (*look.skin, 255)
        self.sprite = (HAND_SHADING * shaded + (1 - HAND_SHADING) * flat).astype(np.uint8)

    def _face(self, pucker: float, tongue: bool, gape: float) -> Picture:
        return _smiling_face(0.17 * self.build**0.3 * self.px_per_m, self.look, pucker, tongue, gape)


class _Pen:
    """Draws in units of `unit_px` from an origin."""

    def __init__(self, picture: Picture, origin_px: Sequence[float], unit_px: Sequence[float]) -> None:
        self._picture, self._origin, self._unit = picture, np.array(origin_px), np.array(unit_px)

    def oval(self, x: float, y: float, a: float, b: float, colour: Any, arc: tuple[int, int] = (0, 360)) -> None:
        cv2.ellipse(self._picture, *self._ellipse(x, y, a, b), 0, *arc, _opaque(colour), -1, cv2.LINE_AA, FINE)

    def curve(self, x: float, y: float, a: float, b: float, colour: Any, arc: tuple[int, int], width: float) -> None:
        width_px = max(1, round(width * self._unit[1]))
        cv2.ellipse(self._picture, *self._ellipse(x, y, a, b), 0, *arc, _opaque(colour), width_px, cv2.LINE_AA, FINE)

    def shape(self, colour: Any, *corners: tuple[float, float]) -> None:
        cv2.fillPoly(self._picture, [self._fine(np.array(corners))], _opaque(colour), cv2.LINE_AA, FINE)

    def box(self, left: float, top: float, right: float, bottom: float, colour: Any) -> None:
        self.shape(colour, (left, top), (right, top), (right, bottom), (left, bottom))

    def _ellipse(self, x: float, y: float, a: float, b: float) -> tuple[list[int], list[int]]:
        return self._fine(np.array([x, y])).tolist(), [round(side * self._unit[1] * 2**FINE) for side in (a, b)]

    def _fine(self, points: Picture) -> Picture:
        return np.asarray(np.round((self._origin + points * self._unit) * 2**FINE), np.int32)


def _opaque(colour: Any) -> list[float]:
    return [*map(float, colour), 255]


def _smiling_face(width_px: float, look: Look, pucker: float, tongue: bool, gape: float) -> Picture:
    face = np.zeros((round(2 * width_px),) * 2 + (4,), np.uint8)
    pen, tone, hair = _Pen(face, (width_px,) * 2, (width_px,) * 2), np.array(look.skin, float), look.hair
    pen.oval(0, 0.62, 0.2, 0.26, tone * 0.85)
    for side in (-1, 1):
        if look.style == "bunches":
            pen.oval(0.68 * side, -0.2, 0.2, 0.3, hair)
            pen.oval(0.55 * side, -0.4, 0.09, 0.09, (250, 210, 70))
    pen.oval(0, -0.16, 0.57, 0.58, hair)
    for side in (-1, 1):
        pen.oval(0.5 * side, 0.04, 0.08, 0.12, tone * 0.93)
    pen.oval(0, 0, 0.5, 0.62, tone)
    pen.oval(0, -0.56, 0.3, 0.12, hair)
    pen.oval(-0.16, -0.47, 0.33, 0.19, hair)
    pen.oval(0.26, -0.45, 0.23, 0.17, hair)
    for x in (-0.2, 0.02, 0.24) if look.style == "tufts" else ():
        pen.shape(hair, (x - 0.14, -0.66), (x + 0.06, -0.88), (x + 0.14, -0.64))
    pen.oval(0, 0.15, 0.07, 0.055, tone * 0.87)
    for x in (-0.2, 0.2):
        pen.oval(x * 1.55, 0.19, 0.1, 0.07, tone * (1.03, 0.88, 0.88))
        pen.oval(x, -0.04, 0.09, 0.065, WHITE)
        pen.oval(x, -0.04, 0.056, 0.062, INK)
        pen.oval(x + 0.02, -0.06, 0.016, 0.016, WHITE)
        pen.curve(x, -0.035, 0.092, 0.07, INK, (190, 350), 0.014)
        pen.curve(x, -0.14, 0.11, 0.06, hair, (205, 335), 0.025)
    _mouth(pen, tone * (0.85, 0.5, 0.52), pucker, tongue, gape)
    return face


def _mouth(pen: _Pen, lips: Picture, pucker: float, tongue: bool, gape: float) -> None:
    if pucker > 0.3:
        pen.oval(0, 0.36, 0.17 - 0.07 * pucker, 0.055 + 0.02 * pucker, lips)
        pen.oval(0, 0.36, 0.15 - 0.11 * pucker, 0.008 + 0.018 * pucker, INK)
    else:
        pen.oval(0, 0.3, 0.2, 0.135 + 0.06 * gape, lips, (0, 180))
        pen.oval(0, 0.315, 0.165, 0.09 + 0.06 * gape, (110, 36, 40), (0, 180))
        pen.oval(0, 0.315, 0.15, 0.045, WHITE, (0, 180))
    if tongue:
        pen.oval(0, 0.39, 0.065, 0.055, (215, 100, 115))


def _living_room(size: tuple[int, int]) -> Picture:
    """The wall behind the table. Nothing on it has the colour of skin or the shape of a face."""
    room = np.full((size[1], size[0], 3), (190, 214, 206), np.uint8)
    pen, white = _Pen(room, (0, 0), size), (240, 243, 240)
    pen.box(0, 0.62, 1, 1, (138, 170, 166))
    pen.box(0, 0.61, 1, 0.63, white)
    pen.box(0.25, 0.05, 0.45, 0.48, white)  # the window
    for left, top in ((0.26, 0.07), (0.355, 0.07), (0.26, 0.275), (0.355, 0.275)):
        pen.box(left, top, left + 0.085, top + 0.185, (150, 200, 240))
    pen.oval(0.4, 0.15, 0.04, 0.04, (255, 245, 170))
    for edge, way in ((0.22, 1), (0.48, -1)):
        curtain = (edge, 0.03), (edge + 0.06 * way, 0.03), (edge + 0.025 * way, 0.36), (edge + 0.035 * way, 0.54)
        pen.shape((70, 110, 160), *curtain, (edge, 0.54))
    pen.box(0.56, 0.2, 0.76, 0.215, white)  # the shelf
    for place, colour in enumerate(((60, 130, 190), (240, 215, 80), (80, 160, 110), (130, 100, 190), (60, 90, 130))):
        pen.box(0.57 + 0.018 * place, 0.09 + 0.015 * (place % 3), 0.585 + 0.018 * place, 0.2, colour)
    for x, y in ((0.7, 0.11), (0.715, 0.08), (0.73, 0.11)):
        pen.oval(x, y, 0.022, 0.045, (70, 150, 90))
    pen.shape((90, 110, 150), (0.695, 0.14), (0.735, 0.14), (0.728, 0.2), (0.702, 0.2))
    pen.box(0.03, 0.04, 0.14, 0.19, (70, 90, 110))  # a picture of hills
    pen.box(0.037, 0.052, 0.133, 0.178, (205, 230, 245))
    pen.shape((90, 160, 110), (0.037, 0.178), (0.07, 0.09), (0.095, 0.15), (0.11, 0.12), (0.133, 0.178))
    pen.box(0.958, 0.2, 0.964, 0.9, (70, 80, 90))  # the lamp
    pen.shape((252, 246, 200), (0.935, 0.07), (0.987, 0.07), (1.005, 0.22), (0.917, 0.22))
    return room
