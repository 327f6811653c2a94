"""The room's own noise as the microphone usually gives it. It is the yardstick for the microphone's gain."""

import math
from collections import deque

import numpy as np

from flipper.events import Samples
from flipper.hearing.measurements import Floats
from flipper.hearing.spectra import STEP_S

FRAMES = 4  # in a step
FRAME_S = STEP_S / FRAMES

_EDGES_HZ = np.array([150, 450, 950, 1750, 3000, 5000, 7500])
_STEADY_STEPS = 15
_STEADY_DB = 1.5  # the usual band's deviation over those steps. Noise alone gives about 0.7
_SAME_DB = 4.0
_HIGHER_AFTER_S = 0.8  # more of steady noise. No whistle or toot lasts so evenly
_SOUND_DB = 15.0  # over the quietest step yet. So much more may be a long toot, and is not soon the first floor
_OWN_AFTER_S, _OTHER_AFTER_S = 1.8, 15.0
_LOWER_AFTER_S = 5.0  # longer than the dealer speaks


class Floor:
    """All levels are decibels of full scale, by band."""

    def __init__(self, rate: int, step_length: int) -> None:
        self._length = length = step_length // FRAMES
        window = np.hanning(length + 2)[1:-1]
        self._window = (window / np.linalg.norm(window)).astype(np.float32)
        hz = np.fft.rfftfreq(length, 1 / rate)[:, None]
        edges_hz = _EDGES_HZ[0.47 * rate >= _EDGES_HZ]
        inside = (hz >= edges_hz[:-1]) & (hz < edges_hz[1:])
        self._bands = (inside / inside.sum(axis=0))[: np.flatnonzero(inside[:, -1])[-1] + 1].astype(np.float32)
        self.scatter_db = 6 / np.sqrt(inside.sum(axis=0))  # of one frame of noise
        self._weights = self.scatter_db**-1 / np.sum(self.scatter_db**-1)
        self.usual_db: Floats | None = None
        self._own_db: Floats | None = None  # what has long been usual, and may return when a tap stops or a gate shuts
        self._noise = np.zeros((1, 1), np.float32)
        self.offset = self._noise[0]  # by channel: the level of no sound, which a cheap converter does not have at 0
        self._played = 0
        self._steps: deque[tuple[Floats, Samples]] = deque(maxlen=_STEADY_STEPS)
        self._count, self._quietest_db = 0, math.inf
        self._unseen_s = self._steady_s = self._held_s = 0.0

    def measure(self, step: Samples) -> Floats:
        """Shape (FRAMES, bands), from samples of shape (n, channels)."""
        frames = step[: FRAMES * self._length].T.reshape(-1, FRAMES, self._length)
        bins = np.fft.rfft((frames - frames[..., :1]) * self._window)[..., : len(self._bands)]
        power = (bins.real**2 + bins.imag**2).sum(axis=0) @ self._bands / len(frames)
        return np.asarray(10 * np.log10(power + 1e-14))

    def mean_db(self, levels_db: Floats) -> float:
        return float(levels_db @ self._weights)

    def follow(self, levels_db: Floats, step: Samples) -> bool:
        """Takes each step's mean levels. Returns whether another noise has become the usual one."""
        self._steps.append((levels_db, step))
        self._unseen_s, self._count = self._unseen_s + STEP_S, self._count + 1
        self._quietest_db = min(self._quietest_db, self.mean_db(levels_db))
        if self._count < _STEADY_STEPS or self._count % 5:
            return False
        run_db = np.array([levels for levels, _ in self._steps])
        if self.mean_db(run_db.std(axis=0)) > _STEADY_DB:
            self._steady_s = 0.0
            return False
        self._steady_s += 5 * STEP_S
        steady_db, usual_db = run_db.mean(axis=0), self.usual_db
        if usual_db is not None and np.abs(steady_db - usual_db).max() < _SAME_DB:
            self.usual_db, self._unseen_s = usual_db + (steady_db - usual_db) / 8, 0.0
            self._held_s += 5 * STEP_S
            if self._held_s > (_OWN_AFTER_S if self._own_db is None else _OTHER_AFTER_S):
                self._own_db = self.usual_db
            return False
        if (
            usual_db is None
            and self.mean_db(steady_db) > self._quietest_db + _SOUND_DB
            and self._steady_s < _OWN_AFTER_S
        ):
            return False
        higher = usual_db is None or (self.mean_db(steady_db - usual_db) > 0 and self._steady_s >= _HIGHER_AFTER_S)
        own_again = self._own_db is not None and np.abs(steady_db - self._own_db).max() < _SAME_DB
        if not (higher or own_again) and self._unseen_s < _LOWER_AFTER_S:
            return False
        self.usual_db = steady_db
        noise = np.concatenate([step for _, step in self._steps])
        self.offset, self._unseen_s, self._held_s = noise.mean(axis=0), 0.0, 0.0
        self._noise = np.concatenate([noise, noise[::-1]]) - self.offset
        return True

    def seen(self) -> None:
        """The usual noise has just been heard, if only for a moment."""
        self._unseen_s = 0.0

    def noise(self, length: int) -> Samples:
        """The next samples of the usual noise, played to and fro."""
        self._played += length
        return self._noise.take(np.arange(self._played - length, self._played), axis=0, mode="wrap")

    @property
    def level_db(self) -> float:
        return -math.inf if self.usual_db is None else self.mean_db(self.usual_db)
