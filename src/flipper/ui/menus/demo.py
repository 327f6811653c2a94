"""The demo in the window: the simulated family warms up and plays, on the same screens as a real one."""

from collections.abc import Callable
from pathlib import Path

from flipper.runtime.commands import Simulate
from flipper.simulator.cast import Demo
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.evening import Evening
from flipper.ui.game.screen import GameScreen
from flipper.ui.own_cards.game import OwnCardsScreen
from flipper.ui.warmup.playing import WarmUpScreen
from flipper.ui.widgets.box import STAGE
from flipper.ui.widgets.controls import Page
from flipper.warmup.warmup import WarmUpResult

CURTAIN_S = 27.0  # how long the champion, the reel and the awards stay on show

OnEvent = Callable[[object], object]


class DemoScreen(Screen):
    """Lies under the demo's screens. It lends the app to the simulated family, and then gives it back as it was."""

    def __init__(self, app: App, demo: Demo, record: Path | None = None, on_event: OnEvent | None = None) -> None:
        super().__init__(app)
        self._demo, self._record, self._on_event = demo, record, on_event
        self._own_evening = app.evening
        self._begun = False

    @property
    def waits(self) -> bool:
        return True

    def enter(self) -> None:
        app = self.app
        if self._begun:
            app.pop()
            return
        app.runtime.send(Simulate(self._demo))
        app.evening = Evening(app.runtime, app.say, app.window.meanwhile)
        app.evening.players.change(self._demo.profile)
        app.evening.seed, app.evening.record_into = self._demo.seed, self._record

    def update(self) -> None:
        if self.app.runtime.settled:
            self._begun = True
            self.app.push(_WarmUp(self.app, self._demo, self._play))

    def draw(self, page: Page) -> None:
        page.text("Here comes the family…", STAGE, 64, palette.ACCENT)

    def restarted(self) -> None:
        """The family went with the runtime."""
        while self.app.screen is not self:
            self.app.screens.pop().leave()

    def leave(self) -> None:
        self.app.runtime.restore_devices()
        self.app.evening = self._own_evening

    def _play(self) -> None:
        app = self.app
        app.evening.options.change(settings=self._demo.settings(app.profile))
        app.replace((_OwnCardsGame if self._demo.deck else _Game)(app, self._on_event))


class _WarmUp(WarmUpScreen):
    """It goes straight on to the game, with no report card."""

    def __init__(self, app: App, demo: Demo, then: Callable[[], None]) -> None:
        super().__init__(app, demo.plan)
        self._play = then

    def on_event(self, event: object) -> None:
        if isinstance(event, WarmUpResult):
            self.app.evening.players.change(event.profile)
            self._play()
        else:
            super().on_event(event)


class _Game(GameScreen):
    def __init__(self, app: App, on_event: OnEvent | None) -> None:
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
