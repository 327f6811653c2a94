"""What the lively family does between races. None of it is meant as a signal."""

import time

import numpy as np

from bench.live.moves import BEFORE_S, CHEER, CHEER_ONE_HAND, CHIN, DRUMS, LAUGH, POISED
from bench.live.racers import Racers
from bench.live.room import BETWEEN_ACTS_S
from flipper.events import CLAP
from flipper.table.view import TableView

# Each player's chance, for each flip or each pile. All are assumptions.
WAITS = {POISED: 0.35, CHIN: 0.15}
WINNER_CHEERS, ONE_HANDED, DRUMS_AFTER = 0.6, 0.25, 0.15
STANCE_S, CHEER_S, ONE_HAND_S, DRUMS_S, APPLAUSE_S = 3.5, 1.4, 0.7, 1.0, 3.0


class Habits:
    def __init__(self, racers: Racers) -> None:
        self._racers, self._rng = racers, np.random.default_rng(1)
        self._scene: object = None
        self._waits_until_s: dict[int, float] = {}

    def see(self, view: TableView) -> None:
        scene, self._scene = self._scene, (view.phase, view.since_s)
        for seat in range(len(view.seats)) if scene != self._scene else ():
            luck, now_s = self._rng.random(), time.monotonic()
            at_s = max(now_s + BEFORE_S, self._racers.busy_until_s.get(seat, 0.0) + BETWEEN_ACTS_S)
            if view.over:
                self._applaud(seat, at_s + luck / 2)
            elif view.award and view.award.seat == seat and luck < WINNER_CHEERS:
                one_hand = self._rng.random() < ONE_HANDED
                self._do(seat, *((CHEER_ONE_HAND, at_s, ONE_HAND_S) if one_hand else (CHEER, at_s, CHEER_S)))
                self._racers.room.order(seat, LAUGH, at_s, ONE_HAND_S)
            elif view.award and luck < DRUMS_AFTER:
                self._do(seat, DRUMS, at_s, DRUMS_S)
            elif view.phase == "flip" and at_s <= now_s + BEFORE_S and now_s > self._waits_until_s.get(seat, 0.0):
                for stance in [stance for stance, chance in WAITS.items() if self._rng.random() < chance][-1:]:
                    self._racers.room.order(seat, stance, at_s, STANCE_S)
                    self._waits_until_s[seat] = at_s + STANCE_S

    def _do(self, seat: int, move: str, at_s: float, lasts_s: float) -> None:
        """It is over before they can be asked to race again."""
        if at_s < time.monotonic() + 1.0:
            self._racers.room.order(seat, move, at_s, lasts_s)
            self._racers.busy_until_s[seat] = at_s + lasts_s - BETWEEN_ACTS_S / 2

    def _applaud(self, seat: int, at_s: float) -> None:
        room = self._racers.room
        room.order(seat, CHEER, at_s + 1.5, APPLAUSE_S)
        room.order(seat, LAUGH, at_s + 1.5, 1.0)
        for clap in range(4):
            room.order(seat, CLAP, at_s + APPLAUSE_S + 2.5 + BETWEEN_ACTS_S * clap)
        room.order(seat, CHIN, at_s + APPLAUSE_S + 6.5, STANCE_S)
