"""The photo finish: the seats in doubt side by side in slow motion, over the sound with their moments marked."""

from collections.abc import Callable, Sequence
from functools import partial

from flipper.profile import Player
from flipper.table.view import PhotoFinish
from flipper.ui.art import palette
from flipper.ui.game.seats import Portraits
from flipper.ui.game.slow_motion import draw_sound, looped_share
from flipper.ui.widgets import words
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import SHADOW, colour_of, ink_on
from flipper.ui.widgets.controls import Page

INSTRUCTION = Box(24, 82, 1552, 104)
PICTURES = Box(24, 216, 1552, 512)
SOUND = Box(120, 746, 1360, 140)


def draw_photo_finish(
    page: Page,
    finish: PhotoFinish,
    players: Sequence[Player],
    portraits: Portraits,
    age_s: float,
    pick: Callable[[int], object],
) -> None:
    """It takes the whole stage under the instruction."""
    replay = finish.replay
    share = looped_share(age_s)
    moment_s = replay.moment_at(share)
    frame = replay.frame_at(moment_s)
    seats = sorted(finish.seats, reverse=True)
    widest = max(portraits.span(seat).w for seat in seats)
    aspect = 1 if frame is None else widest * frame.pixels.shape[1] / frame.pixels.shape[0]
    for seat, box in zip(seats, PICTURES.centred_row(len(seats), max(340, 440 * aspect), 48), strict=True):
        player = players[seat]
        colour = colour_of(player)
        page.area(f"{player.name} was first", box, partial(pick, seat))
        page.panel(box, colour, 20)
        picture, plate = box.inset(10).rows((7.5, 1), 4)
        if frame is None:
            page.avatar(player, picture.inset(20))
        else:
            page.panel(picture, SHADOW, 10)
            page.picture(frame, picture, portraits.span(seat))  # all of it, since a slap lands at the very bottom
            page.avatar(player, Box(picture.x - 22, picture.y - 22, 96, 96))
        page.text(player.name, plate.inset(56, 0), 50, ink_on(colour))
        page.pill(str(seats.index(seat) + 1), plate._replace(w=56).inset(0, 8), 30, SHADOW)
        done = [deed for deed in replay.marks if deed.seat == seat and replay.start_s <= deed.t <= moment_s]
        for index, deed in enumerate(done):
            spot = Box(picture.right - 96, picture.y + 8 + 92 * index, 88, 88)
            page.disc(spot.centre, 44, palette.PAPER)
            page.icon(words.action_icon(deed.action), spot.inset(10))
        if seat in finish.hands:
            said = "Me!" if seat == finish.claimant else "Hand up"
            page.pill(said, Box(picture.x, picture.bottom - 92, picture.w, 80), 46, palette.PAPER, "raised_hand")
    draw_sound(page, SOUND, replay, players, share)
