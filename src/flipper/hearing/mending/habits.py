"""Finds out why a microphone's gain moves, from where the noise floor lies each time that it shows again."""

import math
from collections import deque
from dataclasses import replace
from statistics import median

from flipper.flaws import Flaw
from flipper.hearing.measurements import GainHabits

_CUT_DB, _DUCK_DB = 6.0, 8.0
_BACK_DB = 3.0
_CLIMBS_DB_PER_S = 15.0  # an assumption, by which a floor is traced back to the sound that cut it
_CLIMBS_WITHIN_S = 1.0  # a sound that comes sooner after another may find nothing to cut
_LONGEST_HIDDEN_S = 4.0  # after any longer, the room itself may have changed
_LONGEST_FALL_S, _LONGEST_DUCK_S = 0.5, 6.0
_LONGEST_RECOVERY_S = 2.0
_SPEAKER_REACH_S = 0.4  # what sinks this soon after the speaker was sunk by it


class HabitWatcher:
    """Automatic gain is lower after a loud sound than before it. An echo canceller needs no sound of the room's."""

    def __init__(self, known: GainHabits) -> None:
        self.found = known
        self.flaws: set[Flaw] = set()
        self._floor_db, self._floor_s = math.nan, -math.inf  # where it last showed
        self._loud_s = self._showing_since_s = -math.inf
        # For each of the latest loud sounds: the floor to which it cut the gain, or None.
        self._cuts_db: deque[float | None] = deque([known.cut_floor_db] * (known.cut_floor_db is not None), maxlen=4)
        self._cuts = self._ducks = 0
        self._duck: tuple[float, float] | None = None  # since when, and from what floor
        self._speaker_s: deque[tuple[float, float]] = deque(maxlen=8)
        self._answered_s = -math.inf  # the end of the latest speech whose effect is known
        self._recoveries_s = deque([known.recovery_s], maxlen=4)

    def note_speaker(self, start_s: float, end_s: float) -> None:
        self._speaker_s.append((start_s, end_s))

    def note_loud(self, t: float) -> None:
        self._loud_s = t

    def note_floor(self, t: float, floor_db: float) -> None:
        """From then on, there was nothing to hear for a while but the floor, at this level."""
        drop_db, hidden_s = self._floor_db - floor_db, t - self._floor_s
        sounded = self._loud_s > self._floor_s or hidden_s > _LONGEST_FALL_S
        if self._duck:
            self._follow_duck(t, floor_db, *self._duck)
        elif sounded and not self._spoke(self._floor_s, t):
            cut, could_climb = drop_db > _CUT_DB, self._floor_s - self._showing_since_s > _CLIMBS_WITHIN_S
            if self._loud_s > self._floor_s and hidden_s < _LONGEST_HIDDEN_S and (cut or could_climb):
                self._weigh_cut(floor_db - _CLIMBS_DB_PER_S * (t - self._loud_s) if cut else None)
            self._showing_since_s = t
        elif drop_db > _DUCK_DB:
            self._duck = (t, self._floor_db)
        else:
            self._weigh_recovery(t, ducked=False)
        self._floor_db, self._floor_s = floor_db, t

    def _weigh_cut(self, floor_db: float | None) -> None:
        self._cuts_db.append(floor_db)
        cuts_db = [cut_db for cut_db in self._cuts_db if cut_db is not None]
        pumps = len(cuts_db) >= len(self._cuts_db) * (0.75 if self.found.cut_floor_db is None else 0.5)
        self.found = replace(self.found, cut_floor_db=median(cuts_db) if pumps else None)
        self._cuts = self._cuts + (floor_db is not None) if pumps else 0
        if self._cuts >= 3:
            self.flaws.add(Flaw.PUMPING)

    def _follow_duck(self, t: float, floor_db: float, since_s: float, from_db: float) -> None:
        if t - since_s > _LONGEST_DUCK_S:
            self._duck = None
        elif floor_db > from_db - _BACK_DB:
            self._duck, self._ducks = None, self._ducks + 1
            if self._loud_s < self._floor_s:  # or the players hid the moment
                self._weigh_recovery(t, ducked=True)
            if self._ducks >= 2:
                self.flaws.add(Flaw.DUCKING)

    def _weigh_recovery(self, t: float, *, ducked: bool) -> None:
        ended_s = max((end_s for start_s, end_s in self._speaker_s if start_s <= t), default=-math.inf)
        if self._answered_s < ended_s <= t:
            self._answered_s = ended_s
            self._recoveries_s.append(min(t - ended_s, _LONGEST_RECOVERY_S) if ducked else 0.0)
            self.found = replace(self.found, recovery_s=max(self._recoveries_s))

    def _spoke(self, start_s: float, end_s: float) -> bool:
        return any(first_s < end_s and last_s + _SPEAKER_REACH_S > start_s for first_s, last_s in self._speaker_s)
