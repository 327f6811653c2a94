"""A raised hand works the menus: open, fingers up, held still beside or above the face."""

import math
from collections.abc import Sequence

import numpy as np

from flipper.sight.body import PX_PER_FACE, Body, SkinFrame
from flipper.sight.nets import Array, Hand

HOLD_S = 0.7
LOOK_EVERY_S = 0.25
MEASURE_EVERY_S = 0.09
LEAST_AREA = 0.12  # of new skin above the chin, in square faces
STILL_WITHIN_FACES = 0.4
CHIN_FACES = 0.6


class Raising:
    def __init__(self) -> None:
        self._area, self._measured_s = 0.0, -math.inf
        self._dismissed: Array | float = 0.0  # skin up there that has been looked at, and was no raised hand
        self._since_s: float | None = None
        self._place: Array | None = None
        self._looked_s = -math.inf
        self._misses = 0
        self._reported = False

    def progress(self, t: float) -> float:
        return 0.0 if self._place is None or self._since_s is None else min(1.0, (t - self._since_s) / HOLD_S)

    def wants_look(self, body: Body) -> bool:
        frame = body.frames[-1]
        if frame.t - self._measured_s >= MEASURE_EVERY_S:
            self._measured_s, self._area = frame.t, self._new_area(body, frame)
        if self._area < LEAST_AREA:
            self._since_s, self._place, self._misses, self._reported = None, None, 0, False
            return False
        if self._since_s is None:
            self._since_s = self._looked_s = frame.t
        return frame.t - self._looked_s >= (1.0 if self._reported else LOOK_EVERY_S)

    def looked(self, body: Body, hands: Sequence[Hand]) -> bool:
        """Whether a hand has now been held up for long enough. True once for each raising."""
        frame = body.frames[-1]
        self._looked_s = frame.t
        place = next((body.to_faces(hand.palm) for hand in hands if _is_up(body, frame, hand)), None)
        if place is None:
            self._misses += 1
            if self._place is None:
                self._since_s = frame.t
            if self._misses >= 2:
                self._dismissed = np.maximum(self._dismissed, body.widened(frame.cover))
                self._area = 0.0
            return False
        if self._place is not None and np.linalg.norm(place - self._place) > STILL_WITHIN_FACES:
            self._since_s, self._place = frame.t, None
        self._misses, self._place = 0, place if self._place is None else self._place
        if self._reported or self.progress(frame.t) < 1:
            return False
        self._reported = True
        return True

    def _new_area(self, body: Body, frame: SkinFrame) -> float:
        # Soon forgotten where it has gone; and in time where it has not, in case a raised hand was missed.
        self._dismissed = self._dismissed * (0.9 + 0.098 * (body.widened(frame.cover) > 0.3).astype(np.float32))
        above_chin = (body.limbs(frame) - self._dismissed)[: body.row_at(frame.face[1] + CHIN_FACES)]
        return int(np.count_nonzero(above_chin > 0.5)) / PX_PER_FACE**2


def _is_up(body: Body, frame: SkinFrame, hand: Hand) -> bool:
    x, y = body.to_faces(hand.middle) - frame.face
    across, down = hand.points[12] - hand.points[0]
    clear_of_head = abs(x) > 0.75 or y < -1.2
    return bool(y < CHIN_FACES and clear_of_head and hand.straight_fingers >= 3 and -down > 0.8 * abs(across))
