"""The demo in the window: the simulated family warms up and plays, on the same screens as a real one."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from flipper.devices.speaker import Speaker
from flipper.sight.models import Models
from flipper.simulator.cast import Demo
from flipper.simulator.players import play_along
from flipper.table.commands import Command
from flipper.table.view import TableView
from flipper.ui.app import App
from flipper.ui.evening import Evening
from flipper.ui.feed import Feed, LiveFeed
from flipper.ui.game.screen import GameScreen
from flipper.ui.own_cards.game import OwnCardsScreen
from flipper.ui.screen import Screen
from flipper.ui.warmup.playing import WarmUpScreen
from flipper.warmup.live_host import WarmUpView
from flipper.warmup.warmup import WarmUpResult

CURTAIN_S = 10.0  # how long the champion stays on show

Listener = Callable[[object], object]


def show(demo: Demo, models: Models | None, record: Path | None, on_event: Listener) -> None:
    """Opens a window for it. `on_event` gets each of the game's events."""
    with closing(App(LiveFeed())) as app, closing(Speaker()) as speaker:
        app.models, app.speaker = models, speaker.play
        app.push(DemoScreen(app, demo, record, on_event))
        app.run()


def screenshots(folder: Path, seed: int, models: Models | None) -> None:
    from flipper.ui.screenshots import write_screenshots

    write_screenshots(folder, seed, models)


class DemoScreen(Screen):
    """Lies under the demo's screens. It lends the app to the simulated family, and then gives it back as it was."""

    def __init__(self, app: App, demo: Demo, record: Path | None = None, on_event: Listener | None = None) -> None:
        super().__init__(app)
        self._demo, self._record, self._on_event = demo, record, on_event
        self._lent = (app.feed, app.devices, app.profile, app.profile_path, app.evening)
        self._playing: _WarmUp | _Game | None = None

    def enter(self) -> None:
        app = self.app
        if self._playing:
            app.pop()
            return
        family = self._demo.family()
        play_along(family, self._look, self._send)
        app.feed.use(None)
        app.feed = LiveFeed(family) if isinstance(app.feed, LiveFeed) else Feed(family)
        app.devices, app.profile, app.profile_path, app.evening = None, self._demo.profile, None, Evening(app)
        app.evening.seed, app.evening.record_into = self._demo.seed, self._record
        self._playing = _WarmUp(app, self._demo, self._play)
        app.push(self._playing)

    def leave(self) -> None:
        app = self.app
        app.feed.close()
        app.feed, app.devices, app.profile, app.profile_path, app.evening = self._lent

    def _play(self) -> None:
        app = self.app
        app.evening.preferences = replace(app.evening.preferences, settings=self._demo.settings(app.profile))
        self._playing = (_OwnCardsGame if self._demo.deck else _Game)(app, self._on_event)
        app.replace(self._playing)

    def _look(self) -> TableView | WarmUpView | None:
        playing = self._playing
        return playing.sitting.view if isinstance(playing, _Game) else playing.view if playing else None

    def _send(self, command: Command) -> None:
        if isinstance(self._playing, _Game):
            self._playing.sitting.send(command)


class _WarmUp(WarmUpScreen):
    """It goes straight on to the game, with no report card."""

    def __init__(self, app: App, demo: Demo, then: Callable[[], None]) -> None:
        super().__init__(app, demo.plan)
        self._then = then

    def on_event(self, event: object) -> None:
        if isinstance(event, WarmUpResult):
            self.app.profile = event.profile
            self._then()
        else:
            super().on_event(event)


class _Game(GameScreen):
    def __init__(self, app: App, on_event: Listener | None) -> None:
        super().__init__(app)
        self._listener = on_event

    def on_event(self, event: object) -> None:
        if self._listener:
            self._listener(event)
        super().on_event(event)

    def update(self) -> None:
        super().update()
        if self.view and self.view.over and self.view.now_s > self.view.since_s + CURTAIN_S:
            self.app.pop()


class _OwnCardsGame(_Game, OwnCardsScreen):
    pass
