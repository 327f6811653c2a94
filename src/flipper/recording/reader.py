"""Reads a recording's log, checking every field. The log names no file, so it cannot lead outside its folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

import msgspec

from flipper.errors import BadInput
from flipper.events import CallRace, Gap, Press, Race, Reading, Verdict
from flipper.formats.profile_file import load_profile
from flipper.journal.agreement import Ruled
from flipper.profile import Profile
from flipper.recording import folders, lines
from flipper.settings.settings import MOST_DURATION_S
from flipper.storage import check_version, parse_json, read_text
from flipper.table.happenings import Flipped

_KINDS = {line.__struct_config__.tag for line in get_args(lines.Line)}


@dataclass
class Recording:
    """Times are on the clock of the table that played."""

    path: Path
    profile: Profile
    listen_for: tuple[str, ...]
    hearing: bool
    sight: bool
    films_s: list[float] = field(default_factory=list)  # when each film begins
    gaps: list[Gap] = field(default_factory=list)
    speaker_s: list[tuple[float, float]] = field(default_factory=list)
    keys: list[Press] = field(default_factory=list)
    flips: list[Flipped] = field(default_factory=list)
    races: dict[int, Race] = field(default_factory=dict)  # by round
    verdicts: dict[int, Verdict] = field(default_factory=dict)  # by round, in the order given
    rulings: list[Ruled] = field(default_factory=list)
    scores: list[tuple[float, tuple[int, ...]]] = field(default_factory=list)  # from each time on, each seat's cards
    champions: tuple[int, ...] = ()  # none if the game was cut off, or left
    over_s: float | None = None

    def as_json(self) -> dict[str, object]:
        """The last line that `flipper replay` prints."""
        cards = self.scores[-1][1] if self.scores else (0,) * self.profile.seats
        return {"champions": list(self.champions), "cards": list(cards)}


def read_recording(path: Path) -> Recording:
    """`path` is as for `folders.find`. A last line that was cut off is left out."""
    folder = folders.find(path)
    log = own_file(folder / folders.LOG)
    contents = _contents(log)
    if (first := next(contents, None)) is None:
        raise BadInput(f"{log} was cut off before the game began. There is nothing to replay; delete it.")
    with _naming(log, first[0]):
        check_version(first[1], lines.VERSION, log)
        heading = msgspec.convert(first[1], lines.Heading)
    profile = load_profile(own_file(folder / folders.PROFILE))
    recording = Recording(folder, profile, heading.listen_for, heading.hearing, heading.sight)
    for number, content in contents:
        kind = content.get("kind")
        if not isinstance(kind, str) or kind in _KINDS:  # later releases may add kinds
            with _naming(log, number):
                _take(_checked(msgspec.convert(content, lines.Line), profile.seats), recording)
    return recording


def own_file(path: Path) -> Path:
    """Refuses a link, which could lead anywhere, and a pipe, which might never end."""
    if os.path.lexists(path) and (path.is_symlink() or not path.is_file()):
        raise BadInput(f"{path} is not an ordinary file. Put the file itself in the recording's folder.")
    return path


@contextmanager
def _naming(log: Path, number: int) -> Iterator[None]:
    try:
        yield
    except (msgspec.ValidationError, ValueError) as error:
        reason = ascii(str(error)[:120])[1:-1]
        raise BadInput(f"{log}, line {number}, is damaged: {reason}. Mend or remove that line.") from None


def _contents(log: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each with its line's number."""
    *whole, last = read_text(log).split("\n")
    for number, text in enumerate([*whole, last], 1):
        try:
            content = parse_json(text, log) if text.strip("\0 \t") else None
        except BadInput:
            if number > len(whole):
                return
            raise BadInput(f"{log}, line {number} is damaged. Remove that line to replay the rest.") from None
        if content is not None:
            with _naming(log, number):
                fields = msgspec.convert(content, dict[str, Any])
            yield number, fields


def _checked(line: lines.Line, seats: int) -> lines.Line:
    """What a field's own type cannot say."""
    if not all(seat is None or 0 <= seat < seats for seat in line.seats()):
        raise ValueError(f"a seat is from 0 to {seats - 1}")
    if (by_seat := line.by_seat()) is not None and len(by_seat) != seats:
        raise ValueError(f"it needs one number for each of the {seats} seats")
    if isinstance(line, lines.GapLine | lines.SpeakerLine) and line.end < line.start:
        raise ValueError("it ends before it starts")
    if isinstance(line, lines.RaceLine):
        if not line.racers or (line.calls and len(line.needs) != 2):
            raise ValueError("a race needs a seat, and a race to call needs the two calls")
        if not 0 <= line.deadline - line.reveal <= 8 * MOST_DURATION_S:
            raise ValueError("its deadline does not follow its reveal")
    return line


def _take(line: lines.Line, into: Recording) -> None:
    match line:
        case lines.FilmLine(start):
            into.films_s.append(start)
        case lines.GapLine(start, end):
            into.gaps.append(Gap(start, end))
        case lines.SpeakerLine(start, end):
            into.speaker_s.append((start, end))
        case lines.KeyLine(t, seat, action):
            into.keys.append(Press(t, seat, action))
        case lines.FlipLine(number, reveal, faces):
            into.flips.append(Flipped(number, reveal, faces, slap_off=False))
        case lines.RaceLine():
            into.races[line.round] = _race(line)
        case lines.VerdictLine() if line.round in into.races:  # not if recording began in mid-race
            into.verdicts[line.round] = _verdict(line)
        case lines.AwardLine(t, seat, number, pile, how):
            into.rulings.append(Ruled("award", number, seat, how, pile, t))
        case lines.CallLine(t, seat, number, _, result):
            into.rulings.append(Ruled("call", number, seat, result, t=t))
        case lines.CorrectionLine():
            into.rulings.append(Ruled("correction", line.round, line.seat, t=line.t))
            into.champions, into.over_s = (), None
        case lines.ScoreLine(t, cards):
            into.scores.append((t, cards))
            if isinstance(line, lines.OverLine):
                into.champions, into.over_s = _once(line.champions), t


def _race(line: lines.RaceLine) -> Race:
    return (CallRace if line.calls else Race)(
        line.round,
        line.reveal,
        line.deadline,
        line.needs,
        _once(line.racers),
        gentle=line.gentle,
        dealer_decides=line.dealer_decides,
        handicaps_s={seat: delay_s for seat, delay_s in enumerate(line.handicaps) if delay_s},
        lock_out_s=line.lock_out,
        reveal_known=line.reveal_known,
        gentle_seats=line.gentle_seats,
        forgiven_seats=line.forgiven_seats,
        look_s=line.look,
    )


def _verdict(line: lines.VerdictLine) -> Verdict:
    return Verdict(
        line.round,
        line.winner,
        line.why,
        line.confidence,
        line.chances,
        line.finish,
        line.decided_at,
        in_doubt=_once(line.in_doubt),
        call=line.action,
        locked_out=_once(line.locked_out),
        needs=line.needs,
        readings=tuple(Reading(one.needs, one.winner, one.chance) for one in line.readings),
    )


def _once(seats: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(seats))
