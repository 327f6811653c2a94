"""Synthesised sounds of a home that are none of the actions."""

import io
import subprocess
from collections.abc import Iterator

import numpy as np
import soundfile
import soxr
from numpy.random import Generator

from flipper.hearing.spectra import RATE_HZ
from flipper.simulator.sounds import Wave, between, resonance, shaped

LANGUAGES = ("en-us", "en-gb", "de", "fr-fr", "es", "it", "nl", "pl", "ru", "sv", "hi", "pt")
VARIANTS = ("m1", "m2", "m3", "m5", "m7", "f1", "f2", "f3", "f4", "f5", "croak", "whisper", "klatt", "klatt3")
WORDS = (
    "flip flap flop mine wait stop that is not fair I got it first no yes oh come on pick up the cards put back "
    "please take two birds bugs beans clap slap cheat quick ha ha ha shush just because top pat kick brrr right"
)


def times(length_s: float) -> Wave:
    return np.arange(round(length_s * RATE_HZ)) / RATE_HZ


def band_noise(rng: Generator, t: Wave, centre_hz: float, sharpness: float) -> Wave:
    noise = shaped(rng.standard_normal(len(t)), RATE_HZ, lambda hz: resonance(hz, centre_hz, sharpness))
    return noise / noise.std()


def unit(wave: Wave) -> Wave:
    return wave / (np.linalg.norm(wave) + 1e-20)


def wander(rng: Generator, t: Wave, per_s: float) -> Wave:
    """A random curve of about unit size, with this many turns in a second."""
    knots = np.arange(int(t[-1] * per_s) + 2)
    return np.interp(t * per_s, knots, rng.standard_normal(len(knots)))


def add(wave: Wave, part: Wave, at_s: float) -> None:
    stretch = wave[round(at_s * RATE_HZ) :][: len(part)]
    stretch += part[: len(stretch)]


def harmonics(hz: Wave, strengths: Wave) -> Wave:
    """Harmonics with the given strengths, on a pitch that may move."""
    phase = (2 * np.pi * np.cumsum(hz) / RATE_HZ).astype(np.float32)
    orders = np.arange(1, min(len(strengths), max(int(7500 / hz.max()), 1)) + 1, dtype=np.float32)
    return strengths[: len(orders)] @ np.sin(orders[:, None] * phase)


def clink(rng: Generator) -> Wave:
    """A cup, a plate or a spoon: a few high modes that ring on."""
    t, lowest_hz, ring_s = times(0.6), between(rng, 700, 4500), between(rng, 0.008, 0.2)
    wave = rng.uniform(0, 1.5) * band_noise(rng, t, between(rng, 2000, 6000), 1) * np.exp(-t / 0.002)
    for hz in [lowest_hz, *rng.uniform(lowest_hz, 7500, rng.integers(2, 16))]:
        wave += between(rng, 0.2, 1) * np.sin(2 * np.pi * hz * t) * np.exp(-t / (ring_s * rng.uniform(0.4, 1)))
    thud = band_noise(rng, t, between(rng, 120, 900), 2) * np.exp(-t / between(rng, 0.005, 0.03))
    wave = unit(wave) + between(rng, 0.01, 0.8) * unit(thud)
    for at_s in np.cumsum(rng.exponential(0.025, rng.choice([0, 0, 1, 2, 4]))):  # it bounces
        add(wave, wave * rng.uniform(-0.8, 0.8), at_s)
    return wave


def tick(rng: Generator) -> Wave:
    """A key, a switch, or a card that lands."""
    t = times(0.08)
    return band_noise(rng, t, between(rng, 2000, 7000), between(rng, 0.7, 5)) * np.exp(-t / between(rng, 0.0004, 0.008))


