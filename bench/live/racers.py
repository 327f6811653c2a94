"""Has the living room's family race as the screen asks, and scores the piles against what they did."""

import time
from dataclasses import dataclass, field

import numpy as np

from bench.live.room import BETWEEN_ACTS_S, LivingRoom
from flipper.events import HAND_ACTIONS, Verdict
from flipper.simulator.acts import reaction_s
from flipper.table.view import FlipView, TableView

MOUTH_S = 0.45  # the longest whistle or toot


@dataclass
class LiveRace:
    number: int
    finishes_s: dict[int, float]  # by seat, on `time.monotonic`, with any handicap
    verdict: Verdict | None = None
    winner: int | None = None
    shown_s: float | None = None  # when the first frame with its outcome was in the window

    @property
    def first(self) -> int:
        return min(self.finishes_s, key=self.finishes_s.__getitem__)

    @property
    def result(self) -> str:
        return "no_award" if self.winner is None else "right" if self.winner == self.first else "wrong"

    @property
    def delay_s(self) -> float:
        return self.shown_s - self.finishes_s[self.first]


@dataclass
class Racers:
    """Everybody races honestly and equally fast, but for whoever has their hands busy."""

    room: LivingRoom
    rng: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))
    races: list[LiveRace] = field(default_factory=list)
    busy_until_s: dict[int, float] = field(default_factory=dict)  # by seat: their last act that was ordered

    @property
    def finished(self) -> list[LiveRace]:
        return [race for race in self.races if race.shown_s is not None]

    def hear(self, event: object) -> None:
        if isinstance(event, Verdict) and self.races and event.round == self.races[-1].number:
            self.races[-1].verdict = event

    def see(self, view: TableView, now_s: float) -> None:
        """Call it when a frame has been shown. `now_s` is on the game's clock."""
        last, flip = self.races[-1] if self.races else None, view.flip
        if view.phase == "flip" and flip and flip.needs and now_s >= flip.reveal_s:
            if last is None or last.number != flip.number:
                finishes_s = {seat: self._race(seat, flip) + view.seats[seat].handicap_s for seat in flip.racers}
                self.races.append(LiveRace(flip.number, finishes_s))
        elif view.phase != "flip" and last and last.shown_s is None:
            last.shown_s, last.winner = time.monotonic(), view.award.seat if view.award else None

    def figures(self) -> dict[str, float]:
        results = [race.result for race in self.finished]
        figures = {result: results.count(result) for result in ("right", "wrong", "no_award")}
        if awarded := [race for race in self.finished if race.winner is not None and race.verdict]:
            delays_s = np.array([race.delay_s for race in awarded])
            decided_s = np.array([race.verdict.decided_at_s - race.verdict.finish_s for race in awarded])
            figures |= {
                "verdict_p50_ms": 1000 * np.median([race.delay_s for race in self.finished]),
                "award_p50_ms": 1000 * np.median(delays_s),
                "decided_p50_ms": 1000 * np.median(decided_s),
                "after_decided_p50_ms": 1000 * np.median(delays_s - decided_s),
            }
        return figures

    def _race(self, seat: int, flip: FlipView) -> float:
        at_s = time.monotonic() + max(0.45, reaction_s(self.rng))
        at_s = finish_s = max(at_s, self.busy_until_s.get(seat, 0.0) + BETWEEN_ACTS_S)
        for action in flip.needs:
            self.room.order(seat, action, finish_s := at_s)
            at_s += BETWEEN_ACTS_S + (0 if action in HAND_ACTIONS else MOUTH_S / 2)
        self.busy_until_s[seat] = finish_s
        return finish_s
