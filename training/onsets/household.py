"""The sounds of a home that are most like an action: cards, dice, crackling, creaks, squeals, birds and beeps."""

import numpy as np
from numpy.random import Generator

from flipper.events import Samples
from flipper.hearing.spectra import RATE_HZ
from flipper.simulator.sounds import Wave, between, convolve, resonance, shaped
from training.onsets.clatter import add, band_noise, harmonics, times, unit, wander


def _ringing(rng: Generator, low_hz: float, high_hz: float, longest_s: float) -> Wave:
    """A small hard thing, struck once."""
    t, ring_s = times(5 * longest_s), between(rng, longest_s / 8, longest_s)
    modes = (
        rng.normal()
        * np.sin(2 * np.pi * between(rng, low_hz, high_hz) * t)
        * np.exp(-t / (ring_s * rng.uniform(0.3, 1)))
        for _ in range(rng.integers(3, 10))
    )
    return unit(sum(modes)) + between(rng, 0.1, 1.5) * unit(rng.standard_normal(len(t)) * np.exp(-t / 0.001))


def _struck(rng: Generator, times_s: Wave, strengths: Wave, things: list[Wave]) -> Wave:
    wave = np.zeros(round((times_s.max() + 0.1) * RATE_HZ))
    for at_s, strength in zip(times_s, strengths, strict=True):
        add(wave, strength * things[rng.integers(len(things))], at_s)
    return wave


def card(rng: Generator) -> Wave:
    """It slides off the pack, snaps, and lands with a pat."""
    t, lands_s = times(0.6), between(rng, 0.01, 0.25)
    rubbing = np.exp(between(rng, 0.2, 1) * wander(rng, t, between(rng, 30, 400)))
    slide = band_noise(rng, t, between(rng, 1200, 6000), 0.6) * rubbing
    wave = between(rng, 0.05, 2) * unit(
        slide * np.exp(-(((t - rng.uniform(0.5, 1.2) * lands_s) / (0.5 * lands_s)) ** 2))
    )
    for at_s in lands_s + np.append(0, rng.uniform(-lands_s, 0.06, rng.integers(4))):
        snap = band_noise(rng, t, between(rng, 900, 6000), between(rng, 0.5, 2)) * np.exp(
            -t / between(rng, 0.001, 0.012)
        )
        pat = band_noise(rng, t, between(rng, 80, 700), 1.2) * np.exp(-t / between(rng, 0.004, 0.025))
        add(wave, between(rng, 0.2, 1) * (unit(snap) + between(rng, 0.03, 2) * unit(pat)), at_s)
    return wave


def gathering(rng: Generator) -> Wave:
    """A pile is swept together, or cards are dealt onto it."""
    count = int(rng.integers(3, 9))
    times_s = np.cumsum(rng.exponential(between(rng, 0.04, 0.2), count))
    return _struck(rng, times_s - times_s[0], np.exp(rng.normal(0, 0.5, count)), [card(rng) for _ in range(3)])


def squaring(rng: Generator) -> Wave:
    """A stack's edge is tapped on the table a few times. The top knocks, and the cards patter down after it."""
    t, count = times(0.1), int(rng.integers(1, 5))
    knock = unit(_ringing(rng, 130, between(rng, 600, 2500), 0.02))
    centre_hz, settle_s = between(rng, 1200, 5000), between(rng, 0.002, 0.025)
    taps = []
    for _ in range(3):
        edges = band_noise(rng, t, centre_hz, 0.8) * np.exp(wander(rng, t, 400) - t / settle_s)
        taps.append(knock + between(rng, 0.2, 2) * unit(edges))
    return _struck(rng, np.arange(count) * rng.uniform(0.11, 0.28), rng.uniform(0.5, 1, count), taps)


def riffle(rng: Generator) -> Wave:
    """A pack is shuffled, or a zip is pulled: a quick run of dry ticks, with no breath behind them."""
    count = int(rng.integers(12, 90))
    gaps_s = between(rng, 0.005, 0.03) * np.exp(rng.normal(0, between(rng, 0.15, 0.9), count))
    gaps_s *= np.exp(rng.normal(0, 0.6) * np.linspace(-1, 1, count))
    t, centre_hz = times(0.02), between(rng, 1500, 6000)
    ticks = [band_noise(rng, t, centre_hz * between(rng, 0.7, 1.4), 1) * np.exp(-t / between(rng, 0.0005, 0.004))]
    ticks += [ticks[0] * rng.standard_normal(len(t)) for _ in range(5)]
    strengths = np.exp(rng.normal(0, 0.5, count)) * np.hanning(count + 2)[1:-1] ** rng.uniform(0, 1)
    return _struck(rng, np.cumsum(gaps_s), strengths, ticks)


def dice(rng: Generator) -> Wave:
    """Dice, counters or a dropped spoon: each bounces ever quicker, and the table answers."""
    parts = []
    table = _ringing(rng, 120, 1500, 0.02) * between(rng, 0.03, 1.5)
    for _ in range(rng.integers(1, 5)):
        count, kept = int(rng.integers(2, 14)), rng.uniform(0.6, 0.95)
        gaps_s = between(rng, 0.02, 0.14) * kept ** np.arange(count) * np.exp(rng.normal(0, 0.3, count))
        faces = [_ringing(rng, between(rng, 900, 4000), 7600, 0.02) + table for _ in range(3)]
        parts.append(_struck(rng, np.cumsum(gaps_s), kept ** np.arange(count) * rng.uniform(0.3, 1, count), faces))
    wave = np.zeros(max(map(len, parts)))
    for part in parts:
        add(wave, part, 0)
    return wave


