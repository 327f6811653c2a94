"""Each person's games, piles and times, over all their evenings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from statistics import median

from flipper.profile import same_name

USUAL_OVER_GAMES = 5


@dataclass(frozen=True)
class Times:
    """From the reveal to an action, without any handicap."""

    best_s: float
    usual_s: float  # the median
    count: int


@dataclass(frozen=True)
class GamePlayed:
    key: str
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

    def __add__(self, other: "Totals") -> "Totals":
        best_s = {action: min(time_s, self.best_s.get(action, time_s)) for action, time_s in other.best_s.items()}
        return Totals(
            self.games + other.games, self.wins + other.wins, self.piles + other.piles, {**self.best_s, **best_s}
        )


@dataclass(frozen=True)
class PersonRecord:
    name: str
    games: tuple[GamePlayed, ...] = ()  # oldest first
    earlier: Totals = field(default_factory=Totals)  # of games that version 1 of the records had only summed up

    @cached_property
    def totals(self) -> Totals:
        totals = self.earlier
        for game in self.games:
            best_s = {action: times.best_s for action, times in game.times.items()}
            totals += Totals(game.finished, game.won, game.piles, best_s)
        return totals

    def progress_s(self, action: str) -> list[float]:
        """Their usual time in each game that has one, oldest first."""
        return [game.times[action].usual_s for game in self.games if action in game.times]

    def usual_s(self, action: str) -> float | None:
        lately_s = self.progress_s(action)[-USUAL_OVER_GAMES:]
        return median(lately_s) if lately_s else None


@dataclass(frozen=True)
class Records:
    people: tuple[PersonRecord, ...] = ()

    def of(self, name: str) -> PersonRecord:
        return next((person for person in self.people if same_name(person.name, name)), PersonRecord(name))
