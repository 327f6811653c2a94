"""The photo finish: the seats in doubt side by side in slow motion, over the sound with their moments marked."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np

from flipper.events import AudioBlock
from flipper.profile import Player
from flipper.table.view import PhotoFinish, Replay
from flipper.ui import words
from flipper.ui.art import palette
from flipper.ui.box import Box
from flipper.ui.canvas import SHADOW, Canvas, colour_of, ink_on
from flipper.ui.controls import Page
from flipper.ui.game.seats import Portraits

PLAY_S = 2.2  # twice over in the usual time for a pick
HOLD_S = 0.3
BARS = 240
PICTURES = Box(24, 126, 1552, 556)
SOUND = Box(120, 704, 1360, 172)


def draw_photo_finish(
    page: Page,
    finish: PhotoFinish,
    players: Sequence[Player],
    portraits: Portraits,
    age_s: float,
    pick: Callable[[int], object],
) -> None:
    """It takes the whole stage under the headline."""
    replay = finish.replay
    share = min(1, max(0, age_s) % (PLAY_S + HOLD_S) / PLAY_S)
    moment_s = replay.start_s + share * (replay.end_s - replay.start_s)
    frame = min(replay.frames, key=lambda frame: abs(frame.t - replay.camera_lag_s - moment_s), default=None)
    seats = sorted(finish.seats, reverse=True)
    widest = max(portraits.span(seat).w for seat in seats)
    aspect = 1 if frame is None else widest * frame.pixels.shape[1] / frame.pixels.shape[0]
    for seat, box in zip(seats, PICTURES.centred_row(len(seats), max(340, 480 * aspect), 48), strict=True):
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
    _draw_sound(page, replay, players, share)


def _draw_sound(canvas: Canvas, replay: Replay, players: Sequence[Player], share: float) -> None:
    canvas.panel(SOUND, SHADOW, 18)
    track = SOUND.inset(30, 10)
    canvas.text("Slow motion", Box(track.x - 8, track.y, 240, 32), 26, palette.MUTED, "left")
    for index, level in enumerate(_levels(replay.sound, replay.start_s, replay.end_s)):
        bar = Box.around(track.at((index + 0.5) / BARS, 0.6), track.w / BARS * 0.7, max(3, level * track.h * 0.8))
        canvas.surface.fill(palette.PAPER if index < share * BARS else palette.PANEL, canvas.rect_px(bar))
    marks = [
        (deed.seat, across)
        for deed in replay.marks
        if deed.seat is not None and 0 <= (across := (deed.t - replay.start_s) / (replay.end_s - replay.start_s)) <= 1
    ]
    seats = sorted({seat for seat, _ in marks})
    for seat, across in marks:
        canvas.panel(Box.around(track.at(across, 0.5), 6, track.h), colour_of(players[seat]), 0)
    for seat, across in marks:
        # Each seat has its own height, since marks at a photo finish all but coincide.
        down = 0.16 + 0.68 * seats.index(seat) / max(1, len(seats) - 1)
        canvas.avatar(players[seat], Box.around(track.at(across, down), 58, 58))
    canvas.panel(Box.around(track.at(share, 0.5), 4, SOUND.h), palette.ACCENT, 0)


@lru_cache(maxsize=1)  # not by the whole replay, whose frames would then be kept too
def _levels(sound: tuple[AudioBlock, ...], start_s: float, end_s: float) -> list[float]:
    """The peak in each bar, from 0 to 1. The square root lets a whistle show beside a slap."""
    peaks = np.zeros(BARS)
    for block in sound:
        times_s = block.start_s + np.arange(len(block.samples)) / block.rate
        bars = np.floor((times_s - start_s) / (end_s - start_s) * BARS).astype(int)
        inside = (bars >= 0) & (bars < BARS)
        np.maximum.at(peaks, bars[inside], np.abs(block.samples[inside]).max(axis=1, initial=0))
    return [float(level) for level in np.sqrt(peaks / max(peaks.max(), 1e-6))]
