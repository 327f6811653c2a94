"""Finds strokes, which are quick movements that end suddenly, in the changes of a seat's skin. Lengths are in faces."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from flipper.sight.body import CELLS, Body, SkinFrame, sample
from flipper.sight.movers import HAND_AREA, LEAST_AREA, Mover, mover_in, partings, unit
from flipper.sight.nets import Array
from flipper.sight.stops import Stop, stop_in

AIM_OVER_S = 0.06  # the last of a stroke, from which its direction is taken
CLOSING_FACES_PER_S = (1.0, 8.0)  # slowly enough for landmarks to follow
WIND_UP_S = 0.25
ARM_FACES = 1.1  # how far from a hand's path a change is still that hand's
_LANES = np.linspace(-0.3, 0.3, 5)[:, None, None]


@dataclass(frozen=True, eq=False)
class Stroke:
    """Two hands that closed on each other, or one hand's movement."""

    stop: Stop
    first: SkinFrame
    last: SkinFrame
    starts: Array  # shape (hands, 2)
    ends: Array
    gap: float  # the room left between the two hands, or between the one and the next skin in its way
    aim: Array  # the first hand's direction at the end
    area: float = 1.0  # of the skin that moved
    in_way: float = 0.0  # from 0 to 1: how much like a hand held out is the skin in a single hand's way
    leaves: bool = False  # by the bottom of the picture
    lift: float = 0.0  # how far a single hand rose just before
    company: float = 0.0  # how far the other hand fell meanwhile, as a share of this one's fall
    followed: bool = False  # found by following landmarks
    drift: float = 0.0  # the speed at which two followed hands went on together

    @property
    def t(self) -> float:
        return self.stop.t

    @property
    def depth(self) -> float:
        """How far below the face it ended."""
        return float(self.ends[:, 1].mean() - self.last.face[1])

    @property
    def head_speed(self) -> float:
        return float(np.linalg.norm(self.last.face - self.first.face)) / (self.last.t - self.first.t)


_Guess = list[tuple[Array, Array]]  # for each hand, its cells and its direction


def find_strokes(body: Body) -> tuple[list[Stroke], bool]:
    """Every reading of a stroke that ended just before the latest frame, and whether hands seem to be closing."""
    if len(body.frames) < 3 or body.frames[-2].stir < 2 * LEAST_AREA:
        return [], False
    frames = list(body.frames)
    # Over one frame a slow hand barely shows; over two, a quick one's wind-up hides its stroke.
    changes = [frames[-2].change, body.change(frames[max(0, len(frames) - 4)], frames[-2])]
    if frames[-2].t - frames[-3].t < AIM_OVER_S:
        changes.reverse()
    sides = partings(changes[0])
    guesses = _singles(changes[0], sides[0], body.bottom) if sides else []
    pair = _pair(changes[0], sides)
    if not pair and frames[-1].stir < frames[-2].stir > HAND_AREA / 2:
        pair = _pair(changes[1], partings(changes[1]))
    found = (_ended(body, frames, guess) for guess in [pair, *guesses] if guess)
    closing = any(_is_closing(body, guess) for guess in [pair, *guesses] if guess)
    return [stroke for stroke in found if stroke], closing


def gap_between(frame: SkinFrame, one: Array, other: Array) -> float:
    """How much of the way from one hand to the other is not skin."""
    across, down = unit(other - one)
    line = np.linspace(one, other, 16) + _LANES * [down, -across]
    bare = 1 - np.minimum(1, 1.5 * sample(frame.cover, line)).mean(axis=1)
    return float(np.sort(bare)[1] * np.linalg.norm(other - one))


def _singles(change: Array, side: Array, bottom: float) -> list[_Guess]:
    movers = [mover_in(change, side, bottom), mover_in(change, ~side, bottom)]
    across, down = movers[0].middle - movers[1].middle
    if np.hypot(across, 0.6 * down) < ARM_FACES:
        movers = [mover_in(change, side | ~side, bottom)]
    movers = [mover for mover in movers if mover.area > LEAST_AREA]
    guesses = []
    for mover in movers:
        aim = unit(mover.step)
        # The line between two hands may cross this one's earlier path, so use it only if the other is on that path.
        shared = any(_is_on_path(other.middle, mover, aim) for other in movers if other is not mover)
        guesses.append([(_is_on_path(CELLS, mover, aim) & (mover.cells | (not shared)), aim)])
    return guesses


