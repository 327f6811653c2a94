"""What every replay shares: where it has got to, its picture, and its sound with the players' moments marked."""

import io
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pygame

from flipper.events import AudioBlock, Frame
from flipper.profile import Player
from flipper.table.replay import Replay, Still
from flipper.ui.art import palette
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import SHADOW, Canvas, colour_of, pixels_of

PLAY_S = 2.2  # twice over in the usual time for a pick
HOLD_S = 0.3
BARS = 240


def looped_share(age_s: float) -> float:
    return min(1, max(0, age_s) % (PLAY_S + HOLD_S) / PLAY_S)


def frame_at(replay: Replay, t: float) -> Frame | None:
    return _decoded(still) if (still := replay.still_at(t)) else None


@lru_cache(maxsize=1)  # in slow motion each still is drawn several times
def _decoded(still: Still) -> Frame:
    return Frame(still.t, pixels_of(pygame.image.load(io.BytesIO(still.jpeg), "still.jpg")))


def draw_sound(canvas: Canvas, box: Box, replay: Replay, players: Sequence[Player], share: float) -> None:
    canvas.panel(box, SHADOW, 18)
    track = box.inset(30, 10)
    canvas.text("Slow motion", Box(track.x - 8, track.y, 240, 32), 26, palette.MUTED, "left")
    for index, level in enumerate(_levels(replay.sound)):
        bar = Box.around(track.at((index + 0.5) / BARS, 0.6), track.w / BARS * 0.7, max(3, level * track.h * 0.8))
        canvas.panel(bar, palette.PAPER if index < share * BARS else palette.PANEL, 0)
    lasts_s = max(replay.end_s - replay.start_s, 1e-3)
    marks = [(deed.seat, (deed.t - replay.start_s) / lasts_s) for deed in replay.marks if deed.seat is not None]
    seats = sorted({seat for seat, _ in marks})
    for seat, across in marks:
        canvas.panel(Box.around(track.at(across, 0.5), 6, track.h), colour_of(players[seat]), 0)
    for seat, across in marks:
        # Each seat has its own height, since marks at a photo finish all but coincide.
        down = 0.16 + 0.68 * seats.index(seat) / max(1, len(seats) - 1)
        canvas.avatar(players[seat], Box.around(track.at(across, down), 58, 58))
    canvas.panel(Box.around(track.at(share, 0.5), 4, box.h), palette.ACCENT, 0)


@lru_cache(maxsize=1)
def _levels(sound: AudioBlock | None) -> list[float]:
    """The peak in each bar, from 0 to 1. The square root lets a whistle show beside a slap."""
    if sound is None:
        return [0.0] * BARS
    peaks = np.array([part.max(initial=0) for part in np.array_split(np.abs(sound.samples), BARS)])
    return [float(level) for level in np.sqrt(peaks / max(peaks.max(), 1e-6))]
