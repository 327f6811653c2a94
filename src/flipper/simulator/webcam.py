"""A simulated webcam: films a row of actors, later than the microphone hears them."""

from collections.abc import Sequence
from typing import Protocol

import cv2
import numpy as np

from flipper.events import SLAP
from flipper.simulator.acts import Act
from flipper.simulator.drawing import Picture

SHAKE = 5 / 720  # how far a slap jolts the picture, as a share of its height
GRAIN_ROWS = 64


class Actor(Protocol):
    def rehearse(self, acts: Sequence[Act]) -> None: ...
    def draw(self, column: Picture, t: float) -> None: ...


def shaken(picture: Picture, t: float, slaps_s: Picture) -> Picture:
    since = t - slaps_s[(slaps_s < t) & (slaps_s > t - 0.4)]
    shake_px = round(float(np.sum(SHAKE * len(picture) * np.exp(-since / 0.12) * np.sin(70 * since))))
    return np.roll(picture, shake_px, axis=0) if shake_px else picture


class Webcam:
    def __init__(self, rng: np.random.Generator, actors: Sequence[Actor], size: tuple[int, int]) -> None:
        self.rng, self.actors, self.size = rng, actors, size
        width, height = size
        self.lag_s = rng.uniform(0.03, 0.15)
        blotches = cv2.resize(rng.normal(0, 14, (9, 16, 3)), size, interpolation=cv2.INTER_NEAREST)
        self._wall = np.clip(rng.uniform(110, 210, 3) + blotches, 0, 255).astype(np.uint8)
        self._grain = rng.integers(0, 7, (height + GRAIN_ROWS, width, 3), np.uint8)
        self._slaps_s = np.zeros(0)

    def rehearse(self, acts: Sequence[Act]) -> None:
        for seat, actor in enumerate(self.actors):
            actor.rehearse(sorted((act for act in acts if act.seat == seat), key=lambda act: act.t))
        self._slaps_s = np.array([act.t for act in acts if act.action == SLAP])

    def shoot(self, stamp_s: float) -> Picture:
        """The picture that the camera hands over at `stamp_s`, in BGR."""
        t, (width, height) = stamp_s - self.lag_s, self.size
        picture, column = self._wall.copy(), width // len(self.actors)
        for seat, actor in enumerate(self.actors):
            actor.draw(picture[:, seat * column : (seat + 1) * column], t)
        picture = shaken(picture, t, self._slaps_s)
        row = self.rng.integers(GRAIN_ROWS)
        return cv2.cvtColor(cv2.add(picture, self._grain[row : row + height]), cv2.COLOR_RGB2BGR)
