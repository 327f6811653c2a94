"""The evening's scores."""

from collections.abc import Sequence

from flipper.journal.ledger import Score
from flipper.profile import Player
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.widgets import words
from flipper.ui.widgets.box import BODY, FOOT, Box
from flipper.ui.widgets.canvas import Canvas
from flipper.ui.widgets.controls import Page

MOST_ROWS = 8
_SHARES = (5, 3, 3, 4)


def draw_scoreboard(canvas: Canvas, box: Box, scores: Sequence[Score], players: Sequence[Player]) -> None:
    """The best first. Those who have left keep their line, without an animal."""
    ranked = sorted(scores, key=lambda score: (-score.games, -score.piles))[:MOST_ROWS]
    canvas.panel(box)
    head, *rows = box.inset(20, 10).rows(max(5, len(ranked) + 1))
    size = min(48, head.h * 0.55)
    for said, cell in zip(("", "Games", "Piles", "Fastest"), head.columns(_SHARES), strict=True):
        canvas.text(said, cell, size * 0.75, palette.MUTED)
    fastest_s = min((score.fastest_s for score in ranked if score.fastest_s is not None), default=None)
    seated = {player.name: player for player in players}
    for score, row in zip(ranked, rows, strict=False):
        name, games, piles, time = row.columns(_SHARES)
        if score.name in seated:
            canvas.avatar(seated[score.name], name._replace(w=name.h).inset(4))
        canvas.text(score.name, Box(name.x + name.h + 8, name.y, name.w - name.h - 8, name.h), size, align="left")
        canvas.label(str(score.games), games, size, icon="trophy" if score.games else None)
        canvas.text(str(score.piles), piles, size)
        best = fastest_s is not None and score.fastest_s == fastest_s
        canvas.label(words.seconds(score.fastest_s), time, size, icon="star" if best else None)


class ScoreboardScreen(Screen):
    def __init__(self, app: App, scores: Sequence[Score]) -> None:
        super().__init__(app)
        self._scores = scores

    def draw(self, page: Page) -> None:
        page.title("Scoreboard")
        draw_scoreboard(page, BODY.inset(140, 0), self._scores, self.app.profile.players)
        page.button("Back", FOOT.centred_row(1, 560)[0], self.app.pop, hands_free=True)
