"""Drawing in the stage's units. Everything is rendered at the window's own pixels, so it is sharp at any size."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache, partial
from weakref import WeakKeyDictionary

import numpy as np
import pygame

from flipper.events import Frame, Pixels
from flipper.profile import Player
from flipper.ui import art
from flipper.ui.art import palette
from flipper.ui.art.palette import Colour
from flipper.ui.widgets.box import STAGE, TITLE, Box, Point
from flipper.ui.widgets.easel import Stroke
from flipper.ui.widgets.shaping import width_px
from flipper.ui.widgets.text import ALIGN_SHARES, Align, drawable, lettering

WHOLE = Box(0, 0, 1, 1)
# At 1080p this is 26 px or more from ascender to descender: the floor of the Xbox guidelines for a television.
SMALLEST_TEXT = 22.5


def mix(colour: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(mine + (theirs - mine) * share) for mine, theirs in zip(colour, other, strict=True))
    return red, green, blue


SHADOW = mix(palette.BACKGROUND, (0, 0, 0), 0.4)


def colour_of(player: Player) -> Colour:
    return palette.SEAT_COLOURS.get(player.colour, palette.MUTED)


def ink_on(colour: Colour) -> Colour:
    """The lettering that reads better on this colour."""
    return palette.INK if 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2] > 130 else palette.PAPER


def pixels_of(surface: pygame.Surface) -> Pixels:
    """As a camera's pictures are laid out."""
    pixels = np.empty((surface.height, surface.width, 3), np.uint8)
    pygame.image.frombuffer(pixels.data, surface.size, "BGR").blit(surface)
    return pixels


