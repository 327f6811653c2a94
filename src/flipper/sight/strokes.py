"""Finds strokes: quick movements of the hands that end suddenly. Lengths are in faces."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from flipper.sight.body import CELLS, Body, Glance, sample
from flipper.sight.movers import LEAST_AREA, Mover, mover_in, sides_of, unit
from flipper.sight.nets import Array

# Set by eye on the bench's real videos and the puppets of its train split.
SLOWEST_FACES_PER_S = 1.2
STOPPED_BELOW = 0.4  # of the stroke's top speed
LONGEST_S = 0.36
AIM_OVER_S = 0.06  # the last of a stroke, from which its direction is taken
REPEAT_BELOW = 0.06  # of the change in the frame before
ARM_FACES = 1.1  # how far from a hand's path a change is still that hand's


@dataclass(frozen=True, eq=False)
class Stroke:
    t: float
    sigma_s: float
    first: Glance  # before the hands gathered speed, when landmarks find them best
    last: Glance
    movers: tuple[Mover, ...]  # over the whole stroke: two that close on each other, or one
    aim: Array  # the first mover's direction at the end
    speed: float  # at its fastest, in faces a second
    travel: float
    lasted_s: float
    braking_s: float  # from its fastest until it stopped
    gap: float  # the room left between the two movers, or between the one and the next skin in its way
    in_way: float  # how much like a hand held out the skin in a single mover's way is, from 0 to 1
    body_speed: float  # the head's
    stir: float  # the area of all the skin that changed


class StrokeFinder:
    def __init__(self) -> None:
        self.moving = False  # whether a stroke may be under way
        self._repeats_s: list[float] = []

    def find(self, body: Body) -> list[Stroke]:
        """The strokes that ended just before the latest glance."""
        glances = self._without_repeats(body)
        if len(glances) < 3 or glances[-1] is not body.glances[-1]:
            return []
        self.moving = max(np.abs(glance.change).sum() for glance in glances[-2:]) > 2 * LEAST_AREA
        if not self.moving:
            return []
        aim_from = next((g for g in glances[-3::-1] if glances[-2].t - g.t >= AIM_OVER_S), glances[0])
        change = body.change(aim_from, glances[-2])
        found = (_ended(body, glances, guess) for guess in _guesses(change, body.bottom))
        return [stroke for stroke in found if stroke]

    def _without_repeats(self, body: Body) -> list[Glance]:
        """A slow camera sends a frame twice, which looks like a dead stop until the next one comes."""
        glances = list(body.glances)
        self._repeats_s = [t for t in self._repeats_s if t >= glances[0].t]
        if len(glances) > 1 and glances[-1].t - glances[-2].t < 0.05:
            before, now = (float(np.abs(glance.change).sum()) for glance in glances[-2:])
            if before > 2 * LEAST_AREA and now < REPEAT_BELOW * before and glances[-2].t not in self._repeats_s:
                self._repeats_s.append(glances[-1].t)
        return [glance for glance in glances if glance.t not in self._repeats_s]


_Guess = list[tuple[Array, Array]]  # for each hand, its cells and its direction


def _guesses(change: Array, bottom: float) -> list[_Guess]:
    sides = sides_of(change)
    if sides is None:
        return []
    one, other = (mover_in(change, side) for side in sides)
    guesses = []
    if min(one.area, other.area) > LEAST_AREA:
        towards = unit(other.start - one.start)
        closing = sorted([one.step @ towards, -other.step @ towards])
        if closing[0] > 0.12 * closing[1] > 0:
            guesses.append([(sides[0], towards), (sides[1], -towards)])
    movers = [mover_in(change, side, bottom) for side in sides]
    if np.linalg.norm(movers[0].middle - movers[1].middle) < ARM_FACES:
        movers = [mover_in(change, sides[0] | sides[1], bottom)]
    for mover in movers:
        if mover.area > LEAST_AREA:
            aim = unit(mover.step)
            guesses.append([(mover.cells & (np.abs((CELLS - mover.end) @ [aim[1], -aim[0]]) < ARM_FACES), aim)])
    return guesses


def _ended(body: Body, glances: Sequence[Glance], guess: _Guess) -> Stroke | None:
    bottom = body.bottom if len(guess) == 1 else None

    def speed_into(index: int) -> float:
        steps = (mover_in(glances[index].change, cells, bottom).step @ aim for cells, aim in guess)
        return float(sum(steps)) / (glances[index].t - glances[index - 1].t)

    last = len(glances) - 1
    speeds = {index: speed_into(index) for index in (last, last - 1)}
    if speeds[last - 1] < STOPPED_BELOW * SLOWEST_FACES_PER_S or speeds[last] > 0.8 * speeds[last - 1]:
        return None
    first = last - 2
    while first > 0 and glances[last - 1].t - glances[first].t < LONGEST_S:
        speeds[first] = speed_into(first)
        if speeds[first] < 0.12 * max(speeds.values()):
            break
        first -= 1
    fastest = max(speeds, key=lambda index: speeds[index])
    speed = speeds[fastest]
    if speed < SLOWEST_FACES_PER_S or not speeds[last] < STOPPED_BELOW * speed <= speeds[last - 1]:
        return None

    end = last if speeds[last] > 0 else last - 1
    change = body.change(glances[first], glances[end])
    movers = tuple(mover_in(change, cells, bottom) for cells, _ in guess)
    if min(mover.area for mover in movers) < LEAST_AREA:
        return None
    times_s = np.array([glance.t for glance in glances[first:]])
    steps = [max(speeds[index], 0) for index in range(first + 1, last + 1)] * np.diff(times_s)
    t, sigma_s = _contact(times_s, np.append(0, np.cumsum(steps)) / steps.sum())
    gap, in_way = _room_left(body, glances[first], glances[end - 1 : end + 1], movers, guess[0][1])
    return Stroke(
        t=t,
        sigma_s=sigma_s,
        first=glances[first],
        last=glances[end],
        movers=movers,
        aim=guess[0][1],
        speed=speed,
        travel=float(steps.sum()),
        lasted_s=t - glances[first].t,
        braking_s=t - (glances[fastest].t + glances[fastest - 1].t) / 2,
        gap=gap,
        in_way=in_way,
        body_speed=float(np.linalg.norm(glances[end].face - glances[first].face)) / (glances[end].t - glances[first].t),
        stir=float(np.abs(change).sum()),
    )


def _contact(times_s: Array, progress: Array) -> tuple[float, float]:
    """When a hand that gathered speed and then stopped dead would have stopped, to have been seen at these places."""
    ends_s = np.linspace(times_s[max(0, len(times_s) - 4)], times_s[-1], 40)[:, None, None, None]
    lengths_s = np.geomspace(0.05, 0.45, 16)[:, None, None]
    powers = np.array([1.3, 2.0])[:, None]
    curves = np.clip(1 + (times_s - ends_s) / lengths_s, 0, 1) ** powers
    curves = (curves - curves[..., :1]) / np.maximum(1 - curves[..., :1], 1e-6)
    misfit = ((curves - progress) ** 2).sum(axis=-1)
    weights = np.exp(-(misfit - misfit.min()) / (2 * (0.05**2 + misfit.min()))).sum(axis=(1, 2))
    t = float(np.average(ends_s.ravel(), weights=weights))
    return t, float(np.sqrt(np.average((ends_s.ravel() - t) ** 2, weights=weights)))


def _room_left(
    body: Body, first: Glance, ends: Sequence[Glance], movers: Sequence[Mover], aim: Array
) -> tuple[float, float]:
    lanes = np.linspace(-0.3, 0.3, 5)[:, None, None] * [aim[1], -aim[0]]
    if len(movers) == 2:
        line = np.linspace(movers[0].end, movers[1].end, 16)
        bare = 1 - np.minimum(1, 1.5 * sample(ends[-1].cover, line + lanes)).mean(axis=1)
        return float(np.sort(bare)[1] * np.linalg.norm(line[-1] - line[0])), 0.0
    ahead = movers[0].end + np.linspace(0, 0.9, 15)[:, None] * aim + lanes
    # Skin that was already there, but is not there by habit.
    waiting = np.minimum(sample(body.limbs(first), ahead), 1.3 - sample(body.habit, ahead))
    waiting *= ahead[..., 1] < body.bottom
    reached = np.cumsum(waiting > 0.5, axis=1) > 0
    bare = ((sample(ends[-1].cover, ahead) < 0.4) & ~reached).mean(axis=1)
    return float(0.9 * np.sort(bare)[1]), float(np.sort(np.minimum(1, waiting.sum(axis=1) / 3))[-3:].mean())
