"""The small frozen types that pass between stages, in the order in which a clap meets them.

Every time is in seconds on one clock: from the start of a file, or from the start of live capture.
Seats count from 0, left to right in the unmirrored picture.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from flipper.flaws import Flaw

SLAP, CLAP, WHISTLE, RASPBERRY = ACTIONS = ("slap", "clap", "whistle", "raspberry")
HAND_ACTIONS = (SLAP, CLAP)
FLIP_FLAP, FLIP_FLAP_FLOP = CALLS = ("flip_flap", "flip_flap_flop")
HISS = "hiss"
BLOW = "blow"  # a breath with no tone, which counts as a whistle where lips are seen pursed
RAISE_HAND = "raise_hand"  # works the menus, and is never part of a race
MOST_SEATS = 6
SURE_OF_SEAT = 0.6
STEP_S = 0.02  # the engine judges in steps that end at multiples of this
SLIP_S = 0.005  # how far a block may lie from the end of the one before, and still follow it

Samples = NDArray[np.float32]
Pixels = NDArray[np.uint8]


# What a source gives.


@dataclass(frozen=True, eq=False)
class AudioBlock:
    start_s: float
    samples: Samples  # shape (n, channels), from -1 to 1
    rate: int

    @property
    def end_s(self) -> float:
        return self.start_s + len(self.samples) / self.rate

    def follows(self, earlier: "AudioBlock") -> bool:
        """Whether the two are one unbroken stream."""
        alike = (self.rate, self.samples.shape[1]) == (earlier.rate, earlier.samples.shape[1])
        return alike and abs(self.start_s - earlier.end_s) <= SLIP_S


@dataclass(frozen=True, eq=False)
class Frame:
    """A picture, stamped at capture. It shows the world as it was one camera lag earlier."""

    t: float
    pixels: Pixels  # shape (height, width, 3), BGR, unmirrored, contiguous, never written to
    camera: Literal["players", "table"] = "players"


@dataclass(frozen=True)
class Gap:
    """Sound that was lost."""

    start_s: float
    end_s: float


@dataclass(frozen=True)
class Tick:
    """The clock has reached `t`. It keeps a game moving when there are no devices, or they have stalled."""

    t: float


@dataclass(frozen=True)
class Press:
    """A seat's key, pressed in place of an action."""

    t: float
    seat: int
    action: str


Input = AudioBlock | Frame | Gap | Tick | Press


def start_of(item: Input) -> float:
    return item.start_s if isinstance(item, AudioBlock | Gap) else item.t


def end_of(item: Input) -> float:
    return item.end_s if isinstance(item, AudioBlock | Gap) else item.t


class Source(Protocol):
    """Live devices, a media file, or the demo's simulated family."""

    @property
    def has_sound(self) -> bool: ...

    @property
    def has_picture(self) -> bool: ...

    def read(self) -> list[Input] | None:
        """What came next, roughly in order of time, or None at the end. A live source waits 50 ms at most."""

    def close(self) -> None: ...


def inputs_of(source: Source) -> Iterator[Input]:
    while (items := source.read()) is not None:
        yield from items


class Effort(IntEnum):
    """How much sight may do. A computer that cannot keep up goes down this list. What sight gives up is Unseen."""

    FULL = 0
    FEWER_LOOKS = 1  # at landmarks
    FEWER_FRAMES = 2
    NO_SIGHT = 3


# What hearing and sight report.


@dataclass(frozen=True)
class Bearing:
    """Each seat's chance of having made a sound, by one kind of cue at a time."""

    by_voice: tuple[float, ...]
    by_place: tuple[float, ...]
    if_swapped: tuple[float, ...] | None = None  # by place, where there are two channels and they have changed places


@dataclass(frozen=True)
class Sound:
    """Something began to sound at `t`, give or take `sigma_s`."""

    t: float
    sigma_s: float
    chances: Mapping[str, float]  # by action. What is left of 1 is the chance that it is no action
    # By action: each seat's chance of having made it, were it that action. Absent where the sound does not tell.
    seat_chances: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    bearing: Bearing | None = None  # for the likeliest action, where the microphones can tell places apart


