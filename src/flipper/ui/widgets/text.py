"""Lettering that fits its box: it wraps, then shrinks, and at the last is cut short."""

import unicodedata
from functools import lru_cache
from typing import Literal

import pygame

from flipper.ui.art import font
from flipper.ui.art.palette import Colour
from flipper.ui.widgets.shaping import rendered, width_px

Align = Literal["left", "centre", "right"]
ALIGN_SHARES: dict[Align, float] = {"left": 0, "centre": 0.5, "right": 1}

SMALLEST_SHARE = 0.45  # of the size asked for
LINE_SPACING = 1.2


@lru_cache(maxsize=200)  # more than any one screen has
def lettering(
    text: str, size_px: int, colour: Colour, room_px: tuple[int, int], align: Align, least_px: int = 1
) -> pygame.Surface:
    """The text, no larger than `room_px` unless one line of `least_px` is higher. The surface is shared."""
    size_px, lines = fitted(text, size_px, room_px, least_px)
    drawn = [rendered(line, size_px, colour) for line in lines]
    if len(drawn) == 1:
        return drawn[0]
    step = round(size_px * LINE_SPACING)
    width = max(line.get_width() for line in drawn)
    own_height = font(size_px).get_height()
    surface = pygame.Surface((width, step * (len(drawn) - 1) + own_height), pygame.SRCALPHA)
    for index, line in enumerate(drawn):
        top = index * step + (own_height - line.get_height()) // 2
        surface.blit(line, ((width - line.get_width()) * ALIGN_SHARES[align], top))
    return surface


def fitted(text: str, size_px: int, room_px: tuple[int, int], least_px: int = 1) -> tuple[int, list[str]]:
    """The size and the lines with which the text fits."""
    width, height = room_px
    text = drawable(text)
    size_px = max(least_px, min(size_px, int(height / LINE_SPACING)))
    smallest = max(least_px, size_px * SMALLEST_SHARE)
    while True:
        lines = [line for paragraph in text.split("\n") for line in wrapped(paragraph, size_px, width)]
        most_lines = max(1, int(height / (size_px * LINE_SPACING)))
        if len(lines) <= most_lines and all(width_px(line, size_px) <= width for line in lines):
            return size_px, lines
        if size_px <= smallest:
            lines[most_lines - 1 :] = [" ".join(lines[most_lines - 1 :])]
            return size_px, [_cut(line, size_px, width) for line in lines]
        size_px = max(least_px, int(size_px * 0.92))


def drawable(text: str) -> str:
    """Accents joined to their letters, and without the control codes that the font refuses."""
    letters = unicodedata.normalize("NFC", text)
    return "".join(letter for letter in letters if letter == "\n" or unicodedata.category(letter) not in ("Cc", "Cs"))


def wrapped(paragraph: str, size_px: int, width: int) -> list[str]:
    first, *words = paragraph.split(" ")
    lines = [first]
    for word in words:
        if width_px(f"{lines[-1]} {word}", size_px) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _cut(line: str, size_px: int, width: int) -> str:
    if width_px(line, size_px) <= width:
        return line
    line = line[:width]
    while line and width_px(f"{line}…", size_px) > width:
        line = line[:-1]
    return f"{line}…"
