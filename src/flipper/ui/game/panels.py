"""What lies on the table when no cards do: the pause, the champion, and the times of a practice."""

from collections.abc import Callable
from functools import partial

from flipper.table.view import TableView
from flipper.ui import motion, words
from flipper.ui.art import palette
from flipper.ui.box import Box
from flipper.ui.canvas import SHADOW, Canvas
from flipper.ui.controls import Page
from flipper.ui.game.seats import Portraits, name_plate
from flipper.ui.scoreboard import draw_scoreboard


def draw_standings(canvas: Canvas, view: TableView, box: Box) -> None:
    if view.settings.game == "practice":
        _draw_practice(canvas, view, box)
    else:
        draw_scoreboard(canvas, box, view.scoreboard, [seat.player for seat in view.seats])


def draw_corrections(
    page: Page, view: TableView, box: Box, overrule: Callable[[int], object], undo: Callable[[], object]
) -> None:
    page.panel(box, SHADOW)
    title, seats, last = box.inset(24, 16).rows((2, 7, 2.4), 10)
    page.text("Was the dealer wrong? Give the last cards to…", title, 32)
    cells = [cell for row in seats.rows(3, 14) for cell in row.columns(2, 18)]
    for seat, cell in zip(reversed(range(len(view.seats))), cells, strict=False):
        player = view.seats[seat].player
        page.area(f"Give them to {player.name}", cell, partial(overrule, seat))
        name_plate(page, player, cell)
    page.button("Nobody: undo it", last, undo, size=32)


def draw_champions(canvas: Canvas, view: TableView, box: Box, portraits: Portraits, age_s: float) -> None:
    champions = sorted(view.over.champions, reverse=True) if view.over else []
    rise = 60 * (1 - motion.eased(age_s, 0.6))
    for seat, column in zip(champions, box.centred_row(max(1, len(champions)), 640, 20), strict=False):
        player = view.seats[seat].player
        top, plate = column.rows((4, 1), 10)
        side = min(top.h - 56, top.w / 2 - 10 if portraits.frame else top.w)
        row = Box.around((top.centre[0], top.bottom - side / 2), side * 2 + 20 if portraits.frame else side, side)
        animal = row._replace(w=side).moved(0, rise + 6 * motion.bob(age_s))
        if portraits.frame:
            picture = Box(row.right - side, row.y, side, side)
            canvas.panel(picture, palette.ACCENT, 16)
            portraits.draw(canvas, seat, picture.inset(8))
        canvas.avatar(player, animal)
        canvas.icon("crown", Box.around(animal.at(0.5, -0.03), side * 0.5, side * 0.5))
        name_plate(canvas, player, plate, 56)


def _draw_practice(canvas: Canvas, view: TableView, box: Box) -> None:
    """A bar for each race: the shorter, the better."""
    canvas.panel(box)
    times_s = view.practice_s[-10:]
    made_s = [time_s for time_s in times_s if time_s is not None]
    title, chart = box.inset(24, 12).rows((1, 5))
    canvas.label(f"Your best: {words.seconds(min(made_s, default=None))}", title, 44, palette.ACCENT, "clock")
    for time_s, column in zip(times_s, chart.centred_row(max(1, len(times_s)), 110, 8), strict=False):
        tall = 60 if time_s is None else (column.h - 44) * time_s / max(*made_s, 0.1)
        bar = Box(column.x, column.bottom - tall, column.w, tall)
        if time_s is None:
            canvas.icon("cross", bar.fit(1))
        else:
            canvas.panel(bar, palette.ACCENT if time_s == min(made_s) else palette.MUTED, 10)
            canvas.text(f"{time_s:.2f}", Box(bar.x, bar.y - 42, bar.w, 40), 28)
