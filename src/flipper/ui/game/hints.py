"""For beginners and little ones: what a card asks for, shown beneath it."""

from collections.abc import Mapping

from flipper.rules.cards import needs_of
from flipper.ui.art import palette
from flipper.ui.widgets import words
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import SHADOW, Canvas

HEIGHT = 92


def draw_hint(canvas: Canvas, face: str, wilds: Mapping[str, str], box: Box) -> None:
    for action in needs_of([face], wilds):
        canvas.panel(box, SHADOW, 18)
        canvas.label(f"{words.action_name(action)}!", box.inset(8, 4), 52, palette.ACCENT, words.action_icon(action))
