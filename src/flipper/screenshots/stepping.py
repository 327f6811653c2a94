"""The window and the runtime in one process, stepped by hand, so that the same steps always give the same game."""

from collections.abc import Callable

from flipper.events import Source
from flipper.runtime import commands
from flipper.runtime.commands import Command
from flipper.runtime.link import Link
from flipper.runtime.runtime import Runtime
from flipper.runtime.snapshot import Event
from flipper.sight.models import Models
from flipper.ui.app import App


class SteppedLink(Link):
    def __init__(self, models: Models | None = None) -> None:
        super().__init__()
        self.inner = Runtime(models=models)
        self._now_s = 0.0

    @property
    def now_s(self) -> float:
        return self._now_s

    def use(self, source: Source | None) -> None:
        """A source that is at hand, which no command could carry."""
        self.send(commands.CloseSource())
        self.inner.use(source)
        self.poll()

    def advance(self, by_s: float) -> None:
        self._now_s += by_s
        while self.inner.reached_s < self._now_s:
            self.inner.turn(self._now_s)

    def poll(self) -> "list[Event]":
        self.frame, self.table_frame = self.inner.previews()
        return self._take([self.inner.update()])

    def close(self) -> None:
        self.inner.close()

    def _deliver(self, command: Command) -> None:
        self.inner.obey(command)
        if isinstance(command, commands.SourceCommand):
            self._now_s = 0.0


class SteppedApp(App):
    runtime: SteppedLink

    def __init__(self, size: tuple[int, int], models: Models | None = None) -> None:
        super().__init__(SteppedLink(models), size)
        self.runtime.poll()

    def step(self, by_s: float = 1 / 30, *, draw: bool = True) -> None:
        self.runtime.advance(by_s)
        super().step(by_s, draw=draw)

    def run_until(self, done: Callable[[], object], most_s: float = 30, by_s: float = 1 / 30) -> None:
        """Steps, with no pixels drawn on the way, until `done()` is true."""
        deadline_s = self.clock_s + most_s
        while not done():
            if self.clock_s > deadline_s:
                raise TimeoutError(f"{type(self.screen).__name__} is still waiting after {most_s} s. {self.notice}")
            self.step(by_s, draw=False)

    def run_for(self, seconds: float) -> None:
        end_s = self.clock_s + seconds
        self.run_until(lambda: self.clock_s >= end_s, seconds + 1)

    def click(self, label: str) -> None:
        """Clicks the control that has this label, as the mouse would, and steps."""
        self.draw(visibly=False)
        self.guarded(self.screen.controls.click, self.screen.controls.find(label).box.centre)
        self.step(draw=False)

    def close(self) -> None:
        super().close()
        self.runtime.close()
