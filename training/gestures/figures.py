"""Drawn figures that slap, clap and fidget, with exact times. Lengths are in faces; x is right and y is down.

The corpus has 28 claps and no slap on a table. The network sees only motion, so a rough figure of any colours serves
to show it the rest. All ranges here are assumptions.
"""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
from numpy.random import Generator

from flipper.events import CLAP, SLAP
from flipper.sight.motion import CORNER, PATCH_PX, PX_PER_FACE
from flipper.sight.nets import Array

FINE = 2  # drawn this much larger than the patch
UNCLEAR = "unclear"  # an action that was mostly out of the picture, and teaches nothing
Ease = Callable[[Array], Array]
BOTH, SIDES = (0, 1), np.array([-1.0, 1.0])


def smooth(part: Array) -> Array:
    """Minimum jerk, as in a reach."""
    return part**3 * (10 - 15 * part + 6 * part**2)


def striking(power: float, braking: float = 0.0) -> Ease:
    return lambda part: (1 - braking) * part**power + braking * smooth(part)


class Routine:
    """Both hands' poses over time, as a sum of movements. A pose is x, y, angle from upright, width and length."""

    def __init__(self, rng: Generator, length_s: float, bottom: float) -> None:
        self.rng, self.bottom = rng, bottom
        self.table = rng.uniform(2.2, 4.3) if rng.random() < 0.7 else bottom + rng.uniform(0, 0.8)
        self.contacts: list[tuple[float, str]] = []
        self._pose = self._resting()
        self._first, self._moves, self._t = self._pose.copy(), [], rng.uniform(0.1, 0.5)
        moves = (self._clap, self._slap, self._rest, self._reach, self._clasp, self._feint, self._wave, self._toss)
        moves += (self._drop,)
        while self._t < length_s:
            moves[rng.choice(len(moves), p=[0.27, 0.18, 0.12, 0.15, 0.07, 0.06, 0.06, 0.04, 0.05])]()
            self._t += rng.uniform(0, 0.35) * (rng.random() < 0.6)

    def poses(self, times_s: Array) -> Array:
        """Shape (times, hands, 5)."""
        poses = np.tile(self._first, (len(times_s), 1, 1))
        for start_s, lasts_s, ease, step in self._moves:
            poses += ease(np.clip((times_s - start_s) / lasts_s, 0, 1))[:, None, None] * step
        return poses

    def _go(self, to: Array, lasts_s: float, ease: Ease = smooth, hands: tuple = BOTH, overlap_s: float = 0) -> None:
        step = np.zeros((2, 5))
        step[list(hands)] = (to - self._pose)[list(hands)]
        self._t -= min(overlap_s, 0.8 * lasts_s)
        self._moves.append((self._t, lasts_s, ease, step))
        self._pose, self._t = self._pose + step, self._t + lasts_s

    def _reach_s(self, to: Array, hurry: float = 1.0) -> float:
        far = np.linalg.norm((to - self._pose)[:, :2], axis=1).max()
        return (0.18 + 0.13 * far) * self.rng.uniform(0.8, 1.6) / hurry

    def _one(self) -> tuple[int]:
        return (int(self.rng.integers(2)),)

    def _poses_at(self, x: Array, y: Array | float) -> Array:
        draw = self.rng.uniform
        return np.column_stack([x, y + np.zeros(2), -SIDES * draw(-0.5, 1.4, 2), draw(0.4, 1, 2), draw(0.55, 1, 2)])

    def _resting(self) -> Array:
        draw = self.rng.uniform
        y = self.rng.choice([self.table, self.table - draw(0.5, 1.4), self.bottom + draw(0.3, 1.2)])
        return self._poses_at(SIDES * draw(0.6, 1.6) + draw(-0.2, 0.2, 2), y + draw(-0.1, 0.1, 2))

    def _rest(self) -> None:
        to = self._resting()
        self._go(to, self._reach_s(to), hands=BOTH if self.rng.random() < 0.6 else self._one())

    def _reach(self) -> None:
        draw = self.rng.uniform
        to = self._poses_at(SIDES * draw(0.1, 2.3, 2), draw(-0.6, self.table, 2))
        hands = BOTH if self.rng.random() < 0.4 else self._one()
        if self.rng.random() < 0.15:  # to the face
            to[:, :2] = np.column_stack([SIDES * draw(0.1, 0.6), draw(-0.3, 0.6) + np.zeros(2)])
        step = (to - self._pose)[list(hands)]
        harmless = step[:, 1].max() < 0 and (step[:, 0] * SIDES[list(hands)]).min() > -0.2  # up, and not inwards
        if harmless and self.rng.random() < 0.4:
            self._go(to, self._reach_s(to, 2), striking(1.5), hands)
        else:
            self._go(to, self._reach_s(to), hands=hands, overlap_s=draw(0, 0.1))

    def _meeting(self) -> tuple[Array, Array]:
        """Two hands that touch, and the way from there to each hand's place for a unit of distance between them."""
        rng, draw = self.rng, self.rng.uniform
        tilt = rng.normal(0, 0.25) if rng.random() < 0.55 else rng.choice(SIDES) * draw(0.4, 1.7)
        axis = np.array([np.cos(tilt), np.sin(tilt)])
        share = draw(0.35, 0.65) if rng.random() < (0.75 if abs(tilt) < 0.7 else 0.3) else rng.beta(0.5, 0.5)
        if abs(tilt) > 0.9:  # the upper hand does most
            share = max(share, 1 - share) if tilt > 0 else min(share, 1 - share)
        middle = np.array([rng.normal(0, 0.45), draw(0.8, max(1.2, min(self.table - 0.3, self.bottom - 0.1, 3.5)))])
        places = middle + SIDES[:, None] * axis * draw(0.02, 0.16)
        met = self._poses_at(*places.T)
        met[:, 2] = tilt * np.where(abs(tilt) > 0.9, -SIDES * np.sign(tilt), 1) + rng.normal(0, 0.3, 2)
        met[:, 3] = draw(0.3, 0.8, 2)
        away = np.zeros((2, 5))
        away[:, :2] = np.outer([-share, 1 - share], axis)
        return met, away

    def _clap(self) -> None:
        rng, draw = self.rng, self.rng.uniform
        met, away = self._meeting()
        gap = np.exp(draw(np.log(0.25), np.log(4.2)))
        strike_s = min(np.exp(draw(np.log(0.07), np.log(0.28))), gap / 2.0)
        hinge = draw(0, 0.7) * (rng.random() < 0.5)
        for turn in range(rng.choice([1, 1, 1, 2, 3, 4])):
            ready = met + away * gap * draw(0.8, 1.2)
            ready[:, 2] += SIDES * hinge
            ready[:, 3] += draw(0, 0.35)
            self._go(ready, draw(0.1, 0.28) if turn else self._reach_s(ready, draw(1, 2.2)))
            ease = striking(draw(1.3, 2.4), draw(0, 0.5) * (rng.random() < 0.4))
            self._go(met, strike_s * draw(0.9, 1.1), ease, overlap_s=draw(0, 0.04 if turn else 0.14))
            self.contacts.append((self._t, CLAP if met[:, 1].mean() < self.bottom else UNCLEAR))
            met[:, :2] += (rng.normal(0, 0.04, 2) - away[:, :2].sum(axis=0) * draw(0, 0.12)) * (rng.random() < 0.7)
            self._go(met, rng.choice([draw(0.005, 0.05), draw(0.04, 0.14)]), striking(0.7))
            gap *= draw(0.55, 1) if gap > 0.6 else 1
        self._t += draw(0, 0.25)
        if rng.random() < 0.6:
            self._rest()

    def _slap(self) -> None:
        rng, draw = self.rng, self.rng.uniform
        hands = BOTH if rng.random() < 0.12 else self._one()
        for _ in range(rng.choice([1, 1, 1, 2])):
            height = draw(0.7, 2.3)
            ready = self._poses_at(SIDES * draw(0.6, 1.6), self.table - height)
            ready[:, 1] = np.minimum(ready[:, 1], self._pose[:, 1] - draw(0.1, 0.4))
            self._go(ready, self._reach_s(ready, draw(1.2, 2.8)), hands=hands)
            hit = ready * [draw(0.55, 1.1), 0, 1, 0, 0] + [0, self.table, 0, 1.0, draw(0.35, 0.7)]
            self._go(hit, draw(0.065, 0.12) + 0.025 * height, striking(draw(1.5, 2.4)), hands, draw(0, 0.03))
            self.contacts.append((self._t, SLAP if ready[hands[0], 1] < self.bottom - 0.2 else UNCLEAR))
            self._t += draw(0.04, 0.25)

    def _drop(self) -> None:
        """Hands that are let fall, out of the picture or nearly to the table."""
        draw, hands = self.rng.uniform, BOTH if self.rng.random() < 0.5 else self._one()
        up = self._poses_at(SIDES * draw(0.2, 1.4, 2), draw(0, 1.8, 2))
        self._go(up, self._reach_s(up), hands=hands)
        self._t += draw(0, 0.4)
        down = self._poses_at(SIDES * draw(0.6, 1.8, 2), min(self.table, self.bottom + draw(0.8, 2)))
        self._go(down, draw(0.35, 0.7), hands=hands)

    def _clasp(self) -> None:
        met, _ = self._meeting()
        self._go(met, 0.15 + self._reach_s(met, 0.85))
        self._t += self.rng.uniform(0.1, 0.4)

    def _feint(self) -> None:
        draw = self.rng.uniform
        met, away = self._meeting()
        away[:, :2] = np.column_stack([SIDES / 2, np.zeros(2)])
        short = met + away * draw(1.1, 2.0)
        ready = short + away * draw(0.3, 1.5)
        self._go(ready, self._reach_s(ready, 1.5))
        self._go(short, draw(0.08, 0.25))

    def _wave(self) -> None:
        rng, draw = self.rng, self.rng.uniform
        hands = BOTH if rng.random() < 0.4 else self._one()
        about = self._poses_at(SIDES * draw(0.9, 1.9), draw(-0.3, self.table - 0.5))
        self._go(about, self._reach_s(about), hands=hands)
        swing = np.outer(rng.choice(SIDES, 2), rng.normal(0, [0.15, 0.15, 0.25, 0.1, 0.08]))
        for turn in range(rng.integers(2, 6)):
            self._go(about + swing * (-1) ** turn, draw(0.12, 0.3), hands=hands, overlap_s=0.03)

    def _toss(self) -> None:
        draw, hands = self.rng.uniform, self._one()
        ready = self._poses_at(SIDES * draw(0.9, 1.5), self.table - draw(0.9, 1.5))
        self._go(ready, self._reach_s(ready), hands=hands)
        self._go(ready * [0.4, 1, 1, 1, 0.7] + [0, draw(0.2, 0.6), 0, 0, 0], draw(0.12, 0.3), hands=hands)


