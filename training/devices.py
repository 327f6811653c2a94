"""What microphones and their drivers do to sound. Samples are shaped (channels, n), at any rate."""

import numpy as np
from numpy.random import Generator
from scipy.fft import irfft, rfft, rfftfreq
from scipy.signal import istft, stft

from flipper.events import Samples
from flipper.hearing.spectra import RATE_HZ
from flipper.simulator.sounds import between

_KNOTS = np.array([0, 0.012, 0.025, 0.05, 0.09, 0.15, 0.23, 0.35, 0.5, 0.7, 1])  # shares of the top frequency


def colour(rng: Generator, bins: int, spread_db: float) -> Samples:
    """The gains of a smooth random equaliser."""
    gains_db = spread_db * (rng.normal(0, 1, len(_KNOTS)) + rng.normal() * np.linspace(-1, 1, len(_KNOTS)))
    return np.interp(np.linspace(0, 1, bins), _KNOTS, 10 ** (gains_db / 20)).astype(np.float32)


def roll_off(samples: Samples, low_hz: float, high_hz: float, rate: int = RATE_HZ) -> Samples:
    """A small microphone loses the bass, and a headset all of the top."""
    hz = rfftfreq(samples.shape[1], 1 / rate).astype(np.float32)
    s = 1j * hz / np.float32(low_hz)
    gains = s * s / (1 + np.float32(1.41) * s + s * s) * np.clip((high_hz - hz) / (0.1 * high_hz), 0, 1)
    return irfft(rfft(samples) * gains, samples.shape[1]).astype(np.float32)


def automatic_gain(samples: Samples, ceiling: float, recovery_db_s: float, rate: int = RATE_HZ) -> Samples:
    """Ducks within 10 ms of a peak above `ceiling`, and creeps back. Peaks come out at about 0.5."""
    hop = rate // 100
    starts = np.arange(0, samples.shape[1], hop)
    excess_db = 20 * np.log10(np.maximum(np.maximum.reduceat(np.abs(samples).max(axis=0), starts) / ceiling, 1))
    recovered_db = recovery_db_s * starts / rate
    duck_db = np.maximum.accumulate(excess_db + recovered_db) - recovered_db
    gains = np.interp(np.arange(samples.shape[1]), starts + hop, 10 ** (-duck_db / 20)) * 0.5 / ceiling
    return np.clip(samples * gains.astype(np.float32), -1, 1)


def suppress_noise(samples: Samples, depth_db: float, follow_s: float, rate: int = RATE_HZ) -> Samples:
    """Turns down each band that is not above its own recent level: steady noise, and in time a steady tone too."""
    size = 2 * (rate // 125)
    bins = stft(samples, nperseg=size)[2]
    power, gains = np.abs(bins) ** 2, np.empty(bins.shape, np.float32)
    noise, gain, least = power[..., 1:12].mean(axis=-1) + 1e-20, 0, 10 ** (-depth_db / 20)
    for frame in range(bins.shape[-1]):
        now = power[..., frame] + 1e-20
        noise += (np.minimum(now, 30 * noise) - noise) * (size / 2 / rate / follow_s)
        gain = 0.6 * gain + 0.4 * np.maximum(1 - 4 * noise / now, least)
        gains[..., frame] = gain
    return istft(bins * gains, nperseg=size)[1][:, : samples.shape[1]].astype(np.float32)


def spoil(rng: Generator, samples: Samples) -> Samples:
    """Passes sound through one random device."""
    if len(samples) > 1:
        samples = samples * 10 ** (rng.normal(0, 1.5, (len(samples), 1)) / 20).astype(np.float32)
    if rng.random() < 0.35:
        samples = roll_off(samples, between(rng, 40, 280), rng.choice([4000, 6000, 9000], p=[0.2, 0.1, 0.7]))
    if rng.random() < 0.06:
        samples = suppress_noise(samples, rng.uniform(8, 30), between(rng, 0.5, 5))
    if rng.random() < 0.15:
        return automatic_gain(samples, between(rng, 0.01, 0.2), between(rng, 3, 40))
    gain_db = rng.uniform(-10, 10) if rng.random() < 0.85 else rng.uniform(10, 24)
    return np.clip(samples * np.float32(10 ** (gain_db / 20)), -1, 1)
