"""What a player's hands do. Nothing here was measured on people: every length and time is an assumption.

A hand is ten numbers, in the player's own frame: the wrist (to the left, above the floor, ahead of the hips), where
the fingers point, where the palm faces, and the curl in degrees.
"""

from collections.abc import Callable, Collection

import numpy as np

from bench.family.bodies import Body
from bench.family.channel import SMOOTH, Channel
from bench.family.geometry import Array, X, Y, Z, turn, unit
from bench.family.rooms import Seat
from bench.family.skeleton import SIDES

Hands = Callable[[str], Array]
OTHER = {"L": "R", "R": "L"}
FLAT, FIST = -10, 65


def hand(wrist: Array, point: Array | list[float], palm: Array | list[float], curl: float = FLAT) -> Array:
    return np.concatenate([wrist, unit(np.array(point, float)), unit(np.array(palm, float)), [curl]])


class Arms:
    def __init__(self, rng: np.random.Generator, body: Body, seat: Seat) -> None:
        self._rng, self._size, self._seat, self._arm_m, draw = rng, body.size, seat, body.skeleton.arm_m, rng.uniform
        self._shoulder_m = seat.hips[1] + body.skeleton.above_hips("upperarm01.L")
        self._eyes_m = seat.hips[1] + body.skeleton.above_hips("eye.L")
        # The lowest that hands rest and clap: on the table if it is high enough, or else on the lap.
        self.low_m = max(seat.table_m, seat.hips[1] + 0.1 * body.size)
        self.strong = "R" if rng.random() < 0.8 else "L"
        self.upright = np.array([draw(0, 12) + 10 * (seat.table_m < 0.6), 0, 0])
        self._rests = draw([0.07, 0.24, -0.7, -12], [0.22, 0.38, 0.1, 30])
        self._vigour, self._quickness = draw(0.55, 1.3), draw(0.8, 1.3) if rng.random() < 0.7 else draw(1.3, 2)
        # How this player claps: the tilt, from side by side to one palm over the other, and the height.
        self._clap_tilt = rng.choice([0, 0, 0, draw(10, 50), draw(10, 50), draw(60, 90), draw(70, 90)])
        self._clap_height = draw(0, 0.6) ** 1.5
        self.begin()

    def begin(self) -> None:
        self.channels = {side: Channel(self.resting(side)) for side in SIDES}
        self.lean = Channel(self.upright)

    def both(self, start_s: float, end_s: float, hands: Hands, power: float = SMOOTH) -> None:
        for side, channel in self.channels.items():
            channel.go(start_s, end_s, hands(side), power)

    # Where hands stay.

    def at(self, side: str, out: float, up_m: float, ahead: float) -> Array:
        return np.array([SIDES[side] * out * self._size, up_m, ahead * self._size])

    def resting(self, side: str) -> Array:
        out, ahead, inward, curl = self._rests + self._rng.normal(0, [0.015, 0.015, 0.1, 4])
        wrist = self.at(side, out, self.low_m + 0.036, max(ahead, 0.26 / self._size))
        return hand(wrist, [inward * SIDES[side], -0.06, 1], -Y, curl)

    def in_lap(self, side: str) -> Array:
        return hand(self.at(side, 0.16, self._seat.hips[1] + 0.06, 0.17), [-0.4 * SIDES[side], -0.4, 1], -Y, 20)

    def folded(self, side: str) -> Array:
        up_m = max(self.low_m + 0.04, self._shoulder_m - 0.22 * self._size) + 0.04 * (side == "L")
        return hand(self.at(side, -0.08, up_m, 0.21), [-SIDES[side], 0, -0.2], [0, -0.5, -1], 25)

    def at_chin(self, side: str) -> Array:
        draw = self._rng.uniform
        wrist = self.at(side, draw(0.0, 0.07), self._eyes_m - draw(0.17, 0.22) * self._size, 0.19)
        return hand(wrist, [draw(-0.2, 0.5) * SIDES[side], 1, -0.3], [-SIDES[side], 0.2, -0.7], draw(10, FIST))

    def at_head(self, side: str) -> Array:
        draw = self._rng.uniform
        wrist = self.at(side, draw(0.05, 0.15), self._eyes_m + draw(-0.17, 0.03), draw(0.1, 0.24))
        return hand(wrist, [-0.4 * SIDES[side], 1, -0.2], [-SIDES[side], 0, draw(-1, 0.5)], draw(10, 40))

    def aloft(self, side: str, curl: float = FLAT) -> Array:
        draw = self._rng.uniform
        wrist = self.at(side, draw(0.22, 0.36), self._eyes_m + draw(-0.12, 0.22) * self._size, draw(0.12, 0.25))
        return hand(wrist, [0.1 * SIDES[side], 1, 0.1], [-0.3 * SIDES[side], 0, 1], curl)

    def anywhere(self, side: str) -> Array:
        rng, up_m = self._rng, self._rng.uniform(self.low_m + 0.06, self._eyes_m + 0.05)
        wrist = self.at(side, rng.uniform(-0.05, 0.42), up_m, rng.uniform(0.2, 0.45))
        point = unit(rng.normal([-0.2 * SIDES[side], 0.5, 0.6], 0.4))
        palm = np.cross(point, np.cross(rng.normal([-0.6 * SIDES[side], -0.2, 0.1], 0.6), point))
        return hand(wrist, point, palm, rng.uniform(FLAT, FIST))

    def hovering(self) -> Hands:
        """Ready to clap, to slap, or for either."""
        draw = self._rng.uniform
        if self._rng.random() < 0.6:
            clapping, gap_m = self._clapping(0.3), draw(0.04, 0.1)
            return lambda side: clapping(side, gap_m)
        lifts = {side: draw(0.04, 0.2) * (side == self.strong or self._rng.random() < 0.5) for side in SIDES}
        return lambda side: self._slapping(side, self.resting(side)[:3], lifts[side], 0.5)

    # Claps.

    def _clapping(self, height: float = 1.0) -> Callable[[str, float], Array]:
        """One clap's shape: each hand, with a gap of twice so many metres."""
        rng, draw, sign = self._rng, self._rng.uniform, SIDES[self.strong]
        tilt = self._clap_tilt + rng.normal(0, 8) if rng.random() < 0.8 else draw(0, 90)
        high = min(1.25, height * self._clap_height * draw(0.6, 1.4) + (draw(0.3, 0.8) if rng.random() < 0.12 else 0))
        lowest_m = max(self.low_m + 0.11, self._shoulder_m - 0.3 * self._size)
        aside_m, ahead_m = rng.uniform(-1, 1) * rng.choice([0.07, 0.07, 0.13]), draw(0.28, 0.39) * self._size + 0.04
        middle = np.array([aside_m, lowest_m + high * (self._eyes_m - lowest_m), ahead_m])
        drift = rng.normal([0, -0.6, 0], 0.55) * (rng.random() < 0.45)  # of both hands, as they close
        frame = turn(Y, rng.normal(0, 14)) @ turn(Z, sign * tilt)
        pitch, crossed = draw(15, 75) * (1 - tilt / 130), draw(0, 15) + tilt * draw(0.25, 0.8)
        strong_share = 1 + draw(-0.4, 1) * (tilt > 25 or rng.random() < 0.3)
        hinge, curl = draw(0, 5), draw(FLAT, 14)

        def clapping(side: str, gap_m: float) -> Array:
            own_m = gap_m * (strong_share if side == self.strong else 2 - strong_share)
            out, along = frame @ X * SIDES[side], frame @ turn(X, -pitch - crossed * SIDES[side] * sign) @ Z
            wrist = middle + drift * gap_m + out * (0.026 * self._size + own_m) - along * 0.095 * self._size
            wrist[1] = max(wrist[1], self.low_m + 0.035)
            return hand(wrist, along + out * min(hinge * own_m, 0.6), along * min(hinge * own_m, 0.6) - out, curl)

        return clapping

    def clap(self, t: float, free_s: float, small: bool, short_m: float = 0.0, again: bool = False) -> None:
        """With `short_m` it is a feint."""
        draw = self._rng.uniform
        self._last_clap = clapping = self._last_clap if again else self._clapping(0.5 if small else 1)
        gap_m = self._size * (draw(0.025, 0.07) if small else self._vigour * draw(0.05, 0.17)) + short_m
        rises_s, falls_s = self._timing(t, free_s, small)
        self.both(rises_s, falls_s, lambda side: clapping(side, gap_m))
        self.both(
            falls_s,
            t + bool(short_m) * draw(0, 0.04),
            lambda side: clapping(side, short_m),
            SMOOTH if short_m else self._power(),
        )
        if self._rng.random() < 0.6:
            parts_s, apart_m = t + draw(0.01, 0.08), draw(0.01, 0.06) + short_m
            self.both(parts_s, parts_s + draw(0.08, 0.2), lambda side: clapping(side, apart_m))

    def clasp(self, start_s: float, rubs: bool) -> float:
        """The hands meet too slowly to make a sound. Returns when it is over."""
        clapping, t = self._clapping(), start_s + self._rng.uniform(0.45, 0.8)
        self.both(start_s, t, lambda side: clapping(side, 0) + np.eye(10)[9] * (0 if rubs else 35))
        for way in (1, -1, 1, -1) * rubs:
            self.both(t, t + 0.15, lambda side, way=way: clapping(side, 0) + np.eye(10)[2] * 0.025 * way * SIDES[side])
            t += 0.15
        return t

    # Slaps.

    def _slapping(self, side: str, spot: Array, lift_m: float, by_wrist: float, curl: float = FLAT) -> Array:
        way = unit((spot - self.at(side, 0.16, 0, 0)) * [1, 0, 1])
        cocked = min(1.6, (3 + 9 * by_wrist) * lift_m)
        wrist = spot + lift_m * (1.2 - 0.7 * by_wrist) * (Y - 0.35 * way)
        return hand(wrist, way + Y * (cocked - 0.1), cocked * way - Y, curl)

    def spot(self, side: str, habits: Collection[str]) -> tuple[Array, Array]:
        """Where the wrist lands, and the lean that lets it get there."""
        draw, seat = self._rng.uniform, self._seat
        spot = self.at(side, draw(0.02, 0.26), seat.table_m + 0.028, 0) + Z * (seat.edge_m + draw(0.06, 0.22))
        if "reach" in habits:
            spot = spot * Y + [seat.middle_m * draw(0.3, 1), 0, seat.edge_m + draw(0.15, 0.4)]
        if "crosses" in habits:
            spot[0] = -SIDES[side] * draw(0.15, 0.3) * self._size
        back_m, lean = self._shoulder_m - seat.hips[1], self.upright.copy()
        for _ in range(30):
            forward, left = np.radians(lean[:2] * 0.78)
            shoulder = self.at(side, 0.17, seat.hips[1], 0) + back_m * unit(
                np.array([np.tan(left), 1, np.tan(forward)])
            )
            if np.linalg.norm(spot - shoulder) < 0.9 * self._arm_m:
                break
            way = (spot - shoulder) * [1, 0, 1]
            if lean[0] < (32 if seat.seated and seat.table_m > 0.6 else 58):
                lean += [3, 2 * unit(way)[0], 0]
            else:
                spot = spot - 0.12 * way
        return spot, lean

    def slap(
        self, t: float, free_s: float, small: bool, habits: Collection[str], short_m: float = 0.0, again: bool = False
    ) -> None:
        """With `short_m` it is a feint."""
        rng, draw = self._rng, self._rng.uniform
        if not again:
            sides = [self.strong if rng.random() < 0.85 else OTHER[self.strong]]
            sides = list(SIDES) if "two_handed" in habits and not {"reach", "crosses"} & {*habits} else sides
            self._last_slap = {side: self.spot(side, habits) for side in sides}
        lift_m = self._size * (draw(0.035, 0.09) if small else self._vigour * draw(0.07, 0.24)) + short_m
        lift_m += draw(0.1, 0.25) * ("overarm" in habits and not small)
        by_wrist, curl = rng.random() * (lift_m < 0.15), FIST if rng.random() < 0.06 else draw(-13, 0)
        rises_s, falls_s = self._timing(t, free_s, small)
        bounces, back = rng.random() < 0.45, draw(0, 0.08) * (not again)
        for side, (spot, lean) in self._last_slap.items():
            channel = self.channels[side]
            channel.go(rises_s, falls_s, self._slapping(side, spot - back * Z, lift_m, by_wrist, curl))
            channel.go(
                falls_s, t, self._slapping(side, spot, short_m, by_wrist, curl), SMOOTH if short_m else self._power()
            )
            if bounces:
                channel.go(
                    t + draw(0.02, 0.08),
                    t + draw(0.16, 0.3),
                    self._slapping(side, spot, short_m + draw(0.01, 0.08), by_wrist),
                )
            if lean[0] > self.lean.at(np.array([t]), recent=True)[0, 0]:
                self.lean.go(min(rises_s, t - 0.25), t - 0.01, lean)

    def _timing(self, t: float, free_s: float, small: bool) -> tuple[float, float]:
        draw = self._rng.uniform
        falls_s = max(t - self._quickness * draw(0.065, 0.1 if small else 0.15), (free_s + t) / 2 - 0.02)
        return min(max(falls_s - draw(0.12, 0.35), free_s), falls_s - 0.02), falls_s

    def _power(self) -> float:
        return self._rng.uniform(1.3, 2.6) if self._rng.random() < 1.2 - 0.3 * self._quickness else SMOOTH

    # All else.

    def drum(self, start_s: float, end_s: float) -> None:
        """With the fingers, from the wrist."""
        side, step_s = self._rng.choice(list(SIDES)), self._rng.uniform(0.07, 0.13)
        flat = self.resting(side)
        self.channels[side].go(start_s, start_s + 0.3, flat)
        for beat, t in enumerate(np.arange(start_s + 0.3, end_s, step_s)):
            self.channels[side].go(t, t + step_s, flat + beat % 2 * (0.15 * np.eye(10)[4] + 15 * np.eye(10)[9]))

    def flap(self, start_s: float, end_s: float) -> None:
        step_s, loose = self._rng.uniform(0.09, 0.14), {side: self.anywhere(side) for side in SIDES}
        self.both(start_s, start_s + 0.35, loose.__getitem__)
        for beat, t in enumerate(np.arange(start_s + 0.35, end_s, step_s)):
            for side, channel in self.channels.items():
                channel.go(t, t + step_s, loose[side] + beat % 2 * (0.04 * np.eye(10)[1] + 0.7 * np.eye(10)[4]))

    def gesture(self, start_s: float, end_s: float) -> None:
        """Points, waves, shrugs or explains, with one hand or both."""
        rng = self._rng
        for side in list(SIDES) if rng.random() < 0.5 else [rng.choice(list(SIDES))]:
            t, pose = start_s + rng.uniform(0, 0.1), self.anywhere(side)
            while t < end_s:
                step_s = rng.uniform(0.25, 0.55) if rng.random() < 0.6 or t < start_s + 0.15 else rng.uniform(0.11, 0.2)
                pose = pose + min(1, (step_s / 0.4) ** 2) * (self.anywhere(side) - pose)
                self.channels[side].go(t, t + step_s, pose)
                t += step_s + rng.exponential(0.06)
