"""What the warm-up's screens share: the senses, the mirror and the level meter."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from flipper.events import ACTIONS, Frame
from flipper.profile import Player
from flipper.runtime.commands import Idle, Sense
from flipper.runtime.link import Link
from flipper.runtime.snapshot import Snapshot
from flipper.sight.view import HAND_BONES, SightView
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import SHADOW, Canvas, colour_of

LEVEL_RANGE_DB = 70.0


@dataclass(frozen=True)
class Onward:
    """The game that sitting down leads straight to."""

    label: str
    play: Callable[[], object]


class SensingScreen(Screen):
    """Has the runtime report what the players do, and begins afresh when the seats change."""

    listen_for: tuple[str, ...] = ACTIONS
    shows_hands = wants_tries = False

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._built_for: object = None

    @property
    def sight(self) -> SightView:
        return self.app.snapshot.sight

    def enter(self) -> None:
        self._built_for = None

    def leave(self) -> None:
        self.app.runtime.send(Idle())

    def update(self) -> None:
        profile = self.app.profile
        if (wanted := (profile.seats, self.listen_for)) != self._built_for:
            self._built_for = wanted
            self.app.runtime.send(Sense(profile, self.listen_for, self.shows_hands, self.wants_tries))


@dataclass(frozen=True)
class Mirror:
    """The players as the camera has them just now."""

    frame: Frame | None
    players: Sequence[Player]
    sight: SightView
    opening: bool = False  # the camera is


def mirror_of(runtime: Link, players: Sequence[Player]) -> Mirror:
    return Mirror(runtime.frame, players, runtime.snapshot.sight, runtime.snapshot.devices_opening)


def draw_mirror(canvas: Canvas, mirror: Mirror, box: Box, lit: Collection[int] = (), *, names: bool = True) -> None:
    """The players as in a mirror, with each seat outlined, and whatever hands are being followed."""
    frame, players, sight = mirror.frame, mirror.players, mirror.sight
    if frame is None:
        canvas.panel(box, SHADOW)
        words = "Opening the camera..." if mirror.opening else "No camera"
        canvas.label(words, box.inset(30), 40, palette.MUTED, "camera")
        return
    picture = canvas.picture(frame, box)
    for seat, (player, (left, right)) in enumerate(zip(players, _spans(sight, players), strict=True)):
        column = Box(picture.at(1 - right, 0)[0], picture.y, (right - left) * picture.w, picture.h).inset(3, 0)
        canvas.outline(column, colour_of(player), 18 if seat in lit else 5)
        if names:
            canvas.pill(player.name, Box(column.x + 8, column.bottom - 58, column.w - 16, 46), 28, colour_of(player))
    for player, view in zip(players, sight.seats, strict=False):
        for hand in view.hands:
            points = [picture.at(min(1, max(0, 1 - x)), min(1, max(0, y))) for x, y in hand]
            for start, end in HAND_BONES:
                canvas.lines([points[start], points[end]], colour_of(player), 4)
            for point in points:
                canvas.disc(point, 3, palette.PAPER)


def draw_player(canvas: Canvas, mirror: Mirror, seat: int, box: Box) -> None:
    """Their own face if the camera has it, and else their animal."""
    player, frame, sight = mirror.players[seat], mirror.frame, mirror.sight
    if frame is None or seat >= len(sight.seats):
        canvas.avatar(player, box.inset(20))
        return
    left, right = sight.seats[seat].span
    rows, columns = frame.pixels.shape[:2]
    height = min(1, (right - left) * columns / rows * box.h / box.w)
    tops = [view.face[1] for view in sight.seats if view.face]
    face = sight.seats[seat].face
    # In steps, so that the picture does not sway with every nod.
    top = round((face[1] if face else min(tops, default=0)) - height / 6, 1)
    taken = canvas.picture(frame, box.inset(8), Box(left, min(1 - height, max(0, top)), right - left, height))
    canvas.outline(taken.inset(-8), colour_of(player), 10, 16)
    canvas.avatar(player, Box.around(taken.at(0.06, 0.94), 110, 110).moved(0, -20))


def draw_level(canvas: Canvas, snapshot: Snapshot, box: Box) -> None:
    """How loud the room is just now."""
    icon, bar = box.columns((box.h, box.w - box.h), 12)
    canvas.icon("microphone", icon)
    if not snapshot.has_sound:
        canvas.text("Opening..." if snapshot.devices_opening else "No microphone", bar, 28, palette.MUTED, "left")
        return
    sound = snapshot.sound
    peak = float(np.ptp(sound.samples, axis=0).max()) / 2 if sound else 0.0
    canvas.meter(bar.inset(0, bar.h * 0.28), level_share(peak), palette.GOOD)


def level_share(peak: float) -> float:
    """How much of a level meter this peak fills."""
    return 1 + 20 * math.log10(max(peak, 1e-6)) / LEVEL_RANGE_DB


def _spans(sight: SightView, players: Sequence[Player]) -> list[tuple[float, float]]:
    count = len(players)
    if len(sight.seats) == count:
        return [seat.span for seat in sight.seats]
    return [(seat / count, (seat + 1) / count) for seat in range(count)]
