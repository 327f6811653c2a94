"""Live play's link: the runtime is a process of its own, so that drawing and judging share no interpreter lock."""

import multiprocessing
import time
from collections.abc import Callable

from flipper.events import Verdict
from flipper.runtime import commands
from flipper.runtime.channel import Channel
from flipper.runtime.commands import Command
from flipper.runtime.link import Link
from flipper.runtime.pacing import Pace
from flipper.runtime.preview import SharedFrame
from flipper.runtime.process import CLOSING_S, merged, serve
from flipper.runtime.snapshot import Event, Restarted, Snapshot, Update

HUNG_AFTER_S = 60  # of silence. Learning from a warm-up is the longest that it is ever quiet
QUIET_AFTER_S = 0.08  # a runtime that is free sends an update at least twice in this time
RESTART_EVERY_S = 2.0  # at most, so that a runtime which dies at once does not take the whole computer


class ProcessLink(Link):
    """If the process dies or hangs, `poll` starts another and gives Restarted. It ends when the window's does."""

    def __init__(self, serve: Callable[..., None] = serve) -> None:
        super().__init__()
        self._serve = serve
        self._context = multiprocessing.get_context("spawn")
        self._shared = SharedFrame(self._context, "players"), SharedFrame(self._context, "table")
        self._loads_models = False
        self._start()

    @property
    def now_s(self) -> float:
        return self._pace.now_s()

    @property
    def keeps_waiting(self) -> bool:
        return not self.answered or time.perf_counter() > self._heard_s + QUIET_AFTER_S

    def rest(self, most_s: float) -> None:
        self._channel.wait_for(_has_verdict, most_s)

    def poll(self) -> "list[Event]":
        received: list[tuple[Update, Pace]] = self._channel.received()
        events = self._take(update for update, _ in received)
        if received:
            self._pace, self._heard_s = received[-1][1], time.perf_counter()
        self.frame, self.table_frame = (shared.read() for shared in self._shared)
        lost = self._channel.closed or self._channel.silent_s > HUNG_AFTER_S or not self.process.is_alive()
        if lost and not received and time.perf_counter() > self._started_s + RESTART_EVERY_S:
            self._restart()
            events.append(Restarted())
        return events

    def close(self) -> None:
        self._channel.close()
        self.process.join(CLOSING_S)
        self.process.kill()
        self.process.join(1)

    def _deliver(self, command: Command) -> None:
        self._loads_models |= isinstance(command, commands.LoadModels)
        self._channel.send(command)

    def _start(self) -> None:
        commands_in, commands_out = self._context.Pipe(duplex=False)
        updates_in, updates_out = self._context.Pipe(duplex=False)
        arguments = (commands_in, updates_out, *self._shared)
        self.process = self._context.Process(target=self._serve, args=arguments, name="flipper-runtime", daemon=True)
        self.process.start()
        commands_in.close()  # so that each end notices when the other has gone
        updates_out.close()
        self._channel = Channel(updates_in, commands_out, taken=merged)
        self._started_s = self._heard_s = time.perf_counter()
        self._pace = Pace(self._started_s, 0.0)

    def _restart(self) -> None:
        self.process.kill()
        self._channel.close()
        self._start()
        self.snapshot, self._activity = Snapshot(), 0
        if self._loads_models:
            self.send(commands.LoadModels())
        self.restore_devices()


def _has_verdict(message: tuple[Update, Pace]) -> bool:
    return any(isinstance(event, Verdict) for _, event in message[0].events)