def footstep(rng: Generator) -> Wave:
    """A heel, then the sole, with a scuff."""
    t = times(0.4)
    wave = between(rng, 0.02, 0.4) * band_noise(rng, t, between(rng, 800, 4000), 0.6) * t / 0.04 * np.exp(-t / 0.04)
    for at_s, strength in ((0, 1), (rng.uniform(0.03, 0.13), rng.uniform(0.2, 1))):
        thud = band_noise(rng, t, between(rng, 60, 700), 1.5) * np.exp(-t / between(rng, 0.008, 0.04))
        add(wave, strength * thud * np.minimum(t / between(rng, 0.001, 0.015), 1), at_s)
    return wave


def walk(rng: Generator) -> Wave:
    wave, pace_s, step = np.zeros(3 * RATE_HZ), rng.uniform(0.3, 0.7), footstep(rng)
    for at_s in np.arange(0, 3, pace_s):
        add(wave, (unit(step) + 0.6 * unit(footstep(rng))) * between(rng, 0.4, 1), at_s)
    return wave


def rattle(rng: Generator) -> Wave:
    """Dishes being stacked, typing, or a wrapper."""
    wave, one = np.zeros(2 * RATE_HZ), (clink, tick)[rng.integers(2)]
    for at_s in np.cumsum(rng.exponential(between(rng, 0.05, 0.3), 14)):
        part = one(rng)
        add(wave, part / np.abs(part).max() * between(rng, 0.1, 1), at_s - 0.01 if at_s > 0.01 else 0)
    return wave


def rustle(rng: Generator) -> Wave:
    """Cloth, a sliding card, a cough or a sneeze: noise that rises and dies without flutter."""
    t = times(0.7)
    envelope = np.minimum(t / between(rng, 0.008, 0.15), 1) ** 2 * np.exp(-t / between(rng, 0.05, 0.25))
    colours = (band_noise(rng, t, between(rng, 300, 6000), between(rng, 0.6, 6)) * rng.random() for _ in range(3))
    return sum(colours) * envelope * (1 - t / t[-1])


def cry(rng: Generator) -> Wave:
    """A bark, a shout or a squeal: a rough voice whose pitch arches."""
    t = times(between(rng, 0.1, 0.7))
    arch = np.sin(np.pi * (t / t[-1]) ** rng.uniform(0.4, 1))
    roughness = band_noise(rng, t, between(rng, 20, 150), 1) * between(rng, 0.002, 0.06)
    hz = between(rng, 170, 950) * np.exp(rng.uniform(0, 0.4) * arch + roughness)
    source = harmonics(hz, 1 / np.arange(1, 20) ** rng.uniform(0.3, 1.2)) + between(rng, 0.02, 1) * rng.normal(
        size=len(t)
    )
    formants_hz = rng.uniform([450, 1100, 2300], [1100, 2000, 3800])
    voiced = shaped(source, RATE_HZ, lambda f: sum(resonance(f, centre, 4) * rng.random() for centre in formants_hz))
    return voiced * np.abs(arch) ** rng.uniform(0.3, 1.5)


def sneeze(rng: Generator) -> Wave:
    """Or a cough: a blast of air, with the voice somewhere in it."""
    wave = np.zeros(RATE_HZ)
    add(wave, unit(rustle(rng)), 0)
    add(wave, unit(cry(rng)) * between(rng, 0.2, 2), rng.uniform(0, 0.15))
    return wave


def scrape(rng: Generator) -> Wave:
    """A chair, a drawer or a fork: friction that sticks and slips, and rings the same few modes."""
    t = times(rng.uniform(0.3, 1))
    rubbing = rng.standard_normal(len(t)) * np.exp(between(rng, 0.1, 0.8) * band_noise(rng, t, between(rng, 4, 20), 1))
    modes = [(between(rng, 150, 5000), between(rng, 8, 60)) for _ in range(rng.integers(3, 9))]
    ringing = shaped(rubbing, RATE_HZ, lambda hz: sum(resonance(hz, *mode) for mode in modes))
    return ringing * np.maximum(np.sin(np.pi * t / t[-1]), 0) ** rng.uniform(0.2, 1)


