"""Undoes changes of a microphone's gain, by holding the room's noise at one level.

While a sound hides the noise, the gain cannot be known. A duck is then taken to end as `holds.py` says, and automatic
gain to be cut as `ceiling.py` says. A steady microphone's samples pass untouched. Gains are in decibels, from the one
at which the floor is as usual.
"""

from collections import deque
from itertools import pairwise

import numpy as np

from flipper.events import Samples
from flipper.hearing.measurements import Floats
from flipper.hearing.mending.ceiling import Ceiling
from flipper.hearing.mending.floor import FRAME_S, FRAMES, Floor
from flipper.hearing.mending.habits import HabitWatcher
from flipper.hearing.mending.holds import Holds
from flipper.hearing.spectra import STEP_S

_SUNK_DB, _DEEPEST_DB = -7.0, -40.0
_NEAR_DB = 3.0
_LOUD_DB = 15.0  # over the floor, in any band
_SHOWN_STEPS, _EVEN_DB = 5, 5.0  # the floor shows when no band stands out by so much, for so long
_FITS = 1.7  # the bands' misfit, in their own scatter, up to which a frame is the floor and nothing else
_RELEASE_DB_PER_S, _CLIMB_DB_PER_S, _FASTEST_DB_PER_S = 150.0, 20.0, 800.0
_DOUBT_FADES_DB_PER_S = 60.0
# The chance that a deed goes unheard: in a sound that hides the gain, and by depth where the floor is lost in rounding.
_MISS_AT_A_GUESSED_GAIN = 0.12
_DEPTHS_DB, _MISS_CHANCES = (10, 35, 45), (0.0, 0.1, 0.95)
_ROUNDING_DB, _ROUNDED_DB = -101.0, 8.0  # the noise of 16 bits, and how near to it a floor is lost


