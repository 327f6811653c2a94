"""A frozen snapshot of the table, with all that a screen needs. Any thread may read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from flipper.events import Deed, Reading
from flipper.journal.cup import Cup
from flipper.journal.ledger import Score
from flipper.profile import Player
from flipper.settings.settings import Settings
from flipper.table.happenings import Awarded, CallJudged, Cue, GameOver, Notice, PauseReason
from flipper.table.replay import Replay

Phase = Literal[
    "ready",  # before a game
    "dealing",
    "flip",  # the call, the wait, the reveal and any race: see FlipView
    "result",  # who won and why, or that the pile rides; also the moment after a pause
    "photo_finish",  # before a slap-off, or while the table picks
    "choosing",  # Flip Flap Flop: the caller shows the cards
    "paused",
    "over",
]
Cause = Literal["", "too_early", "too_soon", "bean", "wrong_action", "missing", "slower", "too_late"]
MomentKind = Literal["closest", "fastest", "toot"]
Part = tuple[float, float, float, float]  # left, top, right and bottom, as shares of the unmirrored picture


@dataclass(frozen=True)
class CardView:
    face: str | None  # None while it is hidden
    seat: int | None = None  # who flipped it; in Flip Flap Flop, whose pair it is in
    number: int | None = None  # Flip Flap Flop: from 1, and the same for as long as the card is on the table
    fresh: bool = False  # draw it face down until the flip's reveal
    chosen: bool = False  # shown by the caller
    pair: int | None = None  # Flip Flap Flop: the same for the two cards of a pair, and lower for an older one


@dataclass(frozen=True)
class FlipView:
    """A flip is published before it happens. The window keeps to these times by its own clock, and sends Shown."""

    number: int
    call_s: float | None  # when "FLIPPER!" is called. It may be past. None before a slap-off, or within a round
    reveal_s: float
    cards: tuple[CardView, ...]  # none in a round of Flip Flap Flop, which has TableView.centre
    needs: tuple[str, ...]  # a secret until the reveal. In Flip Flap Flop, the short call and the long one
    racers: tuple[int, ...]
    deadline_s: float  # when the race, or a flip with no special, ends
    slap_off: bool = False


@dataclass(frozen=True)
class Report:
    """How one seat fared in the last race."""

    ticks: tuple[tuple[str, bool], ...] = ()  # each action needed, and whether it was done
    time_s: float | None = None  # from the reveal to their finish, as everybody heard it
    reason: str = ""  # for a loss: "too early", "one toot missing", "that was a bean", "0.08 s slower"
    cause: Cause = ""  # the kind of that reason
    head_start_s: float = 0.0  # over the racer who had the least


@dataclass(frozen=True)
class SeatView:
    player: Player  # without what was learned of them
    cards: int = 0  # what counts towards winning
    stack: int = 0  # face down, still to play
    sets: int = 0  # Flip Flap Flop
    out: bool = False
    sits_out: int = 0  # Flip Flap Flop: the rounds in which they may not call, counting this one
    turn: bool = False  # Flip Flap Flop: the turn player
    handicap_s: float = 0.0
    locked_until_s: float | None = None  # `report.reason` says why
    report: Report | None = None


@dataclass(frozen=True)
class PhotoFinish:
    """The race that was too close to call."""

    seats: tuple[int, ...]  # those in doubt
    replay: Replay
    reports: tuple[Report | None, ...]  # by seat


@dataclass(frozen=True)
class Disputable:
    """An award or a wrong call, as the table sees it before overruling."""

    number: int  # of its race
    seat: int  # who has the pile, or who called
    cards: int  # 0 for a wrong call
    faces: tuple[str, ...]  # of the flip that was raced for, or of the cards that were called
    racers: tuple[int, ...]
    replay: Replay | None = None
    undoable: bool = True  # only the last is
    reports: tuple[Report | None, ...] = ()  # by seat
    sharers: tuple[int, ...] = ()  # all who have a part of it, if it was shared

    @property
    def others(self) -> tuple[int, ...]:
        """Those to whom it could be given."""
        return tuple(seat for seat in self.racers if self.sharers or seat != self.seat)


@dataclass(frozen=True)
class Badge:
    title: str
    detail: str
    picture: str  # an icon, or a card's face


@dataclass(frozen=True)
class Moment:
    """One of a game's best."""

    kind: MomentKind
    figure: float  # the margin or the time in seconds, or how pursed the lips were
    seats: tuple[int, ...]  # any winner first
    parts: tuple[Part, ...]  # where each of those seats is in the picture
    replay: Replay


