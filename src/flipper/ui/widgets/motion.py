"""Things that move. Each is a function of the time alone, so a screen keeps no state for it."""

import math
import random
from functools import lru_cache

import pygame

from flipper.ui import art
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import Canvas

CONFETTI = 70


def eased(elapsed_s: float, lasts_s: float) -> float:
    """From 0 to 1, gently at both ends."""
    share = min(1.0, max(0.0, elapsed_s / lasts_s))
    return share * share * (3 - 2 * share)


def bob(t: float, period_s: float = 2.4) -> float:
    return math.sin(t * math.tau / period_s)


def stretch(canvas: Canvas, surface: pygame.Surface, box: Box) -> None:
    """A surface in flight. Scaling it coarsely is far cheaper than drawing it afresh, and the eye cannot tell."""
    if canvas.visible:
        size_px = canvas.rect_px(box).size
        near = abs(size_px[0] - surface.get_width()) + abs(size_px[1] - surface.get_height()) <= 2
        canvas.blit(surface if near else pygame.transform.scale(surface, size_px), box.centre)


def fly(canvas: Canvas, face: str, start: Box, end: Box, share: float) -> None:
    stretch(canvas, art.card(face, canvas.px(max(start.h, end.h))), start.towards(end, share))


@lru_cache(maxsize=48)
def tilted(face: str, height_px: int, degrees: float) -> pygame.Surface:
    return pygame.transform.rotozoom(art.card(face, height_px), degrees, 1)


def fan(canvas: Canvas, faces: tuple[str, ...], box: Box, spread: float = 0.55) -> None:
    """Cards held as a hand, as high as the box."""
    for index, face in enumerate(faces):
        off = index - (len(faces) - 1) / 2
        x, y = box.centre
        centre = x + off * box.h * art.CARD_ASPECT * spread, y + off * off * box.h * 0.025
        canvas.blit(tilted(face, canvas.px(box.h * 0.88), -9 * off), centre)


def confetti(canvas: Canvas, box: Box, t: float) -> None:
    luck = random.Random(0)
    colours = list(art.SEAT_COLOURS.values())
    for index in range(CONFETTI):
        across, start, speed, phase = (luck.random() for _ in range(4))
        fallen = t * (0.14 + 0.12 * speed) + start * 0.9 - 0.5
        if fallen > 0:
            x, y = box.at(across + 0.012 * bob(t + 3 * phase), fallen % 1)
            turn = t * (1 + speed) + phase * math.tau
            corners = [(x + 12 * math.cos(turn + a), y + 12 * math.sin(turn + a)) for a in (0, 1, math.pi, 1 + math.pi)]
            canvas.polygon(corners, colours[index % len(colours)])
