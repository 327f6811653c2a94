"""What a recording's log says of each event. recordings/README.md describes the lines; reader.py reads them."""

from datetime import datetime

from flipper.events import CallRace, Gap, Press, Verdict
from flipper.table.happenings import (
    Awarded,
    CallJudged,
    Corrected,
    Cue,
    Flipped,
    GameOver,
    GameStarted,
    RaceOpened,
)

VERSION = 1

Line = dict[str, object]


def heading(game: GameStarted, began: datetime, *, hearing: bool, sight: bool) -> Line:
    return {
        "version": VERSION,
        "began": began.isoformat(timespec="seconds"),
        "game": game.settings.game,
        "listen_for": game.listen_for,
        "hearing": hearing,
        "sight": sight,
    }


def film_line(start_s: float) -> Line:
    return {"kind": "film", "start": start_s}


def gap_line(gap: Gap) -> Line:
    return {"kind": "gap", "start": gap.start_s, "end": gap.end_s}


def score_line(t: float, cards: tuple[int, ...]) -> Line:
    return {"kind": "score", "t": t, "cards": cards}


def line_of(event: object, seats: int) -> Line | None:
    """None for what is not kept, such as each deed: the film has that."""
    match event:
        case Cue(_, at_s, _, end_s):
            return {"kind": "speaker", "start": at_s, "end": end_s}
        case Press(t, seat, action):
            return {"kind": "key", "t": t, "seat": seat, "action": action}
        case Flipped(number, reveal_s, faces):
            return {"kind": "flip", "round": number, "reveal": reveal_s, "faces": faces}
        case RaceOpened(race):
            return {
                "kind": "race",
                "round": race.number,
                "reveal": race.reveal_s,
                "deadline": race.deadline_s,
                "needs": race.needs,
                "racers": race.racers,
                "calls": isinstance(race, CallRace),
                "gentle": race.gentle,
                "dealer_decides": race.dealer_decides,
                "handicaps": [race.handicaps_s.get(seat, 0.0) for seat in range(seats)],
                "lock_out": race.lock_out_s,
                "reveal_known": race.reveal_known,
                "forgiven_seats": race.forgiven_seats,
                "look": race.look_s,
            }
        case Verdict():
            return {"kind": "verdict", **event.as_json(), "in_doubt": event.in_doubt}
        case Awarded(t, number, seat, cards, how):
            return {"kind": "award", "t": t, "round": number, "seat": seat, "pile": cards, "how": how}
        case CallJudged(t, number, seat, call, _, result):
            return {"kind": "call", "t": t, "round": number, "seat": seat, "action": call, "result": result}
        case Corrected(t, number, seat):
            return {"kind": "correction", "t": t, "round": number, "seat": seat}
        case GameOver():
            return {"kind": "over", "t": event.t, **event.as_json()}
    return None
