"""A small formant synthesiser. It reads words letter by letter, which is enough for "flip flap flop" and "tweet"."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from flipper.events import Samples
from flipper.simulator.sounds import Wave, at_level, between, resonance, shaped

CALL_DB = 72  # a raised voice; an assumption, like the other levels
GLIDE_S = 0.035  # how long the mouth takes from one shape to the next
SWITCH_S = 0.008  # how long the voice or the breath takes to start or stop
HIGHEST_HZ = 6000
BANDWIDTHS_HZ = (90, 120, 170, 250)
FOURTH_FORMANT_HZ = 3400


@dataclass(frozen=True)
class _Phone:
    lasts: float  # against the others of its word
    formants_hz: tuple[float, float, float]  # of a man's mouth
    voice: float = 0.0
    breath: float = 0.0


_SHUT_LIPS, _TEETH = (300, 900, 2200), (350, 1700, 2600)
_SPELLINGS = {
    "ee": [_Phone(16, (270, 2290, 3010), 0.8)],
    "oo": [_Phone(18, (300, 870, 2240), 0.8)],
    "i": [_Phone(8, (390, 1990, 2550), 0.9)],
    "e": [_Phone(9, (530, 1840, 2480), 1.0)],
    "a": [_Phone(11, (660, 1720, 2410), 1.0)],
    "o": [_Phone(11, (640, 960, 2440), 1.0)],
    "u": [_Phone(9, (640, 1190, 2390), 1.0)],
    "l": [_Phone(4, (360, 1100, 2700), 0.55)],
    "r": [_Phone(5, (380, 1100, 1500), 0.55)],
    "w": [_Phone(5, (300, 650, 2200), 0.5)],
    "y": [_Phone(5, (270, 2200, 3000), 0.5)],
    **{letter: [_Phone(7, (250, 1000, 2200), 0.3)] for letter in "mn"},
    **{letter: [_Phone(6, _SHUT_LIPS, breath=0.1)] for letter in "fvh"},
    **{letter: [_Phone(9, _TEETH, breath=0.3)] for letter in "szxj"},
    **{letter: [_Phone(5, _SHUT_LIPS), _Phone(1, _SHUT_LIPS, breath=0.1)] for letter in "pb"},
    **{letter: [_Phone(4, _TEETH), _Phone(2, _TEETH, breath=0.2)] for letter in "tdkcgq"},
}


def say(words: str, rng: Generator, voice: int, lasts_s: float, rate: int) -> Samples:
    """One dry take, shape (n,), that begins at sample 0. The voice fixes the pitch and the size of the mouth."""
    own = np.random.default_rng(voice)
    pitch_hz = between(own, 100, 310)
    size = (pitch_hz / 100) ** 0.25 * own.uniform(0.96, 1.04)
    phones = [phone for letters in re.findall("ee|oo|[a-z]", words.lower()) for phone in _SPELLINGS[letters]]
    phones = phones or _SPELLINGS["a"]
    if not (phones[0].voice or phones[0].breath):
        phones = phones[1:]  # a stop's silence is before the word begins
    shares = np.cumsum([phone.lasts * np.exp(rng.normal(0, 0.06)) for phone in phones])
    progress = np.linspace(0, 1, round(lasts_s * rate), endpoint=False)
    current = np.searchsorted(shares / shares[-1], progress, side="right")

    def track(values: list[float], over_s: float) -> Wave:
        width = max(1, round(over_s * rate))
        sums = np.cumsum(np.pad(np.array(values)[current], (width // 2 + 1, width - width // 2 - 1), "edge"))
        return np.asarray((sums[width:] - sums[:-width]) / width)

    formants_hz = [size * track([phone.formants_hz[i] for phone in phones], GLIDE_S) for i in range(3)]
    tune_hz = pitch_hz * np.exp(rng.normal(0, 0.03) + rng.normal(0.2, 0.04) * (0.5 - progress))
    voiced = _voiced(tune_hz, [*formants_hz, np.full(len(progress), size * FOURTH_FORMANT_HZ)], rate)
    air = shaped(rng.standard_normal(len(progress)), rate, lambda hz: resonance(hz, 3500 * size, 0.5))
    wave = voiced * track([phone.voice for phone in phones], SWITCH_S)
    wave += air / air.std() * track([phone.breath + 0.02 * phone.voice for phone in phones], SWITCH_S)
    return at_level(wave * np.minimum((1 - progress) * lasts_s / SWITCH_S, 1), CALL_DB, rate)


def _voiced(tune_hz: Wave, formants_hz: list[Wave], rate: int) -> Wave:
    """The harmonics of the vocal folds, each as loud as the moving formants make it. It keeps one loudness."""
    every = max(1, rate // 400)  # formants move slowly, so their gains are worked out 400 times a second
    numbers = np.arange(1, int(min(HIGHEST_HZ, 0.45 * rate) / tune_hz.max()) + 1)
    hz = numbers[:, None] * tune_hz[::every]
    gains = 1 / np.hypot(1, hz / 700)
    for centre_hz, bandwidth_hz in zip(formants_hz, BANDWIDTHS_HZ, strict=True):
        centre = centre_hz[::every]
        gains *= centre**2 / np.hypot(centre**2 - hz**2, bandwidth_hz * hz)
    gains /= np.sqrt(np.sum(gains**2, axis=0) / 2)
    phase, samples = 2 * np.pi * np.cumsum(tune_hz) / rate, np.arange(len(tune_hz))
    harmonics = (
        np.interp(samples, samples[::every], gain) * np.sin(n * phase) for n, gain in zip(numbers, gains, strict=True)
    )
    return np.asarray(sum(harmonics))
