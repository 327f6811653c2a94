"""Each person's records, with a picture of their progress."""

from collections.abc import Sequence
from functools import partial

from flipper.events import ACTIONS
from flipper.journal.records import PersonRecord
from flipper.profile import Player, same_name
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.game.seats import name_plate
from flipper.ui.widgets import words
from flipper.ui.widgets.box import FOOT, Box
from flipper.ui.widgets.canvas import SHADOW, Canvas
from flipper.ui.widgets.controls import Page
from flipper.words import counted

PEOPLE = Box(60, 132, 1480, 76)
TOTALS = Box(60, 228, 1480, 96)
TIMES = Box(60, 340, 1480, 420)
PEOPLE_AT_ONCE = 6
MOST_ACTIONS = 6
MOST_POINTS = 15
LEAST_RANGE_S = 0.2  # of a chart, so that a wobble of a few milliseconds does not look like a leap


class RecordsScreen(Screen):
    """Those at the table come first."""

    music = "menu"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._records = app.evening.records
        players, known = [*app.profile.players[::-1]], app.evening.players.known()
        for person in self._records.people:
            if not any(same_name(person.name, player.name) for player in players):
                same = (player for player in known if same_name(person.name, player.name))
                players.append(next(same, Player(person.name, "", "")))
        self._players = players
        self._chosen = 0

    def draw(self, page: Page) -> None:
        page.title("Records")
        first = self._chosen - self._chosen % PEOPLE_AT_ONCE
        shown = self._players[first : first + PEOPLE_AT_ONCE]
        for index, box in enumerate(PEOPLE.centred_row(len(shown), 300, 24), first):
            page.area(self._players[index].name, box, partial(self._choose, index))
            if index == self._chosen:
                x, y = box.at(0.5, 1)
                page.panel(box.inset(-7), palette.ACCENT, box.h)
                page.polygon([(x - 18, y), (x + 18, y), (x, y + 24)], palette.ACCENT)
            name_plate(page, self._players[index], box, 40)
        _draw_person(page, self._records.of(self._players[self._chosen].name))
        following, back = FOOT.centred_row(2, 560, 30)
        page.button("Next player", following, partial(self._choose, (self._chosen + 1) % len(self._players)))
        page.button("Back", back, self.app.pop, hands_free=True)

    def _choose(self, index: int) -> None:
        self._chosen = index


def _draw_person(canvas: Canvas, person: PersonRecord) -> None:
    totals = person.totals
    if not person.games:
        canvas.label(
            f"Play a game, and {person.name}'s records will be here.", TIMES.inset(200, 100), 52, icon="trophy"
        )
        return
    counts = ((totals.games, "game", "star"), (totals.wins, "win", "trophy"), (totals.piles, "pile", "crown"))
    for (count, thing, icon), box in zip(counts, TOTALS.columns(3, 20), strict=True):
        canvas.panel(box)
        canvas.label(counted(count, thing), box.inset(12, 6), 56, icon=icon)
    actions = [*ACTIONS, *(action for action in totals.best_s if action not in ACTIONS)][:MOST_ACTIONS]
    for action, box in zip(actions, TIMES.columns(len(actions), 20), strict=True):
        canvas.panel(box)
        title, best, usual, chart = box.inset(14, 8).rows((1.2, 1, 1, 3.4), 4)
        canvas.label(words.action_name(action), title, 48, palette.ACCENT, words.action_icon(action))
        canvas.text(f"Best {words.seconds(totals.best_s.get(action))}", best, 46)
        canvas.text(f"Usual {words.seconds(person.usual_s(action))}", usual, 46, palette.MUTED)
        _draw_progress(canvas, chart.inset(0, 6), person.progress_s(action)[-MOST_POINTS:])


def _draw_progress(canvas: Canvas, box: Box, usual_s: Sequence[float]) -> None:
    """A dot for each game. Quicker is higher, so that getting better goes up."""
    canvas.panel(box, SHADOW, 14)
    if not usual_s:
        return
    canvas.text("↑ quicker", Box(box.x + 10, box.y + 2, box.w - 20, 32), 26, palette.MUTED, "left")
    plot = box.inset(28, 34).moved(0, 16)
    middle_s, range_s = (min(usual_s) + max(usual_s)) / 2, max(max(usual_s) - min(usual_s), LEAST_RANGE_S)
    points = [
        plot.at(index / (len(usual_s) - 1) if len(usual_s) > 1 else 0.5, 0.5 + (time_s - middle_s) / range_s)
        for index, time_s in enumerate(usual_s)
    ]
    if len(points) > 1:
        canvas.lines(points, palette.GOOD, 6)
    for point in points:
        canvas.disc(point, 9, palette.PAPER)
    canvas.icon("star", Box.around(points[usual_s.index(min(usual_s))], 44, 44))
