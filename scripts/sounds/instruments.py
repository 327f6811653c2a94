"""A small additive synthesiser.

The dealer listens while music plays, so no note may resemble an action. Each swells in (a slap or a clap starts at
once), has several strong harmonics (a whistle is one pure tone), and holds its pitch with no noise (a toot flutters).
"""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .library import RATE

Wave = NDArray[np.float64]

_STEPS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}


@dataclass(frozen=True)
class Instrument:
    harmonics: tuple[float, ...]  # laptop speakers lose the lowest, so the next few must carry the tune
    attack_s: float
    decay: float  # per second, of the fundamental
    dulling: float = 0.0  # how much faster each further harmonic decays
    swell: float = 0.0  # how much later each further harmonic comes in, as a share of the attack
    release_s: float = 0.06
    vibrato: float = 0.0  # in semitones
    slide: float = 0.0  # semitones over the length of a note


REED = Instrument((1, 0.95, 0.8, 0.65, 0.45, 0.3, 0.2, 0.12, 0.07), 0.035, 1.2)
CLARINET = Instrument((1, 0.45, 0.85, 0.3, 0.5, 0.12, 0.2), 0.045, 0.7, vibrato=0.06)
BRASS = Instrument((0.8, 1, 0.9, 0.75, 0.6, 0.45, 0.3, 0.2, 0.12), 0.03, 0.6, swell=0.3, vibrato=0.05)
TROMBONE = Instrument((0.7, 1, 0.9, 0.6, 0.4, 0.25, 0.12), 0.04, 1.0, swell=0.4, slide=-0.8)
HARP = Instrument((1, 0.9, 0.65, 0.45, 0.25, 0.15), 0.02, 4.0, dulling=0.7, release_s=0.12)
PIANO = Instrument((1, 0.8, 0.5, 0.35, 0.15), 0.03, 2.5, dulling=0.5, release_s=0.1)
BASS = Instrument((1, 0.7, 0.35, 0.15), 0.04, 2.2, dulling=0.6, release_s=0.1)


def played(instrument: Instrument, score: str, beat_s: float, highest_hz: float = 5000.0) -> Wave:
    """A score is notes such as C4, F#3 or the chord C4+E4, and rests (-). One ending in :3 lasts three beats."""
    notes = [(token.partition(":")[0], float(token.partition(":")[2] or 1)) for token in score.replace("|", "").split()]
    starts_s = beat_s * np.cumsum([0, *(beats for _, beats in notes)])
    wave = np.zeros(round((starts_s[-1] + instrument.release_s) * RATE) + 2)
    for (chord, beats), start_s in zip(notes, starts_s, strict=False):
        for name in chord.split("+") if chord != "-" else ():
            note = _note(instrument, _hz(name), beats * beat_s * 0.9, highest_hz) / (1 + chord.count("+")) ** 0.5
            wave[round(start_s * RATE) :][: len(note)] += note
    return wave


def together(*parts: Wave) -> Wave:
    length = max(len(part) for part in parts)
    wave: Wave = np.sum([np.pad(part, (0, length - len(part))) for part in parts], axis=0)
    return wave


def _hz(name: str) -> float:
    parts = re.fullmatch(r"([A-G])([#b]?)(\d)", name)
    assert parts, name
    semitones = _STEPS[parts[1]] + {"#": 1, "b": -1, "": 0}[parts[2]] + 12 * (int(parts[3]) - 4) - 9
    return float(440 * 2 ** (semitones / 12))


def _note(instrument: Instrument, hz: float, held_s: float, highest_hz: float) -> Wave:
    time_s = np.arange(round((held_s + instrument.release_s) * RATE)) / RATE
    bend = instrument.slide * time_s / held_s + instrument.vibrato * np.sin(2 * np.pi * 5 * time_s)
    phase = 2 * np.pi * np.cumsum(hz * 2 ** (bend / 12)) / RATE
    wave = np.zeros_like(time_s)
    for step, strength in enumerate(instrument.harmonics[: int(highest_hz / hz)]):
        rise = _ramp(time_s / (instrument.attack_s * (1 + instrument.swell * step)))
        fall = np.exp(-instrument.decay * (1 + instrument.dulling * step / 2) * time_s)
        # Harmonics in step would pile up into a train of clicks, so their phases are spread.
        wave += strength * rise * fall * np.sin((step + 1) * phase + 0.4 * (step + 1) ** 2)
    shaped: Wave = wave * _ramp((time_s[-1] - time_s) / instrument.release_s) / np.linalg.norm(instrument.harmonics)
    return shaped


def _ramp(share: Wave) -> Wave:
    ramp: Wave = np.sin(share.clip(0, 1) * np.pi / 2) ** 2
    return ramp
