"""What the window may tell the runtime. The table's own commands and a key's Press go the same way.

A command that does not fit the present activity does nothing.
"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from flipper.events import ACTIONS, Press, Race
from flipper.profile import Profile, Room
from flipper.table.commands import Command as TableCommand

if TYPE_CHECKING:  # the first screen does not wait for these
    from flipper.journal.journal import Visit
    from flipper.journal.saved import SavedGame
    from flipper.settings.settings import Settings
    from flipper.simulator.cast import Demo
    from flipper.warmup.plans import Plan


@dataclass(frozen=True)
class LoadModels:
    """Fetches the camera's models, and imports the detectors, in the background."""


# Sources. Each has a clock of its own, so each also ends the activity.


@dataclass(frozen=True)
class OpenDevices:
    """See LiveDevices for the choices."""

    camera: str | None = None
    microphones: tuple[str, ...] = ()
    table_camera: str | None = None
    remembered: Room | None = None


@dataclass(frozen=True)
class Simulate:
    """The demo's family sits down, and plays along with whatever is asked of it."""

    demo: Demo


@dataclass(frozen=True)
class WatchRecording:
    path: Path
    from_race: int = 0


@dataclass(frozen=True)
class CloseSource:
    """Only the clock goes on."""


@dataclass(frozen=True)
class ChooseCamera:
    choice: str


@dataclass(frozen=True)
class ChooseMicrophones:
    choices: tuple[str, ...]


@dataclass(frozen=True)
class ListDevices:
    """The answer is a DeviceList."""


# Activities. There is one at a time.


@dataclass(frozen=True)
class Idle:
    """Nobody listens."""


@dataclass(frozen=True)
class Sense:
    """Reports what the players do, with no game: for the menus, sitting down and tuning."""

    profile: Profile
    listen_for: tuple[str, ...] = ACTIONS
    show_hands: bool = False
    tries: bool = False  # every `Try` too, whether it counts or not


@dataclass(frozen=True)
class BeginWarmUp:
    profile: Profile
    plan: Plan


@dataclass(frozen=True)
class BeginGame:
    """See Table for `seed`, `visit` and `saved`."""

    profile: Profile
    settings: Settings
    seed: int | None = None
    visit: Visit | None = None
    saved: SavedGame | None = None


@dataclass(frozen=True)
class CheckCards:
    """Reads the printed cards in view, with no game."""


# While sensing.


@dataclass(frozen=True)
class Retune:
    """New sensitivities and sureness for the same seats."""

    profile: Profile


@dataclass(frozen=True)
class TryRace:
    race: Race


# During a warm-up.


@dataclass(frozen=True)
class SkipTurn:
    pass


@dataclass(frozen=True)
class UseStandIn:
    pass


@dataclass(frozen=True)
class EndWarmUp:
    """Skips the rest. What has been heard is still learned."""


@dataclass(frozen=True)
class SpeakerSounds:
    """Nothing is asked for until it has stopped."""

    until_s: float


# During a game.


@dataclass(frozen=True)
class Cover:
    """While another screen lies over the game, no hand or clap may start it."""

    covered: bool


@dataclass(frozen=True)
class UseKeys:
    seats: frozenset[int]


@dataclass(frozen=True)
class RecordInto:
    """See GameRecorder.record."""

    folder: Path | None
    patient: bool = False


SourceCommand = OpenDevices | Simulate | WatchRecording | CloseSource
DeviceCommand = ChooseCamera | ChooseMicrophones | ListDevices
ActivityCommand = Idle | Sense | BeginWarmUp | BeginGame | CheckCards
SensingCommand = Retune | TryRace
WarmUpCommand = SkipTurn | UseStandIn | EndWarmUp | SpeakerSounds
GameCommand = TableCommand | Press | Cover | UseKeys | RecordInto
Command = LoadModels | SourceCommand | DeviceCommand | ActivityCommand | SensingCommand | WarmUpCommand | GameCommand


def ends_activity(command: Command) -> bool:
    return isinstance(command, SourceCommand | ActivityCommand)
