"""The events of a game: enough to sound the speaker, and to record a game and judge it again.

Flips are numbered through the evening. A flip's race, and that race's verdict, carry its number.
"""

from dataclasses import dataclass
from typing import Literal

from flipper.events import Race, Reading, Ruling
from flipper.flaws import Flaw
from flipper.profile import Profile
from flipper.rules.common import Reason
from flipper.settings.settings import Settings

Effect = Literal["flipper", "deal", "award", "photo_finish", "starter", "pause", "nobody", "wrong", "champion"]
How = Literal["first", "close_call", "picked", "slap_off", "shared", "overruled"]
CallResult = Literal["right", "wrong", "void"]
PauseReason = Literal["asked", "absent", "alone", "unanswered", "busy", "device", "saved_game"]


@dataclass(frozen=True)
class GameStarted:
    t: float
    settings: Settings
    profile: Profile
    listen_for: tuple[str, ...]  # as the engine was told


@dataclass(frozen=True)
class Cue:
    """The speaker's turn. Begin at `at_s`, or as soon after as may be, but never after `latest_s`.

    The engine ignores the sound from `at_s` to `end_s`, by when even a late speaker must be silent.
    """

    effect: Effect
    at_s: float
    latest_s: float
    end_s: float
    line: str = ""  # what the dealer says, in place of the effect's usual words
    seats: tuple[int, ...] = ()  # whom that line names
    readings: tuple[Reading, ...] = ()  # in place of any line: the needs that the dealer worked out, and their winner


@dataclass(frozen=True)
class Flipped:
    """These cards became readable. In Flip Flap Flop they are all that lie face up."""

    number: int
    reveal_s: float
    faces: tuple[str, ...]
    slap_off: bool


@dataclass(frozen=True)
class RaceOpened:
    """Comes before the reveal, and again with the same number when the window reports the true one."""

    race: Race


@dataclass(frozen=True)
class RaceCancelled:
    """The race will have no verdict."""

    t: float
    number: int


@dataclass(frozen=True)
class Awarded:
    """`number` is the race that decided it: after a slap-off, the slap-off. A shared pile has one for each player."""

    t: float
    number: int
    seat: int
    cards: int
    how: How
    time_s: float | None = None  # from the reveal to the finish, without any handicap
    margin_s: float | None = None


@dataclass(frozen=True)
class CallJudged:
    t: float
    number: int
    seat: int
    call: str
    faces: tuple[str, ...]  # of the cards shown
    result: CallResult
    numbers: tuple[int, ...] = ()  # of those cards


@dataclass(frozen=True)
class Corrected:
    """The table gave the award of race `number` to `seat`, or with None took it back."""

    t: float
    number: int
    seat: int | None


@dataclass(frozen=True)
class Paused:
    t: float
    reason: PauseReason


@dataclass(frozen=True)
class Resumed:
    t: float


@dataclass(frozen=True)
class GameOver:
    """A correction of the last award may reopen the game, and another of these then follows."""

    t: float
    champions: tuple[int, ...]
    cards: tuple[int, ...]
    reason: Reason

    def as_json(self) -> dict[str, object]:
        """The last line that `flipper demo` and `replay` print."""
        return {"champions": list(self.champions), "cards": list(self.cards)}


@dataclass(frozen=True)
class Notice:
    """Something that the user should know, such as a refused setting or a full disk. Play goes on."""

    t: float
    words: str
    flaw: Flaw | None = None  # that it tells of


GameEvent = (
    Ruling
    | GameStarted
    | Cue
    | Flipped
    | RaceOpened
    | RaceCancelled
    | Awarded
    | CallJudged
    | Corrected
    | Paused
    | Resumed
    | GameOver
    | Notice
)
