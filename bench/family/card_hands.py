"""What hands do with real cards. Every length and time is an assumption, and the cards themselves are not drawn."""

import numpy as np

from bench.family.arms import OTHER, Arms, hand
from bench.family.channel import SMOOTH
from bench.family.geometry import Array, X, Y, Z, turn, unit
from bench.family.skeleton import SIDES

TOSSES = ("flick", "skim", "turn over", "hold out", "drop")
PINCHED = 35  # the curl of fingers that hold a card


class CardHands:
    """A player mostly keeps to one way of tossing, and holds the stack in the other hand or leaves it on the table."""

    def __init__(self, rng: np.random.Generator, arms: Arms) -> None:
        self._rng, self._arms = rng, arms
        self._favourite, self._holds_stack = str(rng.choice(TOSSES)), rng.random() < 0.45
        self._side = arms.strong if rng.random() < 0.85 else OTHER[arms.strong]

    def toss(self, t: float, free_s: float, poised: bool) -> None:
        """The card lies face up at `t`. The hands then go back to rest, or wait in the air."""
        rng, draw, arms, side = self._rng, self._rng.uniform, self._arms, self._side
        way = self._favourite if rng.random() < 0.8 else str(rng.choice(TOSSES))
        lets_go_s = t - (draw(0.08, 0.2) if way in ("flick", "skim", "drop") else 0)
        lengths_s = np.array(
            [draw(0.25, 0.4), draw(0.15, 0.3) + draw(0.1, 0.35) * (way == "hold out"), draw(0.1, 0.24)]
        )
        lengths_s *= min(1, max(0.1, lets_go_s - free_s) / lengths_s.sum())
        start_s, takes_s, swings_s = lets_go_s - np.cumsum(lengths_s[::-1])[::-1]
        stack = self._take_top_card(start_s, takes_s)
        middle, lean = arms.spot(side, ("reach",))
        ready, done = self._swing(way, stack, middle)
        snaps = way == "flick" and rng.random() < 0.4
        arms.channels[side].go(takes_s, swings_s, ready)
        arms.channels[side].go(swings_s, lets_go_s, done, draw(1.2, 1.8) if snaps else SMOOTH)
        arms.lean.go(takes_s, lets_go_s, arms.upright + (lean - arms.upright) * (0.4 if way in TOSSES[:2] else 1))
        leaves_s = lets_go_s + draw(0.02, 0.15)
        arms.both(leaves_s, leaves_s + draw(0.25, 0.55), arms.hovering() if poised else arms.resting)
        arms.lean.go(leaves_s, leaves_s + 0.5, arms.upright)

    def _take_top_card(self, start_s: float, end_s: float) -> Array:
        """Returns where the wrist then is. Hands that meet over a held stack look rather like a clap."""
        draw, arms, side = self._rng.uniform, self._arms, self._side
        sign, wrist = SIDES[side], arms.resting(side)[:3] + draw(0.01, 0.04) * Y
        if self._holds_stack:
            held = arms.at(side, -draw(0.04, 0.08), arms.low_m + draw(0.05, 0.18), draw(0.22, 0.3))
            arms.channels[OTHER[side]].go(
                start_s, end_s - 0.03, hand(held, [0.7 * sign, 0.1, 1], [0.4 * sign, 1, 0], 40)
            )
            wrist = held + [sign * draw(0.1, 0.14), draw(0.03, 0.06), 0]
        arms.channels[side].go(start_s, end_s, hand(wrist, [-0.6 * sign, -0.25, 1], -Y, PINCHED))
        return wrist

    def _swing(self, way: str, stack: Array, middle: Array) -> tuple[Array, Array]:
        """The hand before its last, quickest move, and as it lets go."""
        draw, sign = self._rng.uniform, SIDES[self._side]
        ahead = unit((middle - stack) * [1, 0, 1])

        def posed(part: float, up_m: float, pitch: float, roll: float, curl: float, yaw: float = 0) -> Array:
            wrist = (stack + part * (middle - stack)) * [1, 0, 1] + (middle[1] + up_m) * Y
            point = turn(Y, sign * yaw) @ unit(ahead + np.tan(np.radians(pitch)) * Y)
            down = np.cross(point, np.cross(-Y, point))
            return hand(wrist, point, turn(point, -sign * roll) @ down, curl)

        above_m, opened = stack[1] - middle[1], draw(-10, 20)
        if way == "flick":  # from above, with the wrist: the likest to a slap
            ready = posed(draw(-0.1, 0.3), above_m + draw(0.06, 0.2), draw(25, 60), draw(0, 50), PINCHED)
            return ready, posed(draw(0.4, 0.9), draw(0.06, 0.16), draw(-25, 10), draw(0, 70), opened)
        if way == "skim":  # backhand, as a dealer does
            ready = posed(draw(-0.1, 0.15), above_m + draw(0.02, 0.08), 0, draw(50, 100), PINCHED, -draw(30, 70))
            return ready, posed(draw(0.4, 0.8), above_m + draw(0.02, 0.1), 0, draw(70, 130), opened, draw(0, 35))
        if way == "turn over":  # in an arc, away from the player, so that they do not see it first
            ready = posed(draw(0.4, 0.7), draw(0.08, 0.2), draw(10, 40), draw(50, 90), PINCHED)
            return ready, posed(1, draw(0.025, 0.06), draw(-20, 0), draw(100, 170), draw(10, PINCHED))
        if way == "hold out":  # face down over the middle, until the call
            up_m = draw(0.03, 0.1)
            return posed(1, up_m, -10, draw(10, 50), PINCHED), posed(1, up_m * draw(0.4, 1), -10, draw(120, 170), 20)
        up_m = draw(0.1, 0.25)
        return posed(0.85, up_m + draw(0, 0.05), 0, draw(0, 90), PINCHED), posed(1, up_m, -20, draw(0, 120), opened)

    def gather(self, t: float, lasts_s: float, free_s: float) -> None:
        """One hand or both come down on the pile at `t`, gently, and drag it home in a sweep or two."""
        rng, draw, arms = self._rng, self._rng.uniform, self._arms
        sides, sweeps = list(SIDES) if rng.random() < 0.55 else [self._side], 1 + (lasts_s > 0.6 and rng.random() < 0.6)
        start_s = min(max(t - draw(0.4, 0.7), free_s), t - 0.25)
        for lands_s in t + 0.65 * lasts_s * np.arange(sweeps):
            home_s = lands_s + lasts_s * (1 if sweeps == 1 else 0.35)
            middle, lean = arms.spot(self._side, ("reach",))
            over_s, apart_m, tilt = start_s + draw(0.55, 0.75) * (lands_s - start_s), draw(0.07, 0.16), draw(0, 1.2)
            for side in sides:
                sign, channel = SIDES[side], arms.channels[side]
                far = middle + apart_m * sign * X * (len(sides) - 1) + 0.01 * Y
                near = arms.resting(side)[:3] * [0.5, 0, 1] + far[1] * Y
                point, palm = [-0.4 * sign, -0.1, 1], [-tilt * sign, -1, 0]
                channel.go(start_s, over_s, hand(far + draw(0.03, 0.1) * Y - 0.04 * Z, point, palm, draw(0, 20)))
                channel.go(over_s, lands_s, hand(far, point, palm, draw(5, 25)))
                channel.go(lands_s + 0.03, home_s, hand(near, [-0.9 * sign, -0.1, 1], palm, draw(20, 40)))
            arms.lean.go(start_s, lands_s, lean)
            arms.lean.go(lands_s + 0.03, home_s + 0.1, arms.upright)
            start_s = home_s
        arms.both(start_s + 0.05, start_s + 0.4, arms.resting)

    def square(self, t: float, lasts_s: float, free_s: float) -> None:
        """Both hands hold the stack by its edges. From `t` they knock it on the table, or pat its sides."""
        rng, draw, arms = self._rng, self._rng.uniform, self._arms
        knocks, roll, curl = rng.random() < 0.6, draw(-0.3, 0.7), draw(20, 50)
        middle = arms.at(self._side, draw(-0.03, 0.06), arms.low_m + draw(0.05, 0.08), draw(0.26, 0.34))
        middle[1] += 0 if knocks else draw(0, 0.14)
        half_m, stroke_m, step_s = draw(0.06, 0.085), draw(0.015, 0.05 if knocks else 0.03), draw(0.16, 0.3)

        def holding(side: str, away_m: float) -> Array:
            sign = SIDES[side]
            wrist = middle + sign * half_m * X + away_m * (Y if knocks else sign * X)
            return hand(wrist, [-0.25 * sign, 0.1, 1], [-sign, -roll, 0], curl)

        start_s = min(max(t - draw(0.35, 0.55), free_s), t - 0.2)
        for tap_s in np.arange(t, t + lasts_s, step_s):
            arms.both(start_s, tap_s - step_s / 2, lambda side: holding(side, stroke_m))
            arms.both(tap_s - step_s / 2, start_s := tap_s, lambda side: holding(side, 0), 1.4 if knocks else SMOOTH)
        arms.both(start_s + 0.1, start_s + draw(0.4, 0.6), arms.resting)
