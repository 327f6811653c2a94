"""Reads a recording's log, checking every field. The log names no file, so it cannot lead outside its folder."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast, get_args

from flipper.errors import BadInput
from flipper.events import CallRace, Gap, Press, Race, Verdict, Why
from flipper.formats.fields import LATEST_S, Field, Trail
from flipper.formats.profile_file import load_profile
from flipper.journal.agreement import Ruled
from flipper.profile import Profile
from flipper.recording import folders
from flipper.recording.lines import VERSION
from flipper.settings.settings import MOST_DURATION_S
from flipper.storage import check_version, parse_json, read_text
from flipper.table.happenings import Flipped

MOST_ROUNDS = 10**9
MOST_CARDS = 1000
MOST_LISTED = 64  # needs, faces, or sounds to listen for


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
    entries = _entries(log)
    if (heading := next(entries, None)) is None:
        raise BadInput(f"{log} was cut off before the game began. There is nothing to replay; delete it.")
    check_version({"version": heading["version"].value}, VERSION, log)
    profile = load_profile(own_file(folder / folders.PROFILE))
    senses = heading["hearing"].flag(), heading["sight"].flag()
    recording = Recording(folder, profile, _names(heading["listen_for"]), *senses)
    for entry in entries:
        _take(_Line(entry, profile.seats), recording)
    return recording


def own_file(path: Path) -> Path:
    """Refuses a link, which could lead anywhere, and a pipe, which might never end."""
    if os.path.lexists(path) and (path.is_symlink() or not path.is_file()):
        raise BadInput(f"{path} is not an ordinary file. Put the file itself in the recording's folder.")
    return path


class _Entry(dict[str, Field]):
    """One line's fields. An absent one has the value None."""

    def __init__(self, line: Field) -> None:
        super().__init__(line.entries())
        self._line = line

    def __missing__(self, key: str) -> Field:
        return Field(None, (key,), self._line.place)


def _entries(log: Path) -> Iterator[_Entry]:
    *whole, last = read_text(log).split("\n")
    for number, text in enumerate([*whole, last], 1):

        def place(_: Trail, number: int = number) -> str:
            return f"{log}, line {number}"

        try:
            content = parse_json(text, log) if text.strip("\0 \t") else None
        except BadInput:
            if number > len(whole):
                return
            raise BadInput(f"{place(())} is damaged. Remove that line to replay the rest.") from None
        if content is not None:
            yield _Entry(Field(content, (), place))


@dataclass(frozen=True)
class _Line:
    entry: Mapping[str, Field]
    seats: int

    def time(self, key: str) -> float:
        return self.entry[key].number(0, LATEST_S)

    def span(self, first: str, last: str) -> tuple[float, float]:
        start_s = self.time(first)
        return start_s, self.entry[last].number(start_s, LATEST_S)

    def round(self) -> int:
        return self.entry["round"].whole(0, MOST_ROUNDS)

    def seat(self, key: str = "seat") -> int:
        return self.entry[key].whole(0, self.seats - 1)

    def some_seats(self, key: str) -> tuple[int, ...]:
        return tuple(dict.fromkeys(item.whole(0, self.seats - 1) for item in self.entry[key].items()))

    def by_seat(self, key: str) -> list[Field]:
        if len(items := self.entry[key].items()) != self.seats:
            self.entry[key].expect(f"one number for each of the {self.seats} seats")
        return items

    def cards(self) -> tuple[int, ...]:
        return tuple(item.whole(0, MOST_CARDS) for item in self.by_seat("cards"))


def _take(line: _Line, into: Recording) -> None:
    """Lines of other kinds are passed over, so that later releases may add some."""
    entry = line.entry
    match kind := entry["kind"].text():
        case "film":
            into.films_s.append(line.time("start"))
        case "gap":
            into.gaps.append(Gap(*line.span("start", "end")))
        case "speaker":
            into.speaker_s.append(line.span("start", "end"))
        case "key":
            into.keys.append(Press(line.time("t"), line.seat(), entry["action"].name()))
        case "flip":
            into.flips.append(Flipped(line.round(), line.time("reveal"), _names(entry["faces"]), slap_off=False))
        case "race":
            into.races[line.round()] = _race(line)
        case "verdict" if line.round() in into.races:  # not if recording began in mid-race
            into.verdicts[line.round()] = _verdict(line)
        case "award":
            how, pile = entry["how"].name(), entry["pile"].whole(0, MOST_CARDS)
            into.rulings.append(Ruled(kind, line.round(), line.seat(), how, pile, t=line.time("t")))
        case "call":
            into.rulings.append(Ruled(kind, line.round(), line.seat(), entry["result"].name(), t=line.time("t")))
        case "correction":
            into.rulings.append(
                Ruled(kind, line.round(), line.seat() if entry["seat"].given else None, t=line.time("t"))
            )
            into.champions, into.over_s = (), None
        case "score":
            into.scores.append((line.time("t"), line.cards()))
        case "over":
            into.champions, into.over_s = line.some_seats("champions"), line.time("t")
            into.scores.append((into.over_s, line.cards()))


def _race(line: _Line) -> Race:
    entry, reveal_s = line.entry, line.time("reveal")
    needs, racers, calls = _names(entry["needs"]), line.some_seats("racers"), entry["calls"].flag()
    if not needs or (calls and len(needs) != 2):
        entry["needs"].expect("the two calls" if calls else "at least one action")
    if not racers:
        entry["racers"].expect("at least one seat")
    delays_s = [item.number(0, MOST_DURATION_S) for item in line.by_seat("handicaps")]
    return (CallRace if calls else Race)(
        line.round(),
        reveal_s,
        entry["deadline"].number(reveal_s, reveal_s + 8 * MOST_DURATION_S),
        needs,
        racers,
        gentle=entry["gentle"].flag(),
        dealer_decides=entry["dealer_decides"].flag(),
        handicaps_s={seat: delay_s for seat, delay_s in enumerate(delays_s) if delay_s},
        lock_out_s=entry["lock_out"].number(0, MOST_DURATION_S) if entry["lock_out"].given else None,
        reveal_known=entry["reveal_known"].flag(),
        gentle_seats=line.some_seats("gentle_seats") if entry["gentle_seats"].given else (),
        forgiven_seats=line.some_seats("forgiven_seats") if entry["forgiven_seats"].given else (),
        look_s=entry["look"].number(0, MOST_DURATION_S) if entry["look"].given else None,
    )


def _verdict(line: _Line) -> Verdict:
    entry = line.entry
    return Verdict(
        line.round(),
        line.seat("winner") if entry["winner"].given else None,
        cast(Why, entry["why"].choice(get_args(Why))),
        entry["confidence"].number(0, 1),
        tuple(item.number(0, 1) for item in line.by_seat("chances")),
        line.time("finish") if entry["finish"].given else None,
        line.time("decided_at"),
        in_doubt=line.some_seats("in_doubt"),
        call=entry["action"].name() if entry["action"].given else None,
        locked_out=line.some_seats("locked_out") if entry["locked_out"].given else (),
    )


def _names(listed: Field) -> tuple[str, ...]:
    if len(items := listed.items()) > MOST_LISTED:
        listed.expect(f"at most {MOST_LISTED} names")
    return tuple(item.name() for item in items)
