"""A bar from unlikely to likely, with the dial's line across it and a mark for each try."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from flipper.events import Try
from flipper.fusion.clues import odds
from flipper.profile import Profile
from flipper.ui.art import palette
from flipper.ui.art.palette import Colour
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import SHADOW, Canvas, colour_of, mix
from flipper.warmup.dial_finding import LEAST_CHANCE, counts_as

COUNTS_HERE = mix(SHADOW, palette.GOOD, 0.3)
CROWDED = 0.7  # marks nearer than this share of their width stand in a column


@dataclass(frozen=True)
class Mark:
    chance: float
    counts: bool
    colour: Colour = palette.PAPER


@dataclass(frozen=True)
class Bar:
    line: float  # the chance above which a try counts
    marks: Sequence[Mark] = ()  # the latest last
    noises: Sequence[Mark] = ()
    own_lines: Sequence[tuple[float, Colour]] = ()  # on the table's bar: those of players with a dial of their own


def bar_of(action: str, profile: Profile, seat: int | None, tries: Sequence[Try], noises: Sequence[Try] = ()) -> Bar:
    def mark(one: Try) -> Mark:
        colour = palette.PAPER if one.seat is None else colour_of(profile.players[one.seat])
        return Mark(one.chances[action], counts_as(one, action, profile), colour)

    owners = (player for player in profile.players if seat is None and action in player.sensitivity)
    own_lines = [(1 - player.sensitivity[action], colour_of(player)) for player in owners]
    return Bar(1 - profile.sensitivity_of(action, seat), [*map(mark, tries)], [*map(mark, noises)], own_lines)


def share_of(chance: float) -> float:
    """How far along a bar. Its ends are stretched, since that is where most tries and noises lie."""
    kept = min(max(chance, LEAST_CHANCE), 1 - LEAST_CHANCE)
    return 0.5 + 0.47 * math.log(odds(kept)) / math.log(odds(1 - LEAST_CHANCE))


def draw_bar(canvas: Canvas, box: Box, bar: Bar, lit: Mark | None = None) -> None:
    """It is filled as far as the `lit` mark."""
    line = share_of(bar.line)
    canvas.panel(box, COUNTS_HERE, box.h / 2)
    canvas.panel(box._replace(w=box.w * line), SHADOW, box.h / 2)
    if lit:
        colour = palette.GOOD if lit.counts else palette.MUTED
        canvas.panel(box._replace(w=box.w * share_of(lit.chance)), colour, box.h / 2)
    for chance, colour in (*bar.own_lines, (bar.line, palette.PAPER)):
        canvas.panel(Box.around(box.at(share_of(chance), 0.5), 6, box.h + 20), colour, 3)
    radius = box.h * 0.62
    placed: list[float] = []
    for mark in bar.marks:
        x, y = box.at(share_of(mark.chance), 0.5)
        beside = sum(abs(x - other) < 2 * radius * CROWDED for other in placed)
        placed.append(x)
        centre = x, y + radius * 0.45 * (0, -1, 1)[beside % 3]
        canvas.disc(centre, radius + 2, palette.INK)
        canvas.disc(centre, radius, mark.colour)
        canvas.icon("tick" if mark.counts else "cross", Box.around(centre, radius * 1.7, radius * 1.7))
    for noise in bar.noises:  # under the bar, where no mark can hide them
        x, y = box.at(share_of(noise.chance), 1.35)
        corners = [(x, y - radius * 0.8), (x + radius * 0.65, y), (x, y + radius * 0.8), (x - radius * 0.65, y)]
        canvas.polygon(corners, palette.BAD if noise.counts else palette.MUTED)
