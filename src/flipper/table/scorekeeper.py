"""Keeps the evening's ledger up to date."""

from collections.abc import Collection

from flipper.table.ledger import Ledger
from flipper.table.race_results import RaceResults
from flipper.table.stage import Stage


class Scorekeeper:
    def __init__(self, stage: Stage, ledger: Ledger) -> None:
        self._stage, self._ledger = stage, ledger

    @property
    def ledger(self) -> Ledger:
        return self._ledger

    def handicap_s(self, seat: int) -> float:
        settings = self._stage.settings
        if settings.game == "practice":
            return 0.0
        automatic_s = self._ledger.handicap_s(seat) if settings.auto_handicaps else 0.0
        return settings.handicaps_s.get(seat, 0.0) + automatic_s

    def add_pile(self, winner: int, racers: Collection[int]) -> None:
        self._ledger = self._ledger.with_pile(winner, racers, handicapped=self._stage.settings.auto_handicaps)

    def add_reactions(self, results: RaceResults | None) -> None:
        """Counts a race's finishes, if the dealer was sure of that race."""
        if results and results.verdict and results.verdict.why == "first" and results.race.reveal_known:
            for seat in results.race.racers:
                if (finished_s := results.finished_s(seat)) is not None:
                    self._ledger = self._ledger.with_reaction(seat, finished_s - results.race.reveal_s)

    def add_game(self, champions: Collection[int]) -> None:
        self._ledger = self._ledger.with_game(champions)

    def go_back_to(self, ledger: Ledger) -> None:
        self._ledger = ledger
