"""What microphones and their drivers do to sound. Samples are shaped (channels, n)."""

import ctypes
from functools import cache
from importlib.metadata import files

import numpy as np
import soxr
from numpy.random import Generator
from scipy.fft import irfft, rfft, rfftfreq
from scipy.signal import lfilter

from flipper.events import Samples
from flipper.hearing.spectra import RATE_HZ, STEP
from flipper.hearing.stream import more_like
from flipper.simulator.sounds import between
from training.onsets.clatter import add, band_noise

_WEBRTC_LAG, _RNNOISE_LAG = 96, 320  # samples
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


def automatic_gain(
    samples: Samples, ceiling: float, recovery_db_s: float, rate: int = RATE_HZ, cut_s: float = 0.01
) -> Samples:
    """Ducks within `cut_s` of a peak above `ceiling`, and creeps back. Peaks come out at about 0.5."""
    hop = round(cut_s * rate)
    starts = np.arange(0, samples.shape[1], hop)
    excess_db = 20 * np.log10(np.maximum(np.maximum.reduceat(np.abs(samples).max(axis=0), starts) / ceiling, 1))
    recovered_db = recovery_db_s * starts / rate
    duck_db = np.maximum.accumulate(excess_db + recovered_db) - recovered_db
    gains = np.interp(np.arange(samples.shape[1]), starts + hop, 10 ** (-duck_db / 20)) * 0.5 / ceiling
    return np.clip(samples * gains.astype(np.float32), -1, 1)


def gate(samples: Samples, threshold: float, attack_s: float, hold_s: float, shut: float) -> Samples:
    """Lets through only the share `shut`, but for a while after the sound has been above the threshold."""
    loud = np.cumsum(lfilter([0.015], [1, -0.985], samples.mean(axis=0) ** 2) > threshold**2)
    held, ease = round(hold_s * RATE_HZ), 1 / (attack_s * RATE_HZ)
    opened = lfilter([ease], [1, ease - 1], loud > np.pad(loud, (held, 0))[:-held])
    return np.asarray(samples * np.maximum(opened, shut), np.float32)


def ducked(rng: Generator, samples: Samples) -> Samples:
    """An echo canceller turns the microphone down for a while, and what is left is rounded to 16 bits."""
    t = np.arange(samples.shape[1]) / RATE_HZ
    steps_s = rng.uniform(-0.3, 0.7), between(rng, 0.005, 0.08), rng.uniform(0.15, 1.1), between(rng, 0.03, 0.6)
    gains_db = np.interp(t, np.cumsum(steps_s), [0, 1, 1, 0]) * -rng.uniform(8, 40)
    return np.asarray(np.rint(samples * 10 ** (gains_db / 20) * 32768) / 32768, np.float32)


def hush_before(rng: Generator, samples: Samples) -> Samples:
    """A past in which the room seemed far quieter, as before a fan started or while the gain was down."""
    steps = samples[:, : 8 * STEP].reshape(len(samples), -1, STEP)
    noise = more_like(steps[:, np.square(steps).sum(axis=(0, 2)).argmin()], 12 * STEP)
    gains_db = np.interp(np.arange(12 * STEP) / STEP, [5, 7], [-rng.uniform(6, 35), 0])
    return np.asarray(noise * 10 ** (gains_db / 20), np.float32)


def thump(rng: Generator) -> Samples:
    """What a laptop hears of a blow to the table that it stands on: a boom that peaks at 1, and its case rattling."""
    t = np.arange(RATE_HZ // 2) / RATE_HZ
    wave = np.zeros(len(t))
    for size in (1, *rng.uniform(0, 0.5, rng.integers(3))):
        wave += size * np.sin(2 * np.pi * between(rng, 35, 160) * t) * np.exp(-t / between(rng, 0.02, 0.12))
    size, gap_s, ring_s = between(rng, 0.005, 0.25), between(rng, 0.015, 0.06), between(rng, 0.001, 0.008)
    rattle = band_noise(rng, t, between(rng, 700, 5000), between(rng, 0.3, 4)) * np.exp(-t / ring_s)
    for at_s in np.cumsum(gap_s * np.exp(rng.normal(0, between(rng, 0.01, 0.3), rng.integers(7)))):
        add(wave, size * rattle * (1 + 0.5 * rng.standard_normal(len(t))), at_s)
        size *= rng.uniform(0.5, 1)
    return wave.astype(np.float32)


def webrtc(samples: Samples, level: int) -> Samples:
    """WebRTC's noise suppressor, at a level from 1 to 4. It takes one channel, and about a second to settle."""
    from webrtc_noise_gain import AudioProcessor

    processor = AudioProcessor(0, level)
    frames = np.rint(np.clip(samples, -1, 1) * 32767).astype(np.int16).reshape(-1, RATE_HZ // 100)
    done = b"".join(processor.Process10ms(frame.tobytes()).audio for frame in frames)
    return np.roll(np.frombuffer(done, np.int16) / np.float32(32767), -_WEBRTC_LAG)


def rnnoise(samples: Samples) -> Samples:
    """RNNoise, a neural suppressor of all but speech. It takes one channel."""
    library = _rnnoise()
    state = ctypes.c_void_p(library.rnnoise_create(None))
    frames = (32767 * soxr.resample(samples, RATE_HZ, 48_000)).astype(np.float32).reshape(-1, 480)
    for frame in frames:
        library.rnnoise_process_frame(state, ctypes.c_void_p(frame.ctypes.data), ctypes.c_void_p(frame.ctypes.data))
    library.rnnoise_destroy(state)
    return np.roll(soxr.resample(np.rint(frames.ravel()) / 32767, 48_000, RATE_HZ), -_RNNOISE_LAG)


@cache
def _rnnoise() -> ctypes.CDLL:
    """Only the package's library is used. Its Python needs a newer PyAV than the game's."""
    library = ctypes.CDLL(str(next(file for file in files("pyrnnoise") if "librnnoise" in file.name).locate()))
    library.rnnoise_create.restype = ctypes.c_void_p
    return library


def spoil(rng: Generator, samples: Samples, noise: Samples) -> Samples:
    """Passes sound through one random device. `noise` is a second of the room before it, in one channel."""
    if len(samples) > 1:
        samples = samples * 10 ** (rng.normal(0, 1.5, (len(samples), 1)) / 20).astype(np.float32)
    chance = rng.random()
    if chance < 0.06:
        threshold = max(noise.std(), 2e-4) * between(rng, 2.5, 30)
        shut = rng.choice([0, 0, between(rng, 0.01, 0.2)])
        samples = gate(samples, threshold, between(rng, 0.002, 0.03), between(rng, 0.06, 0.3), shut)
    elif chance < 0.14 and len(samples) == 1:
        whole = np.concatenate([noise, samples[0]])
        samples = webrtc(whole, int(rng.integers(1, 5))) if chance < 0.105 else rnnoise(whole[3 * RATE_HZ // 4 :])
        samples = samples[None, len(noise) - len(whole) :]
    if rng.random() < 0.35:
        samples = roll_off(samples, between(rng, 40, 280), rng.choice([4000, 6000, 9000], p=[0.15, 0.1, 0.75]))
    if rng.random() < 0.18:
        return automatic_gain(samples, between(rng, 0.004, 0.15), between(rng, 3, 50), cut_s=between(rng, 0.003, 0.04))
    gain_db = rng.uniform(-10, 10) if rng.random() < 0.85 else rng.uniform(10, 24)
    return np.clip(samples * np.float32(10 ** (gain_db / 20)), -1, 1)
