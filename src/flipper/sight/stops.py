"""Times a sudden stop between frames."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from flipper.sight.nets import Array

# Set by eye on the bench's real videos and on the puppets of its train split.
SLOWEST_FACES_PER_S = 1.2
STOPPED_BELOW = 0.4  # of the top speed
MOVING_ABOVE = 0.25  # lower, so that a stop cannot slip between two frames' readings of it
STARTED_ABOVE = 0.12
LONGEST_S = 0.36
PLACE_NOISE = 0.05  # of the whole way


@dataclass(frozen=True)
class Stop:
    """The end of a quick movement. Lengths are in faces."""

    t: float
    sigma_s: float
    first: int  # the frame before it gathered speed
    last: int  # the frame in which it had gone furthest
    speed: float  # at its fastest
    travel: float
    lasted_s: float
    braking_s: float  # from its fastest until it stopped


def stop_in(times_s: Sequence[float], step_into: Callable[[int], float]) -> Stop | None:
    """The stop that the latest frame shows, if any. `step_into` gives the distance moved since the frame before."""

    def speed_into(index: int) -> float:
        return step_into(index) / (times_s[index] - times_s[index - 1])

    now = len(times_s) - 1
    if now < 2:
        return None
    speeds = {index: speed_into(index) for index in (now, now - 1)}
    if speeds[now - 1] < STOPPED_BELOW * SLOWEST_FACES_PER_S or speeds[now] > 0.8 * speeds[now - 1]:
        return None
    first = now - 2
    while first > 0 and times_s[now - 1] - times_s[first] < LONGEST_S:
        speeds[first] = speed_into(first)
        if speeds[first] < STARTED_ABOVE * max(speeds.values()):
            break
        first -= 1
    fastest = max(speeds, key=lambda index: speeds[index])
    speed = speeds[fastest]
    if speed < SLOWEST_FACES_PER_S or speeds[now] > STOPPED_BELOW * speed or speeds[now - 1] < MOVING_ABOVE * speed:
        return None
    during_s = np.array(times_s[first:])
    steps = np.diff(during_s) * [max(speeds[index], 0) for index in range(first + 1, now + 1)]
    t, sigma_s = _contact(during_s, np.append(0, np.cumsum(steps)) / steps.sum())
    last = now if speeds[now] > 0 else now - 1
    braking_s = t - (times_s[fastest] + times_s[fastest - 1]) / 2
    return Stop(t, sigma_s, first, last, speed, float(steps.sum()), t - times_s[first], braking_s)


def _contact(times_s: Array, progress: Array) -> tuple[float, float]:
    """When a hand that gathered speed and then stopped dead would have stopped, to have been seen at these places."""
    ends_s = np.linspace(times_s[max(0, len(times_s) - 4)], times_s[-1], 40)
    lengths_s = np.geomspace(0.05, 0.45, 16)[:, None, None]
    curves = np.clip(1 + (times_s - ends_s[:, None, None, None]) / lengths_s, 0, 1) ** np.array([[1.3], [2.0]])
    curves = (curves - curves[..., :1]) / np.maximum(1 - curves[..., :1], 1e-6)
    misfit = ((curves - progress) ** 2).sum(axis=-1)
    weights = np.exp(-(misfit - misfit.min()) / (2 * (PLACE_NOISE**2 + misfit.min()))).sum(axis=(1, 2))
    t = float(np.average(ends_s, weights=weights))
    return t, float(np.sqrt(np.average((ends_s - t) ** 2, weights=weights)))
