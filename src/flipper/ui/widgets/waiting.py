"""The one sign that Flipper is at work on something: stripes that run along the top of the window."""

from collections.abc import Callable
from typing import Protocol, TypeVar

import pygame

from flipper.ui.art import palette

UNNOTICED_S = 0.06  # a shorter wait needs no sign
HEIGHT_SHARE = 0.016
STRIPES, STRIPES_PER_S = 12, 2.0

_T = TypeVar("_T")


class Meanwhile(Protocol):
    """Does a job that may take long, and gives its result."""

    def __call__(self, job: Callable[[], _T], /) -> _T: ...


def at_once(job: Callable[[], _T], /) -> _T:
    """For where no window waits."""
    return job()


def band_of(surface: pygame.Surface) -> pygame.Rect:
    return pygame.Rect(0, 0, surface.width, max(4, HEIGHT_SHARE * surface.height))


def draw_waiting(surface: pygame.Surface, t: float) -> None:
    """It covers itself, and uses no font or cached picture, so another thread may be drawing with those."""
    band = band_of(surface)
    surface.fill(palette.PANEL, band)
    for stripe in range(-1, STRIPES):
        left = (stripe + t * STRIPES_PER_S % 1) * band.w / STRIPES
        surface.fill(palette.ACCENT, band.clip(left, 0, band.w / STRIPES / 2, band.h))
