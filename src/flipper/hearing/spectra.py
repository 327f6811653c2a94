"""What the network is shown: spectra against the noise floor and the recent past, so that gain does not matter."""

import numpy as np

from flipper.events import Samples

RATE_HZ = 16_000
STEP = 640  # samples that are heard at a time
STEP_S = STEP / RATE_HZ

LONG_WINDOW, LONG_HOP = 640, 320  # long enough to part two whistles
SHORT_WINDOW, SHORT_HOP = 64, 40  # short enough to part two claps, and the flaps of a toot
_LONG_EDGES = np.r_[1:81, 81:137:2, 137:284:7][:129]  # in bins of 25 Hz
_SHORT_EDGES = np.array([0, 1, 2, 3, 4, 6, 8, 10, 13, 16, 21, 28])  # in bins of 250 Hz
BANDS_HZ = (_LONG_EDGES[:-1] + _LONG_EDGES[1:] - 1) / 2 * RATE_HZ / LONG_WINDOW
BAND_SHARES = np.diff(_LONG_EDGES) / (LONG_WINDOW / 2)  # of the power of white noise
LONG_BANDS, LONG_PLANES = len(BANDS_HZ), 5
SHORT_BANDS = len(_SHORT_EDGES) + 1  # with two peak meters
SHORT_FEATURES = 2 * SHORT_BANDS

_FLOOR_FRAMES = 200  # the floor is the quietest moment of the last 4 s
_DEPTH = 1e-7  # nothing counts that is 70 dB below the loudest recent band, so digital silence is only a quiet room
_SILENCE = 1e-13
_HUM = 100.0  # steady noise with more power than this, against the usual band's, is turned down to it
_LONG_PAST, _SHORT_PAST = 8, 8  # frames
_SPEECH_BANDS = slice(12, 108)  # 300 to 3400 Hz, which every microphone has