def music(rng: Generator) -> Wave:
    """A few instruments on one beat, sometimes with drums."""
    wave, beat_s = np.zeros(4 * RATE_HZ), rng.uniform(0.12, 0.3)
    beats_s = np.arange(0, 4, beat_s)
    for _ in range(rng.integers(1, 5)):
        root_hz, beats, plucked = between(rng, 50, 520), rng.choice([1, 2, 2, 4]), rng.random() < 0.6
        strengths = rng.uniform(0.3, 1, 14) / np.arange(1, 15) ** rng.uniform(0.5, 2.2)
        t = times(beats * beat_s * rng.uniform(0.8, 2))
        envelope = np.exp(-t / between(rng, 0.08, 0.8)) if plucked else np.minimum(t / between(rng, 0.01, 0.1), 1)
        envelope *= np.minimum((t[-1] - t) / 0.03, 1) * between(rng, 0.3, 1)
        vibrato = 1 + (not plucked) * rng.uniform(0, 0.012) * np.sin(35 * t)
        for at_s in beats_s[::beats]:
            hz = root_hz * 2 ** (rng.choice([0, 2, 4, 5, 7, 9, 12, 14]) / 12)
            add(wave, harmonics(hz * vibrato, strengths) * envelope, at_s)
    if rng.random() < 0.6:
        t, loudness = times(0.3), wave.std() * between(rng, 0.7, 3)
        kick = 1.5 * harmonics(between(rng, 45, 70) * (1 + 2 * np.exp(-t / 0.02)), np.ones(1)) * np.exp(-t / 0.07)
        snare = (band_noise(rng, t, between(rng, 1500, 4000), 0.5) + np.sin(1200 * t)) * np.exp(
            -t / rng.uniform(0.03, 0.08)
        )
        hat = 0.3 * band_noise(rng, t, 7000, 2) * np.exp(-t / 0.02)
        for beat, at_s in enumerate(beats_s):
            add(wave, loudness * (kick, hat, snare, hat)[beat % 4], at_s)
    return wave


def speech(rng: Generator, count: int = 8) -> Wave:
    """Table talk, from espeak-ng."""
    options = ["-v", f"{rng.choice(LANGUAGES)}+{rng.choice(VARIANTS)}", "-p", str(rng.integers(10, 99))]
    words = " ".join(word + rng.choice(["", "", "", "!", "?"]) for word in rng.choice(WORDS.split(), count))
    command = ["espeak-ng", *options, "-s", str(rng.integers(130, 240)), "--stdout", words]
    samples, rate = soundfile.read(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))
    return soxr.resample(samples, rate, RATE_HZ)


def word(rng: Generator) -> Wave:
    """One word, which begins at once."""
    samples = speech(rng, 1)
    return samples[np.argmax(np.abs(samples) > 0.04 * np.abs(samples).max()) :][: RATE_HZ // 2]


def after_rises(samples: Wave, length_s: float) -> Iterator[tuple[int, Wave]]:
    """What follows each sharp rise in a recording, and where that is."""
    frame = RATE_HZ // 100
    levels_db = 10 * np.log10(samples[: len(samples) // frame * frame].reshape(-1, frame).var(axis=1) + 1e-12)
    last = -100
    for at in range(len(levels_db) - 15):
        before_db = levels_db[max(at - 6, 0) : at].max(initial=-120)
        rises = at - last > 30 and levels_db[at] > max(before_db + 5, levels_db.max() - 30)
        if rises and levels_db[at : at + 8].max() > max(before_db + 12, levels_db.max() - 18):
            last, piece = at, samples[at * frame :][: round(length_s * RATE_HZ)].copy()
            piece[-4 * frame :] *= np.linspace(1, 0, 4 * frame, dtype=np.float32)
            yield at, piece
