"""What the runtime tells the window: a frozen snapshot of how things stand, and the events on the way there."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

from flipper.devices.status import Status
from flipper.events import AudioBlock, Try
from flipper.runtime.load import Load
from flipper.sight.view import SightView

if TYPE_CHECKING:  # the first screen does not wait for these
    from flipper.recording.playback import ReplayView
    from flipper.sight.cards import CardInView
    from flipper.table.happenings import GameEvent
    from flipper.table.view import TableView
    from flipper.warmup.live_host import Answered, WarmUpView
    from flipper.warmup.warmup import WarmUpResult


@dataclass(frozen=True)
class SensingView:
    """All that it has to tell comes as events."""


@dataclass(frozen=True)
class CardsView:
    cards: tuple[CardInView, ...] = ()


View: TypeAlias = "SensingView | CardsView | WarmUpView | TableView | ReplayView"


@dataclass(frozen=True)
class ModelsState:
    loading: bool = False
    progress: float | None = None  # of a download
    ready: bool = False
    problem: str = ""


@dataclass(frozen=True)
class Snapshot:
    activity: int = 0  # how many commands have ended an activity so far
    view: View | None = None
    sight: SightView = field(default_factory=SightView)
    sound: AudioBlock | None = None  # the last moments, for meters. None during a game
    filming: bool = False

    status: Status | None = None  # None unless the source is the live devices
    has_sound: bool = False  # it stays true while a microphone is unplugged
    has_picture: bool = False
    ended: bool = False  # the source has no more
    sound_lost_s: float = 0.0  # since the source was opened
    models: ModelsState = ModelsState()
    load: Load = Load.EASY

    @property
    def sees(self) -> bool:
        return self.has_picture and self.models.ready

    @property
    def devices_opening(self) -> bool:
        return self.status is not None and self.status.opening

    @property
    def opening(self) -> bool:
        """It is too soon to tell which senses the dealer will have."""
        return self.models.loading or self.devices_opening


@dataclass(frozen=True)
class Failure:
    """Something raised an error. The runtime goes on."""

    words: str
    stopped: bool = False  # it ended the activity
    no_source: bool = False  # the source that was asked for could not be opened
    bad_input: bool = False


@dataclass(frozen=True)
class Restarted:
    """The runtime's process died, and another has begun. It has the same devices, and no activity."""


@dataclass(frozen=True)
class DeviceList:
    cameras: tuple[str, ...]
    microphones: tuple[str, ...]


@dataclass(frozen=True)
class RecordedSound:
    """Play this now."""

    block: AudioBlock


Event: TypeAlias = "GameEvent | Try | Answered | WarmUpResult | Failure | Restarted | DeviceList | RecordedSound"


@dataclass(frozen=True)
class Update:
    snapshot: Snapshot
    events: tuple[tuple[int | None, Event], ...]  # each with the activity that it concerns, if it concerns only one
