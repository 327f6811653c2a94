"""What the warm-up's screens share: the senses, the mirror, and saving."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from flipper.engine import Engine, open_engine
from flipper.errors import FlipperError
from flipper.events import ACTIONS, AudioBlock
from flipper.formats.family_folder import keep
from flipper.profile import Player
from flipper.sight.models import Models
from flipper.sight.view import HAND_BONES, SightView
from flipper.ui.app import App
from flipper.ui.art import palette
from flipper.ui.box import Box
from flipper.ui.canvas import SHADOW, Canvas, colour_of
from flipper.ui.screen import Screen

LEVEL_RANGE_DB = 70.0


class SensingScreen(Screen):
    """Keeps an engine running on the devices, and builds it again when they or the seats change."""

    listen_for: Collection[str] = ACTIONS
    shows_hands = False

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._built_for: object = None

    @property
    def engine(self) -> Engine | None:
        consumer = self.app.feed.consumer
        return consumer if isinstance(consumer, Engine) else None

    @property
    def sight(self) -> SightView:
        engine = self.engine
        return engine.eye.view if engine and engine.eye else SightView()

    def enter(self) -> None:
        self._built_for = None

    def leave(self) -> None:
        self.app.feed.use(None)

    def update(self) -> None:
        app = self.app
        profile, sound, models, listen_for = app.profile, app.feed.has_sound, sight_models(app), self.listen_for
        wanted = (profile.seats, sound, models is None, listen_for)
        if wanted == self._built_for:
            return
        self._built_for = wanted

        def build() -> Engine:
            engine = open_engine(profile, sound=sound, models=models, listen_for=listen_for)
            if engine.eye:
                engine.eye.show_hands = self.shows_hands
            return engine

        app.feed.use(build)


def sight_models(app: App) -> Models | None:
    return app.models if app.feed.has_picture else None


def has_senses(app: App) -> bool:
    return app.feed.has_sound or sight_models(app) is not None


def is_opening(app: App) -> bool:
    return app.devices is not None and app.devices.status.opening


def save(app: App) -> None:
    """A profile that cannot be saved still holds for tonight."""
    if app.profile_path is not None:
        try:
            keep(app.profile, app.profile_path)
        except FlipperError as error:
            app.say(str(error))


def draw_mirror(
    canvas: Canvas, app: App, box: Box, sight: SightView, lit: Collection[int] = (), *, names: bool = True
) -> None:
    """The players as in a mirror, with each seat outlined, and whatever hands are being followed."""
    frame, players = app.feed.frame, app.profile.players
    if frame is None:
        canvas.panel(box, SHADOW)
        words = "Opening the camera..." if is_opening(app) else "No camera"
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


def draw_level(canvas: Canvas, app: App, box: Box) -> None:
    """How loud the room is just now."""
    icon, bar = box.columns((box.h, box.w - box.h), 12)
    canvas.icon("microphone", icon)
    if not app.feed.has_sound:
        canvas.text("Opening..." if is_opening(app) else "No microphone", bar, 28, palette.MUTED, "left")
        return
    blocks = [item for item in app.feed.recent() if isinstance(item, AudioBlock) and item.end_s > app.feed.now_s - 0.25]
    peak = max((float(np.ptp(block.samples, axis=0).max()) / 2 for block in blocks if len(block.samples)), default=0.0)
    canvas.meter(bar.inset(0, bar.h * 0.28), level_share(peak), palette.GOOD)


def level_share(peak: float) -> float:
    """How much of a level meter this peak fills."""
    return 1 + 20 * math.log10(max(peak, 1e-6)) / LEVEL_RANGE_DB


def _spans(sight: SightView, players: Sequence[Player]) -> list[tuple[float, float]]:
    count = len(players)
    if len(sight.seats) == count:
        return [seat.span for seat in sight.seats]
    return [(seat / count, (seat + 1) / count) for seat in range(count)]
