"""The report card: stars for each player and action, the counts behind them, and one piece of advice."""

from dataclasses import replace

from flipper.ui import motion
from flipper.ui.app import App
from flipper.ui.art import palette
from flipper.ui.box import BODY, FOOT, STAGE, Box
from flipper.ui.canvas import SHADOW
from flipper.ui.controls import Page
from flipper.ui.warmup import common
from flipper.ui.warmup.tuning import TuningScreen
from flipper.ui.words import action_icon, action_name
from flipper.warmup.report import Mark, ReportCard
from flipper.warmup.warmup import WarmUpResult

GRID = Box(60, 120, 1480, 500)
ADVICE = Box(60, 634, 1480, 128)
ROW_H = 120


class ReportScreen(common.SensingScreen):
    def __init__(self, app: App, outcome: WarmUpResult, way_out: str) -> None:
        super().__init__(app)
        self._outcome, self._way_out = outcome, way_out
        self.card = outcome.card

    def back(self) -> None:
        """What there is to say about the devices has a page of its own, after the card."""
        if self.card and self._outcome.notices:
            self.app.replace(ReportScreen(self.app, replace(self._outcome, card=None), self._way_out))
        else:
            self.app.pop()

    def draw(self, page: Page) -> None:
        card, notices = self.card, self._outcome.notices
        if card is None:
            page.title("Before you play")
            for notice, box in zip(notices, BODY.inset(100, 0).rows(max(3, len(notices)), 20), strict=False):
                page.panel(box)
                page.label(notice, box.inset(30, 10), 38, icon="warning")
        else:
            if not card.mouths_alike:
                motion.confetti(page, STAGE, self.age_s)
            page.title("Report card")
            self._draw_marks(page, card)
            page.panel(ADVICE, palette.PAPER)
            page.text(card.advice, ADVICE.inset(24, 6), 38, palette.INK)
        tune, hands, done = FOOT.columns((3, 5, 5), 24)
        page.button("Tuning", tune, lambda: self.app.push(TuningScreen(self.app)))
        if card and card.mouths_alike:
            page.button("Slaps and claps only", hands, self._hands_only)
        page.button("Next" if card and notices else self._way_out, done, self.back, hands_free=True)

    def _draw_marks(self, page: Page, card: ReportCard) -> None:
        players, actions = self.app.profile.players, card.actions
        height = min(GRID.h, 70 + ROW_H * len(players))
        head, *rows = Box.around(GRID.centre, min(GRID.w, 400 + 420 * len(actions)), height).rows(
            (60, *[(height - 70) / len(players)] * len(players)), 8
        )
        shares = (0.9, *[1] * len(actions))
        for action, box in zip(actions, head.columns(shares, 10)[1:], strict=True):
            page.label(action_name(action), box, 36, icon=action_icon(action))
        for seat, row in enumerate(rows):
            page.panel(row)
            who, *cells = row.columns(shares, 10)
            portrait, name = who.inset(8, 4).columns((1, 2), 6)
            page.avatar(players[seat], portrait)
            page.text(players[seat].name, name, 38, align="left")
            for action, cell in zip(actions, cells, strict=True):
                own = action in players[seat].stand_ins
                self._draw_mark(page, card.marks.get((seat, action)), cell.inset(4), stand_in=own)

    def _draw_mark(self, page: Page, mark: Mark | None, box: Box, *, stand_in: bool) -> None:
        if mark is None:
            page.text("not asked", box, 24, palette.MUTED)
            return
        stars, counts = box.rows((3, 2))
        for take, spot in enumerate(stars.centred_row(mark.takes + stand_in, stars.h, 6)):
            if take == mark.takes:
                page.icon("microphone", spot.fit(1))
            elif take < mark.placed:
                page.icon("star", spot.fit(1))
            else:
                page.disc(spot.centre, min(spot.w, spot.h) * 0.36, palette.MUTED if take < mark.heard else SHADOW)
        noticed = "heard" if self.app.snapshot.has_sound else "seen"
        page.text(f"{noticed} {mark.heard}/{mark.takes}, yours {mark.placed}/{mark.takes}", counts, 22, palette.MUTED)

    def _hands_only(self) -> None:
        self.app.evening.options.choose(hands_only=True)
        self.app.evening.options.save()
        self.back()
