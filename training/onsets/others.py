"""The sounds that are no action. Those that fool the network are drawn more often."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from flipper.events import SLAP
from flipper.hearing.network import KNOCK, NAMED
from flipper.hearing.spectra import RATE_HZ
from training.onsets.material import Clip, Material

# How often each kind comes, and its range of loudness in dB SPL.
RECORDED = {
    "speech": (20, 58, 78),
    "laugh": (16, 60, 82),
    "baby cry": (7, 60, 80),
    "sneeze": (7, 62, 80),
    "dog": (6, 58, 80),
    "dishes": (9, 58, 77),
    "footsteps": (6, 57, 76),
    "music": (5, 55, 76),
    "cutlery": (4, 58, 77),
    "drawer": (4, 58, 76),
    "eating": (4, 55, 75),
    "pages": (4, 56, 76),
    "door": (4, 57, 76),
    "cooking": (3, 55, 75),
    "cards": (5, 57, 76),
    "chopping": (3, 57, 76),
}
USUAL = (1.7, 58, 77)
MADE = {
    "speech": (4, 58, 76),
    "word": (7, 58, 78),
    "talk": (1, 58, 76),
    "laugh": (1, 60, 80),
    "music": (3, 55, 76),
    "rattle": (2, 56, 76),
    "clink": (4, 56, 78),
    "tick": (1, 48, 72),
    "footstep": (3, 54, 75),
    "walk": (3, 56, 75),
    SLAP: (4, 54, 70),  # too faint to be one: a knee, or a cup put down
    "sneeze": (3, 62, 80),
    "scrape": (2, 56, 76),
    "rustle": (2, 50, 78),
    "cry": (4, 60, 84),
    "effect": (2, 60, 85),
    "tune": (1.5, 55, 78),
    "squeal": (4, 62, 86),
    "creak": (1.5, 55, 74),
    "birdsong": (1.5, 50, 74),
    "beeps": (1.5, 55, 78),
    "card": (5, 56, 76),
    "gathering": (3, 56, 75),
    "squaring": (4, 56, 75),
    "riffle": (2, 56, 75),
    "dice": (5, 57, 77),
    "crackle": (4, 54, 76),
    "regrained": (5, 57, 77),
}
VOICES = ("speech", "laugh", "baby cry", "shout", "scream", "squeal")
PIECE = 2 * RATE_HZ
MOST_FAVOUR = 8.0  # a sound that always fools the network comes this much more often
_MEMORY = 0.7


class Others:
    def __init__(self, material: Material) -> None:
        self._clips: list[tuple[Clip, float, float]] = []
        usual, spoken = [], []
        tables = [
            (name, pool, RECORDED.get(name, USUAL)) for name, pool in material.recorded.items() if name not in NAMED
        ]
        for name, pool, (often, low_db, high_db) in tables + [(n, material.made[n], how) for n, how in MADE.items()]:
            for takes in pool:
                pieces = [piece for clip in takes for piece in _pieces(clip)]
                self._clips += [(clip, low_db + db, high_db + db) for clip, db in pieces]
                usual += [often / len(pool) / len(pieces)] * len(pieces)
                spoken += [name in VOICES] * len(pieces)
        self._usual, self._spoken = np.array(usual), np.array(spoken)
        self.fooling = np.full(len(usual), 0.05)  # the chance of an action that each was lately given
        self.reweigh()

    def reweigh(self) -> None:
        often = self._usual * (1 + (MOST_FAVOUR - 1) * self.fooling)
        self._totals = np.cumsum(often), np.cumsum(often * self._spoken)

    def draw(self, rng: Generator, voices: bool) -> tuple[int, Clip, float]:
        """Its number, the sound, and its loudness."""
        index = int(np.searchsorted(self._totals[voices], rng.random() * self._totals[voices][-1]))
        clip, low_db, high_db = self._clips[index]
        return index, clip, rng.uniform(low_db, high_db)

    def note(self, index: int, chance: float) -> None:
        self.fooling[index] = _MEMORY * self.fooling[index] + (1 - _MEMORY) * chance


def _pieces(clip: Clip) -> list[tuple[Clip, float]]:
    """Overlapping parts of a long recording, each with its loudness against the whole."""
    if clip.kind is not None:
        return [(replace(clip, kind=KNOCK if clip.kind == SLAP else clip.kind), 0.0)]
    pieces = []
    for start in range(0, max(len(clip.samples) - PIECE // 2, 1), PIECE // 2):
        samples = clip.samples[start : start + PIECE].copy()
        samples[:400] *= np.linspace(0, 1, 400)[: len(samples)] if start else 1
        db = float(20 * np.log10(np.abs(samples).max() / np.abs(clip.samples).max() + 1e-9))
        pieces += [(Clip(samples), db / 2)] if db > -25 else []
    return pieces