@dataclass(frozen=True)
class Masked:
    """A stretch in which an action could have begun unheard."""

    start_s: float
    end_s: float
    miss_chances: Mapping[str, float]  # by action
    by_device: bool = False  # a sunken gain, clipping or a steady noise hid it, and not a sound that a player can make


@dataclass(frozen=True)
class Gesture:
    """A seat's hands made contact at `t`, give or take `sigma_s`, or were held up."""

    t: float
    sigma_s: float
    seat: int
    chances: Mapping[str, float]  # by action, as for a Sound


@dataclass(frozen=True)
class Lips:
    """One look at one seat's mouth. There is none while the face cannot be seen."""

    t: float
    seat: int
    pursed: float  # the chance that the lips are formed for a whistle or a toot
    toot: float  # the chance that pursed lips are a toot's and not a whistle's
    talking: float  # the chance of talk, or of a call
    in_view: float = 1.0  # the chance that the lips are neither covered nor turned away


@dataclass(frozen=True)
class Forming:
    """A seat's lips were half way to a new shape at `t`, give or take `sigma_s`. It is known about 0.13 s later."""

    t: float
    sigma_s: float
    seat: int
    pursing: float  # the chance that it is for a whistle or a toot
    talking: float = 0.0


@dataclass(frozen=True)
class Unseen:
    """A stretch in which a seat's hands could have acted unseen."""

    start_s: float
    end_s: float
    seat: int
    miss_chances: Mapping[str, float] = field(default_factory=lambda: dict.fromkeys(HAND_ACTIONS, 1.0))  # by action


@dataclass(frozen=True)
class Cards:
    """The printed cards that could be read in one frame."""

    t: float
    cards: tuple[int, ...]  # by their place in the deck


Evidence = Sound | Masked | Gesture | Lips | Forming | Unseen | Gap | Press


# What fusion makes of it.


@dataclass(frozen=True)
class Try:
    """A sound or movement that may be an action. The dials say whether it counts."""

    t: float
    chances: Mapping[str, float]  # by action, from both senses
    shares: tuple[float, ...]  # each seat's chance of having made it

    @property
    def likeliest(self) -> str:
        return max(self.chances, key=self.chances.__getitem__)

    @property
    def seat(self) -> int | None:
        """None where nobody can tell."""
        return self.shares.index(most) if (most := max(self.shares)) >= SURE_OF_SEAT else None


@dataclass(frozen=True)
class Deed:
    """One thing that one player did. The seat is None where nobody can tell."""

    t: float
    seat: int | None
    action: str
    confidence: float = 1.0  # in the action

    def as_json(self) -> dict[str, object]:
        """The line that `flipper detect` prints."""
        return {
            "t": round(self.t, 4),
            "seat": self.seat,
            "action": self.action,
            "confidence": round(self.confidence, 3),
        }


class Support(IntEnum):
    """What the senses alone say of a deed in an account, with no help from what the cards lead one to expect."""

    SUPPOSED = 0  # little or nothing
    HINTED = 1  # that it may have been done: it is a sound that is too doubtful to count
    WITNESSED = 2  # that it was done: it is a try that counts
    NAMED = 3  # that too, and that it was this seat's


@dataclass(frozen=True, eq=False)
class Accounts:
    """Samples from the posterior of one race. Each account says what every seat did and when, and all weigh alike."""

    actions: tuple[str, ...]
    kinds: NDArray[np.int8]  # shape (accounts, seats, deeds): an index into `actions`, or -1 for no deed
    times_s: NDArray[np.float64]  # the same shape; infinite for no deed
    support: NDArray[np.int8]  # the same shape: a `Support`
    unseen: tuple[int, ...] = ()  # the seats at which the camera would most likely miss a deed that the race needs


@dataclass(frozen=True)
class WeighedFlip:
    """One flip that the deck could have shown, and how well it fits the accounts."""

    needs: tuple[str, ...]  # none for a flip with no special
    chance: float
    won: float = 0.0  # the chance that it was this flip, and that somebody has finished
    start_s: float = np.inf  # hardly any deed of its race came before this
    finish_s: float = np.inf


# What the dealer is asked, and what it answers.


