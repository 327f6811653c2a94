"""How long an echo canceller holds the microphone down, as its earlier ducks have shown."""

from collections import deque

from flipper.hearing.mending.floor import FRAME_S

_HELD_WITHIN_DB = 4.0


class Holds:
    def __init__(self) -> None:
        self._lasted_s: deque[float] = deque(maxlen=8)  # at least: a sound may have hidden the end
        self._age_s = self._held_s = self._deepest_db = 0.0
        self._end_shown = False

    @property
    def goes_on(self) -> bool:
        """Whether the duck in hand is younger than most have been at their end."""
        return len(self._lasted_s) > 1 and self._age_s < sorted(self._lasted_s)[-2]

    def note(self, gain_db: float, *, shown: bool) -> None:
        """Takes each frame's gain, and whether the floor showed it."""
        if gain_db:
            self._age_s, self._deepest_db = self._age_s + FRAME_S, min(self._deepest_db, gain_db)
            if shown and gain_db < self._deepest_db + _HELD_WITHIN_DB:
                self._held_s = self._age_s
            self._end_shown = shown
        elif self._age_s:
            if self._end_shown:  # so no longer one is to be expected
                self._lasted_s = deque((min(one, self._held_s) for one in self._lasted_s), self._lasted_s.maxlen)
            self._lasted_s.append(self._held_s)
            self._age_s = self._held_s = self._deepest_db = 0.0
