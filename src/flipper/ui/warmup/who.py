"""Choosing one person, from the seats: who has come, who has gone, or whose place somebody takes."""

from collections.abc import Callable, Sequence
from functools import partial

from flipper.profile import Player
from flipper.ui.app import App
from flipper.ui.art import palette
from flipper.ui.warmup import common
from flipper.ui.widgets.box import FOOT, Box
from flipper.ui.widgets.controls import Page

PEOPLE = Box(60, 170, 1480, 570)
ACROSS, MOST_PEOPLE = 6, 12  # any other comes back by typing their name


class WhoScreen(common.SensingScreen):
    """It closes, and then calls `then` with the index of the person, or with None for the answer `nobody`."""

    more_box = Box(1360, 798, 180, 60)

    def __init__(
        self, app: App, question: str, people: Sequence[Player], nobody: str, then: Callable[[int | None], object]
    ) -> None:
        super().__init__(app)
        self._question, self._people, self._nobody, self._then = question, people[:MOST_PEOPLE], nobody, then

    def draw(self, page: Page) -> None:
        page.title(self._question)
        page.button(self._nobody, FOOT.centred_row(1, 640)[0], partial(self._choose, None), from_seats=True)
        count = len(self._people)
        rows = PEOPLE.rows(2, 40) if count > ACROSS else [PEOPLE.inset(0, 100)]
        boxes = [box for row in rows for box in row.centred_row(min(count, ACROSS), 320, 28)]
        for index, (person, box) in enumerate(zip(self._people, boxes, strict=False)):
            page.area(person.name, box, partial(self._choose, index), from_seats=True)
            page.panel(box, palette.PANEL, 24)
            portrait, name = box.inset(12, 20).rows((3, 1), 6)
            page.avatar(person, portrait)
            page.text(person.name, name, 44)

    def _choose(self, index: int | None) -> None:
        self.app.pop()
        self._then(index)
