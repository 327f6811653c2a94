"""Draws what `choosing.py` offers: an action on each option, and on the marked one how to take it."""

import math

from flipper.ui.art import palette
from flipper.ui.widgets import words
from flipper.ui.widgets.box import STAGE, Box, Point
from flipper.ui.widgets.canvas import SHADOW, Canvas
from flipper.ui.widgets.choosing import Choosing, Option

BADGE = 56
SIZE = 26


def draw_marks(canvas: Canvas, choosing: Choosing, raised: float) -> None:
    """`raised` is how far the fullest ring has filled."""
    marked = choosing.marked
    for action, option in choosing.shown.items():
        if option.label == "More":
            canvas.panel(option.box, SHADOW, 24)
            canvas.text("More…", option.box.inset(8, 4).moved(14, 4), 30)
        if option is not marked and len(choosing.shown) > 1:
            _draw_badge(canvas, action, option.box)
        elif option is not marked:
            _draw_tag(canvas, option, f"{words.action_name(action)} to choose", action, 0)
    for action, option in choosing.shown.items():
        if option is marked:
            if len(choosing.shown) > 1:
                canvas.outline(option.box.inset(-8), palette.GOOD, 8, 30)
                _draw_badge(canvas, action, option.box)
            if choosing.sees:
                _draw_tag(canvas, option, _asking(option, len(choosing.hands)), "raised_hand", raised)
            else:
                taking = choosing.taking_action
                _draw_tag(canvas, option, f"Wait, then {words.action_name(taking).lower()}", taking, 0)


def draw_ring(canvas: Canvas, centre: Point, radius: float, share: float, icon: str = "raised_hand") -> None:
    """It fills clockwise round the icon."""
    canvas.disc(centre, radius, SHADOW)
    if share > 0.02:
        turns = [math.tau * min(1, share) * step / 32 for step in range(33)]
        rim = [(centre[0] + radius * math.sin(turn), centre[1] - radius * math.cos(turn)) for turn in turns]
        canvas.polygon([centre, *rim], palette.GOOD)
    canvas.disc(centre, radius * 0.76, palette.PAPER)
    canvas.icon(icon, Box.around(centre, radius * 1.2, radius * 1.2))


def _asking(option: Option, hands: int) -> str:
    return "Hold up a hand" if option.hands == 1 else "One more hand!" if hands else "Two players: hands up"


def _draw_badge(canvas: Canvas, action: str, box: Box) -> None:
    """Across the option's upper edge. It has the word too, since the pictures are small from a sofa."""
    said = words.action_name(action)
    patch = Box(box.x + BADGE / 2, max(10, box.y - 24), canvas.text_width(said, SIZE) + BADGE / 2 + 20, 36)
    centre = patch.x, patch.centre[1] + 2
    canvas.panel(patch, palette.PAPER, 18, palette.INK)
    canvas.text(said, Box(patch.x + BADGE / 2, patch.y, patch.w - BADGE / 2 - 6, patch.h), SIZE, palette.INK)
    canvas.disc(centre, BADGE / 2 + 3, palette.INK)
    canvas.disc(centre, BADGE / 2, palette.PAPER)
    canvas.icon(action, Box.around(centre, BADGE * 0.8, BADGE * 0.8))


def _draw_tag(canvas: Canvas, option: Option, said: str, icon: str, share: float) -> None:
    """Across the option's lower edge, clear of the badges."""
    w = canvas.text_width(said, SIZE) + BADGE + 28
    x = min(max(option.box.centre[0], w / 2 + 4), STAGE.w - w / 2 - 4)
    tag = Box.around((x, min(option.box.bottom + 8, STAGE.h - 20)), w, 40)
    canvas.panel(tag, palette.INK, 20)
    canvas.text(said, Box(tag.x + BADGE, tag.y, tag.w - BADGE - 8, tag.h), SIZE)
    draw_ring(canvas, (tag.x + BADGE / 2 - 4, tag.centre[1] - 4), BADGE / 2 - 4, share, icon)
