"""What poor cameras and poor light do to a film."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from flipper.sight.nets import Array

RATES, RATE_SHARES = (30, 25, 20, 15, 12.5), (0.68, 0.08, 0.04, 0.16, 0.04)


@cache
def _grain() -> Array:
    return np.random.default_rng(0).standard_normal(2_000_000, np.float32)


def timed(
    rng: Generator, own_s: Array, count: int, speeds: tuple[float, float], padded: float, about_s: float | None = None
) -> tuple[Array, Array, float]:
    """Plays a film at another rate and speed: which frames to show, the film's time at each, and the step between them.

    `padded` is the chance that the rate is held by repeating and dropping frames, as many webcams do.
    The run takes in the moment `about_s`, if one is given.
    """
    own_step_s, step_s = float(np.median(np.diff(own_s))), 1 / rng.choice(RATES, p=RATE_SHARES)
    speed, exact = np.exp(rng.uniform(*np.log(speeds))), rng.random() > padded
    every = step_s * speed / own_step_s
    if exact:
        every = max(1, round(every), int(np.ceil(0.026 * speed / own_step_s)))
        step_s = every * own_step_s / speed
    slack = len(own_s) - 1 - every * (count - 1)
    first = rng.uniform(min(slack, 0), max(slack, 0))
    if about_s is not None:
        first = np.clip((about_s - own_s[0]) / own_step_s - every * rng.uniform(5, count - 3), *sorted((0, slack)))
    places = first + every * np.arange(count)
    places = places.round() if exact else places
    return places.round().astype(int).clip(0, len(own_s) - 1), own_s[0] + places * own_step_s, step_s


def poorly_shot(rng: Generator, patches: Array, most_grain: float) -> Array:
    """One draw of the faults of light, on a run of patches: dim, tinted, grey, soft, flickering, hunting, grainy."""
    draw, (count, rows, columns) = rng.uniform, patches.shape[:3]
    tall = patches.reshape(-1, columns, 3)
    if rng.random() < 0.4:
        tall = cv2.GaussianBlur(tall, (3, 3), draw(0.3, 0.8))
    tall = cv2.LUT(tall, 255 * np.linspace(0, 1, 256, dtype=np.float32) ** np.float32(np.exp(draw(-0.45, 0.4))))
    grey, colourful = np.tile([0.11, 0.59, 0.3], (3, 1)), draw(0.45, 1.4) * (rng.random() > 0.12)
    tint = np.exp(rng.normal(0, 0.12, (3, 1))) if colourful else 1
    tall = cv2.transform(tall, tint * (grey + colourful * (np.eye(3) - grey)))
    dim = rng.random() < 0.25
    light = np.full((count, rows, 1), draw(0.18, 0.55) if dim else draw(0.7, 1.4))
    frames = np.arange(count)[:, None, None]
    if rng.random() < 0.15:
        light *= 1 + draw(0.02, 0.12) * np.sin(draw(2, 12) * np.arange(rows)[:, None] / rows + draw(0.5, 3) * frames)
    if rng.random() < 0.15:
        since = frames - rng.integers(count)
        light = light * (1 + (since >= 0) * np.exp(-since.clip(0) / 30) * (draw(-0.25, 0.4) + draw(-0.12, 0.12, 3)))
    gains = np.tile(np.broadcast_to(light, (count, rows, 3)).astype(np.float32).reshape(-1, 3), columns)
    start, strength = rng.integers(len(_grain()) - tall.size), most_grain * rng.random() ** 2
    shot = cv2.scaleAdd(
        _grain()[start : start + tall.size].reshape(gains.shape), strength, tall.reshape(gains.shape) * gains
    )
    shot = cv2.convertScaleAbs(np.maximum(shot, 0)).reshape(-1, columns, 3)
    if not colourful:
        shot = cv2.cvtColor(cv2.cvtColor(shot, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    return shot.reshape(patches.shape)