class Canvas:
    def __init__(self, surface: pygame.Surface) -> None:
        self.surface = surface
        self.strokes: list[Stroke] | None = None  # given a list, it paints nothing, and leaves that to an Easel
        width, height = surface.get_size()
        self.visible = bool(surface.get_clip())  # False while a test only lays the screen out
        self.stand_ins: Mapping[str, str] = {}  # what to write for a name that no font has
        self.unit_px = min(width / STAGE.w, height / STAGE.h)
        self._origin = (width - STAGE.w * self.unit_px) / 2, (height - STAGE.h * self.unit_px) / 2

    def px(self, length: float) -> int:
        return max(1, round(length * self.unit_px))

    def point_px(self, point: Point) -> tuple[int, int]:
        return round(self._origin[0] + point[0] * self.unit_px), round(self._origin[1] + point[1] * self.unit_px)

    def rect_px(self, box: Box) -> pygame.Rect:
        return pygame.Rect(self.point_px((box.x, box.y)), (self.px(box.w), self.px(box.h)))

    def point_at(self, point_px: Point) -> Point:
        return (point_px[0] - self._origin[0]) / self.unit_px, (point_px[1] - self._origin[1]) / self.unit_px

    def stroke(self, bounds: pygame.Rect, paint: Callable[..., object], *arguments: Hashable) -> None:
        if self.strokes is None:
            paint(self.surface, *arguments)
        else:
            self.strokes.append(Stroke((bounds.x, bounds.y, bounds.w, bounds.h), paint, arguments))

    @property
    def backdrop(self) -> pygame.Surface:
        return _backdrop(self.surface.get_size())

    def clear(self) -> None:
        if self.visible:
            self.blit_px(self.backdrop, self.surface.get_rect())

    def panel(self, box: Box, colour: Colour = palette.PANEL, radius: float = 20, edge: Colour | None = None) -> None:
        """A filled box with round corners. Its edge, if it has one, lies outside it."""
        if edge is not None:
            self.panel(box.inset(-5), edge, radius + 5)
        rect = self.rect_px(box)
        self.stroke(rect, _fill, tuple(rect), colour, min(round(radius * self.unit_px), rect.w // 2, rect.h // 2))

    def outline(self, box: Box, colour: Colour, width: float = 4, radius: float = 12) -> None:
        rect = self.rect_px(box)
        self.stroke(rect, pygame.draw.rect, colour, tuple(rect), self.px(width), round(radius * self.unit_px))

    def disc(self, centre: Point, radius: float, colour: Colour) -> None:
        self.blit(_disc(self.px(radius), colour), centre)

    def lines(self, points: Sequence[Point], colour: Colour, width: float = 3) -> None:
        points_px, width_px = tuple(map(self.point_px, points)), self.px(width)
        self.stroke(_bounds(points_px, width_px), pygame.draw.lines, colour, False, points_px, width_px)

    def polygon(self, points: Sequence[Point], colour: Colour) -> None:
        points_px = tuple(map(self.point_px, points))
        self.stroke(_bounds(points_px, 2), _smooth_polygon, colour, points_px)

    def meter(self, box: Box, share: float, colour: Colour = palette.ACCENT, mark: float | None = None) -> None:
        """A bar filled to `share`, with a line across it at `mark`."""
        self.panel(box, SHADOW, box.h / 2)
        if share > 0:
            self.panel(box._replace(w=box.w * min(1, share)), colour, box.h / 2)
        if mark is not None:
            self.panel(Box.around(box.at(mark, 0.5), 5, box.h + 12), palette.PAPER, 2)

    def text(
        self, text: str, box: Box, size: float = 36, colour: Colour = palette.PAPER, align: Align = "centre"
    ) -> Box:
        """Wraps the text and shrinks it, as far as SMALLEST_TEXT, and gives the box that it took. 48 reads from 2 m."""
        room_px = self.px(box.w), self.px(box.h)
        surface = lettering(self._legible(text), self.px(size), colour, room_px, align, self.px(SMALLEST_TEXT))
        w, h = surface.get_width() / self.unit_px, surface.get_height() / self.unit_px
        taken = Box(box.x + (box.w - w) * ALIGN_SHARES[align], box.y + (box.h - h) / 2, w, h)
        self.blit(surface, taken.centre)
        return taken

    def text_width(self, text: str, size: float) -> float:
        return width_px(drawable(self._legible(text)), self.px(max(size, SMALLEST_TEXT))) / self.unit_px

    def _legible(self, text: str) -> str:
        for name in sorted(self.stand_ins, key=len, reverse=True):
            text = text.replace(name, self.stand_ins[name])
        return text

    def title(self, text: str) -> None:
        self.text(text, TITLE, 56, palette.ACCENT)

    def label(
        self, text: str, box: Box, size: float = 36, colour: Colour = palette.PAPER, icon: str | None = None
    ) -> None:
        """Text with an icon before it, the two together in the middle of the box."""
        if icon is None:
            self.text(text, box, size, colour)
            return
        side = min(box.h, size * 1.5)
        taken = self.text(text, Box(box.x + side * 1.2, box.y, box.w - side * 1.2, box.h), size, colour)
        self.icon(icon, Box.around((taken.x - side * 0.7, box.centre[1]), side, side))

    def pill(self, text: str, box: Box, size: float, colour: Colour, icon: str | None = None) -> None:
        """A label on a rounded patch, which is only as wide as it needs to be."""
        w = self.text_width(text, size) + size * (3.2 if icon else 1.4)
        patch = Box.around(box.centre, min(box.w, w), box.h)
        self.panel(patch, colour, min(box.h / 2, 32))
        self.label(text, patch.inset(size * 0.45, 2), size, ink_on(colour), icon)

    def blit(self, surface: pygame.Surface, centre: Point) -> None:
        self.blit_px(surface, surface.get_rect(center=self.point_px(centre)))

    def blit_px(self, surface: pygame.Surface, rect: pygame.Rect) -> None:
        self.stroke(rect, pygame.Surface.blit, surface, rect.topleft)

    def icon(self, name: str, box: Box) -> None:
        """As high as the box, in its middle."""
        self.blit(art.icon(name, self.px(box.h)), box.centre)

    def figure(self, face_id: str, box: Box) -> None:
        self.blit(art.figure(face_id, self.px(min(box.w, box.h))), box.centre)

    def card(self, face_id: str, box: Box) -> None:
        self.blit(art.card(face_id, self.px(box.fit(art.CARD_ASPECT).h)), box.centre)

    def avatar(self, player: Player, box: Box) -> None:
        """A player's animal on a disc of their colour."""
        side = min(box.w, box.h)
        self.disc(box.centre, side / 2, colour_of(player))
        self.disc(box.centre, side * 0.44, palette.PAPER)
        if player.animal in art.FIGURE_IDS:
            self.figure(player.animal, Box.around(box.centre, side * 0.8, side * 0.8))
        else:
            self.text(next(filter(str.isalnum, player.name), "?"), box, side * 0.5, palette.INK)

    def picture(self, frame: Frame, box: Box, part: Box = WHOLE, *, mirrored: bool = True) -> Box:
        """Fits `part` of a frame (in shares of the unmirrored picture) into the box, and gives the box that it took.

        A point (x, y) of a whole mirrored picture is then at `taken.at(1 - x, y)`.
        """
        height, width = frame.pixels.shape[:2]
        taken = box.fit(part.w * width / (part.h * height))
        rect = self.rect_px(taken)
        if self.visible:
            if frame not in _scalers:
                _scalers[frame] = lru_cache(maxsize=8)(partial(_scaled, frame.pixels))
            self.blit_px(_scalers[frame](part, rect.size, mirrored), rect)
        return taken


def _bounds(points_px: Sequence[tuple[int, int]], margin_px: int) -> pygame.Rect:
    xs, ys = zip(*points_px, strict=True)
    return pygame.Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)).inflate(2 * margin_px, 2 * margin_px)


