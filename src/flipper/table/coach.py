"""Decides when the dealer stops to say why somebody lost. Their seat always shows it, but saying it takes time."""

import math

from flipper.settings.ages import hints_after_s
from flipper.table.race_results import RaceResults
from flipper.table.stage import Stage

WORTH_SAYING = ("too_early", "too_soon", "bean", "wrong_action", "missing")
BEGINNERS_EVERY_S = 20.0
EVERY_S = 90.0


class Coach:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._explained_s = -math.inf

    def explains(self, results: RaceResults | None) -> bool:
        """Whether this race is one to explain. Ask once."""
        stage = self._stage
        if results is None or results.verdict is None:
            return False
        causes = {report.cause for seat in results.by_seat if (report := results.report(seat, stage.now_s))}
        if results.verdict.why != "nobody":
            causes.discard("missing")  # they may be about to do it
        every_s = BEGINNERS_EVERY_S if hints_after_s(stage.settings, stage.profile) is not None else EVERY_S
        if causes.isdisjoint(WORTH_SAYING) or stage.now_s < self._explained_s + every_s:
            return False
        self._explained_s = stage.now_s
        return True
