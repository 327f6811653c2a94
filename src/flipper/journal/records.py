"""Each person's games, piles and times, kept between evenings in `records.json`."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from statistics import median

import msgspec

from flipper import storage
from flipper.errors import BadInput, FlipperError
from flipper.profile import is_unnamed, same_name

VERSION = 1
CURE = "Mend it there, or delete it to start the records afresh."
MOST_GAMES = 200  # for each person. Older games count only in `Totals`
USUAL_OVER_GAMES = 5


@dataclass(frozen=True)
class Times:
    """From the reveal to an action, without any handicap."""

    best_s: float
    usual_s: float  # the median
    count: int


@dataclass(frozen=True)
class GamePlayed:
    key: str  # the same game is noted again as it goes on, or when the table corrects it
    day: date
    game: str
    finished: bool = False  # never so for a practice
    won: bool = False
    piles: int = 0
    times: Mapping[str, Times] = field(default_factory=dict)  # by action


@dataclass(frozen=True)
class Totals:
    games: int = 0
    wins: int = 0
    piles: int = 0
    best_s: Mapping[str, float] = field(default_factory=dict)  # by action

    def with_game(self, game: GamePlayed) -> "Totals":
        best_s = {
            action: min(times.best_s, self.best_s.get(action, times.best_s)) for action, times in game.times.items()
        }
        return Totals(
            self.games + game.finished, self.wins + game.won, self.piles + game.piles, {**self.best_s, **best_s}
        )


@dataclass(frozen=True)
class PersonRecord:
    name: str
    games: tuple[GamePlayed, ...] = ()  # oldest first
    earlier: Totals = field(default_factory=Totals)

    @property
    def totals(self) -> Totals:
        totals = self.earlier
        for game in self.games:
            totals = totals.with_game(game)
        return totals

    def progress_s(self, action: str) -> list[float]:
        """Their usual time in each game that has one, oldest first."""
        return [game.times[action].usual_s for game in self.games if action in game.times]

    def usual_s(self, action: str) -> float | None:
        lately_s = self.progress_s(action)[-USUAL_OVER_GAMES:]
        return median(lately_s) if lately_s else None

    def with_game(self, game: GamePlayed) -> "PersonRecord":
        games, earlier = (*(other for other in self.games if other.key != game.key), game), self.earlier
        for old in games[:-MOST_GAMES]:
            earlier = earlier.with_game(old)
        return PersonRecord(self.name, games[-MOST_GAMES:], earlier)


@dataclass(frozen=True)
class Records:
    people: tuple[PersonRecord, ...] = ()

    def of(self, name: str) -> PersonRecord:
        return next((person for person in self.people if same_name(person.name, name)), PersonRecord(name))

    def without(self, name: str) -> "Records":
        return Records(tuple(person for person in self.people if not same_name(person.name, name)))

    def with_games(self, games: Mapping[str, GamePlayed]) -> "Records":
        """`games` is by name."""
        records = self
        for name, game in games.items():
            records = Records((*records.without(name).people, records.of(name).with_game(game)))
        return records


class RecordKeeper:
    """The one owner of the records. It keeps nothing on disk until `load` is called, nor ever of an unnamed seat."""

    def __init__(self, say: Callable[[str], object]) -> None:
        self._say = say
        self._records = Records()
        self._path: Path | None = None
        self._unsaved: list[Callable[[Records], Records]] = []

    @property
    def now(self) -> Records:
        return self._records

    def load(self) -> None:
        self._path = records_path()
        try:
            self._records = load_records(self._path)
        except BadInput as error:
            self._say(str(error))

    def add(self, games: Mapping[str, GamePlayed]) -> None:
        """One game, by the names of its players."""
        self._change(lambda records: records.with_games(games))

    def forget(self, name: str) -> None:
        self._change(lambda records: records.without(name))

    def _change(self, change: Callable[[Records], Records]) -> None:
        """The file is read again first, since another Flipper may have written it. A damaged one is left alone."""
        self._records = change(self._records)
        if self._path is None:
            return
        self._unsaved.append(change)
        try:
            stored = records = load_records(self._path)
            for unsaved in self._unsaved:
                records = unsaved(records)
            named = Records(tuple(person for person in records.people if not is_unnamed(person.name)))
            if named != stored:
                save_records(named, self._path)
            self._unsaved = []
        except FlipperError as error:
            self._say(str(error))


def records_path() -> Path:
    return storage.home() / "calibration" / "records.json"


def load_records(path: Path) -> Records:
    if not os.path.exists(path):
        return Records()
    records = storage.read_stored(path, Records, VERSION, CURE)
    for person in records.people:
        spans_s = [*person.earlier.best_s.values()]
        spans_s += [
            span_s for game in person.games for times in game.times.values() for span_s in (times.best_s, times.usual_s)
        ]
        if min(spans_s, default=1) <= 0:
            raise BadInput(f"{path} is damaged: a time of {person.name} is not above 0. {CURE}")
    return records


def save_records(records: Records, path: Path) -> None:
    content = {"version": VERSION, **msgspec.to_builtins(records, str_keys=True)}
    storage.write_atomically(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")
