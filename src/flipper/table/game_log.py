"""What happened in the game so far: the source of the players' records and of the badges."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from flipper.events import CALLS
from flipper.journal.records import Times
from flipper.table.happenings import Awarded, CallJudged
from flipper.table.race_results import RaceResults
from flipper.table.view import GameTotals, SeatTotals


class GameLog:
    def __init__(self, number: int, seats: int) -> None:
        self.number, self.seats = number, seats
        self._races: dict[int, RaceResults] = {}  # by number. Each goes on collecting the slower players' finishes
        self._awards: list[Awarded] = []
        self._calls: list[CallJudged] = []

    @property
    def races(self) -> tuple[RaceResults, ...]:
        """Those with a verdict that the table has not disputed."""
        return tuple(self._races.values())

    @property
    def awards(self) -> tuple[Awarded, ...]:
        return tuple(self._awards)

    @property
    def calls(self) -> tuple[CallJudged, ...]:
        return tuple(self._calls)

    def add(self, entry: RaceResults | Awarded | CallJudged) -> None:
        if isinstance(entry, RaceResults):
            self._races[entry.race.number] = entry
        elif isinstance(entry, Awarded):
            self._awards = sorted([*self._awards, entry], key=lambda award: award.number)
        else:
            self._calls.append(entry)

    def strike(self, number: int, award: Awarded | None) -> None:
        """The table has corrected this race: its last award, or with None its wrong call."""
        self._races.pop(number, None)
        if award:
            self._awards.remove(award)
        if self._calls and self._calls[-1].number == number:
            self._calls.pop()

    def reactions(self, seat: int) -> Iterator[tuple[str, float]]:
        """What they did first in each race, and its time, in the order of play. A call must have been right."""
        right = {call.number for call in self._calls if call.seat == seat and call.result == "right"}
        for results in self._races.values():
            if (deed := results.first_deed(seat)) and (results.race.number in right or not results.of_calls):
                action = CALLS[results.race.needs.index(deed.action)] if results.of_calls else deed.action
                yield action, round(deed.t - results.race.reveal_s, 3)

    def times(self, seat: int) -> dict[str, Times]:
        by_action = defaultdict(list)
        for action, time_s in self.reactions(seat):
            by_action[action].append(time_s)
        return {action: Times(min(all_s), round(median(all_s), 3), len(all_s)) for action, all_s in by_action.items()}

    def totals(self) -> GameTotals:
        seats = (
            SeatTotals(sum(award.seat == seat for award in self._awards), self.times(seat))
            for seat in range(self.seats)
        )
        return GameTotals(self.number, tuple(seats))
