"""For beginners: what a card asks for, shown beneath it."""

from collections.abc import Mapping

from flipper.events import RASPBERRY
from flipper.rules.cards import COSTUMES, needs_of
from flipper.ui.art import palette
from flipper.ui.widgets import words
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import SHADOW, Canvas

HEIGHT = 132


def draw_hint(canvas: Canvas, face: str, wilds: Mapping[str, str], box: Box, *, beans: bool = True) -> None:
    """A bean in costume gets the very hint of the creature that it plays, and both warn of beans."""
    if not (needs := needs_of([face], wilds)):
        return
    action = COSTUMES.get(face, needs[0])
    canvas.panel(box, SHADOW, 18)
    main = box.inset(8, 4)
    if beans and action in COSTUMES.values():
        main, warning = main.rows((3, 2))
        bean, said, toot = Box.around(warning.centre, min(warning.w, 300), warning.h).columns((1, 3.6, 1))
        canvas.figure("bean", bean)
        canvas.text("Bean? Toot!", said, 32)
        canvas.icon(RASPBERRY, toot.fit(1))
    canvas.label(f"{words.action_name(action)}!", main, 52, palette.ACCENT, words.action_icon(action))
