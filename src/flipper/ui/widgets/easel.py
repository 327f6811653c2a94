"""Screens draw every frame whole. Only the parts that differ from the last frame are painted."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import pygame

MOST_PATCHES = 12  # any more are painted as one


class Stroke(NamedTuple):
    """`paint(surface, *arguments)`, which stays within `bounds`. A picture among them must never be changed."""

    bounds: tuple[int, int, int, int]
    paint: Callable[..., object]
    arguments: tuple[Hashable, ...]


class Easel:
    def __init__(self) -> None:
        self._painted: Sequence[Stroke] = ()

    def forget(self) -> None:
        """Something else has changed the surface."""
        self._painted = ()

    def paint(self, surface: pygame.Surface, strokes: Sequence[Stroke]) -> bool:
        """The first stroke must cover the surface. Returns whether anything was painted."""
        patches = _patches(self._painted, strokes)
        self._painted, bounds = strokes, [stroke.bounds for stroke in strokes]
        for patch in patches:
            surface.set_clip(patch)
            for index in patch.collidelistall(bounds):
                strokes[index].paint(surface, *strokes[index].arguments)
        surface.set_clip(None)
        return bool(patches)


def _patches(before: Sequence[Stroke], now: Sequence[Stroke]) -> list[pygame.Rect]:
    """Where the two frames may differ. No two overlap."""
    kept = set(before).intersection(now)
    if [one for one in before if one in kept] != [one for one in now if one in kept]:  # one has come to the top
        kept = set()
    patches: list[pygame.Rect] = []
    for patch in (pygame.Rect(one.bounds) for one in (*before, *now) if one not in kept):
        while (index := patch.collidelist(patches)) >= 0:
            patch.union_ip(patches.pop(index))
        patches += [patch] if patch else []
    return patches if len(patches) <= MOST_PATCHES else [patches[0].unionall(patches)]
