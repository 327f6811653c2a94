"""What the runtime feeds: one activity at a time."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from flipper.engine import Conditions, Engine, open_engine
from flipper.events import Frame, Input
from flipper.profile import Profile
from flipper.runtime.commands import Command
from flipper.runtime.snapshot import Event, View
from flipper.sight.view import SightView

if TYPE_CHECKING:
    from flipper.sight.models import Models
    from flipper.sight.nets import Nets


@dataclass(frozen=True)
class Equipment:
    """What there is to judge with."""

    sound: bool
    models: "Models | Nets | None"  # None where there is no picture, too

    def open_engine(self, profile: Profile, listen_for: Collection[str]) -> Engine:
        return open_engine(profile, sound=self.sound, models=self.models, listen_for=listen_for)


@dataclass(frozen=True)
class Circumstances:
    """How the devices and the computer are doing, as an input arrives."""

    conditions: Conditions = field(default_factory=Conditions)
    trouble: str | None = None  # what is wrong with a device that is in use
    busy: bool = False  # sight has had to give something up
    backlog: bool = False  # the input has waited


class Activity:
    """This one does nothing."""

    shows_sound = True  # whether its screens have a level meter

    @property
    def view(self) -> "View | None":
        return None

    @property
    def sight(self) -> SightView:
        return SightView()

    @property
    def filming(self) -> bool:
        return False

    def preview(self, latest: Frame | None) -> Frame | None:
        """The picture of the players that the window should show."""
        return latest and self.sight.orientation.righted_frame(latest)

    def push(self, item: Input, circumstances: Circumstances) -> "Sequence[Event]":
        return ()

    def obey(self, command: Command) -> "Sequence[Event]":
        return ()

    def finish(self) -> "Sequence[Event]":
        """No more input will come."""
        return ()

    def close(self) -> None:
        pass


def sight_of(engine: Engine) -> SightView:
    return engine.eye.view if engine.eye else SightView()
