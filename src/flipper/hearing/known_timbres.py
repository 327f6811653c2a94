"""How far a sound is from the warm-up's takes: this table's slap, and these players' other sounds."""

import numpy as np

from flipper.events import ACTIONS, Samples
from flipper.hearing import measurements
from flipper.hearing.timbre import BANDS, Timbre, decibels
from flipper.profile import Profile

_GAINS_DB = np.arange(-6, 7, 3, dtype=np.float32)  # at which each take is tried, about the sound's own loudness


def row_of(timbre: Timbre, noise_db: float) -> Samples:
    """A take as a profile stores it."""
    return np.append(decibels(timbre.during), noise_db).astype(np.float32)


class KnownTimbres:
    def __init__(self, profile: Profile) -> None:
        owners = [profile.room.learned, *(player.learned for player in profile.players)]
        rows = [np.concatenate([measurements.timbres(action).read(one) for one in owners]) for action in ACTIONS]
        counts = np.array([len(own) for own in rows])
        self.taken = counts > 0  # by action: whether there is any take of it
        self._firsts = (np.cumsum(counts) - counts)[self.taken]
        stored = np.concatenate(rows)
        takes = 10 ** (stored[:, :-1].reshape(-1, 2, BANDS) / 10)
        loudness = takes.sum(axis=2).max(axis=1)
        self._colours, self._takes_db = takes / loudness[:, None, None], decibels(loudness)
        self._noises_db = stored[:, -1]

    def compare(self, timbre: Timbre, level_db: float, noise_db: float) -> Samples:
        """Shape (actions, 4), in decibels, and zeros for an action with no take.

        How far the colour is from the nearest take's, as that would sound over what was sounding already. Then how
        much louder the sound is than the faintest take and than the loudest, and the room's noise than it was.
        """
        compared = np.zeros((len(ACTIONS), 4), np.float32)
        if self.taken.any():
            gains = 10 ** ((timbre.added_db + _GAINS_DB) / 10)
            gaps_db = timbre.apart_db(self._colours * gains[:, None, None, None] + timbre.lingering).min(axis=0)
            columns = np.array([gaps_db, self._takes_db, -self._takes_db, self._noises_db])
            gap_db, faintest_db, less_loudest_db, was_db = np.minimum.reduceat(columns, self._firsts, axis=1)
            louder_db = level_db - faintest_db, level_db + less_loudest_db
            compared[self.taken] = np.transpose([gap_db, *louder_db, noise_db - was_db])
        return compared