def _fill(surface: pygame.Surface, bounds: tuple[int, int, int, int], colour: Colour, r: int) -> None:
    """With corners of radius `r`."""
    rect, within = pygame.Rect(bounds), surface.get_rect()  # fill() misplaces a rectangle that begins off the surface
    if r:
        for x in (rect.left, rect.right - 2 * r):
            for y in (rect.top, rect.bottom - 2 * r):
                surface.blit(_disc(r, colour), (x, y))
    surface.fill(colour, pygame.Rect(rect.x, rect.y + r, rect.w, rect.h - 2 * r).clip(within))
    for y in (rect.top, rect.bottom - r):
        surface.fill(colour, pygame.Rect(rect.x + r, y, rect.w - 2 * r, r).clip(within))


def _smooth_polygon(surface: pygame.Surface, colour: Colour, points_px: Sequence[tuple[int, int]]) -> None:
    pygame.draw.polygon(surface, colour, points_px)
    pygame.draw.aalines(surface, colour, True, points_px)


@lru_cache(maxsize=2)
def _backdrop(size_px: tuple[int, int]) -> pygame.Surface:
    """Faint rays, as on the cards."""
    surface = pygame.Surface(size_px, depth=32)
    surface.fill(palette.BACKGROUND)
    centre = pygame.Vector2(size_px[0] * 0.5, size_px[1] * 0.42)
    for degrees in range(0, 360, 20):
        ends = [centre + pygame.Vector2(sum(size_px), 0).rotate(degrees + side) for side in (-5, 5)]
        pygame.draw.polygon(surface, mix(palette.BACKGROUND, palette.PANEL, 0.25), [centre, *ends])
    return surface


@lru_cache(maxsize=256)
def _disc(radius_px: int, colour: Colour) -> pygame.Surface:
    fine = 4 if radius_px < 100 else 2
    surface = pygame.Surface((2 * radius_px * fine,) * 2, pygame.SRCALPHA)
    surface.fill((*colour, 0))
    pygame.draw.circle(surface, colour, (radius_px * fine,) * 2, radius_px * fine)
    return pygame.transform.smoothscale(surface, (2 * radius_px,) * 2)


# The window draws each camera frame about twice, for up to six seats. What was made of a frame goes with it.
_scalers: WeakKeyDictionary[Frame, Callable[[Box, tuple[int, int], bool], pygame.Surface]] = WeakKeyDictionary()


def _scaled(pixels: Pixels, part: Box, size_px: tuple[int, int], mirrored: bool) -> pygame.Surface:
    """Not by OpenCV, which would cost the window's process 30 MB."""
    height, width = pixels.shape[:2]
    left, top = min(max(0, round(part.x * width)), width - 1), min(max(0, round(part.y * height)), height - 1)
    crop = pygame.Rect(left, top, max(1, round(part.right * width) - left), max(1, round(part.bottom * height) - top))
    whole = pygame.image.frombuffer(pixels.data, (width, height), "BGR")
    cropped = whole.subsurface(crop.clip(whole.get_rect())).convert(pygame.Surface((1, 1), depth=32))
    return pygame.transform.flip(pygame.transform.smoothscale(cropped, size_px), mirrored, False)
