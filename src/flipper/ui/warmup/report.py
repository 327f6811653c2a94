"""The report card: stars for each player and action, how often the dealer spots them, and one cure."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from flipper.events import CLAP, RAISE_HAND, Deed
from flipper.ui.app import SURE_SIGNAL, App
from flipper.ui.art import palette
from flipper.ui.warmup import common
from flipper.ui.warmup.tuning import TuningScreen
from flipper.ui.widgets import motion
from flipper.ui.widgets.box import FOOT, STAGE, Box
from flipper.ui.widgets.canvas import SHADOW
from flipper.ui.widgets.controls import Page
from flipper.ui.widgets.words import action_icon, action_name
from flipper.warmup.plans import Plan, repeat_plan
from flipper.warmup.report import Mark, ReportCard
from flipper.warmup.warmup import WarmUpResult
from flipper.words import action_words

HEADING = Box(60, 20, 1480, 84)
GRID = Box(60, 104, 1480, 506)
ADVICE = Box(60, 622, 1480, 142)
NOTICES = Box(100, 136, 1400, 624)
HEAD_H, ROW_H = 64, 130
NAME_W, SPOTTED_W = 320, 340
MOST_STARS = 3
SETTLING_S = 1.2  # a hand that was up when the card came is not asking for anything


class ReportScreen(common.SensingScreen):
    """Calls `repeat` with a plan for one more turn, or `then` when the table has read it."""

    caption_box = None

    def __init__(
        self,
        app: App,
        outcome: WarmUpResult,
        way_out: str,
        *,
        repeat: Callable[[Plan], object],
        then: Callable[[], object],
    ) -> None:
        super().__init__(app)
        self._outcome, self._way_out, self._repeat, self._then = outcome, way_out, repeat, then
        self.card = outcome.card
        self._read_out = False

    def enter(self) -> None:
        super().enter()
        if self.card and not self._read_out:
            self._read_out, cure = True, self.card.cure
            if cure is None:
                self.app.speak("all_set")
            elif cure.retry:
                line = "try_again" if cure.kind == "missing" else f"cure_{cure.kind}"
                if line != "try_again" or self.app.snapshot.sees:
                    self.app.speak(line, cure.retry[0])

    def back(self) -> None:
        """What there is to say about the devices has a page of its own, after the card."""
        if self.card and self._outcome.notices:
            notices = replace(self._outcome, card=None)
            self.app.replace(ReportScreen(self.app, notices, self._way_out, repeat=self._repeat, then=self._then))
        else:
            self._then()

    def on_event(self, event: object) -> None:
        raised = isinstance(event, Deed) and event.action == RAISE_HAND and event.confidence >= SURE_SIGNAL
        if raised and isinstance(event, Deed) and event.seat in self._retries and self.age_s > SETTLING_S:
            self._again(event.seat, self._retries[event.seat])

    @property
    def _retries(self) -> dict[int, str]:
        """By seat: the action that a raised hand asks to do again."""
        if self.card is None or RAISE_HAND not in self.app.signals:
            return {}
        actions = {seat: self.card.worth_repeating(seat) for seat in range(self.app.profile.seats)}
        return {seat: action for seat, action in actions.items() if action}

    def draw(self, page: Page) -> None:
        card, notices = self.card, self._outcome.notices
        if card is None:
            page.title("Before you play")
            for notice, box in zip(notices, NOTICES.rows(max(2, len(notices)), 20), strict=False):
                page.panel(box)
                page.label(notice, box.inset(30, 10), 48, icon="warning")
        else:
            if card.cure is None:
                motion.confetti(page, STAGE, self.age_s)
            page.text("Report card", HEADING, 64, palette.ACCENT)
            self._draw_marks(page, card)
            self._draw_advice(page, card)
        if self._retries:
            page.signals = [way for way in page.signals if way == CLAP]  # here a hand means "again"
        tune, hands, done = FOOT.columns((3, 5, 6), 24)
        page.button("Tuning", tune, lambda: self.app.push(TuningScreen(self.app)))
        if card and card.mouths_alike:
            page.button("Slaps and claps only", hands, self._hands_only)
        page.button("Next" if card and notices else self._way_out, done, self.back, hands_free=True, size=44)

    def _draw_marks(self, page: Page, card: ReportCard) -> None:
        players, actions = self.app.profile.players, card.actions
        height = min(GRID.h, HEAD_H + ROW_H * len(players))
        width = min(GRID.w, NAME_W + SPOTTED_W + 330 * len(actions))
        shares = (NAME_W, *[(width - NAME_W - SPOTTED_W) / len(actions)] * len(actions), SPOTTED_W)
        head, *rows = Box.around(GRID.centre, width, height).rows(
            (HEAD_H, *[(height - HEAD_H) / len(players)] * len(players)), 6
        )
        _, *headings, last = head.columns(shares, 6)
        for action, box in zip(actions, headings, strict=True):
            page.label(action_name(action), box, 38, icon=action_icon(action))
        page.text("I spot you", last, 44)
        for seat, row in zip(range(len(players))[::-1], rows, strict=True):
            page.panel(row)
            who, *cells, spotted = row.columns(shares, 6)
            portrait, name = who.inset(8, 4).columns((1, 2.4), 8)
            page.avatar(players[seat], portrait)
            page.text(players[seat].name, name, 50, align="left")
            page.text(card.spotted[seat], spotted.inset(6, 0), 48, palette.ACCENT)
            for action, cell in zip(actions, cells, strict=True):
                label = f"{players[seat].name}'s {action_words(action)}"
                page.area(label, cell.inset(10), partial(self._again, seat, action))
                page.panel(cell.inset(6), palette.BACKGROUND, 18)
                _draw_mark(page, card.marks[seat, action], cell.inset(16, 8), again=self._retries.get(seat) == action)

    def _draw_advice(self, page: Page, card: ReportCard) -> None:
        page.panel(ADVICE, palette.PAPER)
        advice, how = ADVICE.inset(24, 6).rows((3, 2))
        page.text(card.advice, advice, 54, palette.INK)
        retry = card.cure.retry if card.cure else None
        if retry and self._retries:
            words = f"{self.app.profile.players[retry[0]].name}, hold up a hand to try again."
            page.label(words, how, 42, palette.INK, "raised_hand")
        else:
            page.text("Press a row of stars to try that one again.", how, 36, palette.INK)

    def _again(self, seat: int, action: str) -> None:
        assert self.card is not None
        self._repeat(repeat_plan(self.app.profile, seat, action, self.card.actions))

    def _hands_only(self) -> None:
        self.app.evening.options.choose(hands_only=True)
        self.app.evening.options.save()
        self.back()


def _draw_mark(page: Page, mark: Mark, box: Box, *, again: bool) -> None:
    if not mark.known:
        page.label("Try!", box, 46, palette.ACCENT, "raised_hand" if again else None)
    elif mark.stars is None:
        page.icon("tick", box.centred_row(1, 70)[0].fit(1))
    else:
        for star, spot in enumerate(box.centred_row(MOST_STARS, min(box.h, 80), 2)):
            if star < mark.stars:
                page.icon("star", spot.fit(1))
            elif again and star == MOST_STARS - 1:
                page.icon("raised_hand", spot.fit(1))
            else:
                page.disc(spot.centre, min(spot.w, spot.h) * 0.3, SHADOW)
