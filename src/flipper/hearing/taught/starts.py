"""Finds where sounds begin, and keeps the last two seconds of what the network made of them."""

from dataclasses import dataclass

import numpy as np

from flipper.events import Samples
from flipper.hearing.taught.levels import BANDS
from flipper.hearing.taught.network import LAG, LAST_AGE, TaughtNetwork

ANY, CALL = range(2)  # what may start

_REACH = 3  # frames to either side of a peak that belong to it
_LEAST_COUNT = 0.01
_KEPT = LAST_AGE + 16  # frames
_RISE_DB = 5.0  # a rise in any sixth of the bands, which the room's own noise seldom makes
_UNHEARD_LEAD = 7  # frames by which a sound may begin before it raises the levels, as an "f" does


@dataclass(frozen=True, eq=False)
class SoundStart:
    """Something may have begun. Frames count from the start of the stream."""

    peak: int
    frame: float
    spread: float  # in frames
    count: float  # how many starts the network expects here
    sound: Samples
    voice: Samples


class Starts:
    def __init__(self) -> None:
        self._network = TaughtNetwork()
        self._recent: list[Samples] = []
        self._rises: list[int] = []
        self.frames = 0

    @property
    def settled(self) -> int:
        """No start that is still to be found lies before this frame. In a quiet room it follows closely."""
        unread = self.frames - LAG - _REACH - 1
        return max(unread, min([self.frames, *self._rises]) - _UNHEARD_LEAD)

    def levels_db(self, frame: int) -> Samples:
        """From this frame until now."""
        return self._recent[0][frame - self.frames :]

    def states(self, frame: int) -> Samples:
        return np.asarray(self._recent[-1][frame - self.frames])

    def push(self, levels_db: Samples) -> tuple[list[SoundStart], list[SoundStart]]:
        """The starts of any sound, and of calls, that these frames have brought to light."""
        answers = self._network.push(levels_db)
        new = [levels_db, answers.starts, answers.sounds, answers.voices, answers.states]
        old = [rows[-_KEPT:] for rows in self._recent] or [rows[:1].repeat(_KEPT, axis=0) for rows in new]
        self._recent = [np.concatenate(pair) for pair in zip(old, new, strict=True)]
        self.frames += len(levels_db)
        self._note_rises(len(levels_db))
        return self._peaks(ANY, len(levels_db)), self._peaks(CALL, len(levels_db))

    def _note_rises(self, count: int) -> None:
        coarse_db = self._recent[0][-count - 10 :].reshape(-1, 6, BANDS // 6).mean(axis=2)
        for row in range(-count, 0):
            if (coarse_db[row] - coarse_db[row - 10 : row - 3].mean(axis=0)).max() > _RISE_DB:
                self._rises.append(self.frames + row)
        self._rises = [frame for frame in self._rises if frame >= self.frames - LAG - 2 * _REACH]

    def _peaks(self, kind: int, count: int) -> list[SoundStart]:
        _, chances, sounds, voices, _ = self._recent
        found, offsets = [], np.arange(-_REACH, _REACH + 1)
        for row in range(len(chances) - count - _REACH, len(chances) - _REACH):
            hill = chances[row - _REACH : row + _REACH + 1, kind]
            if hill.argmax() != _REACH or hill.sum() < _LEAST_COUNT:
                continue
            shares, peak = hill / hill.sum(), self.frames - len(chances) + row - LAG
            shift = float(shares @ offsets)
            spread = float(np.sqrt(shares @ (offsets - shift) ** 2))
            found.append(SoundStart(peak, peak + shift, spread, float(hill.sum()), sounds[row], voices[row]))
        return found
