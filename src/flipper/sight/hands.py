"""One seat's slaps and claps: motion finds and times a stroke, and hand pose decides what it was."""

import math
from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from flipper.events import HAND_ACTIONS, Gesture
from flipper.sight import pose
from flipper.sight.body import Body
from flipper.sight.gestures import Weights, chances_from, read, with_pose
from flipper.sight.hand_takes import SeenStroke
from flipper.sight.measurements import Movements
from flipper.sight.nets import Hand
from flipper.sight.picture import Picture
from flipper.sight.strokes import LEAST_CHANCE, SHOWS_AFTER_S, Strokes

WORTH_A_LOOK = 0.15
MAY_SHIFT_S = 0.015  # how much earlier later readings may put a stroke
MOST_CHANCE = 0.98  # no model that was fitted on so few people may be surer


class Hands:
    def __init__(self, seat: int, movements: Movements, weights: Weights) -> None:
        self.seat, self.movements, self.weights = seat, movements, weights
        self.seen: deque[SeenStroke] = deque(maxlen=30)
        self.moving = False  # whether a stroke may be under way
        self._strokes = Strokes()
        self._posed: Sequence[Hand] | None = None  # what landmarks found of the waiting stroke
        self._t = 0.0

    @property
    def waiting(self) -> bool:
        return self._strokes.waiting is not None

    def settled_until_s(self, now_s: float, step_s: float) -> float:
        """No gesture that is still to come should be earlier."""
        shown_s = now_s - (max(SHOWS_AFTER_S, step_s) if self.moving else step_s)
        waiting_s = self._strokes.waiting.t - MAY_SHIFT_S if self._strokes.waiting else math.inf
        return min(shown_s, waiting_s) - self.moving * max([0.0, *self.movements.late_s.values()])

    def watch(self, body: Body) -> None:
        """Takes in the body's latest frame."""
        self._t, self.moving = body.pictures[-1].t, body.meter.moving
        if body.meter.stirred:
            self._strokes.add(read(self.weights, body.meter.recent, body.meter.inside_cells))

    def forget(self) -> None:
        self._strokes, self._posed, self.moving = Strokes(), None, False

    def look_wanted(self) -> float:
        """How much a look at landmarks is wanted, from 0 to 1. Pose matters most where motion is in doubt."""
        stroke = self._strokes.waiting
        if stroke is None or self._posed is not None or stroke.chance < WORTH_A_LOOK:
            return 0.0
        return 1 - abs(stroke.chance - 0.5) if self._t - stroke.t > SHOWS_AFTER_S else 0.0

    def look(self, body: Body, find: Callable[[Picture], Sequence[Hand]]) -> None:
        if stroke := self._strokes.waiting:
            self._posed = find(min(body.pictures, key=lambda picture: abs(picture.t - stroke.t + pose.BEFORE_S)))

    def settle(self, now_s: float, earliest_s: float) -> list[Gesture]:
        """Reports a stroke that has waited long enough. Nothing is timed before `earliest_s`."""
        stroke, posed = self._strokes.settle(now_s, early=self._posed is not None), self._posed
        self._posed = posed if self.waiting else None
        if stroke is None:
            return []
        log_odds = with_pose(self.weights, stroke.log_odds, pose.features(posed))
        self.seen.append(SeenStroke(stroke.t, dict(zip(HAND_ACTIONS, log_odds.tolist(), strict=True))))
        own = np.array([self.movements.leanings.get(each, 0.0) for each in HAND_ACTIONS])
        chances = MOST_CHANCE * chances_from(log_odds + own)
        if chances.sum() < LEAST_CHANCE:
            return []
        t = stroke.t - self.movements.late_s.get(HAND_ACTIONS[int(chances.argmax())], 0.0)
        sigma_s = stroke.sigma_s * float(self.weights["sigma_scale"]) + max(0.0, earliest_s - t)
        return [Gesture(max(t, earliest_s), sigma_s, self.seat, dict(zip(HAND_ACTIONS, chances.tolist(), strict=True)))]
