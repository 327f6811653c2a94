"""The lines of a recording's log, as they are written and read. recordings/README.md describes them."""

from datetime import datetime
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from flipper.events import CallRace, Press, Verdict, Why
from flipper.formats.fields import LATEST_S
from flipper.profile import LONGEST_NAME
from flipper.settings.settings import MOST_DURATION_S
from flipper.table.happenings import Awarded, CallJudged, Corrected, Cue, Flipped, GameOver, GameStarted, RaceOpened

VERSION = 2  # adds races whose needs the dealer works out

Time = Annotated[float, Meta(ge=0, le=LATEST_S)]
_Span = Annotated[float, Meta(ge=0, le=MOST_DURATION_S)]
_Share = Annotated[float, Meta(ge=0, le=1)]
Round = Annotated[int, Meta(ge=0, le=10**9)]
Count = Annotated[int, Meta(ge=0, le=1000)]
Word = Annotated[str, Meta(max_length=LONGEST_NAME, pattern=r"\A[^\x00-\x1f\x7f-\x9f\ud800-\udfff]+\Z")]
Words = Annotated[tuple[Word, ...], Meta(max_length=64)]


class Heading(msgspec.Struct, kw_only=True):
    version: int = VERSION
    began: str = ""
    game: str = ""
    listen_for: Words
    hearing: bool
    sight: bool


class _Line(msgspec.Struct, tag=lambda name: name.removesuffix("Line").lower(), tag_field="kind", omit_defaults=True):
    def seats(self) -> tuple[int | None, ...]:
        """Those that it names."""
        return ()

    def by_seat(self) -> tuple[float, ...] | None:
        """Any field that has a number for each seat."""
        return None


class _Stretch(_Line):
    start: Time
    end: Time


class FilmLine(_Line):
    start: Time


class GapLine(_Stretch):
    pass


class SpeakerLine(_Stretch):
    pass


class _OfSeat(_Line):
    t: Time
    seat: int

    def seats(self) -> tuple[int | None, ...]:
        return (self.seat,)


class KeyLine(_OfSeat):
    action: Word


class AwardLine(_OfSeat):
    round: Round
    pile: Count
    how: Word


class CallLine(_OfSeat):
    round: Round
    action: Word
    result: Word


class CorrectionLine(_Line):
    t: Time
    round: Round
    seat: int | None

    def seats(self) -> tuple[int | None, ...]:
        return (self.seat,)


class FlipLine(_Line):
    round: Round
    reveal: Time
    faces: Words


class RaceLine(_Line, omit_defaults=False):
    round: Round
    reveal: Time
    deadline: Time
    needs: Words
    racers: tuple[int, ...]
    calls: bool
    gentle: bool
    dealer_decides: bool
    handicaps: tuple[_Span, ...]
    reveal_known: bool
    lock_out: _Span | None = None
    gentle_seats: tuple[int, ...] = ()
    forgiven_seats: tuple[int, ...] = ()
    look: _Span | None = None

    def seats(self) -> tuple[int | None, ...]:
        return (*self.racers, *self.gentle_seats, *self.forgiven_seats)

    def by_seat(self) -> tuple[float, ...]:
        return self.handicaps


class ReadingField(msgspec.Struct):
    needs: Words
    winner: int
    chance: _Share


class VerdictLine(_Line):
    round: Round
    winner: int | None
    why: Why
    confidence: _Share
    chances: tuple[_Share, ...]
    finish: Time | None
    decided_at: Time
    in_doubt: tuple[int, ...]
    action: Word | None = None
    locked_out: tuple[int, ...] = ()
    warnings: Words = ()
    needs: Words | None = None
    readings: tuple[ReadingField, ...] = ()

    def seats(self) -> tuple[int | None, ...]:
        return (self.winner, *self.in_doubt, *self.locked_out, *(reading.winner for reading in self.readings))

    def by_seat(self) -> tuple[float, ...]:
        return self.chances


class ScoreLine(_Line):
    t: Time
    cards: tuple[Count, ...]

    def by_seat(self) -> tuple[float, ...]:
        return self.cards


class OverLine(ScoreLine):
    champions: tuple[int, ...]

    def seats(self) -> tuple[int | None, ...]:
        return self.champions


Line = (
    FilmLine
    | GapLine
    | SpeakerLine
    | KeyLine
    | AwardLine
    | CallLine
    | CorrectionLine
    | FlipLine
    | RaceLine
    | VerdictLine
    | ScoreLine
    | OverLine
)


def heading(game: GameStarted, began: datetime, *, hearing: bool, sight: bool) -> Heading:
    return Heading(
        began=began.isoformat(timespec="seconds"),
        game=game.settings.game,
        listen_for=game.listen_for,
        hearing=hearing,
        sight=sight,
    )


def line_of(event: object, seats: int) -> Line | None:
    """None for what is not kept, such as each deed: the film has that."""
    match event:
        case Cue(_, at_s, _, end_s):
            return SpeakerLine(at_s, end_s)
        case Press(t, seat, action):
            return KeyLine(t, seat, action)
        case Flipped(number, reveal_s, faces):
            return FlipLine(number, reveal_s, faces)
        case RaceOpened(race):
            return RaceLine(
                race.number,
                race.reveal_s,
                race.deadline_s,
                race.needs,
                race.racers,
                calls=isinstance(race, CallRace),
                gentle=race.gentle,
                dealer_decides=race.dealer_decides,
                handicaps=tuple(race.handicaps_s.get(seat, 0.0) for seat in range(seats)),
                reveal_known=race.reveal_known,
                lock_out=race.lock_out_s,
                gentle_seats=race.gentle_seats,
                forgiven_seats=race.forgiven_seats,
                look=race.look_s,
            )
        case Verdict():
            printed: Any = event.as_json()
            return VerdictLine(**printed, in_doubt=event.in_doubt)
        case Awarded(t, number, seat, cards, how):
            return AwardLine(t, seat, number, cards, how)
        case CallJudged(t, number, seat, call, _, result):
            return CallLine(t, seat, number, call, result)
        case Corrected(t, number, seat):
            return CorrectionLine(t, number, seat)
        case GameOver(t, champions, cards):
            return OverLine(t, cards, champions)
    return None
