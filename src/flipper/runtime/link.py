"""The window's end of the runtime: commands go in, and the latest snapshot and the events come out."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace

from flipper.events import Frame
from flipper.runtime import commands
from flipper.runtime.commands import Command
from flipper.runtime.snapshot import Event, Snapshot, Update
from flipper.sight.view import SightView


class Link(ABC):
    """`snapshot` and the frames change only in `poll`, and never show an activity that has been told to end."""

    def __init__(self) -> None:
        self.snapshot = Snapshot()
        self.frame: Frame | None = None  # the latest of the players
        self.table_frame: Frame | None = None
        self.devices: commands.OpenDevices | None = None  # the command that would open them again, as last chosen
        self._activity = 0

    @property
    @abstractmethod
    def now_s(self) -> float:
        """The time on the source's clock."""

    @property
    def answered(self) -> bool:
        """The runtime has taken up the last activity or source."""
        return self.snapshot.activity == self._activity

    @property
    def settled(self) -> bool:
        """It also knows which senses it has."""
        return self.answered and not self.snapshot.opening

    @property
    def keeps_waiting(self) -> bool:
        """The runtime is at work on something, and what the window shows stands still meanwhile."""
        return not self.answered

    def rest(self, most_s: float) -> None:
        """Until the next frame is due, or there is news that should not wait for it."""
        time.sleep(most_s)

    def send(self, command: Command) -> None:
        """Returns at once."""
        match command:
            case commands.OpenDevices():
                self.devices = command
            case commands.ChooseCamera(choice) if self.devices:
                self.devices = replace(self.devices, camera=choice)
            case commands.ChooseMicrophones(choices) if self.devices:
                self.devices = replace(self.devices, microphones=choices)
        if commands.ends_activity(command):
            self._activity += 1
            self.snapshot = _between_activities(self.snapshot)
        self._deliver(command)

    def restore_devices(self) -> None:
        """After the demo or a recording."""
        self.send(self.devices or commands.CloseSource())

    @abstractmethod
    def poll(self) -> "list[Event]":
        """Takes up what has come, and returns at once."""

    @abstractmethod
    def close(self) -> None:
        """Never hangs."""

    @abstractmethod
    def _deliver(self, command: Command) -> None: ...

    def _take(self, updates: Iterable[Update]) -> "list[Event]":
        events: list[Event] = []
        for update in updates:
            current = update.snapshot.activity == self._activity
            self.snapshot = update.snapshot if current else _between_activities(update.snapshot)
            events += [event for activity, event in update.events if activity in (None, self._activity)]
        return events


def _between_activities(snapshot: Snapshot) -> Snapshot:
    return replace(snapshot, view=None, sight=SightView(), filming=False)
