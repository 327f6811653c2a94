"""Keeps the evening's ledger and the game's log up to date."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from flipper.journal.cup import Cup
from flipper.journal.ledger import Ledger
from flipper.settings.ages import leads_by_age_s
from flipper.table.game_log import GameLog
from flipper.table.happenings import Awarded
from flipper.table.race_results import RaceResults
from flipper.table.stage import Stage
from flipper.table.view import GameTotals


class Scorekeeper:
    def __init__(self, stage: Stage, ledger: Ledger) -> None:
        self._stage, self._ledger = stage, ledger
        self.log = GameLog(0, stage.profile.seats)
        self._totals = self.log.totals()

    @property
    def ledger(self) -> Ledger:
        return self._ledger

    @property
    def totals(self) -> GameTotals:
        """As of the last `recount`."""
        return self._totals

    @property
    def evens_up(self) -> bool:
        """Whether handicaps follow who wins."""
        return self._stage.settings.auto_handicaps or self._leads_by_age_s is not None

    @property
    def _leads_by_age_s(self) -> tuple[float, ...] | None:
        return leads_by_age_s(self._stage.settings, self._stage.profile)

    def handicap_s(self, seat: int) -> float:
        settings = self._stage.settings
        if settings.game == "practice":
            return 0.0
        automatic_s = self._ledger.handicap_s(seat, self._leads_by_age_s) if self.evens_up else 0.0
        return settings.handicaps_s.get(seat, 0.0) + automatic_s

    def begin_game(self) -> None:
        self.log = GameLog(self.log.number + 1, self.log.seats)
        self.recount()

    def begin_cup(self) -> None:
        self._ledger = replace(self._ledger, cup=Cup())

    def recount(self) -> None:
        self._totals = self.log.totals()

    def add_pile(self, award: Awarded, racers: Collection[int]) -> None:
        self._ledger = self._ledger.with_pile(award.seat, racers, handicapped=self.evens_up)
        self.log.add(award)

    def move_pile(self, award: Awarded, to: Awarded) -> None:
        self._ledger = self._ledger.with_pile_moved(award.seat, to.seat)
        self.log.strike(award.number, award)
        self.log.add(to)

    def add_reactions(self, results: RaceResults | None) -> None:
        """Counts a race's finishes, if the dealer was sure of that race."""
        if results and results.verdict and results.verdict.why == "first" and results.race.reveal_known:
            for seat in results.race.racers:
                if (finished_s := results.finished_s(seat)) is not None:
                    self._ledger = self._ledger.with_reaction(seat, finished_s - results.race.reveal_s)

    def add_game(self, champions: Collection[int], cards: Sequence[int]) -> None:
        self._ledger = self._ledger.with_game(champions)
        if self._stage.settings.cup:
            self._ledger = replace(self._ledger, cup=self._ledger.cup.with_game(cards))

    def go_back_to(self, ledger: Ledger) -> None:
        self._ledger = ledger