def _pair(change: Array, sides: Sequence[Array]) -> _Guess:
    for side in reversed(sides):
        one, other = mover_in(change, side), mover_in(change, ~side)
        towards = unit(other.start - one.start)
        less, more = sorted([one.step @ towards, -other.step @ towards])
        if min(one.area, other.area) > LEAST_AREA and less > 0.12 * more > 0:
            return [
                (hand.cells & _is_on_path(CELLS, hand, aim), aim) for hand, aim in ((one, towards), (other, -towards))
            ]
    return []


def _is_on_path(points: Array, mover: Mover, aim: Array) -> Array:
    return np.asarray(np.abs((points - mover.end) @ [aim[1], -aim[0]]) < ARM_FACES)


def _is_closing(body: Body, guess: _Guess) -> bool:
    before, now = body.frames[-2], body.frames[-1]
    movers = [mover_in(now.change, cells) for cells, _ in guess]
    speed = sum(mover.step @ aim for mover, (_, aim) in zip(movers, guess, strict=True)) / (now.t - before.t)
    return CLOSING_FACES_PER_S[0] < speed < CLOSING_FACES_PER_S[1] and (
        len(guess) == 2 or _ahead(body, before, now, movers[0].end, guess[0][1])[1] > 0.6
    )


def _ended(body: Body, frames: Sequence[SkinFrame], guess: _Guess) -> Stroke | None:
    bottom = body.bottom if len(guess) == 1 else None

    def step_into(index: int) -> float:
        return float(sum(mover_in(frames[index].change, cells, bottom).step @ aim for cells, aim in guess))

    stop = stop_in([frame.t for frame in frames], step_into)
    if stop is None:
        return None
    first, last, aim = frames[stop.first], frames[stop.last], guess[0][1]
    change = body.change(first, last)
    # A hand that ends out of the picture, or behind the other, shows only in the steps on the way.
    wholes = [mover_in(change, cells, bottom) for cells, _ in guess]
    during = frames[stop.first + 1 : stop.last + 1]
    steps = [[mover_in(frame.change, cells, bottom) for frame in during] for cells, _ in guess]
    areas = [max(mover.area for mover in (whole, *own)) for whole, own in zip(wholes, steps, strict=True)]
    if (area := min(areas)) < LEAST_AREA:
        return None
    latest = [
        next(mover for mover in (whole, *reversed(own)) if mover.area >= LEAST_AREA)
        for whole, own in zip(wholes, steps, strict=True)
    ]
    starts, ends = np.array([mover.start for mover in wholes]), np.array([mover.end for mover in latest])
    if len(guess) == 2:
        if min(whole.area for whole in wholes) < LEAST_AREA and np.linalg.norm(ends[0] - ends[1]) < 0.8:
            ends[:] = ends[np.argmax([whole.area for whole in wholes])]
        return Stroke(stop, first, last, starts, ends, gap_between(last, *ends), aim, area)
    gap, in_way = _ahead(body, first, last, ends[0], aim)
    cells = guess[0][0]
    # Backwards in time, a lift is a fall, and a hand that came in from below leaves.
    earlier = [frame for frame in frames[: stop.first + 1] if first.t - frame.t < WIND_UP_S]
    lift = sum(mover_in(-frame.change, cells, bottom).step[1] for frame in earlier)
    beside = np.abs(CELLS[:, 0] - ends[0, 0]) > ARM_FACES
    company = mover_in(change, beside & ~cells, bottom).step[1] / stop.travel
    return Stroke(
        stop, first, last, starts, ends, gap, aim, area, in_way, latest[0].leaves or steps[0][-1].leaves, lift, company
    )


def _ahead(body: Body, first: SkinFrame, last: SkinFrame, end: Array, aim: Array) -> tuple[float, float]:
    ahead = end + np.linspace(0, 0.9, 15)[:, None] * aim + _LANES * [aim[1], -aim[0]]
    # Skin that was already there, but is not there by habit, as a neck or a wooden table is.
    waiting = np.minimum(sample(body.limbs(first), ahead), 1.3 - sample(body.habit, ahead))
    waiting *= ahead[..., 1] < body.bottom
    reached = np.cumsum(waiting > 0.5, axis=1) > 0
    bare = ((sample(last.cover, ahead) < 0.4) & ~reached).mean(axis=1)
    return float(0.9 * np.sort(bare)[1]), float(np.sort(np.minimum(1, waiting.sum(axis=1) / 3))[-3:].mean())
