"""Toots, whistles and blows as children make them: wet, breathy, sputtering and out of tune."""

import numpy as np
from numpy.random import Generator

from flipper.events import Samples
from flipper.hearing.spectra import RATE_HZ
from flipper.simulator.sounds import Wave, between, convolve, resonance, shaped
from training.onsets.clatter import band_noise, times, unit, wander

LONGEST_SPUTTER_S = 0.055  # a longer silence is a break, and what follows it is another toot


def _mouth(rng: Generator, wave: Wave, low_hz: float, high_hz: float, sharpest: float = 6) -> Wave:
    peaks = [(between(rng, low_hz, high_hz), between(rng, 0.7, sharpest), between(rng, 0.15, 1)) for _ in range(3)]
    return unit(shaped(wave, RATE_HZ, lambda hz: sum(gain * resonance(hz, at, q) for at, q, gain in peaks)))


def _breath(rng: Generator, t: Wave, attack_s: float) -> Wave:
    """How hard the lungs push: it rises, wavers and runs out."""
    pressure = between(rng, 0.08, 0.45) * wander(rng, t, between(rng, 5, 25)) - rng.normal(1, 2) * np.minimum(t, 0.35)
    return np.exp(pressure) * np.minimum(0.1 + t / attack_s, 1) * np.minimum((t[-1] - t) / between(rng, 0.02, 0.1), 1)


def _cycles(rng: Generator, t: Wave, usual_hz: float, jitter: float) -> Wave:
    """How many times a valve has opened. Its pitch slides, and may jump to another mode."""
    slide = rng.normal(-0.2, 0.9) * np.minimum(t, 0.4) + between(rng, 0.01, 0.15) * wander(rng, t, between(rng, 5, 30))
    slide += (rng.random() < 0.25) * rng.normal(0, 0.4) * (t > rng.uniform(0, t[-1]))
    return np.cumsum(usual_hz * np.exp(slide + jitter * wander(rng, t, usual_hz))) / RATE_HZ


def _voice(rng: Generator, t: Wave) -> Wave:
    hz = between(rng, 95, 420) * np.exp(rng.normal(0, 0.4) * np.minimum(t, 0.4) + 0.03 * wander(rng, t, 8))
    return np.diff(np.floor(np.cumsum(hz) / RATE_HZ), prepend=0)


def sputters(rng: Generator, t: Wave) -> Wave:
    """Gains for a sound that catches for a moment, and goes on."""
    gains = np.ones(len(t))
    for at_s in rng.uniform(0.06, t[-1], 1 + rng.poisson(3 * t[-1])):
        edge = np.clip((rng.uniform(0.008, LONGEST_SPUTTER_S / 2) - np.abs(t - at_s)) / 0.006, 0, 1)
        gains = np.minimum(gains, 1 - rng.uniform(0.6, 1) * edge)
    return gains


def raspberry(rng: Generator) -> Wave:
    """The tongue or the lips are a valve, which the breath blows open. Each closing pops, and each opening sprays."""
    t = times(rng.choice([0.3, 0.45, 0.7, 1.4]))
    slack = rng.random() < 0.35  # loose lips trill slowly, and a tongue between them buzzes
    cycles = _cycles(rng, t, between(rng, 15, 48) if slack else between(rng, 45, 330), between(rng, 0.02, 0.4))
    count, duty = cycles.astype(int), rng.uniform(0.2, 0.75)
    sizes = np.exp(rng.normal(0, between(rng, 0.08, 0.6), count[-1] + 1))[count]
    opening = sizes * np.abs(np.sin(np.pi * np.minimum(cycles % 1 / duty, 1) ** between(rng, 0.4, 2.5)))
    pops = np.diff(opening, 2, prepend=[0, 0]) if rng.random() < 0.5 else np.diff(count, prepend=-1) * sizes
    spray = rng.standard_normal(len(t)) * (opening + between(rng, 0.02, 0.5)) * np.exp(0.4 * wander(rng, t, 25))
    bubbles = (rng.random(len(t)) < between(rng, 30, 600) / RATE_HZ) * rng.standard_normal(len(t)) * (opening + 0.2)
    wave = (
        between(rng, 0.2, 1) * _mouth(rng, pops, 90, rng.choice([500, 1200, 3000]))
        + between(rng, 0.05, 1.5) * _mouth(rng, spray, rng.choice([300, 900]), 7000, 4)
        + between(rng, 0.01, 0.5) * _mouth(rng, bubbles, 1000, 6000, 12)
        + between(rng, 0.02, 1) * unit(shaped(np.gradient(opening), RATE_HZ, lambda hz: 1 / (1 + 1j * hz / 300)))
    )
    if rng.random() < (0.45 if slack else 0.2):
        voice = _voice(rng, t)
        hum = unit(shaped(voice, RATE_HZ, lambda hz: resonance(hz, between(rng, 150, 350), 2) ** 2))
        wave = wave + between(rng, 0.3, 3) * (_mouth(rng, voice * opening**2, 350, 2800) + between(rng, 0.1, 0.9) * hum)
    wave = unit(wave * (sputters(rng, t) if rng.random() < 0.35 else 1))
    if rng.random() < 0.35:  # air escapes before the flapping starts, or when it fails
        air = _mouth(rng, rng.standard_normal(len(t)), 500, 6000, 2)
        flapping = np.clip((t - rng.uniform(0, 0.04)) / 0.015, 0, 1) * np.clip(1.3 + wander(rng, t, 7), 0.15, 1)
        wave = wave * flapping + between(rng, 0.15, 0.7) * air * (1.1 - flapping)
    if rng.random() < 0.3:  # the lips burst apart
        wave = wave + between(rng, 0.1, 0.6) * _mouth(rng, rng.standard_normal(len(t)) * np.exp(-t / 0.006), 80, 2500)
    return wave * _breath(rng, t, between(rng, 0.003, 0.06))


