"""The signals by which players work the table from their seats: a held-up hand, and one clap."""

import math

from flipper.events import CLAP, RAISE_HAND, Deed
from flipper.table.race_results import SURE
from flipper.table.stage import Stage

HANDS_DOWN_S = 2.5  # after a verdict, a pause or a start, a held-up hand is cheering, or is still coming down
QUIET_AROUND_CLAP_S = 1.5  # a clap is a signal only with this much quiet around it, which rules out races and applause
HOLD_S = 1.5  # how long a hand has been up when sight reports it


def is_held_hand(deed: Deed) -> bool:
    return deed.action == RAISE_HAND and deed.confidence >= SURE


class Signals:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._armed_s = 0.0
        self._last_noise_s = -math.inf
        self._lone_clap_s = math.inf

    @property
    def armed_s(self) -> float:
        """Signals count from this time on."""
        return self._armed_s

    @property
    def clap_due_s(self) -> float:
        """When the latest clap becomes a signal, if the quiet lasts. Infinite if there is no such clap."""
        return self._lone_clap_s + QUIET_AROUND_CLAP_S if self._lone_clap_s >= self._armed_s else math.inf

    def ignore_for(self, span_s: float = HANDS_DOWN_S) -> None:
        self._armed_s = self._stage.now_s + span_s

    def begin_clock(self, t: float) -> None:
        self._armed_s += t

    def hear(self, deed: Deed) -> None:
        if deed.action != RAISE_HAND:
            alone = deed.t - self._last_noise_s >= QUIET_AROUND_CLAP_S
            self._lone_clap_s = deed.t if alone and deed.action == CLAP and deed.confidence >= SURE else math.inf
            self._last_noise_s = max(self._last_noise_s, deed.t)

    def is_raised_hand(self, deed: Deed) -> bool:
        return deed.action == RAISE_HAND and deed.confidence >= SURE and deed.t >= self._armed_s
