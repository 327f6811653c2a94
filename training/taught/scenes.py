"""Mixes short scenes from spectra, which is many times cheaper than mixing sound."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np
from numpy.random import Generator

from flipper.events import Samples
from flipper.hearing.taught.levels import BANDS, DEPTH, over_noise_db
from flipper.hearing.taught.network import LAG, inputs_of
from training.taught.material import Wet

FRAMES = 124
_EVENTS = {
    "word": 0.36,
    "piece": 0.2,
    "phrase": 0.12,
    "noise": 0.08,
    "action": 0.1,
    "breath": 0.07,
    "recorded breath": 0.07,
}
_BACKGROUNDS = {"talk": 0.5, "household": 0.35, "clatter": 0.15}
_PLACES = np.arange(BANDS)


@dataclass
class Scene:
    powers: Samples = field(default_factory=lambda: np.zeros((FRAMES, BANDS), np.float32))
    events: list[tuple[float, Wet]] = field(default_factory=list)  # each begins at that frame
    all_known: bool = True  # if not, sounds begin that are not among the events


class Mixer:
    def __init__(self, pools: Mapping[str, Sequence[Wet]], noises: Sequence[Samples], rng: Generator) -> None:
        self._pools, self._noises, self._rng = pools, noises, rng
        self._mouths = [self._mouth() for _ in range(400)]
        self._colours = np.float32([self._colour() for _ in range(2000)])
        self._grain = rng.standard_normal((4000, BANDS), np.float32)

    def scene(self, calls: float = 0.45) -> tuple[Samples, Scene]:
        """The network's inputs, and what happened. `calls` is the share of scenes that have any."""
        rng, scene = self._rng, Scene()
        chance, loud_db = rng.random(), rng.uniform(16, 50)
        if chance < calls:
            at, loud_db = rng.uniform(4, 22), rng.uniform(23, 50)
            for _ in range(rng.choice([1, 2, 3], p=[0.45, 0.48, 0.07])):
                self._add(scene, "call", at, loud_db + rng.normal(0, 3.5))
                at += rng.uniform(3, 13) if rng.random() < 0.75 else rng.uniform(0, 40)
            if rng.random() < 0.35:
                self._add(scene, self._pick(_EVENTS), rng.uniform(2, 80), loud_db + rng.uniform(-10, 5))
        elif chance < 0.9:
            for at in np.linspace(3, FRAMES - LAG - 4, 5)[:-1] + rng.uniform(0, 25, 4):
                self._add(scene, self._pick(_EVENTS), at, loud_db + rng.normal(0, 4))
        if not scene.events or rng.random() < 0.2:
            scene.all_known = False
            fainter_db = rng.uniform(5, 22) if scene.events else 0
            self._add(scene, self._pick(_BACKGROUNDS), None, loud_db - fainter_db)
        return inputs_of(self._heard(scene.powers)), scene

    def _pick(self, shares: Mapping[str, float]) -> str:
        drawn = 0.9999 * self._rng.random()
        return next(pool for pool, total in zip(shares, accumulate(shares.values()), strict=True) if total > drawn)

    def _add(self, scene: Scene, pool: str, at: float | None, loud_db: float) -> None:
        rng = self._rng
        wet = self._pools[pool][rng.integers(len(self._pools[pool]))]
        # Nobody keeps an even pace.
        spread = 0.16 if wet.voice else 0.07
        paces = np.exp(rng.normal(0, spread * 0.7) + rng.normal(0, spread, FRAMES // 8 + 1).repeat(8)[:FRAMES])
        places = wet.pace * np.cumsum(paces)
        if at is None:
            places += rng.uniform(-20, max(len(wet.levels) - FRAMES, 0))
        else:
            places += wet.onset - np.interp(at, np.arange(FRAMES), places)
            scene.events.append((at, wet))
        inside = (places >= 0) & (places < len(wet.levels) - 1)
        levels = wet.levels[np.rint(places[inside]).astype(int)].astype(np.float32)
        levels = levels @ self._mouths[rng.integers(len(self._mouths))]
        colour = self._colours[rng.integers(len(self._colours))]
        scene.powers[inside] += np.exp(levels + (0.7 * colour + np.float32(loud_db / 4.343)))

    def _heard(self, powers: Samples) -> Samples:
        rng = self._rng
        noise = self._noises[rng.integers(len(self._noises))]
        noise = noise[rng.integers(len(noise) - FRAMES) :][:FRAMES]
        grain = self._grain[rng.integers(len(self._grain) - FRAMES) :][:FRAMES]
        powers = (powers + noise) * np.exp(0.2 * grain + 0.6 * self._colours[rng.integers(len(self._colours))])
        if rng.random() < 0.12:  # the microphone suppresses noise
            powers *= (powers / (powers + rng.uniform(3, 12) * noise.mean(axis=0))) ** 2 * 10 ** rng.uniform(0.5, 2.5)
        if rng.random() < 0.12:  # or lacks the treble, or the bass
            powers *= np.float32(1e-5 + 1 / (1 + np.exp(2 * (_PLACES - rng.uniform(42, 58)))))
        if rng.random() < 0.2:
            powers *= np.float32(np.exp(np.minimum(_PLACES - rng.uniform(2, 8), 0)))
        return over_noise_db(powers, max(float(np.exp(rng.normal(0, 0.3))), DEPTH * float(powers.max())))

    def _mouth(self) -> Samples:
        """A matrix that moves the formants and leaves the pitch, and makes either of them plainer or duller."""
        rng = self._rng

        def smooth(centres: Samples) -> Samples:
            weights = np.exp(-0.5 * ((_PLACES[:, None] - centres) / 1.8) ** 2)
            return np.asarray(weights / weights.sum(axis=0))

        moved = _PLACES + np.interp(_PLACES, [0, 10, 22, 36, 59], rng.normal(0, [0.2, 0.9, 1.1, 1.2, 1.2]))
        return np.float32(smooth(moved) + rng.uniform(0.7, 1.15) * (np.eye(BANDS) - smooth(_PLACES)))

    def _colour(self) -> Samples:
        rng = self._rng
        colour = np.interp(_PLACES, np.linspace(0, BANDS, 8), rng.normal(0, 0.7, 8))
        return np.asarray(colour + rng.normal(0, 0.9) * np.linspace(-1, 1, BANDS) + rng.normal(0, 0.2, BANDS))