def poor_whistle(rng: Generator) -> Wave:
    """Mostly breath. The tone comes late, wobbles, fades and comes back."""
    t, usual_hz = times(rng.choice([0.35, 0.5, 0.9, 1.5])), between(rng, 800, 3200)
    tune = rng.normal(0, 0.12) * wander(rng, t, between(rng, 2, 7)) + between(rng, 0.003, 0.025) * wander(rng, t, 40)
    phase = 2 * np.pi * np.cumsum(usual_hz * np.exp(tune + rng.normal(-0.08, 0.12) * np.exp(-t / 0.06))) / RATE_HZ
    overtones = between(rng, 0.003, 0.15)
    tone = sum(overtones ** (0.6 * n + 0.4 * (n > 0)) * np.sin((n + 1) * phase) for n in range(int(6500 / usual_hz)))
    caught = np.clip((t - rng.uniform(-0.03, 0.05)) / 0.03, 0, 1) * np.clip(1 + 0.6 * wander(rng, t, 12), 0.08, 1.3)
    ringing = band_noise(rng, t, between(rng, 20, 120), 0.5) * np.sin(phase)
    air = _mouth(rng, rng.standard_normal(len(t)), 500, 6000, 2)
    wave = unit(tone * caught * (sputters(rng, t) if rng.random() < 0.3 else 1))
    wave += between(rng, 0.08, 1.2) * unit(ringing) + between(rng, 0.05, 0.9) * air
    return wave * _breath(rng, t, between(rng, 0.012, 0.07))


def blow(rng: Generator) -> Wave:
    """Pursed lips with no tone: the mouth's one resonance only colours the breath, and arches as the lips move."""
    t, usual_hz = times(rng.uniform(0.3, 0.8)), between(rng, 800, 2600)
    hz = usual_hz * np.exp(np.interp(t / t[-1], [0, 0.3, 1], [0, rng.uniform(-0.05, 0.35), rng.uniform(-0.5, 0.1)]))
    ringing = band_noise(rng, t, between(rng, 80, 500), 0.6) * np.sin(2 * np.pi * np.cumsum(hz) / RATE_HZ)
    air = _mouth(rng, rng.standard_normal(len(t)), 400, 5000, 5)
    wind = unit(band_noise(rng, t, between(rng, 40, 200), 0.7))
    wave = unit(ringing) + between(rng, 0.15, 1.5) * air + between(rng, 0.01, 0.6) * wind
    return wave * _breath(rng, t, between(rng, 0.015, 0.12)) * (1 - t / t[-1]) ** rng.uniform(0, 1)


def hiss(rng: Generator) -> Wave:
    """A jet against the teeth, with nothing below the front cavity's resonance."""
    t, lowest_hz = times(rng.uniform(0.35, 1.0)), between(rng, 2000, 6500)
    air = _mouth(rng, rng.standard_normal(len(t)), lowest_hz, 7800, 8)
    air = unit(shaped(air, RATE_HZ, lambda hz: between(rng, 0.03, 0.4) + 1 / (1 + (lowest_hz / (hz + 1)) ** 6)))
    return air * _breath(rng, t, between(rng, 0.02, 0.15)) ** 0.7


def wobbled(rng: Generator, samples: Samples) -> Samples:
    """The same sound with another tune."""
    t = np.arange(len(samples)) / RATE_HZ
    pace = between(rng, 0.02, 0.15) * wander(rng, t, between(rng, 2, 10)) + rng.normal(0, 0.5) * np.minimum(t, 0.4)
    places = np.cumsum(np.exp(pace * np.minimum(t / 0.1, 1)))
    return np.interp(places[places < len(t)], np.arange(len(t)), samples).astype(np.float32)


def gusty(rng: Generator, toot: Samples) -> Samples:
    """A toot whose breath reaches the microphone, and rumbles louder than the flapping."""
    t = np.arange(len(toot)) / RATE_HZ
    corner_hz, order = between(rng, 90, 450), rng.uniform(1.5, 3)
    wind = unit(shaped(rng.standard_normal(len(t)), RATE_HZ, lambda hz: 1 / (1 + (hz / corner_hz) ** order)))
    breath = np.sqrt(np.abs(convolve(toot**2, np.hanning(320)))[160 : 160 + len(t)])
    gusts = unit(wind * np.sqrt(breath) * np.exp(0.4 * wander(rng, t, 15)))
    return np.asarray(unit(toot) * between(rng, 0.06, 1) + gusts, np.float32)


def wetted(rng: Generator, toot: Samples) -> Samples:
    """A recorded toot with more spray, or with a catch in it."""
    t = np.arange(len(toot)) / RATE_HZ
    flaps = np.abs(convolve(np.abs(np.diff(toot, prepend=0)), np.hanning(int(between(rng, 12, 100)))))[: len(t)]
    spray = _mouth(rng, rng.standard_normal(len(t)) * flaps ** rng.uniform(0.7, 2), 600, 7000, 3)
    wet = unit(toot) + between(rng, 0.1, 1.3) * spray
    return np.asarray(wet * (sputters(rng, t) if rng.random() < 0.4 and t[-1] > 0.15 else 1), np.float32)