def _px(points: Array) -> Array:
    return np.rint((points - CORNER) * PX_PER_FACE * FINE).astype(np.int32)


def _texture(rng: Generator, colour: Array, strength: float) -> Array:
    size = (PATCH_PX[0] * FINE, PATCH_PX[1] * FINE)
    texture = np.zeros((*size[::-1], 3), np.float32) + colour.astype(np.float32)
    for side in rng.integers([2, 6, 20], [6, 20, 70]):
        grain = rng.normal(0, strength * rng.random(), (side, side, 1)) + rng.normal(0, strength / 5, (side, side, 3))
        texture += cv2.resize(grain.astype(np.float32), size, interpolation=int(rng.integers(2)))
    return texture.clip(0, 255).astype(np.uint8)


def _shifted(texture: Array, shift: Array, size: tuple[int, int]) -> Array:
    return cv2.getRectSubPix(texture, size, ((np.array(size) - 1) / 2 - shift[:, 2]).tolist())


class Figure:
    def __init__(self, rng: Generator, routine: Routine) -> None:
        draw = rng.uniform
        self._routine = routine
        self._skin = draw(50, 240) * np.array([draw(0.55, 0.8), draw(0.7, 0.88), 1])
        shirt = self._skin * draw(0.8, 1.1) if rng.random() < 0.15 else draw(0.1, 1) * draw(120, 255, 3)
        self._sleeve = shirt * draw(0.75, 1.1)
        self._forearm = self._skin * draw(0.85, 1) if rng.random() < 0.35 else self._sleeve
        self._folds = 1 + rng.normal(0, draw(0.02, 0.25), 12)
        self._shades = draw(0.65, 1.1, (2, 6))
        self._hand, self._shoulder, self._elbow = draw(0.9, 1.5), draw(0.9, 1.4), draw(2.4, 3.4)
        self._wall = _texture(rng, draw(20, 220) + draw(-25, 25, 3), draw(2, 35))
        self._body = _texture(rng, shirt, draw(1, 30))
        self._mask = np.zeros(self._body.shape[:2], np.uint8)
        scale, (x, y) = PX_PER_FACE * FINE, _px(np.zeros(2)).tolist()
        cv2.ellipse(self._mask, ((x, y + 3.4 * scale), (2.5 * self._shoulder * scale, 5.4 * scale), 0), 255, -1)
        self._table = int(_px(np.array([0, routine.table + 0.1]))[1]) if rng.random() < 0.6 else len(self._mask)
        self._mask[self._table :] = 0
        self._drifts = rng.random() < 0.12  # as a camera does that follows its subject
        self._head = _texture(rng, self._skin, 22)
        self._follows = draw(0, 0.12) * (rng.random() < 0.6)  # how far the body goes along with the hands
        self._sway = draw([0.1, 0], [1.3, 2 * np.pi], (4, 3, 2, 2))  # hertz and phase: body, head and each hand
        self._reach = np.array([0.1, 0.09, 0.04, 0.04]) * rng.random(4) ** 2 * (1 + 2 * (rng.random() < 0.1))

    def film(self, times_s: Array, exposure_s: float, behind: Sequence[Array] = ()) -> list[Array]:
        """With a patch for each time in `behind`, only the arms are drawn, over those."""
        moments_s = (times_s[:, None] + exposure_s * np.array([-0.33, 0, 0.33])).ravel()
        waves = np.sin(2 * np.pi * self._sway[..., 0] * moments_s[:, None, None, None] + self._sway[..., 1])
        sways = waves.sum(axis=2) * self._reach[:, None]
        poses = self._routine.poses(moments_s)
        poses[..., :2] += sways[:, 2:] / 2 + sways[:, 2:].mean(axis=1, keepdims=True)
        sways[:, 0] += self._follows * (poses[..., :2] - poses[0, :, :2]).mean(axis=1)
        patches = []
        for index, (exposed, sway) in enumerate(zip(poses.reshape(-1, 3, 2, 5), sways[1::3], strict=True)):
            still = cv2.resize(behind[index], None, fx=FINE, fy=FINE) if behind else self._behind(sway)
            sharp = np.abs(exposed[0] - exposed[-1]).max() < 0.1
            layers = [self._with_arms(still, pose, sway[0]) for pose in ([exposed.mean(axis=0)] if sharp else exposed)]
            patches.append((sum(layer.astype(np.uint16) for layer in layers) // len(layers)).astype(np.uint8))
        return patches

    def _behind(self, sway: Array) -> Array:
        size, scale = self._wall.shape[1::-1], PX_PER_FACE * FINE
        drift = np.column_stack([np.eye(2), sway[1] * scale * self._drifts])
        picture = self._wall.copy()
        if self._drifts:
            picture = cv2.warpAffine(self._wall, drift, size, borderMode=cv2.BORDER_REFLECT)
        shift = np.column_stack([np.eye(2), sway[0] * scale * [1, 0.4]])
        mask = cv2.warpAffine(self._mask, shift, size, flags=cv2.INTER_NEAREST)
        cv2.copyTo(_shifted(self._body, shift, size), mask, picture)
        shift[:, 2] += sway[1] * scale
        top, centre = picture[: 3 * scale], (_px(np.zeros(2)) + shift[:, 2]).tolist()
        mask = cv2.ellipse(np.zeros(top.shape[:2], np.uint8), (centre, (1.05 * scale, 1.5 * scale), 0), 255, -1)
        cv2.copyTo(_shifted(self._head, shift, top.shape[1::-1]), mask, top)
        return picture

    def _with_arms(self, still: Array, poses: Array, lean: Array) -> Array:
        picture, scale = still.copy(), PX_PER_FACE * FINE
        for side, (x, y, angle, wide, long), shades in zip(SIDES, poses, self._shades, strict=True):
            along = np.array([np.sin(angle), -np.cos(angle)]) * self._hand * long
            across = np.array([np.cos(angle), np.sin(angle)]) * self._hand * wide * side
            wrist, shoulder = np.array([x, y]) - 0.5 * along, lean + np.array([side * self._shoulder, 1.3])
            elbow = np.array([side * (self._shoulder + 0.25) + 0.2 * (x - side), self._elbow + 0.3 * (y - 2.2)])
            arm = _px(np.array([shoulder, elbow, (2 * elbow + wrist) / 3, (elbow + 2 * wrist) / 3, wrist])).tolist()
            for part in range(4):
                colour = (self._forearm if part else self._sleeve) * self._folds[part + 4 * (side > 0)]
                cv2.line(picture, arm[part], arm[part + 1], colour.tolist(), round((0.5 - 0.05 * part) * scale))
            bones = _px(wrist + _BONES[..., :1] * across + _BONES[..., 1:] * along).tolist()
            widths = [0.42 * wide, *[0.11] * 5]
            for (start, end), width, shade in zip(bones, widths, shades, strict=True):
                cv2.line(picture, start, end, (self._skin * shade).tolist(), max(2, round(width * self._hand * scale)))
        return cv2.resize(picture, PATCH_PX, interpolation=cv2.INTER_AREA)


# The palm, the thumb and four fingers, in hand lengths across and along from the wrist.
_BONES = np.array(
    [
        [[0, 0.15], [0, 0.4]],
        [[-0.12, 0.15], [-0.4, 0.48]],
        *([[x, 0.5], [1.4 * x, 1 - abs(x)]] for x in (-0.16, -0.05, 0.06, 0.17)),
    ]
)