def crackle(rng: Generator) -> Wave:
    """A wrapper, a crisp or a frying pan: clicks of every size, with no beat."""
    t = times(between(rng, 0.2, 1.8))
    crowd = between(rng, 15, 800) * np.exp(between(rng, 0.3, 1.5) * wander(rng, t, between(rng, 4, 20)))
    wave = np.zeros(len(t))
    for _ in range(3):
        clicks = (rng.random(len(t)) < crowd / RATE_HZ / 3) * rng.standard_t(2.5, len(t))
        wave += convolve(clicks, _ringing(rng, between(rng, 250, 3000), 7600, 0.005))[: len(t)]
    return wave + 0.01 * (wave.std() + 1e-3) * rng.standard_normal(len(t))


def regrained(rng: Generator, recording: Samples) -> Wave:
    """New clatter, from the sharpest moments of a recording."""
    length = int(between(rng, 0.01, 0.08) * RATE_HZ)
    samples = np.pad(recording, (24, length))
    slopes = np.square(np.diff(recording), dtype=np.float64)
    starts = rng.choice(len(slopes), 5, p=slopes / slopes.sum())
    fade = np.minimum(np.arange(length) / 16, 1) * np.linspace(1, 0, length) ** 2
    count = int(rng.integers(2, 25))
    times_s = np.cumsum(rng.exponential(between(rng, 0.015, 0.15), count))
    grains = [unit(samples[start : start + length] * fade) for start in starts]
    return _struck(rng, times_s - times_s[0], np.exp(rng.normal(0, 0.8, count)), grains)


def creak(rng: Generator) -> Wave:
    """A hinge or a chair: it sticks and slips, and rings the same sharp modes at each slip."""
    t = times(rng.uniform(0.25, 1.2))
    hz = between(rng, 15, 900) * np.exp(between(rng, 0.1, 0.5) * wander(rng, t, between(rng, 3, 15)))
    slips = np.diff(np.floor(np.cumsum(hz) / RATE_HZ), prepend=-1)
    modes = [(between(rng, 300, 6000), between(rng, 20, 90), rng.random()) for _ in range(rng.integers(4, 12))]
    ringing = shaped(slips, RATE_HZ, lambda f: sum(gain * resonance(f, at, q) for at, q, gain in modes))
    return ringing * np.abs(np.sin(np.pi * t / t[-1])) ** 0.6


def squeal(rng: Generator) -> Wave:
    """A child's shriek or a baby's cry: as high as a whistle, but with a voice's overtones and roughness."""
    t = times(between(rng, 0.15, 1.3))
    arch = np.abs(np.sin(np.pi * (t / t[-1]) ** rng.uniform(0.4, 1)))
    rough = band_noise(rng, t, between(rng, 30, 200), 1.5) * between(rng, 0.003, 0.05)
    hz = between(rng, 380, 1900) * np.exp(rng.uniform(0, 0.45) * arch + 0.04 * wander(rng, t, 9) + rough)
    strengths = np.exp(rng.normal(0, 0.5, 16)) / np.arange(1, 17) ** rng.uniform(0, 1.3)
    voice = unit(harmonics(hz, strengths)) + between(rng, 0.003, 0.3) * unit(harmonics(hz / 2, strengths))
    formants_hz = rng.uniform([700, 1500, 3000], [1500, 2800, 4800])
    source = voice + between(rng, 0.01, 0.4) * unit(rng.standard_normal(len(t)))
    return shaped(source, RATE_HZ, lambda f: sum(resonance(f, at, 3) for at in formants_hz)) * arch ** rng.uniform(
        0.2, 1
    )


def birdsong(rng: Generator) -> Wave:
    """Chirps that are higher, shorter and swifter than lips can make."""
    wave, t, usual_hz = np.zeros(2 * RATE_HZ), times(between(rng, 0.025, 0.16)), between(rng, 2800, 6000)
    tune = np.interp(t / t[-1], np.linspace(0, 1, 4), rng.normal(0, 0.22, 4))
    tune += rng.choice([0, 0.08]) * np.sin(2 * np.pi * between(rng, 30, 120) * t)
    for at_s in np.cumsum(np.append(0, t[-1] + rng.exponential(between(rng, 0.02, 0.3), rng.integers(1, 9)))):
        hz = np.minimum(usual_hz * np.exp(tune + rng.normal(0, 0.05)), 7400)
        add(wave, harmonics(hz, np.array([1, 0.1])) * np.hanning(len(t)) ** 0.7, at_s)
    return wave


def beeps(rng: Generator) -> Wave:
    """A timer, a phone or a toy: a dead steady tone, switched on and off."""
    t, hz = times(2), between(rng, 500, 4200)
    period_s, strengths = between(rng, 0.1, 1.2), between(rng, 0.01, 0.7) ** np.arange(6)
    steps = rng.choice([1, 1, 1.26, 1.5], int(2 / period_s) + 1) if rng.random() < 0.3 else np.ones(21)
    return harmonics(hz * steps[(t / period_s).astype(int)], strengths) * (t / period_s % 1 < rng.uniform(0.3, 0.8))
