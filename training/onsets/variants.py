"""Actions beyond the usual range, so that the network is not surprised by another family's."""

import numpy as np
from numpy.random import Generator

from flipper.events import Samples
from flipper.hearing.spectra import RATE_HZ
from flipper.simulator.sounds import Wave, between, convolve, resonance, room_response, shaped
from training.onsets.clatter import band_noise, times, unit, wander


def rap(rng: Generator) -> Wave:
    """Fingers or knuckles on a small or stiff table, or a hand on a hollow box: a few modes, soon over."""
    t, lowest_hz = times(0.35), between(rng, 70, 600)
    cycles, top_hz = between(rng, 0.8, 7), between(rng, 400, 2500)
    body = np.zeros(len(t))
    for hz in [lowest_hz, *(lowest_hz * between(rng, 1.2, 6) for _ in range(rng.integers(1, 10)))]:
        decay_s = np.clip(cycles / np.sqrt(hz * lowest_hz) * between(rng, 0.6, 1.6), 0.002, 0.06)
        body += rng.normal() / (1 + (hz / top_hz) ** 2) * np.sin(2 * np.pi * hz * t) * np.exp(-t / decay_s)
    dense = band_noise(rng, t, between(rng, 150, 800), between(rng, 0.7, 3)) * np.exp(-t / between(rng, 0.004, 0.03))
    click = band_noise(rng, t, between(rng, 800, 5000), 0.7) * np.exp(-t / between(rng, 0.0004, 0.003))
    # Whatever lies loose on the table buzzes.
    buzz = band_noise(rng, t, between(rng, 1500, 5000), 0.6) * np.exp(-t / between(rng, 0.01, 0.06))
    parts = (dense, 0.05, 1.5), (click, 0.02, 0.6), (buzz, 0.002, 0.3)
    return unit(body) + sum(between(rng, low, high) * unit(part) for part, low, high in parts)


def open_hand(rng: Generator, clap: Samples) -> Wave:
    """A flat hand on wood: skin cracks as in a clap, and under it the top thuds."""
    t, lowest_hz, ring_s = times(0.35), between(rng, 60, 240), between(rng, 0.008, 0.04)
    modes_hz = lowest_hz * (1 + np.cumsum(np.append(0, rng.exponential(between(rng, 0.25, 0.9), 11))))[:, None]
    strengths = rng.normal(0, 1, modes_hz.shape) / (1 + (modes_hz / between(rng, 250, 1200)) ** 2)
    thud = (strengths * np.sin(2 * np.pi * modes_hz * t) * np.exp(-t * np.sqrt(modes_hz / lowest_hz) / ring_s)).sum(0)
    crack = np.pad(clap, (0, len(t)))[: len(t)] * np.exp(-t / between(rng, 0.004, 0.03))
    return unit(thud) + between(rng, 0.3, 1.8) * unit(crack)


def booming(rng: Generator, impact: Samples) -> Samples:
    """An impact on something loose or hollow, which bounces and rings on, and so is nearly a short toot."""
    response = room_response(rng, between(rng, 0.08, 0.6), rng.uniform(-6, 10), RATE_HZ)
    for at_s in rng.uniform(0.003, 0.035, rng.integers(4)):
        response[round(at_s * RATE_HZ)] += rng.uniform(-0.9, 0.9)
    return convolve(impact, response)[: RATE_HZ // 2]


def comic_toot(rng: Generator) -> Wave:
    """From a slow, wet splutter to a tight squeak, with a pitch that slides and breaks."""
    t = times(rng.choice([0.25, 0.45, 0.45, 1.0]))

    usual_hz = between(rng, 25, 380)
    slide = rng.normal(-0.6, 1.3) * np.minimum(t, 0.35) + rng.normal(0, 0.25) * np.exp(-t / 0.04)
    hz = np.clip(usual_hz * np.exp(slide + between(rng, 0.03, 0.25) * wander(rng, t, between(rng, 10, 40))), 15, 600)
    cycles = np.cumsum(hz) / RATE_HZ
    marks = np.cumsum(np.append(0, np.exp(rng.normal(0, between(rng, 0.015, 0.45), int(cycles[-1]) + 2))))
    places = np.searchsorted(cycles, marks[marks < cycles[-1]])
    flaps = np.zeros(len(t))
    flaps[places] = np.exp(rng.normal(0, between(rng, 0.08, 0.7), len(places)))
    flaps[places[1::2]] *= rng.choice([1, 1, rng.uniform(0.3, 1)])

    def coloured(wave: Wave, low_hz: float, high_hz: float) -> Wave:
        peaks = [(between(rng, low_hz, high_hz), between(rng, 0.7, 7), between(rng, 0.15, 1)) for _ in range(3)]
        top_hz = between(rng, high_hz / 3, 9000)
        return unit(
            shaped(wave, RATE_HZ, lambda f: sum(g * resonance(f, at, q) for at, q, g in peaks) / (1 + 1j * f / top_hz))
        )

    first = coloured(flaps, 70, rng.choice([400, 1200, 3000]))
    second = coloured(flaps, 150, 3000)
    spurt = np.exp(-t[:400] * usual_hz / between(rng, 0.03, 0.3))
    spray = coloured(rng.standard_normal(len(t)) * convolve(flaps, spurt)[: len(t)], 500, 6000)
    wave = (
        first
        + between(rng, 0.05, 0.8) * second * wander(rng, t, 15)
        + between(rng, 0.01, 1.5) * spray * np.exp(0.5 * wander(rng, t, 20))
    )
    loudness = np.exp(
        between(rng, 0.1, 0.5) * wander(rng, t, between(rng, 8, 30)) - rng.normal(1.5, 2.5) * np.minimum(t, 0.3)
    )
    return wave * loudness * np.minimum(0.1 + t / between(rng, 0.003, 0.06), 1) * np.minimum((t[-1] - t) / 0.03, 1)
