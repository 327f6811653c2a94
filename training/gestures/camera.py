"""What a poor camera, in a poor light, does to a film."""

import cv2
import numpy as np
from numpy.random import Generator

from flipper.sight.nets import Array

FILM_S = 5.0
MOST_GRAIN = 2.5  # of 255, in a patch, whose pixels are each the mean of many


class PoorCamera:
    """One draw of the faults of light: dim, grey, grainy, flickering, hunting, shaken, or crossed by a shadow."""

    def __init__(self, rng: Generator, size: tuple[int, int]) -> None:
        self._rng, draw = rng, rng.uniform
        self._grey = rng.random() < 0.25
        self._gain = draw(0.18, 0.6) if rng.random() < 0.3 else draw(0.7, 1.25)
        self.is_poor = self._grey or self._gain < 0.45
        # Another gamma, or a negative, gives the same movement with other shades of skin and clothes.
        levels = np.linspace(0, 1, 256) ** np.exp(draw(-0.5, 0.5))
        self._shades = (255 * (1 - levels if rng.random() < 0.15 else levels)).astype(np.uint8)
        self._grains = rng.normal(0, MOST_GRAIN * rng.random() ** 2, (size[1] + 40, size[0], 3)).astype(np.float32)
        self._bands = (draw(0.03, 0.13) * (rng.random() < 0.2), draw(0.5, 3), draw(3, 15))  # depth, number, hertz
        self._jumps_s = draw(0, FILM_S, 3 * (rng.random() < 0.25))
        self._jump = draw(-0.3, 0.4) + draw(-0.12, 0.12, 3)
        self._shakes_s = draw(0, FILM_S, 3 * (rng.random() < 0.3))
        self._shadow = draw([-0.3, 0, 0.5, 0.15], [1.3, 1, 2.5, 0.4], (2, 4)) if rng.random() < 0.12 else None
        self._x, self._y = (np.indices(size[::-1])[::-1] / np.array(size)[:, None, None]).astype(np.float32)

    def shoot(self, t: float, pixels: Array) -> Array:
        depth, bands, hertz = self._bands
        light = self._gain * (1 + depth * np.sin(2 * np.pi * (bands * self._y[:, :1, None] + hertz * t)))
        light = light * (1 + self._jump * np.exp(self._jumps_s[self._jumps_s < t] - t).max(initial=0))
        light = cv2.resize(light.astype(np.float32), pixels.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        if self._shadow is not None:
            part = np.clip(2 * np.sin(self._shadow[0, 2] * 2 * t) + 0.5, 0, 1)
            x, y, _, radius = (self._shadow[0] + part * (self._shadow[1] - self._shadow[0])).tolist()
            light = light * (1 - 0.4 * np.exp(-((np.hypot(self._x - x, self._y - y) / radius) ** 4)))[..., None]
        if np.any((self._shakes_s < t) & (t < self._shakes_s + 0.25)):
            shift = np.column_stack([np.eye(2), self._rng.normal(0, [0.001, 0.003]) * len(pixels)])
            pixels = cv2.warpAffine(pixels, shift, pixels.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        lit = cv2.LUT(pixels, self._shades) * light + self._grains[self._rng.integers(40) :][: len(pixels)]
        shot = cv2.convertScaleAbs(cv2.max(lit, (0, 0, 0, 0)))
        return cv2.cvtColor(cv2.cvtColor(shot, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR) if self._grey else shot
