"""What the dealer plays through the speaker, and when. Also its written notices."""

import math

from flipper.table.happenings import Cue, Effect, Notice
from flipper.table.stage import Stage

EFFECT_LENGTHS_S: dict[Effect, float] = {
    "flipper": 0.5,
    "deal": 0.6,
    "award": 0.7,
    "photo_finish": 0.8,
    "slap_off": 0.6,
    "nobody": 0.8,
    "wrong": 0.4,
    "champion": 2.0,
}
LEAD_S = 0.3  # the table runs a little behind the window's clock, so whatever must be on time is set this far ahead
LATE_CUE_S = 0.3  # how late an effect may still begin
ECHO_S = 0.15  # the speaker's own delay, and the room's reverberation


class Announcer:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._cue: Cue | None = None
        self._notice: Notice | None = None

    @property
    def last_cue(self) -> Cue | None:
        return self._cue

    @property
    def last_notice(self) -> Notice | None:
        return self._notice

    @property
    def free_s(self) -> float:
        """The earliest time for which another cue, or a flip, can be scheduled."""
        return max(self._stage.now_s + LEAD_S, self._cue.end_s - LATE_CUE_S if self._cue else 0.0)

    def sound(self, effect: Effect, silent_from_s: float = math.inf) -> Cue:
        at_s, length_s = self.free_s, EFFECT_LENGTHS_S[effect]
        latest_s = min(at_s + LATE_CUE_S, silent_from_s - length_s)
        self._cue = Cue(effect, at_s, latest_s, min(latest_s + length_s + ECHO_S, silent_from_s))
        self._stage.emit(self._cue)
        return self._cue

    def notify(self, words: str) -> None:
        self._notice = Notice(self._stage.now_s, words)
        self._stage.emit(self._notice)
