"""Turns drawings into surfaces, sharp at any size. The surfaces are shared: copy one before changing it."""

import io
from collections import OrderedDict
from collections.abc import Mapping

import pygame

from flipper.ui.art import cardstock, countryside, expressions, icons, safari, specials, waterside
from flipper.ui.art.pen import Drawing, document, place

CARD_ASPECT = cardstock.WIDTH / cardstock.HEIGHT
"""A card's width divided by its height."""

# Holds two flips of six cards, with every icon beside them. It grows with the area of cards that are taller than this.
CACHE_LIMIT_BYTES, USUAL_CARD_PX = 20 * 2**20, 680

_ANIMALS = safari.DRAWINGS | countryside.DRAWINGS | waterside.DRAWINGS
_FIGURES = _ANIMALS | specials.DRAWINGS | expressions.DRAWINGS

ANIMAL_IDS = tuple(_ANIMALS)
FIGURE_IDS = tuple(_FIGURES)
CARD_IDS = (*_FIGURES, *cardstock.BACKS)
ICON_NAMES = tuple(icons.DRAWINGS)


class _Cache:
    """Keeps the surfaces last used. The bound is in bytes, since one 4K card outweighs a hundred thumbnails."""

    def __init__(self) -> None:
        self._surfaces: OrderedDict[tuple[Drawing, int, int], pygame.Surface] = OrderedDict()
        self._bytes = 0

    def surface(self, drawing: Drawing, drawn_height: float, width_px: int, height_px: int) -> pygame.Surface:
        key = (drawing, max(1, width_px), max(1, height_px))
        if key in self._surfaces:
            self._surfaces.move_to_end(key)
            return self._surfaces[key]
        size_px = key[1:]
        svg = document(*size_px, place(drawing(), scale=size_px[1] / drawn_height))
        drawn = pygame.image.load_sized_svg(io.BytesIO(svg), size_px)
        # In the window's order of channels, a blit is some thirty times quicker.
        surface = self._surfaces[key] = drawn.convert(pygame.Surface((1, 1), pygame.SRCALPHA))
        self._bytes += _weight_bytes(surface)
        tallest_px = max(USUAL_CARD_PX, *(height for _, _, height in self._surfaces))
        while self._bytes > CACHE_LIMIT_BYTES * (tallest_px / USUAL_CARD_PX) ** 2 and len(self._surfaces) > 1:
            self._bytes -= _weight_bytes(self._surfaces.popitem(last=False)[1])
        return surface


def _weight_bytes(surface: pygame.Surface) -> int:
    return surface.get_pitch() * surface.get_height()


_cache = _Cache()
_CARDS: Mapping[str, Drawing] = {
    face_id: cardstock.front(drawing) for face_id, drawing in _FIGURES.items()
} | cardstock.BACKS


def card(face_id: str, height_px: int) -> pygame.Surface:
    """A whole card with rounded corners, for any of `CARD_IDS`: a figure, "back" or "back_faces"."""
    return _cache.surface(_CARDS[face_id], cardstock.HEIGHT, round(height_px * CARD_ASPECT), height_px)


def figure(face_id: str, size_px: int) -> pygame.Surface:
    """One of `FIGURE_IDS` alone, on a transparent square."""
    return _cache.surface(_FIGURES[face_id], 200, size_px, size_px)


def icon(name: str, size_px: int) -> pygame.Surface:
    """One of `ICON_NAMES` on a transparent square. The logo and the rooms are `size_px` high, and wider."""
    return _cache.surface(icons.DRAWINGS[name], 200, round(size_px * icons.ASPECTS.get(name, 1)), size_px)
