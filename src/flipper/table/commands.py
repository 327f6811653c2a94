"""What a window or a script may tell the table. A command that does not fit the moment does nothing."""

from dataclasses import dataclass

from flipper.settings.settings import Settings


@dataclass(frozen=True)
class Start:
    """Begins the game, goes on after a pause, or begins the rematch.

    In the pause for a DeviceFault, it means to play on without the device.
    """


@dataclass(frozen=True)
class Pause:
    """Pauses at once, or after the race if one is on, so that nobody can spoil a race that they are losing."""


@dataclass(frozen=True)
class Shown:
    """The window drew flip `number` face up in the frame at `t`. Without this, the scheduled time is the reveal."""

    number: int
    t: float


@dataclass(frozen=True)
class Pick:
    """The table's pick at a photo finish, under "we decide". None asks for a slap-off."""

    seat: int | None


@dataclass(frozen=True)
class Overrule:
    """The last award goes to this seat instead. In a pause, `number` may name the race of an earlier one."""

    seat: int
    number: int | None = None


@dataclass(frozen=True)
class Undo:
    """Takes back the last award, or the last wrong call. The cards return to the middle."""


@dataclass(frozen=True)
class Choose:
    """The caller shows the card with this number, or takes it back. The last card needed settles the call."""

    number: int


@dataclass(frozen=True)
class Tap:
    """With the table's own cards: a card with this face has been turned."""

    face: str


@dataclass(frozen=True)
class ClearTaps:
    """With the table's own cards: what has been tapped or read of this flip is a mistake."""


@dataclass(frozen=True)
class Finish:
    """With any deck: the family's game is over."""


@dataclass(frozen=True)
class DeviceFault:
    """A device has failed, in these words for the user, or with None is back. The game waits meanwhile."""

    words: str | None


@dataclass(frozen=True)
class Configure:
    """House rules, handicaps and durations hold from the next race; game, ending and deck from the next game."""

    settings: Settings


@dataclass(frozen=True)
class Busy:
    """Whether the computer cannot keep up. The dealer then blames itself, and no player, for a race that it missed."""

    busy: bool


Command = (
    Start | Pause | Shown | Pick | Overrule | Undo | Choose | Tap | ClearTaps | Finish | DeviceFault | Configure | Busy
)
