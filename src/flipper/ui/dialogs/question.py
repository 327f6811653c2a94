"""Asks before something is lost."""

from collections.abc import Callable
from functools import partial

from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.controls import Page

# No other screen has a button here, so a second click on the same spot answers nothing.
ANSWERS = Box(200, 520, 1200, 110)


class QuestionScreen(Screen):
    """Enter and a held hand say no, which calls `otherwise`. Escape calls nothing."""

    def __init__(
        self,
        app: App,
        question: str,
        about: str,
        *,
        yes: str,
        no: str,
        then: Callable[[], object],
        otherwise: Callable[[], object] = lambda: None,
        yes_first: bool = False,
    ) -> None:
        """`yes_first` is for a question that opens from where its yes would be, lest a double click press it."""
        super().__init__(app)
        self._otherwise, self._yes_first = otherwise, yes_first
        self._question, self._about, self._yes, self._no, self._then = question, about, yes, no, then

    def draw(self, page: Page) -> None:
        page.panel(Box(140, 170, 1320, 520))
        page.text(self._question, Box(180, 200, 1240, 120), 72, palette.ACCENT)
        page.text(self._about, Box(180, 330, 1240, 160), 46)
        no, yes = ANSWERS.columns(2, 40)[:: -1 if self._yes_first else 1]
        page.button(self._no, no, partial(self._answer, self._otherwise), hands_free=True, size=44)
        page.button(self._yes, yes, partial(self._answer, self._then), from_seats=True, size=44)

    def _answer(self, then: Callable[[], object]) -> None:
        self.app.pop()
        then()
