"""One game's entries, and what stands of them after the table's corrections."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import median

from flipper.journal.agreement import Agreement, Ruled, agreement
from flipper.journal.entries import Call, Correction, Entry, Judged, Pile, Raced, Result
from flipper.journal.records import Times
from flipper.profile import name_key

FORGOTTEN = ""  # the name of a place whose person has been forgotten


@dataclass
class Standing:
    races: dict[tuple[int, int], Raced] = field(default_factory=dict)  # by race and place
    piles: list[Pile] = field(default_factory=list)  # in the order of play
    calls: list[Call] = field(default_factory=list)
    result: Result | None = None

    def take(self, entry: Entry) -> None:
        match entry:
            case Raced():
                self.races[entry.race, entry.place] = entry
            case Pile():
                self.piles.append(entry)
                self.piles.sort(key=lambda pile: pile.race)
            case Call():
                self.calls.append(entry)
            case Result():
                self.result = entry
            case Correction():
                self._strike(entry)

    def _strike(self, correction: Correction) -> None:
        self.result = None
        self.races = {key: raced for key, raced in self.races.items() if raced.race != correction.race}
        for place in correction.struck:
            theirs = (at for at, pile in enumerate(self.piles) if (pile.race, pile.place) == (correction.race, place))
            if (last := max(theirs, default=None)) is not None:
                del self.piles[last]
        if self.calls and self.calls[-1].race == correction.race:
            self.calls.pop()


@dataclass(frozen=True)
class GameLog:
    id: str
    game: str
    cup: str | None = None  # what the games of one cup share
    replaces: str | None = None  # the game that stops waiting once this one has something to lose
    names: tuple[str, ...] = ()  # by place
    entries: tuple[Entry, ...] = ()

    @cached_property
    def standing(self) -> Standing:
        standing = Standing()
        for entry in self.entries:
            standing.take(entry)
        return standing

    def with_entry(self, entry: Entry) -> "GameLog":
        return replace(self, entries=(*self.entries, entry))

    def with_players(self, names: Sequence[str]) -> "GameLog":
        """Whoever has no place yet gets one."""
        known = set(map(name_key, self.names))
        return replace(self, names=(*self.names, *(name for name in names if name_key(name) not in known)))

    def places(self, names: Sequence[str]) -> tuple[int, ...]:
        keys = [name_key(name) for name in self.names]
        return tuple(keys.index(name_key(name)) for name in names)

    def races_of(self, place: int) -> list[Raced]:
        """Those in which they tried."""
        return [raced for raced in self.standing.races.values() if raced.place == place]

    def reactions(self, place: int) -> Iterator[tuple[str, float]]:
        """What they did first in each race, and its time, in the order of play. A call must have been right."""
        right = {call.race for call in self.standing.calls if call.place == place and call.result == "right"}
        for raced in self.races_of(place):
            if raced.action and raced.reaction_s is not None and (raced.race in right or not raced.of_calls):
                yield raced.action, raced.reaction_s

    def times(self, place: int) -> dict[str, Times]:
        by_action = defaultdict(list)
        for action, time_s in self.reactions(place):
            by_action[action].append(time_s)
        return {action: Times(min(all_s), round(median(all_s), 3), len(all_s)) for action, all_s in by_action.items()}

    def agreement(self) -> Agreement:
        rulings = []
        for entry in self.entries:
            if isinstance(entry, Pile):
                rulings.append(Ruled("award", entry.race, entry.place, entry.how))
            elif isinstance(entry, Call):
                rulings.append(Ruled("call", entry.race, entry.place, entry.result))
            elif isinstance(entry, Correction):
                rulings.append(Ruled("correction", entry.race, entry.to))
        judged = [entry for entry in self.entries if isinstance(entry, Judged)]
        return agreement(rulings, judged, judged)
