"""The dealer as a starter: it waits a moment for a table that is not ready. It knows nothing of the cards."""

import math
from collections import Counter
from collections.abc import Sequence

from flipper.table.announcements import LEAD_S, Announcer
from flipper.table.pause import PauseState
from flipper.table.races import Races
from flipper.table.signals import HOLD_S
from flipper.table.stage import Flow, Stage

MOST_HOLD_S = 1.5
LOOK_EVERY_S = 0.1
ASK_AFTER_S = 0.4  # most are ready by then, and the question fills the rest of the hold
ASK_EVERY_S = 20.0
PATIENCE = 2  # after so many whole holds in a row, that is how this player sits, and they are not waited for
RISING = 0.25  # a ring that has filled this far is most likely meant


class Starter:
    def __init__(self, stage: Stage, announcer: Announcer, pause: PauseState, races: Races) -> None:
        self._stage, self._announcer, self._pause, self._races = stage, announcer, pause, races
        self._in_vain: Counter[int] = Counter()
        self._asked_s = -math.inf

    @property
    def hand_is_rising(self) -> bool:
        return any(RISING <= self._races.sight_of(seat).raised < 1 for seat in range(self._stage.profile.seats))

    def wait_for_hand(self) -> Flow[None]:
        """Lets a ring fill, so that no race opens just before somebody says "Wait!"."""
        stage = self._stage
        until_s, settled_s = stage.now_s + HOLD_S, stage.now_s
        while not self._pause.wanted and stage.now_s < min(until_s, settled_s + 3 * LOOK_EVERY_S):
            settled_s = stage.now_s if self.hand_is_rising else settled_s  # a full ring is reported a little later
            yield stage.now_s + LOOK_EVERY_S

    def hold_call(self, racers: Sequence[int]) -> Flow[None]:
        """While a racer's face is turned away, or their lips are pursed already."""
        stage, announcer = self._stage, self._announcer
        due_s = announcer.free_s - LEAD_S  # until then, waiting delays nothing
        until_s = due_s + MOST_HOLD_S
        while (unready := self._unready(racers)) and stage.now_s < until_s and not self._pause.wanted:
            if stage.now_s > due_s:
                stage.amend(unready=unready)
            if (
                due_s + ASK_AFTER_S <= stage.now_s < due_s + 2 * ASK_AFTER_S
                and stage.now_s > self._asked_s + ASK_EVERY_S
            ):
                self._asked_s = stage.now_s
                announcer.sound(
                    "starter", room_s=until_s + LEAD_S - stage.now_s, line="ready", seats=tuple(unready)[:1]
                )
            yield min(until_s, stage.now_s + LOOK_EVERY_S)
        self._in_vain.update(list(unready))
        stage.amend(unready={})

    def _unready(self, racers: Sequence[int]) -> dict[int, str]:
        settings = self._stage.settings
        lips_matter = settings.game != "flip-flap-flop" and not settings.hands_only
        unready: dict[int, str] = {}
        for seat in racers:
            why = self._races.sight_of(seat).unready
            if why is None or (why == "pursed" and not lips_matter):
                self._in_vain[seat] = 0
            elif self._in_vain[seat] < PATIENCE:
                unready[seat] = why
        return unready
