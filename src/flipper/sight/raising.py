"""A raised hand works the menus: open, fingers up, held still beside or above the face. Lengths are in faces."""

import math
from collections.abc import Sequence

import numpy as np

from flipper.sight.body import Body
from flipper.sight.motion import CELL_FACES, CELL_X, CELL_Y, CHANGE
from flipper.sight.nets import Array, Hand

HOLD_S = 0.7
LOOK_EVERY_S = 0.25
LEAST_AREA = 0.06  # of change beside the head, in square faces
HEAD_FACES = 0.9  # from the middle of the face to the side of the hair
STILL_WITHIN_FACES = 0.4
CHIN_FACES = 0.6
MOST_MISSES = 2


class Raising:
    def __init__(self) -> None:
        self._since_s: float | None = None  # when something moved beside the head, while that is being looked into
        self._place: Array | None = None
        self._looked_s = -math.inf
        self._misses = 0
        self._reported = False

    def progress(self, t: float) -> float:
        if self._place is None or self._since_s is None or (self._reported and self._misses):
            return 0.0
        return min(1.0, (t - self._since_s) / HOLD_S)

    def watch(self, body: Body) -> None:
        motion, (x, y) = body.meter.recent[-1], body.face_at
        beside = (np.abs(CELL_X - x) > HEAD_FACES) & (y + CHIN_FACES > CELL_Y)
        if self._place is None and motion.cells[CHANGE][beside].sum() * CELL_FACES**2 > LEAST_AREA:
            self._misses = 0
            if self._since_s is None:
                self._since_s = self._looked_s = motion.t

    def saw_stroke(self) -> None:
        """What moved beside the head was a hand winding up."""
        if self._place is None and not self._reported:
            self._since_s = None

    def wants_look(self, t: float) -> bool:
        every_s = 2 * LOOK_EVERY_S if self._reported else LOOK_EVERY_S
        return self._since_s is not None and t - self._looked_s >= every_s

    def looked(self, body: Body, hands: Sequence[Hand]) -> bool:
        """Whether a hand has now been held up for long enough. True once for each raising."""
        t = self._looked_s = body.pictures[-1].t
        place = next((hand.palm for hand in hands if is_up(body, hand)), None)
        if place is None:
            self._misses += 1
            if self._misses >= MOST_MISSES:
                self._since_s, self._place, self._reported = None, None, False
            elif self._place is None:
                self._since_s = t
            return False
        moved = self._place is not None and np.linalg.norm(place - self._place) > STILL_WITHIN_FACES
        if moved or self._since_s is None:
            self._since_s, self._place = t, None
        self._misses, self._place = 0, place if self._place is None else self._place
        if self._reported or self.progress(t) < 1:
            return False
        self._reported = True
        return True


def is_up(body: Body, hand: Hand) -> bool:
    x, y = hand.middle - body.face_at
    across, down = hand.points[12] - hand.points[0]
    clear_of_head = abs(x) > 0.75 or y < -1.2
    return bool(y < CHIN_FACES and clear_of_head and hand.straight_fingers >= 3 and -down > 0.8 * abs(across))
