"""A drawn player who moves as the script says. Lengths are metres; x is right and y is down from the face."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from flipper.events import CLAP, RAISE_HAND, RASPBERRY, SLAP, WHISTLE
from flipper.simulator.acts import BY_HAND, FEINT, WITH_CARDS, Act
from flipper.simulator.drawing import Picture, draw_face, hand_sprite, stamp

SKINS = ((255, 219, 185), (235, 185, 150), (205, 150, 110), (160, 105, 70), (110, 72, 50))
WOOD = (140, 105, 75)
SEAT_WIDTH_M = 0.62
TABLE_M = 0.50
EXPOSURE_S = 0.02
WIDEST_SEAT = 8 / 9  # of the picture's height; nearer than this, the face would leave by the top
FOREARM_M = 0.3

Pose = tuple[float, float, float, float]  # a hand's x and y, then how wide and how tall it looks
Key = tuple[float, Pose, bool]  # a time, the pose then, and whether the hand arrives at full speed

HELD_UP: Pose = (0.19, -0.02, 1.0, 1.0)


class Puppet:
    def __init__(self, rng: np.random.Generator, size: tuple[int, int], table_in_view: bool) -> None:
        self.rng = rng
        width, height = size
        self.px_per_m = min(width, WIDEST_SEAT * height) / SEAT_WIDTH_M
        self.build = rng.uniform(0.8, 1.0)
        table_px = height * 0.86 if table_in_view else height + 0.06 * self.px_per_m
        self.origin_px = np.array([width * rng.uniform(0.45, 0.55), table_px - TABLE_M * self.px_per_m])
        self.skin = SKINS[rng.integers(len(SKINS))]
        self.shirt, self.hair = rng.uniform(30, 220, 3), rng.uniform(15, 110) * np.array([1, 0.7, 0.45])
        self.slapping_side = 1 if rng.random() < 0.3 else -1
        self.rest = (rng.uniform(0.13, 0.19), TABLE_M - rng.uniform(0.1, 0.17), 0.85, 0.9)
        self.lips_lead_s = rng.uniform(0.03, 0.15)
        self.sway = rng.uniform([0.1, 0], [0.9, 2 * np.pi], (6, 2, 2))  # hertz and phase, for x and y
        self.sprite = hand_sprite(0.18 * self.build * self.px_per_m, self.skin)
        self.face = cache(self._face)
        self.lips: dict[Act, tuple[float, float]] = {}  # when they are formed, and released
        self.rehearse([])

    def rehearse(self, acts: Sequence[Act]) -> None:
        """Takes this player's acts, in order. Those that were rehearsed before look as they did."""
        self.keys = {side: self._hand_keys(acts, side) for side in (-1, 1)}
        self.lips = {act: self.lips.get(act) or self._lips_span(act) for act in acts if act.action not in BY_HAND}

    def _lips_span(self, act: Act) -> tuple[float, float]:
        formed_s = act.t - self.lips_lead_s - abs(self.rng.normal(0, 0.05))
        return formed_s, act.t + act.lasts_s + self.rng.uniform(0.03, 0.2)

    def _hand_keys(self, acts: Sequence[Act], side: int) -> list[Key]:
        keys: list[Key] = [(-1.0, self.rest, False)]
        free_at = -1.0
        for act in acts:
            if act.action in (CLAP, FEINT) or (act.action in BY_HAND and side == self.slapping_side):
                wished_start, moves = self._raising(act) if act.action == RAISE_HAND else self._striking(act)
                start, free_at = max(wished_start, free_at), act.t + 0.03
                keys = [key for key in keys if key[0] < start] or keys[:1]
                keys += [(start, keys[-1][1], False), *moves]
        return [*keys, (np.inf, self.rest, False)]

    def _raising(self, act: Act) -> tuple[float, list[Key]]:
        down_s = act.t + act.lasts_s
        return act.t - 0.35, [(act.t, HELD_UP, False), (down_s, HELD_UP, False), (down_s + 0.7, self.rest, False)]

    def _striking(self, act: Act) -> tuple[float, list[Key]]:
        # Both hands of one clap must draw the same numbers.
        draw = np.random.default_rng(round(act.t * 1e6)).uniform
        x, y = self.rest[:2]
        if act.action == SLAP:
            ready, hit = (x, y - draw(0.03, 0.15), 1.0, 1.0), (x * draw(0.6, 1), TABLE_M + 0.01, 1.05, 0.45)
        elif act.action in WITH_CARDS:  # down and inwards, and it stops short of the table
            ready, hit = (x, y - 0.04, 1.0, 1.0), (x * 0.4, y + 0.06, 1.05, 0.6)
        else:
            y -= draw(0.02, 0.1)
            ready, hit = (x + draw(0, 0.06), y, 0.7, 1.0), (0.012, y, 0.36, 1.0)
        if act.action == FEINT:
            hit = (x * 0.7, y, 0.6, 1.0)
        strike_s, wind_up_s = draw(0.07, 0.14), draw(0.08, 0.2)
        return act.t - strike_s - wind_up_s, [
            (act.t - strike_s, ready, False),
            (act.t, hit, act.action != FEINT),
            (act.t + draw(0.04, 0.12), hit, False),
            (act.t + draw(0.35, 0.6), self.rest, False),
        ]

    def hand_at(self, side: int, t: float) -> Picture:
        keys = self.keys[side]
        index = next(i for i, key in enumerate(keys) if key[0] > t)
        (t0, before, _), (t1, after, strikes) = keys[index - 1], keys[index]
        part = (t - t0) / (t1 - t0)
        eased = part**2 if strikes else part**2 * (3 - 2 * part)
        return np.asarray(np.array(before) + eased * (np.array(after) - before))

    def _face(self, pucker: float, tongue: bool, gape: float) -> Picture:
        return draw_face(0.15 * self.build * self.px_per_m, self.skin, self.hair, pucker, tongue, gape)

    def _mouth(self, t: float) -> tuple[float, bool, float]:
        for act, (formed, released) in self.lips.items():
            shape = round(min(max(min(t - formed, released - t) / 0.12 + 1, 0), 1) * 6) / 6
            if shape and act.action not in (WHISTLE, RASPBERRY, "blow"):
                return 0, False, round(shape * (1 + np.sin(27 * t)) * 2) / 4
            if shape:
                toot = act.action == RASPBERRY
                return shape * (0.5 if toot else 1), toot and shape > 0.6, 0
        return 0, False, 0

    def draw(self, column: Picture, t: float) -> None:
        waves = np.sin(2 * np.pi * self.sway[..., 0] * t + self.sway[..., 1])
        lean = 0.008 * waves[:3].sum(axis=0)

        def px(metres: Picture) -> Picture:
            return np.asarray(self.origin_px + metres * self.px_per_m)

        def whole(point: Picture) -> list[int]:
            return [round(value) for value in point]

        head = lean + np.array([0, 0.4 * (1 - self.build)])
        torso = whole(np.array([0.2 * self.build, 0.3]) * self.px_per_m)
        table_px = round(px(np.array([0, TABLE_M]))[1])
        centre = whole(px(head * [0.6, 1] + [0, 0.4]))
        cv2.ellipse(column[:table_px], centre, torso, 0, 0, 360, self.shirt.tolist(), -1, cv2.LINE_AA)
        cv2.rectangle(column, (0, table_px), (column.shape[1], max(table_px, len(column))), WOOD, -1)
        stamp(column, self.face(*self._mouth(t)), px(head))
        for side in (-1, 1):
            pose, earlier = self.hand_at(side, t + EXPOSURE_S / 2), self.hand_at(side, t - EXPOSURE_S / 2)
            x, y, wide, tall = (pose + earlier) / 2
            hand = np.array([side * x, y]) + 0.006 * waves[3:].sum(axis=0) * [1, y < TABLE_M - 0.03]
            elbow = np.array([side * 0.21 * self.build, min(TABLE_M - 0.03, y + FOREARM_M)])
            wrist = hand + np.array([0, 0.075 * self.build * tall])
            arm = [whole(px(point)) for point in (head + np.array([side * 0.14, 0.2]), elbow, wrist)]
            thickness = round(0.055 * self.px_per_m)
            cv2.polylines(column, [np.array(arm)], False, (self.shirt * 0.8).tolist(), thickness, cv2.LINE_AA)
            smear_px = (pose - earlier)[:2] * [side, 1] * self.px_per_m
            stamp(column, self.sprite, px(hand), (side * wide, tall), smear_px)
