"""Puppets who do what motion alone most easily mistakes, so that hand pose learns to decide it."""

import cv2
import numpy as np
from numpy.random import Generator

from flipper.events import CLAP, SLAP
from flipper.sight.nets import Array
from flipper.simulator.acts import FEINT, TOSS, Act
from flipper.simulator.puppets import Puppet
from training.gestures.camera import FILM_S

FIDGET_SHARES = {SLAP: 0.2, CLAP: 0.1, FEINT: 0.15, TOSS: 0.55}


def stack_hands(rng: Generator, puppet: Puppet) -> list[Act]:
    """One hand lies still, and the other is brought down on it again and again."""
    draw, acts = rng.uniform, []
    puppet.sprite = np.ascontiguousarray(np.rot90(puppet.sprite))
    side, y, tall = int(rng.choice([-1, 1])), draw(0.26, 0.43), draw(0.6, 0.9)
    lower, met = (draw(-0.02, 0.02), y, 1.0, tall), (draw(-0.02, 0.02), y - draw(0.03, 0.05), 1.0, tall)
    up = (met[0], met[1] - draw(0.07, 0.16), 1.0, tall)
    keys, t = [(-1.0, up, False)], draw(0.6, 1.0)
    while t < FILM_S:
        held_s = draw(0.1, 0.6)
        keys += [(t - draw(0.11, 0.24), up, False), (t, met, True), (t + held_s, met, False)]
        keys.append((t + held_s + draw(0.25, 0.45), up, False))
        acts.append(Act(t, 0, CLAP, 0.3))
        t = keys[-1][0] + draw(0.3, 0.7)
    puppet.keys = {side: [*keys, (np.inf, up, False)], -side: [(-1.0, lower, False), (np.inf, lower, False)]}
    return acts


class Shadow:
    """A dark patch with an edge, which darts about as the shadow of a hand does."""

    def __init__(self, rng: Generator, size: tuple[int, int]) -> None:
        self._times_s = np.cumsum(np.tile([0.45, 0.22], 12) * rng.uniform(0.6, 1.5, 24))
        self._places = (rng.uniform([0.15, 0.3], [0.85, 0.9], (12, 2)) * size).repeat(2, axis=0)[np.r_[1:24, 23]]
        self._radius, self._gain = round(rng.uniform(0.12, 0.25) * size[0]), rng.uniform(0.45, 0.75)
        self._blur = (round(rng.uniform(0.04, 0.14) * size[0]),) * 2

    def cast(self, pixels: Array, t: float) -> Array:
        light = np.ones(pixels.shape[:2], np.float32)
        centre = [round(np.interp(t, self._times_s, along)) for along in self._places.T]
        cv2.circle(light, centre, self._radius, self._gain, -1)
        return (pixels * cv2.blur(light, self._blur)[..., None]).astype(np.uint8)
