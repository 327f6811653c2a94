"""Every seat's slaps and claps, and whether they would be seen, by the hands' network."""

import math
from collections.abc import Sequence

import numpy as np

from flipper.events import HAND_ACTIONS, Gesture, Unseen
from flipper.sight import hand_patch
from flipper.sight.hand_patch import CHANGE, CHANNELS, COLUMNS, GRID, LAST_CHANGE, PLACES, PX_PER_FACE, ROWS, SIDE
from flipper.sight.nets import Array, Face
from flipper.sight.network import SpottingNetwork, slowness
from flipper.sight.picture import Picture
from flipper.sight.spotter import HAND_AGES, Spotted, Spotter, chances_from
from flipper.sight.stillness import Stillness

FOLLOWS_S = 0.8  # a patch keeps to where its player sits, and not to a lunge
MOVED_FACES = 2.5  # a face that is found this far from its patch has a new one
FACE_KEPT_S = 3.0  # a face that is lost for less, as behind a hand, has not left its seat
FORESEEN_S = 0.02  # the network knows of a contact by the time that it is this old
MAY_SHIFT_S = 0.015  # how much earlier the next reading may put one
FRESH_EVERY = 6  # frames, for what moves too slowly to show between two
_REACH = np.array([COLUMNS[0], ROWS[0], COLUMNS[-1], ROWS[-1]])
_IN_THE_AIR = np.zeros((GRID, GRID))  # about as high as the chin, or higher
_IN_THE_AIR[0, 1:-1] = _IN_THE_AIR[1] = 1
_IN_THE_AIR[2] = 0.5


