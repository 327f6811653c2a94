"""After a game, the screen goes round by itself: the champion, the best moments, and an award for everybody."""

from collections.abc import Callable, Generator
from pathlib import Path

from flipper.errors import FlipperError
from flipper.table.view import Badge, Moment, TableView
from flipper.ui import art
from flipper.ui.art import palette
from flipper.ui.game import places, reel
from flipper.ui.game.seats import name_plate
from flipper.ui.widgets import motion
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import Canvas
from flipper.ui.widgets.waiting import Meanwhile

CHAMPION_S = 6.0
BADGES_S = 9.0
BADGES_SEEN_S = 4.0  # by then the last has come up
BADGES_TITLE = "An award for everybody"

Showing = Moment | tuple[Badge, ...] | None  # None is the champion


def showing(view: TableView, age_s: float) -> tuple[Showing, float]:
    """What is on show so long after the game ended, and for how long it has been."""
    turns: list[tuple[Showing, float]] = [(None, CHAMPION_S), *((moment, reel.MOMENT_S) for moment in view.reel)]
    turns += [(view.badges, BADGES_S)] if view.badges else []
    if len(turns) > 1:
        age_s = max(0.0, age_s) % sum(lasts_s for _, lasts_s in turns)
    for shown, lasts_s in turns[:-1]:
        if age_s < lasts_s:
            return shown, age_s
        age_s -= lasts_s
    return turns[-1][0], age_s


def awards_from_s(view: TableView) -> float:
    return CHAMPION_S + len(view.reel) * reel.MOMENT_S


def title_of(shown: Showing) -> str:
    return "" if shown is None else reel.TITLES[shown.kind] if isinstance(shown, Moment) else BADGES_TITLE


def draw_showing(canvas: Canvas, view: TableView, shown: Moment | tuple[Badge, ...], age_s: float) -> None:
    players = [seat.player for seat in view.seats]
    if isinstance(shown, Moment):
        reel.draw_moment(canvas, places.SHOW, shown, players, age_s)
        return
    rows = places.SHOW.rows(1 + (len(shown) > 4), 18)
    half = -(-len(shown) // len(rows))
    boxes = [
        box
        for row, count in zip(rows, (half, len(shown) - half), strict=False)
        for box in row.centred_row(count, 500, 18)
    ]
    for index, (seat, box) in enumerate(zip(reversed(range(len(shown))), boxes, strict=True)):
        badge = shown[seat]
        canvas.panel(box)
        plate, rest = box.inset(14).rows((1, 3.4 if len(rows) > 1 else 6.4), 8)
        name_plate(canvas, players[seat], plate, 48)
        if (share := motion.eased(age_s - 0.5 * index, 0.4)) == 0:
            continue
        medal, said = rest.columns((2, 3), 8) if len(rows) > 1 else rest.rows((1.1, 1), 6)
        side = min(medal.w, medal.h) - 12
        _draw_medal(canvas, Box.around(medal.centre, side, side).moved(0, 40 * (1 - share)), badge.picture)
        title, detail = said.rows((3, 2))
        canvas.text(badge.title, title, 56, palette.ACCENT)
        canvas.text(badge.detail, detail, 38)


def _draw_medal(canvas: Canvas, box: Box, picture: str) -> None:
    canvas.disc(box.centre, box.w / 2, palette.ACCENT)
    canvas.disc(box.centre, box.w * 0.43, palette.PAPER)
    (canvas.figure if picture in art.FIGURE_IDS else canvas.icon)(picture, box.inset(box.w * 0.17))


class Ending:
    """Announces each turn of the show once, and saves the reel as a film if the table asks."""

    def __init__(self, speak: Callable[[str], object], say: Callable[[str], object], meanwhile: Meanwhile) -> None:
        self._speak, self._say, self._meanwhile = speak, say, meanwhile
        self._skipped_s = 0.0
        self._announced: set[str] = set()
        self._saving: Generator[float, None, Path] | None = None
        self.saved_share: float | None = None  # of the film. None until it is asked for

    @property
    def is_saving(self) -> bool:
        return self._saving is not None

    def age_s(self, view: TableView, now_s: float) -> float:
        """How far the show has got."""
        return now_s - view.since_s + self._skipped_s

    def has_shown_awards(self, view: TableView, now_s: float) -> bool:
        return not view.badges or self.age_s(view, now_s) >= awards_from_s(view) + BADGES_SEEN_S

    def skip_to_awards(self, view: TableView, now_s: float) -> None:
        self._skipped_s += max(0.0, awards_from_s(view) - self.age_s(view, now_s))

    def update(self, view: TableView, now_s: float) -> None:
        shown, _ = showing(view, self.age_s(view, now_s))
        line = "best_moments" if isinstance(shown, Moment) else "awards"
        if shown is not None and line not in self._announced:
            self._announced.add(line)
            self._speak(line)
        self._save_a_frame()

    def save_film(self, view: TableView) -> None:
        if self.saved_share is None:
            self._saving, self.saved_share = reel.save_film(view.reel, [seat.player for seat in view.seats]), 0.0
            self._meanwhile(self._save_a_frame)  # the first one loads the encoder

    def close(self) -> None:
        """A film that was asked for is finished first."""
        if self._saving:
            self._meanwhile(self._save_the_rest)

    def _save_the_rest(self) -> None:
        while self._saving:
            self._save_a_frame()

    def _save_a_frame(self) -> None:
        if self._saving is None:
            return
        try:
            self.saved_share = next(self._saving)
        except StopIteration as done:
            self._saving, self.saved_share = None, 1.0
            self._say(f"The film is saved: {done.value}")
        except FlipperError as error:
            self._saving = self.saved_share = None
            self._say(str(error))
