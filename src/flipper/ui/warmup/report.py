"""The report card: how well the camera and the microphone are placed, and one cure or none."""

from collections.abc import Callable

from flipper.ui.app import App
from flipper.ui.art import palette
from flipper.ui.warmup import common
from flipper.ui.warmup.tuning import TuningScreen
from flipper.ui.widgets.box import FOOT, Box
from flipper.ui.widgets.canvas import SHADOW
from flipper.ui.widgets.controls import Page
from flipper.warmup.report import Grade, Part, ReportCard

STARS = Box(60, 140, 1480, 110)
FORECAST = Box(60, 252, 1480, 60)
PARTS = Box(60, 330, 1480, 250)
ADVICE = Box(60, 604, 1480, 142)
MOST_STARS = 3
READ_S = 2.5  # a card with nothing to mend leads on to the game after this

_PARTS: dict[Part, tuple[str, str]] = {  # each with its icon
    "hands": ("The camera sees hands", "clap"),
    "lips": ("The camera sees lips", "whistle"),
    "sounds": ("The microphone hears", "microphone"),
}
_GRADES: dict[Grade, tuple[str, str]] = {
    "good": ("Good", "tick"),
    "poor": ("Could be better", "warning"),
    "off": ("Not in use", "cross"),
}


class ReportScreen(common.SensingScreen):
    """`again` puts another warm-up in its place. `then` is called when it has closed."""

    caption_box = None

    def __init__(
        self, app: App, card: ReportCard, *, again: Callable[[], object], then: Callable[[], object] | None
    ) -> None:
        super().__init__(app)
        self.card, self._again, self._then = card, again, then
        self._read_out = False

    def enter(self) -> None:
        super().enter()
        line = self.card.cure.line if self.card.cure else "all_set"
        if line and not self._read_out:
            self._read_out = True
            self.app.speak(line)

    def update(self) -> None:
        super().update()
        if self._then and self.card.cure is None and self.age_s > READ_S:
            self._go_on()

    def draw(self, page: Page) -> None:
        card = self.card
        page.title("Report card for your set-up")
        for star, box in enumerate(STARS.centred_row(MOST_STARS, STARS.h, 16)):
            page.disc(box.centre, box.h * 0.46, SHADOW)
            if star < card.stars:
                page.icon("star", box)
        called = min(9, max(1, round(10 * card.right_share)))
        page.text(f"I expect to call about {called} in 10 races. Slap-offs settle the rest.", FORECAST, 40)
        for (part, grade), box in zip(card.parts, PARTS.centred_row(len(card.parts), 480, 20), strict=True):
            page.panel(box)
            picture, what, how = box.inset(14, 12).rows((4, 2, 2.2))
            page.icon(_PARTS[part][1], picture)
            page.text(_PARTS[part][0], what, 34)
            page.label(_GRADES[grade][0], how, 38, palette.ACCENT, _GRADES[grade][1])
        page.panel(ADVICE, palette.PAPER)
        page.text(card.advice, ADVICE.inset(24, 8), 48, palette.INK)
        self._draw_buttons(page)

    def _draw_buttons(self, page: Page) -> None:
        tune, hands, again, done = FOOT.columns((2.2, 4.4, 3.6, 4.4), 24)
        page.button("Let's play!" if self._then else "Done", done, self._go_on, hands_free=True, size=44)
        if self.card.cure:
            page.button("Warm up again", again, self._again, from_seats=True, size=32)
        if self.card.hands_would_do_better:
            page.button("Slaps and claps only", hands, self._hands_only, from_seats=True, size=32)
        page.button("Tuning", tune, lambda: self.app.push(TuningScreen(self.app)), size=32)

    def _go_on(self) -> None:
        self.app.pop()
        if self._then:
            self._then()

    def _hands_only(self) -> None:
        self.app.evening.options.choose(hands_only=True)
        self.app.evening.options.save()
        self._go_on()
