"""What lies on the table when no cards do: the pause, the champion, and the times of a practice."""

from flipper.journal.cup import GAMES, Cup
from flipper.table.view import TableView
from flipper.ui.art import palette
from flipper.ui.dialogs.scoreboard import draw_scoreboard
from flipper.ui.game.seats import Portraits, name_plate
from flipper.ui.widgets import motion, words
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import Canvas


def draw_standings(canvas: Canvas, view: TableView, box: Box) -> None:
    if view.settings.game == "practice":
        _draw_practice(canvas, view, box)
    elif view.cup:
        _draw_cup(canvas, view, view.cup, box)
    else:
        draw_scoreboard(canvas, box, view.scoreboard, [seat.player for seat in view.seats])


def _draw_cup(canvas: Canvas, view: TableView, cup: Cup, box: Box) -> None:
    """The points from each game, the leader first."""
    canvas.panel(box)
    points = cup.points or (0,) * len(view.seats)
    head, *rows = box.inset(20, 10).rows(max(5, len(points) + 1))
    size, shares = min(48, head.h * 0.6), (5, *[2.2] * GAMES, 3)
    titles = ("The Cup", *(f"Game {number + 1}" for number in range(GAMES)), "Points")
    for said, cell in zip(titles, head.columns(shares), strict=True):
        canvas.text(said, cell, size * 0.65, palette.MUTED)
    for seat, row in zip(sorted(range(len(points)), key=lambda seat: -points[seat]), rows, strict=False):
        name, *games, total = row.columns(shares)
        name_plate(canvas, view.seats[seat].player, name.inset(0, 5), size)
        for number, cell in enumerate(games):
            canvas.text(str(cup.games[number][seat]) if number < len(cup.games) else "·", cell, size)
        canvas.label(str(points[seat]), total, size, palette.ACCENT, "trophy" if seat in cup.winners else None)


def draw_champions(canvas: Canvas, view: TableView, box: Box, portraits: Portraits, age_s: float) -> None:
    cup_winners = view.cup.winners if view.cup else ()
    champions = sorted(cup_winners or (view.over.champions if view.over else ()), reverse=True)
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
        canvas.icon("trophy" if cup_winners else "crown", Box.around(animal.at(0.5, -0.03), side * 0.5, side * 0.5))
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