class HandWatcher:
    def __init__(self, seats: int, network: SpottingNetwork, *, looks_at_rest: bool = True) -> None:
        self._network, self._looks_at_rest = network, looks_at_rest
        self.anchors: list[Face | None] = [None] * seats  # the middle and the scale of each patch
        self.patches: dict[int, Array] = {}  # of the seats that were looked at in the latest frame
        self.in_view: list[float | None] = [None] * seats  # the chance that a clap would be seen, when last known
        self.cheering = [False] * seats  # with both hands in the air, wherever they reach
        self._face_seen_s = [-math.inf] * seats
        self._spotters = [Spotter(HAND_AGES) for _ in range(seats)]
        self._stillness = [Stillness() for _ in range(seats)]
        self._remembered: set[int] = set()  # the seats that the network has not forgotten
        self._last: Picture | None = None
        self._earliest_s = -math.inf  # that any gesture still to come may be

    @property
    def striking(self) -> bool:
        return any(spotter.unripe and spotter.unripe.chance > 0.5 for spotter in self._spotters)

    @property
    def unripe(self) -> list[Gesture]:
        """The gestures that are still to be told, as they seem so far."""
        return [one for seat, own in enumerate(self._spotters) for one in self._gestures(own.unripe, seat)]

    def promise(self, watermark_s: float) -> None:
        """No gesture that is still to come will be earlier, unless it is unripe now."""
        unripe_s = (one.unripe.t - MAY_SHIFT_S for one in self._spotters if one.unripe)
        self._earliest_s = max(self._earliest_s, min([watermark_s, *unripe_s]))

    def lose_sight(self) -> list[Gesture]:
        """What is seen next must not be taken for a movement from what was seen last. Gives what was still to tell."""
        self._last, self.patches = None, {}
        return self._pause()

    def push(self, picture: Picture, faces: Sequence[Face | None], *, resting: bool) -> list[Gesture | Unseen]:
        """A resting watcher sees too few frames for a stroke."""
        last, self._last = self._last or picture, picture
        for seat, face in enumerate(faces):
            self._follow(seat, face, picture.t, picture.t - last.t)
        if self._looks_at_rest or not resting:
            self._look(picture, last, faces, resting=resting)
        unseen = [Unseen(last.t, picture.t, seat) for seat in range(len(faces))]
        if resting or not any(self.anchors):
            return [*self._pause(), *unseen]
        seen: list[Gesture | Unseen] = []
        for seat, scores in enumerate(self._network.scores()):
            if self.anchors[seat] is None:
                seen.append(unseen[seat])
                continue
            shows = [chances_from([odds])[0] for odds in scores[4:6]]
            self.in_view[seat] = shows[1]
            misses = {action: round(1 - chance, 1) for action, chance in zip(HAND_ACTIONS, shows, strict=True)}
            seen += [Unseen(last.t, picture.t, seat, misses)] * any(misses.values())
            seen += self._gestures(self._spotters[seat].push(picture.t, scores), seat)
        return seen

    def _pause(self) -> list[Gesture]:
        for seat in range(len(self.anchors)):
            self._forget(seat)
        return [one for seat, own in enumerate(self._spotters) for one in self._gestures(own.finish(), seat)]

    def _gestures(self, found: Spotted | None, seat: int) -> list[Gesture]:
        if found is None:
            return []
        return [Gesture(*found.timed(self._earliest_s), seat, dict(zip(HAND_ACTIONS, found.chances, strict=True)))]

    def _forget(self, seat: int) -> None:
        self._network.forget(seat)
        self._remembered.discard(seat)

    def _follow(self, seat: int, face: Face | None, t: float, step_s: float) -> None:
        anchor = self.anchors[seat]
        if face is None:
            if t - self._face_seen_s[seat] > FACE_KEPT_S:
                self.anchors[seat], self._spotters[seat].unripe, self.cheering[seat] = None, None, False
                self._forget(seat)
            return
        self._face_seen_s[seat] = t
        if anchor is None or math.hypot(face.x - anchor.x, face.y - anchor.y) > MOVED_FACES * anchor.size:
            self.anchors[seat] = face
            self._forget(seat)
        else:
            share = min(1.0, step_s / FOLLOWS_S)
            moves = (anchor.x, face.x), (anchor.y, face.y), (anchor.size, face.size)
            self.anchors[seat] = Face(*(old + share * (new - old) for old, new in moves))

    def _look(self, picture: Picture, last: Picture, faces: Sequence[Face | None], *, resting: bool) -> None:
        """Shows the network each seat within whose reach something has changed."""
        due = {}
        for seat, anchor in enumerate(self.anchors):
            new = not resting and seat not in self._remembered
            still = self._stillness[seat]
            if anchor and (
                still.stirs_or_settles(stirs=new or picture.stirs(anchor, _REACH)) or still.frames % FRESH_EVERY == 0
            ):
                due[seat] = anchor, faces[seat] or anchor
        earlier, self.patches = self.patches, dict(zip(due, _patches(picture, last, list(due.values())), strict=True))
        if not due:
            return
        row = [(anchor.x, anchor.size) if anchor else None for anchor in self.anchors]
        contexts = hand_patch.contexts(row, slowness(picture.t - last.t or 1 / 30))
        for seat, patch in self.patches.items():
            patch[LAST_CHANGE] = earlier[seat][CHANGE] if seat in earlier else 0
            places = self._network.look(seat, patch, contexts[seat]).reshape(2, -1)
            self.cheering[seat] = bool((places @ _IN_THE_AIR.ravel()).min() > 0.5)
            self._remembered.add(seat)


def _patches(picture: Picture, last: Picture, seats: Sequence[tuple[Face, Face]]) -> Array:
    """From each seat's anchor and face. Both frames are cut at the same places, but for the camera's shake."""
    if not seats:
        return np.zeros((0, len(CHANNELS), SIDE, SIDE), np.float32)
    now, before = np.empty((2, len(seats), SIDE, SIDE, 3), np.uint8)
    inside, faces_at = np.empty((len(seats), SIDE, SIDE), bool), np.empty((len(seats), 2))
    for row, (anchor, face) in enumerate(seats):
        coarseness, centre = anchor.size / PX_PER_FACE, anchor.centre
        now[row] = picture.sampled(PLACES, anchor.size, centre, coarseness)
        before[row] = last.sampled(PLACES, anchor.size, centre + last.jolt - picture.jolt, coarseness)
        x, y = COLUMNS * anchor.size + anchor.x, ROWS * anchor.size + anchor.y
        inside[row] = ((y > 0) & (y < picture.height))[:, None] & (x > 0) & (x < picture.width)
        faces_at[row] = (face.centre - centre) / anchor.size
    return hand_patch.features(now, before, inside, faces_at)
