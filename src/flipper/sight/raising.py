"""The one signal from a seat: a single open hand, held still beside the head or higher. Lengths are in faces."""

import math
from collections.abc import Sequence

import numpy as np

from flipper.sight.hand_patch import CHANGE, LIKE_FACE, PLACES, SHADE
from flipper.sight.nets import Array, Hand

HOLD_S = 1.5
LOOK_EVERY_S = 0.3
# Something new has come to rest beside the head: for this long, in this many cells of the patch. A hand has about 50.
RESTED_S, LEAST_CELLS = 0.15, 14
NEW_ABOVE, STILL_BELOW = 0.16, 0.5
BACKGROUND_FOLLOWS_S = 2.5
STILL_WITHIN_FACES = 0.5
CHIN_FACES, SHOULDER_FACES = 0.6, 1.0  # below the middle of the face
MOST_MISSES = 2
_OUT, _DOWN = np.abs(PLACES[..., 0]), PLACES[..., 1]
_BESIDE_THE_HEAD = np.flatnonzero((_OUT > 0.9) & (_OUT < 2.4) & (_DOWN < CHIN_FACES))


class Raising:
    """What comes to rest beside the head is looked into with hand landmarks, which cost too much for every frame."""

    def __init__(self) -> None:
        self._since_s: float | None = None  # when the hand was first seen at its place, or else something came
        self._place: Array | None = None
        self._looked_s = -math.inf
        self._misses = 0
        self._confirmed = self._reported = False
        self._background: Array | None = None
        self._watched_s = -math.inf

    def progress(self, t: float) -> float:
        """It is 0 until a second look has found the hand in the same place, so a wave or a cheer shows nothing."""
        if self._place is None or self._since_s is None or not self._confirmed:
            return 0.0
        return 0.0 if self._reported and self._misses else min(1.0, (t - self._since_s) / HOLD_S)

    def watch(self, t: float, patch: Array) -> None:
        """Takes the seat's patch, as `hand_patch.features` makes it."""
        beside = patch.reshape(len(patch), -1).take(_BESIDE_THE_HEAD, axis=1)[[SHADE, LIKE_FACE, CHANGE]]
        background = beside[:2] if self._background is None else self._background
        apart = beside[:2] - background
        new = np.abs(apart[0]) + 0.5 * np.abs(apart[1]) > NEW_ABOVE
        share, self._watched_s = min(1.0, (t - self._watched_s) / BACKGROUND_FOLLOWS_S), t
        self._background = background + share * apart
        if self._place is None and np.count_nonzero(new & (beside[2] < STILL_BELOW)) < LEAST_CELLS:
            self._since_s = None
        elif self._since_s is None:
            self._since_s = t

    def dismiss(self) -> None:
        """Whatever is beside the head is no signal, and is now the background."""
        self._since_s, self._place, self._background, self._reported, self._misses = None, None, None, False, 0

    def wants_look(self, t: float) -> bool:
        if self._since_s is None or self._place is None:
            return self._since_s is not None and t - self._since_s >= RESTED_S and t - self._looked_s >= LOOK_EVERY_S
        return t - self._looked_s >= LOOK_EVERY_S * (2 if self._reported else 1 / 3 if self.progress(t) == 1 else 1)

    def looked(self, t: float, hands: Sequence[Hand]) -> bool:
        """Whether a hand has now been held up for long enough. True once for each raising."""
        self._looked_s = t
        high = [hand for hand in hands if hand.middle[1] < SHOULDER_FACES]
        if len(high) != 1 or not _is_up(high[0]):
            self._misses += MOST_MISSES if len(high) > 1 else 1
            if self._misses >= MOST_MISSES:
                self.dismiss()
            return False
        self._confirmed = self._place is not None and bool(
            np.linalg.norm(high[0].palm - self._place) < STILL_WITHIN_FACES
        )
        if not self._confirmed:  # it had come to rest before the first look
            self._since_s, self._place = t - RESTED_S * (self._place is None), high[0].palm
        self._misses = 0
        if self._reported or self.progress(t) < 1:
            return False
        self._reported = True
        return True


def _is_up(hand: Hand) -> bool:
    x, y = hand.middle
    across, down = hand.points[12] - hand.points[0]
    clear_of_head = abs(x) > 0.85 or y < -1.2
    return bool(y < CHIN_FACES and clear_of_head and hand.straight_fingers >= 3 and -down > 0.8 * abs(across))