class Leveller:
    def __init__(self, rate: int, step_length: int, habits: HabitWatcher) -> None:
        self._floor, self._habits = Floor(rate, step_length), habits
        self._gain_db = self._depth_db = self._fill = 0.0
        self._held_db: float | None = None  # where the floor is held under automatic gain
        self._ceiling, self._holds = Ceiling(), Holds()
        self._means_db: deque[float] = deque(maxlen=_SHOWN_STEPS)
        self._places = np.arange(1, step_length + 1) * (FRAMES / step_length)  # of the samples, among the frames

    def push(self, end_s: float, step: Samples) -> tuple[Samples, float]:
        """Gives the step at a steady gain, and the chance that a deed in it will go unheard all the same."""
        floor, miss_chance = self._floor, 0.0
        levels_db = floor.measure(step)
        step_db, levelled = 10 * np.log10(np.power(10, levels_db / 10).sum(axis=0) / FRAMES), step
        if floor.usual_db is not None:
            cut_floor_db, over_db = self._habits.found.cut_floor_db, step_db - floor.usual_db
            mean_db, frames_db = floor.mean_db(over_db), levels_db - floor.usual_db
            self._watch(end_s, mean_db, float(over_db.max()), pumps=cut_floor_db is not None)
            if cut_floor_db is not None:
                if loud := over_db.max() - self._gain_db > _LOUD_DB:
                    self._ceiling.note_loud(step)
                levelled = self._levelled(step, frames_db, cut_floor_db - floor.level_db) * self._holding(cut_floor_db)
                miss_chance = _MISS_AT_A_GUESSED_GAIN * loud
            elif self._gain_db or self._depth_db or floor.mean_db(frames_db[-1]) < _SUNK_DB:
                levelled, self._held_db = self._levelled(step, frames_db, None), None
                self._depth_db = max(self._depth_db - _DOUBT_FADES_DB_PER_S * STEP_S, -self._gain_db)
                miss_chance = self._miss_in_duck(step, mean_db, loud=over_db.max() - self._gain_db > _LOUD_DB)
        if floor.follow(step_db, step):
            self._gain_db = self._depth_db = self._fill = 0.0
        return levelled, miss_chance

    def _watch(self, end_s: float, mean_db: float, most_db: float, *, pumps: bool) -> None:
        """Tells the watcher what a step shows, given its mean band and its highest against the usual floor."""
        means_db = self._means_db
        if most_db < -_NEAR_DB or most_db - mean_db < _EVEN_DB:
            means_db.append(mean_db)
        else:
            means_db.clear()
        # Echoes may have the floor's colour too, but they die away.
        rises_db = [later - earlier for earlier, later in pairwise(means_db)]
        expected_db = self._gain_db if pumps else 0.0
        if len(means_db) == _SHOWN_STEPS and max(map(abs, rises_db)) < _NEAR_DB and sum(rises_db) > -1:
            shown_db = min(means_db[0], expected_db + 1)  # any more is a hiss in the room
            self._habits.note_floor(end_s - _SHOWN_STEPS * STEP_S, self._floor.level_db + shown_db)
            if abs(mean_db - expected_db) < _NEAR_DB:
                self._floor.seen()
        elif most_db > max(self._gain_db + _LOUD_DB, expected_db + _EVEN_DB):
            self._habits.note_loud(end_s)

    def _holding(self, cut_floor_db: float) -> np.float32:
        """Brings the usual floor down to where loud sounds leave it. A jump in that would be heard."""
        held_db = cut_floor_db if self._held_db is None else self._held_db
        self._held_db = held_db + min(max(cut_floor_db - held_db, -STEP_S), STEP_S)
        return np.float32(10 ** ((self._held_db - self._floor.level_db) / 20))

    def _miss_in_duck(self, step: Samples, mean_db: float, *, loud: bool) -> float:
        floor_db = self._floor.level_db
        if loud:
            return _MISS_AT_A_GUESSED_GAIN * (self._depth_db > -_SUNK_DB)
        if mean_db > _SUNK_DB or floor_db + mean_db > _ROUNDING_DB + _ROUNDED_DB:
            return 0.0  # the floor is there to be heard, and so would a deed be
        # A faint floor is soon rounded to nothing, but a loud one must have been cut off.
        depth_db = -mean_db if np.ptp(step) else floor_db - _ROUNDING_DB + _EVEN_DB
        return float(np.interp(depth_db, _DEPTHS_DB, _MISS_CHANCES))

    def _levelled(self, step: Samples, frames_db: Floats, cut_db: float | None) -> Samples:
        """`cut_db` is the gain after a loud sound, if it is automatic."""
        gains_db, fills = [self._gain_db], [self._fill]
        cuts_db = np.zeros(FRAMES) if cut_db is None else self._ceiling.cuts_db(step)
        for over_db, by_db in zip(frames_db, cuts_db, strict=True):
            gain_db = self._next_gain_db(gains_db[-1], over_db, pumps=cut_db is not None)
            if cut_db is not None and by_db:  # a slow cut is called for again and again, so it has a limit
                gain_db = min(gain_db, max(gains_db[-1] - by_db, cut_db - _EVEN_DB))
            gains_db.append(gain_db)
            # What is missing even so is made up with the room's noise, lest the ear take silence for the floor.
            lacks_db = float(np.min(over_db + 2 * self._floor.scatter_db)) - gain_db
            fills.append(np.sqrt(1 - 10 ** (lacks_db / 10)) if lacks_db < -_NEAR_DB and gain_db else 0.0)
        self._gain_db, self._fill = gains_db[-1], fills[-1]
        if not any(gains_db):
            return step
        # A rise is undone from the start of its frame, or it would leave a click.
        ends_db = np.array(gains_db)[np.ceil(self._places - 1e-9).astype(int)]
        ramp_db = np.maximum(np.interp(self._places, range(FRAMES + 1), gains_db), ends_db)
        offset = self._floor.offset
        levelled = (step - offset) * 10 ** (-ramp_db[:, None] / 20) + offset
        if any(fills):
            levelled += np.interp(self._places, range(FRAMES + 1), fills)[:, None] * self._floor.noise(len(step))
        return np.asarray(levelled, np.float32)

    def _next_gain_db(self, gain_db: float, over_db: Floats, *, pumps: bool) -> float:
        floor = self._floor
        mean_db, middle_db = floor.mean_db(over_db), float(np.sort(over_db)[(len(over_db) - 1) // 2])
        if not (pumps or gain_db) and mean_db > _SUNK_DB:
            return 0.0
        fits = np.mean(np.square((over_db - mean_db) / floor.scatter_db)) < _FITS**2
        if shown := bool(fits and mean_db < (gain_db if pumps else 0) + _NEAR_DB):
            change_db = mean_db - gain_db
            gain_db += min(change_db if abs(change_db) > _NEAR_DB else change_db / 3, _FASTEST_DB_PER_S * FRAME_S)
        elif middle_db < gain_db - _NEAR_DB:
            gain_db = middle_db
        else:  # no band can be under the floor, so the lowest sets a limit
            db_per_s = _CLIMB_DB_PER_S if pumps else 0.0 if self._holds.goes_on else _RELEASE_DB_PER_S
            gain_db = max(gain_db, min(gain_db + FRAME_S * db_per_s, float(np.min(over_db + floor.scatter_db))))
        if pumps:
            return max(gain_db, 1.5 * _DEEPEST_DB)
        gain_db = 0.0 if gain_db > -_NEAR_DB / 2 else max(gain_db, _DEEPEST_DB)
        self._holds.note(gain_db, shown=shown or mean_db < gain_db + _EVEN_DB)
        return gain_db