@dataclass(frozen=True)
class Choice:
    seat: int
    call: str  # FLIP_FLAP or FLIP_FLAP_FLOP, also where hands stand in for them
    count: int  # of cards to show


@dataclass(frozen=True)
class OwnCards:
    """What the dealer knows of a flip of real cards."""

    faces: tuple[str, ...]  # read by the camera, tapped, or worked out
    deeds: tuple[Deed, ...]  # what the table has just done, in order
    unread: int  # cards that the camera should have seen, and has not


@dataclass(frozen=True)
class Board:
    """The cards, as the game's host lays them out."""

    seats: tuple[SeatView, ...]
    middle: tuple[str, ...] = ()  # the faces under the current flip, oldest first
    centre: tuple[CardView, ...] = ()  # Flip Flap Flop: the centre and everybody's pairs, by number
    wilds: Mapping[str, str] = field(default_factory=dict)  # by animal: its noise
    time_left_s: float | None = None  # in a party game. At 0, the pile in play is the last
    tie_break: tuple[int, ...] = ()  # the seats that race for one more pile
    practice_s: tuple[float | None, ...] = ()  # the time of each practice race so far; None for a miss
    own: OwnCards | None = None


@dataclass(frozen=True, kw_only=True)
class Scene:
    """What is going on."""

    phase: Phase
    since_s: float  # when the phase began, for animations
    until_s: float | None = None  # when it will end, for countdowns
    headline: str = ""  # in a few words. Empty during a flip
    hint: str = ""  # what the table may do now
    flip: FlipView | None = None  # stays through the result
    award: Awarded | None = None  # during its result: the pile flies to this seat
    shares: tuple[Awarded, ...] = ()  # during the result of a shared pile. `award` is the first
    quicker: int | None = None  # during a result that a head start changed: who finished first
    judged: CallJudged | None = None  # during its result
    photo_finish: PhotoFinish | None = None  # until the pile is won, so also during the slap-off
    picking: bool = False  # the photo finish waits for the table's pick
    readings: tuple[Reading, ...] = ()  # with real cards: the two that the table may pick from, the likelier first
    unready: Mapping[int, str] = field(default_factory=dict)  # by seat: why the dealer holds its call, as in SeatSight
    choice: Choice | None = None
    over: GameOver | None = None
    badges: tuple[Badge, ...] = ()  # by seat, once the game is over
    reel: tuple[Moment, ...] = ()


@dataclass(frozen=True, kw_only=True)
class TableView(Scene, Board):
    now_s: float
    settings: Settings  # game and ending are those of the game on show
    pause: PauseReason | None  # outside the phase "paused": the game will pause after this race
    pause_seat: int | None  # who asked for it, or who is absent
    fault: str | None  # a device's fault, until it is back or the table chooses to play on without it
    busy: bool  # the computer cannot keep up
    can_correct: bool  # there is something to undo or overrule
    disputables: tuple[Disputable, ...]  # in a pause and after the game: what may be overruled, the latest first
    hints_after_s: float | None  # how long after the reveal each card shows its action, if it does
    cup: Cup | None
    game_id: str  # tells the game on show from all others
    unsaved: bool  # the journal could not be written, and lacks the latest of this
    cue: Cue | None  # the latest, for its caption
    scoreboard: tuple[Score, ...]  # the seated players in order, then those who have left
    struggling: int | None  # a seat that keeps losing: offer automatic handicaps
    notice: Notice | None  # the latest