def frames(samples: Samples, length: int, hop: int) -> Samples:
    """Overlapping frames of each row, shape (rows, frames, length). numpy's own takes longer than using them does."""
    rows = np.ascontiguousarray(samples)
    shape = (len(rows), (rows.shape[1] - length) // hop + 1, length)
    return np.ndarray(shape, rows.dtype, rows, 0, (rows.shape[1] * rows.itemsize, hop * rows.itemsize, rows.itemsize))


def _mean(values: Samples, axis: int = 0) -> Samples:
    """Quicker than numpy's on small arrays."""
    return np.asarray(np.add.reduce(values, axis) / np.float32(values.shape[axis]))


def _banding(edges: np.ndarray, bins: int) -> Samples:
    inside = (np.arange(bins)[:, None] >= edges[:-1]) & (np.arange(bins)[:, None] < edges[1:])
    return np.asarray(inside / inside.sum(axis=0), dtype=np.float32)


def _blur(width: float) -> Samples:
    weights = np.exp(-0.5 * ((np.arange(LONG_BANDS)[:, None] - np.arange(LONG_BANDS)) / width) ** 2)
    weights[weights < 1e-3] = 0
    return np.asarray(weights / weights.sum(axis=0), dtype=np.float32)


def _window(length: int) -> Samples:
    """Scaled so that white noise has the same power in either size."""
    window = np.hanning(length + 2)[1:-1]
    return np.asarray(window / np.sqrt(np.sum(window**2)), dtype=np.float32)


class _Past:
    """The latest frames of a stream. Before the stream began, it is taken to have been as it starts."""

    def __init__(self, count: int) -> None:
        self._frames = count
        self._kept: Samples | None = None

    def extend(self, new: Samples) -> Samples:
        """The kept frames, followed by `new`."""
        if self._kept is None or self._kept.shape[1:] != new.shape[1:]:
            self._kept = np.resize(new[:2], (self._frames, *new.shape[1:]))
        both = np.concatenate([self._kept, new])
        self._kept = both[-self._frames :]
        return both

    def mean(self, new: Samples, skip: int) -> Samples:
        """For each new frame, the mean of the frames before it but for the last `skip`."""
        shifted = frames(self.extend(new).reshape(1, -1), new.size, new[0].size)[0]
        return _mean(shifted[: self._frames - skip]).reshape(new.shape)

    def least(self, new: Samples) -> Samples:
        """For each new frame, the least of all frames up to it."""
        older = self.extend(new)[: self._frames].min(axis=0)
        return np.asarray(np.minimum(older, np.minimum.accumulate(new)))


class Spectra:
    """Turns a stream of samples into the network's two inputs."""

    def __init__(self) -> None:
        self._long_window = _window(LONG_WINDOW)
        self._long_bands = _banding(_LONG_EDGES, LONG_WINDOW // 2 + 1)
        waves = np.fft.rfft(np.diag(_window(SHORT_WINDOW)))
        self._short_waves = np.hstack([waves.real, waves.imag]).astype(np.float32)
        self._short_bands = np.tile(_banding(_SHORT_EDGES, waves.shape[1]), (2, 1))
        # A hum leaks into several short bands.
        tones = np.exp(2j * np.pi * BANDS_HZ[:, None] / RATE_HZ * np.arange(SHORT_WINDOW))
        leaks = BAND_SHARES[:, None] * np.abs(tones @ self._short_waves) ** 2 @ self._short_bands
        self._long_to_short = np.asarray(leaks / leaks.sum(axis=0), dtype=np.float32)
        self._narrow, self._wide = _blur(1.5), _blur(10)
        self._tail: Samples | None = None
        self._past, self._short_past, self._past_shares = _Past(_LONG_PAST), _Past(_SHORT_PAST), _Past(_LONG_PAST)
        self._quietest, self._loudest = _Past(_FLOOR_FRAMES), _Past(_FLOOR_FRAMES)
        # Of the frames of the latest push. The last is the floor without any hum.
        self.power = self.floor = self.even_floor = np.zeros((0, LONG_BANDS), np.float32)

    def push(self, samples: Samples) -> tuple[Samples, Samples]:
        """Takes whole steps, shape (channels, n). Gives shapes (n / 320, bands, planes) and (n / 40, features)."""
        lead = LONG_WINDOW - LONG_HOP
        if self._tail is None or len(self._tail) != len(samples):
            self._tail = samples[:, lead:0:-1]
        samples = np.concatenate([self._tail, samples], axis=1)
        self._tail = samples[:, -lead:]

        bins = np.fft.rfft(frames(samples, LONG_WINDOW, LONG_HOP) * self._long_window)
        powers: Samples = np.asarray(bins.real**2 + bins.imag**2, dtype=np.float32) @ self._long_bands
        self.power = power = _mean(powers)
        past = self._past.mean(power, skip=1)
        self.floor = floor = self._floor(power, past)
        usual = _mean(np.log(floor[:, _SPEECH_BANDS]), 1)[:, None]
        self.even_floor = np.minimum(floor, _HUM * np.exp(usual))
        over = power / floor + 1
        even = over * self.even_floor
        planes = np.zeros((*power.shape, LONG_PLANES), np.float32)
        planes[..., 0] = np.log(over) / 4 - 0.5
        planes[..., 1] = np.log(even / _mean(even, 1)[:, None]) / 3 + 0.7
        planes[..., 2] = np.log(over / (past / floor + 1)) / 2
        if len(samples) > 1:
            planes[..., 3], planes[..., 4] = self._shifts(bins, powers)
        return planes, self._short(samples[:, lead - SHORT_WINDOW + SHORT_HOP :], usual)

    def forget_floor(self) -> None:
        self._quietest = _Past(_FLOOR_FRAMES)

    def _floor(self, power: Samples, past: Samples) -> Samples:
        quietest = self._quietest.least(past @ self._narrow)
        loudest = -self._loudest.least(-power.max(axis=1, keepdims=True))
        # A band that the microphone lacks must not look as if its least rustle were loud.
        lacking = 1e-3 * np.exp(_mean(np.log(quietest[:, _SPEECH_BANDS] + _SILENCE), 1)[:, None])
        return np.asarray(2 * quietest + (_DEPTH * loudest + lacking + _SILENCE))

    def _shifts(self, bins: np.ndarray, powers: Samples) -> tuple[Samples, Samples]:
        """How much the sound has moved towards any one microphone or direction, in narrow bands and in wide."""
        if len(powers) == 2:
            # Two microphones may be too close to differ in level, so four beams tell of their phases.
            cross = bins[0] * bins[1].conj()
            beams = np.array([cross.real, -cross.real, cross.imag, -cross.imag]) @ self._long_bands
            powers = np.concatenate([powers, self.power + beams])
        shares = np.log((powers + self.floor) / (self.power + self.floor) + 0.1).transpose(1, 0, 2)
        shifts = shares - self._past_shares.mean(shares, skip=1)
        narrow, wide = ((shifts.reshape(-1, LONG_BANDS) @ b).reshape(shifts.shape) for b in (self._narrow, self._wide))
        return 1.5 * narrow.max(axis=1), 4 * wide.max(axis=1)

    def _short(self, samples: Samples, usual: Samples) -> Samples:
        pieces = frames(samples, SHORT_WINDOW, SHORT_HOP).reshape(-1, SHORT_WINDOW)
        bands = _mean(
            (np.square(pieces @ self._short_waves) @ self._short_bands).reshape(len(samples), -1, SHORT_BANDS - 2)
        )
        # A direct sound is spikier than its echoes, and so is each flap of a toot.
        newest = samples[:, SHORT_WINDOW - SHORT_HOP - 1 :]
        meters = (
            np.square([newest[:, 1:], newest[:, 1:] - newest[:, :-1]])
            .reshape(2, len(samples), -1, SHORT_HOP)
            .max(axis=3)
        )
        power = np.concatenate([bands, _mean(meters, 1).T], axis=1)

        floor = self.floor @ self._long_to_short
        floor = np.concatenate([floor, 4 * _mean(floor, 1)[:, None], 4 * floor[:, -4:-3]], axis=1)
        floor, usual = floor.repeat(LONG_HOP // SHORT_HOP, axis=0), usual.repeat(LONG_HOP // SHORT_HOP, axis=0)
        level = np.log(power + floor)
        rise = level - np.log(self._short_past.mean(power, skip=1) + floor)
        return np.concatenate([(level - usual) / 4 - 0.7, rise / 1.5], axis=1)
