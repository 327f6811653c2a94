"""What the dealer plays through the speaker, and when. Also its written notices."""

import math
from collections.abc import Iterable

from flipper.events import Reading
from flipper.flaws import Flaw
from flipper.table.happenings import Cue, Effect, Notice
from flipper.table.stage import Stage
from flipper.voice.phrasing import ruling
from flipper.voice.timing import CALL_S, SPEAKER_LATE_S

# How long the dealer may speak. It chooses words that fit.
ROOM_S: dict[Effect, float] = {
    "deal": 1.8,
    "award": 1.4,
    "photo_finish": 1.8,
    "starter": 1.4,
    "pause": 1.8,
    "nobody": 1.6,
    "wrong": 1.8,
    "champion": 4.4,
}
NAME_ROOM_S = 0.8  # enough for the winner's name alone
HEAD_START_ROOM_S = 4.2
WHY_ROOM_S = 3.0  # enough to say also why somebody lost
LAST_FINISH_S = 0.6  # how long after a verdict the slower players are still heard, at a pace that allows it
LEAD_S = 0.3  # the table runs a little behind the window's clock, so whatever must be on time is set this far ahead
LATE_CUE_S = 0.3  # how late a cue may still begin
LATE_CALL_S = 0.1  # the same for a call with the table's own cards, where a race may follow at once
BETWEEN_FLAWS_S = 15.0  # time to read of one


class Announcer:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._cue: Cue | None = None
        self._notice: Notice | None = None
        self._quiet_s = self._told_s = -math.inf
        self._told: set[Flaw] = set()

    @property
    def last_cue(self) -> Cue | None:
        return self._cue

    @property
    def last_notice(self) -> Notice | None:
        return self._notice

    @property
    def quiet_s(self) -> float:
        """From then on the room is free of the dealer's voice, and the engine listens again."""
        return self._quiet_s

    @property
    def free_s(self) -> float:
        """The earliest time for which a call can be set."""
        return max(self._stage.now_s + LEAD_S, self._quiet_s - SPEAKER_LATE_S)

    def sound(
        self,
        effect: Effect,
        *,
        room_s: float | None = None,
        after_s: float = 0.0,
        line: str = "",
        seats: tuple[int, ...] = (),
    ) -> Cue:
        """It cuts off whatever the dealer was saying."""
        at_s = self._stage.now_s + after_s
        return self._give(
            Cue(effect, at_s, at_s + LATE_CUE_S, at_s + (room_s or ROOM_S[effect]) + SPEAKER_LATE_S, line, seats)
        )

    def winner(self, *, then_call: bool, why: bool) -> Cue:
        """Fills the time before the next call. The engine is deaf meanwhile, so any time to spare comes first."""
        durations = self._stage.settings.durations
        spare_s = durations.result_s + durations.overlap_s * (-1 if then_call else 1)
        room_s = WHY_ROOM_S if why else min(max(spare_s, NAME_ROOM_S), ROOM_S["award"])
        return self.sound("award", room_s=room_s, after_s=min(max(0.0, spare_s - room_s), LAST_FINISH_S))

    def ruling(self, effect: Effect, readings: tuple[Reading, ...]) -> Cue:
        """It takes no more room than the words do, since the family flips again when it likes."""
        now_s, room_s = self._stage.now_s, ruling(readings, self._stage.profile.players).length_s + LATE_CUE_S
        return self._give(Cue(effect, now_s, now_s + LATE_CUE_S, now_s + room_s + SPEAKER_LATE_S, readings=readings))

    def call(self, at_s: float, silent_from_s: float | None = None) -> Cue:
        """Calls "FLIPPER!"."""
        lasts_s = CALL_S + SPEAKER_LATE_S
        latest_s = at_s + LATE_CALL_S if silent_from_s is None else min(at_s + LATE_CUE_S, silent_from_s - lasts_s)
        return self._give(Cue("flipper", at_s, latest_s, latest_s + lasts_s))

    def note_sound(self, until_s: float) -> None:
        """The speaker sounds until then, so no race may begin."""
        self._quiet_s = max(self._quiet_s, until_s)

    def _give(self, cue: Cue) -> Cue:
        self._cue = cue
        self.note_sound(cue.end_s)
        self._stage.emit(cue)
        return cue

    def notify(self, words: str, flaw: Flaw | None = None) -> None:
        self._notice = Notice(self._stage.now_s, words, flaw)
        self._stage.emit(self._notice)

    def tell_of(self, flaws: Iterable[Flaw]) -> None:
        """Each once, and one at a time."""
        flaw = next((flaw for flaw in flaws if flaw not in self._told), None)
        if flaw and self._stage.now_s >= self._told_s + BETWEEN_FLAWS_S:
            self._told.add(flaw)
            self._told_s = self._stage.now_s
            self.notify(flaw.words, flaw)
