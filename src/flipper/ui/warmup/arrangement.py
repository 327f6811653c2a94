"""Three ways to sit in a real room, each with a picture and advice on the camera."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from flipper.settings.options import Arrangement
from flipper.ui.app import App
from flipper.ui.art import palette
from flipper.ui.warmup import common
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.controls import Page

TILES = Box(60, 160, 1480, 660)


@dataclass(frozen=True)
class SeatingPlan:
    name: str
    camera: str  # where it goes
    sitting: str  # what the sitting-down screen says, while it has nothing to mend
    low_hands: str  # the cure when nobody's hands are in the picture


ROOMS: dict[Arrangement, SeatingPlan] = {
    "table": SeatingPlan(
        "Along a table",
        "Put the laptop on a stool across the table, as high as your chests. Four people need it two steps away.",
        "Sit in a row, with faces and hands in the picture.",
        "Move back, or tilt the camera down.",
    ),
    "table_end": SeatingPlan(
        "Round a table's end",
        "Put the laptop at the far end, on some books. Fan out, so that nobody hides a neighbour.",
        "Fan out, so that nobody hides a neighbour.",
        "Raise the camera, and tilt it down.",
    ),
    "sofa": SeatingPlan(
        "On the sofa",
        "Show Flipper on the television. Put the camera under it, tilted to see the coffee table that you slap.",
        "Sit forward, with the coffee table in the picture.",
        "Tilt the camera down to the coffee table.",
    ),
}


class ArrangementScreen(common.SensingScreen):
    caption_box = None

    def __init__(self, app: App, count_faces: Callable[[], object]) -> None:
        super().__init__(app)
        self._count_faces = count_faces

    def update(self) -> None:
        self._count_faces()
        super().update()

    def enter(self) -> None:
        super().enter()
        self.app.speak("where_to_sit")

    def draw(self, page: Page) -> None:
        page.title("Where will you sit?")
        chosen = self.app.evening.options.now.arrangement
        for (arrangement, room), tile in zip(ROOMS.items(), TILES.columns(len(ROOMS), 36), strict=True):
            page.panel(tile, radius=28)
            picture, advice, button = tile.inset(18, 24).rows((290, 220, 90), 8)
            page.icon(arrangement, picture.fit(1.5))
            page.text(room.camera, advice.inset(4, 8), 32, palette.PAPER)
            choose = partial(self._choose, arrangement)
            page.button(room.name, button, choose, hands_free=arrangement == chosen, from_seats=True, size=34)

    def _choose(self, arrangement: Arrangement) -> None:
        self.app.evening.options.change(arrangement=arrangement)
        self.app.evening.options.save()
        self.app.pop()