@dataclass(frozen=True)
class Race:
    """A race to do all of `needs`, in any order. With none, the dealer works them out, if there is a race at all."""

    number: int
    reveal_s: float
    deadline_s: float
    needs: tuple[str, ...]
    racers: tuple[int, ...]  # the seats that take part
    gentle: bool = False  # no lock-outs
    dealer_decides: bool = False  # the likeliest player takes a close call
    handicaps_s: Mapping[int, float] = field(default_factory=dict)  # by seat
    reveal_known: bool = True  # if not, `reveal_s` only says where to start looking, and there are no false starts
    lock_out_s: float | None = None  # None for the rulings' own
    gentle_seats: tuple[int, ...] = ()  # these are never locked out. Only older recordings have any
    look_s: float | None = None  # nothing counts until this long after the reveal. None for the rulings' own
    forgiven_seats: tuple[int, ...] = ()  # their first wrong action is no fault, if they took time to look


@dataclass(frozen=True)
class CallRace(Race):
    """A race to call first. `needs` is the short call and then the long one; either wins, and the long goes first.

    Calls at the same time go to whoever stands first in `racers`.
    """


Fault = Literal["too_early", "wrong_action"]
Why = Literal["first", "photo_finish", "nobody"]


@dataclass(frozen=True)
class LockOut:
    """A seat's actions do not count from `t` until `until_s`."""

    t: float
    until_s: float
    seat: int
    action: str
    fault: Fault


@dataclass(frozen=True)
class SeatResult:
    """How one seat fared, up to the verdict."""

    deeds: tuple[Deed, ...] = ()  # all that they likely did, in order
    missing: tuple[str, ...] = ()  # the needs that they had still to do
    finish_s: float | None = None  # with their handicap
    lock_out: LockOut | None = None  # their latest


@dataclass(frozen=True)
class Reading:
    """What the cards may have asked for, and who then won."""

    needs: tuple[str, ...]
    winner: int
    chance: float = 1.0


@dataclass(frozen=True)
class Verdict:
    round: int
    winner: int | None
    why: Why
    confidence: float  # the chance of the likeliest outcome
    chances: tuple[float, ...]  # each seat's chance of having won
    finish_s: float | None
    decided_at_s: float  # the last moment of sound or picture that the verdict used
    seats: tuple[SeatResult, ...] = ()
    in_doubt: tuple[int, ...] = ()  # at a photo finish or a close call, the seats that may have won
    close_call: bool = False  # unsure, but awarded: nobody else is in doubt, or the house rule is "dealer decides"
    margin_s: float | None = None  # the lead over the next to finish, if one had
    call: str | None = None  # in a CallRace, the call that won
    sound_lost: bool = False  # a Gap made it a photo finish
    unseen: tuple[int, ...] = ()  # the racers whom the camera could not follow
    locked_out: tuple[int, ...] = ()  # a recording keeps these, and not `seats`
    forgiven: tuple[int, ...] = ()  # the seats whose wrong action was forgiven
    flaws: tuple[Flaw, ...] = ()  # all that had been found of the devices by then
    needs: tuple[str, ...] | None = None  # where the dealer had to work them out
    readings: tuple[Reading, ...] = ()  # at a photo finish between two that have different winners, the likelier first

    def as_json(self) -> dict[str, object]:
        """The line that `flipper judge`, `demo` and `replay` print."""
        line: dict[str, object] = {
            "round": self.round,
            "winner": self.winner,
            "why": self.why,
            "confidence": round(self.confidence, 3),
            "chances": [round(chance, 3) for chance in self.chances],
            "finish": None if self.finish_s is None else round(self.finish_s, 3),
            "decided_at": round(self.decided_at_s, 3),
        }
        if self.needs is not None:
            line["needs"] = list(self.needs)
        if self.readings:
            line["readings"] = [
                {"needs": list(one.needs), "winner": one.winner, "chance": round(one.chance, 3)}
                for one in self.readings
            ]
        if self.call:
            line["action"] = self.call
        if self.locked_out:
            line["locked_out"] = list(self.locked_out)
        if self.flaws:
            line["warnings"] = [flaw.key for flaw in self.flaws]
        return line


Ruling = Deed | LockOut | Verdict
