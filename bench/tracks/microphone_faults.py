"""What laptops and their drivers do to a microphone. Each table draws its own device. Samples are (n, channels)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.signal import butter, sosfilt

from bench.clips import RATE, Samples


def _amplified(samples: Samples, gains_db: Samples) -> Samples:
    return np.asarray(np.clip(samples * 10 ** (gains_db[:, None] / 20), -1, 1))


@dataclass(frozen=True)
class Duck:
    """An echo canceller turns the microphone down for a while, counted from each of some moments."""

    depth_db: float = 30.0
    starts_s: float = 0.0
    falls_s: float = 0.02
    holds_until_s: float = 0.6
    rises_s: float = 0.2

    @classmethod
    def drawn(cls, rng: Generator) -> "Duck":
        return cls(*rng.uniform([12, -0.6, 0.01, 0.35, 0.05], [40, 0, 0.1, 0.9, 0.5]))

    def __call__(self, samples: Samples, moments_s: Sequence[float]) -> Samples:
        knots_s = [self.starts_s, self.starts_s + self.falls_s, self.holds_until_s, self.holds_until_s + self.rises_s]
        times_s = np.add.outer(moments_s, knots_s).ravel()
        gains_db = np.tile([0, -self.depth_db, -self.depth_db, 0], len(moments_s))
        return _amplified(samples, np.interp(np.arange(len(samples)) / RATE, [-9, *times_s], [0, *gains_db]))


@dataclass(frozen=True)
class Pump:
    """Automatic gain climbs in the quiet, and is cut just after a sound has passed its ceiling."""

    most_db: float = 30.0
    climbs_db_per_s: float = 15.0
    ceiling: float = 0.25
    cuts_s: float = 0.01

    @classmethod
    def drawn(cls, rng: Generator) -> "Pump":
        return cls(*rng.uniform([18, 6, 0.1, 0.003], [36, 30, 0.5, 0.02]))

    def __call__(self, samples: Samples) -> Samples:
        block, gains_db = round(self.cuts_s * RATE), [self.most_db]
        for peak in np.maximum.reduceat(np.abs(samples).max(axis=1), np.arange(0, len(samples), block)):
            climbed_db = gains_db[-1] + self.climbs_db_per_s * self.cuts_s
            gains_db.append(min(self.most_db, climbed_db, 20 * np.log10(self.ceiling / (peak + 1e-9))))
        return _amplified(samples, np.interp(np.arange(len(samples)) / block - 1, np.arange(len(gains_db)), gains_db))


@dataclass(frozen=True)
class Fan:
    """A rush of air with a hum, which starts in mid-game and goes on."""

    over_db: float = 20.0  # the room's noise
    starts: float = 0.4  # as a share of the recording
    spins_up_s: float = 0.5
    dull_from_hz: float = 800.0
    hum_hz: float = 120.0

    @classmethod
    def drawn(cls, rng: Generator) -> "Fan":
        return cls(*rng.uniform([10, 0.2, 0.05, 200, 60], [24, 0.5, 3, 2000, 400]))

    def __call__(self, samples: Samples, noise: float, rng: Generator) -> Samples:
        t = np.arange(len(samples)) / RATE
        rush = sosfilt(butter(1, self.dull_from_hz, fs=RATE, output="sos"), rng.standard_normal(samples.shape), axis=0)
        fan = rush / rush.std() + 0.5 * np.sin(2 * np.pi * self.hum_hz * t)[:, None]
        speed = np.clip((t - self.starts * t[-1]) / self.spins_up_s, 0, 1)[:, None]
        return np.asarray(np.clip(samples + noise * 10 ** (self.over_db / 20) * speed * fan / fan.std(), -1, 1))


@dataclass(frozen=True)
class Thump:
    """The laptop stands on the table, so that every slap booms through its case and rattles it."""

    size: float = 2.0  # of full scale
    hz: float = 70.0
    fades_s: float = 0.06
    rattle_size: float = 0.1
    rattles_every_s: float = 0.035
    rattles: float = 4

    @classmethod
    def drawn(cls, rng: Generator) -> "Thump":
        return cls(*rng.uniform([0.7, 45, 0.025, 0.02, 0.02, 1], [3, 130, 0.09, 0.15, 0.05, 6]))

    def __call__(self, samples: Samples, slaps_s: Sequence[float], rng: Generator) -> Samples:
        t, shaken = np.arange(RATE // 2) / RATE, samples.copy()
        for slap_s in slaps_s:
            wave = self.size * np.sin(2 * np.pi * self.hz * t) * np.exp(-t / self.fades_s)
            for count in range(1, round(self.rattles) + 1):
                first = round(count * self.rattles_every_s * RATE)
                click = rng.standard_normal(len(t)) * np.exp(-t / 0.003)
                wave[first:] += self.rattle_size * 0.7 ** (count - 1) * click[:-first]
            part = shaken[round(slap_s * RATE) :][: len(t)]
            part += wave[: len(part), None]
        return np.asarray(np.clip(shaken, -1, 1))


def swapped(samples: Samples, rng: Generator) -> Samples:
    """The channels come in another order."""
    channels = np.arange(samples.shape[1])
    orders = (rng.permutation(channels) for _ in range(99))
    return samples[:, next((order for order in orders if (order != channels).any()), channels)]
