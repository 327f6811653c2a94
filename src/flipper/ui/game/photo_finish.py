"""The photo finish: those in doubt in slow motion, with their times. It runs beside the slap-off, or awaits a pick."""

from collections.abc import Callable, Sequence
from functools import partial

from flipper.profile import Player
from flipper.table.view import PhotoFinish, Report
from flipper.ui.art import palette
from flipper.ui.game import places
from flipper.ui.game.seats import Portraits
from flipper.ui.game.slow_motion import draw_sound, frame_at, looped_share
from flipper.ui.widgets import words
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import SHADOW, Canvas, colour_of, ink_on
from flipper.ui.widgets.controls import Page

PICTURES = Box(24, 130, 1552, 520)
SOUND = Box(24, 668, 1552, 120)
SLAP_OFF = Box(560, 804, 480, 80)
LEFT, MIDDLE, RIGHT = places.TABLE.inset(0, 10).columns((5, 6, 5), 20)


def draw_beside_slap_off(
    canvas: Canvas, finish: PhotoFinish, players: Sequence[Player], portraits: Portraits, age_s: float
) -> None:
    """It leaves the middle free for the card."""
    seats = sorted(finish.seats, reverse=True)
    half = (len(seats) + 1) // 2
    for side, some in ((LEFT, seats[:half]), (RIGHT, seats[half:])):
        for seat, box in zip(some, side.rows(max(1, len(some)), 14), strict=False):
            _draw_seat(canvas, box, finish, seat, players[seat], portraits, looped_share(age_s))


def draw_picking(
    page: Page,
    finish: PhotoFinish,
    players: Sequence[Player],
    portraits: Portraits,
    age_s: float,
    pick: Callable[[int | None], object],
) -> None:
    """It takes the whole stage under the headline."""
    seats, share = sorted(finish.seats, reverse=True), looped_share(age_s)
    for number, (seat, box) in enumerate(zip(seats, PICTURES.centred_row(len(seats), 460, 32), strict=True), 1):
        page.area(f"{players[seat].name} was first", box, partial(pick, seat))
        _draw_seat(page, box, finish, seat, players[seat], portraits, share)
        page.pill(str(number), Box(box.right - 76, box.y + 16, 60, 52), 34, SHADOW)
    draw_sound(page, SOUND, finish.replay, players, share)
    page.button("Have a slap-off", SLAP_OFF, partial(pick, None), primary=True)


def timing_words(report: Report | None) -> str:
    """A player's time as everybody heard it, and any head start."""
    said = [] if report is None or report.time_s is None else [words.seconds(report.time_s)]
    if report and report.head_start_s >= 0.005:
        said.append(f"head start {words.seconds(report.head_start_s)}")
    return "\n".join(said)


def _draw_seat(
    canvas: Canvas, box: Box, finish: PhotoFinish, seat: int, player: Player, portraits: Portraits, share: float
) -> None:
    replay, colour = finish.replay, colour_of(player)
    moment_s = replay.moment_at(share)
    canvas.panel(box, colour, 20)
    inside = box.inset(10)
    picture, plate = inside.rows((inside.h - 124, 120), 4) if box.h > box.w * 0.7 else inside.columns((2, 3), 8)
    name, times = plate.rows((2, 3))
    if frame := frame_at(replay, moment_s):
        canvas.panel(picture, SHADOW, 10)
        canvas.picture(frame, picture, portraits.span(seat))  # all of it, since a slap lands at the very bottom
    else:
        canvas.avatar(player, picture.inset(10))
    canvas.text(player.name, name, 44, ink_on(colour))
    canvas.text(timing_words(finish.reports[seat]), times, 32, ink_on(colour))
    side = min(80, picture.h / 3)
    for index, deed in enumerate([deed for deed in replay.marks if deed.seat == seat and deed.t <= moment_s][:3]):
        spot = Box(picture.x + 4, picture.y + side * index, side, side)
        canvas.disc(spot.centre, side / 2 - 2, palette.PAPER)
        canvas.icon(words.action_icon(deed.action), spot.inset(side / 8))
