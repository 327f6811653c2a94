"""Every seat's slaps and claps, and whether they would be seen, by the hands' network."""

import math
from collections.abc import Sequence

import numpy as np

from flipper.events import HAND_ACTIONS, Gesture, Unseen
from flipper.sight.hand_patch import CHANGE, CHANNELS, GRID, LAST_CHANGE, PLACES, PX_PER_FACE, SIDE, features
from flipper.sight.nets import Array, Face
from flipper.sight.network import SpottingNetwork, slowness
from flipper.sight.picture import Picture
from flipper.sight.spotter import HAND_AGES, Spotter, chances_from

FOLLOWS_S = 0.8  # a patch keeps to where its player sits, and not to a lunge
MOVED_FACES = 2.5  # a face that is found this far from its patch has a new one
FACE_KEPT_S = 3.0  # a face that is lost for less, as behind a hand, has not left its seat
FORESEEN_S = 0.02  # the network knows of a contact by the time that it is this old
MAY_SHIFT_S = 0.015  # how much earlier the next reading may put one
_IN_THE_AIR = np.zeros((GRID, GRID))  # about as high as the chin, or higher
_IN_THE_AIR[0, 1:-1] = _IN_THE_AIR[1] = 1
_IN_THE_AIR[2] = 0.5


class HandWatcher:
    def __init__(self, seats: int, network: SpottingNetwork) -> None:
        self._network = network
        self.anchors: list[Face | None] = [None] * seats  # the middle and the scale of each patch
        self.patches: Array = np.zeros((seats, len(CHANNELS), SIDE, SIDE), np.float32)  # the latest
        self.in_view: list[float | None] = [None] * seats  # the chance that a clap would be seen, when last known
        self.cheering = [False] * seats  # with both hands in the air, wherever they reach
        self._face_seen_s = [-math.inf] * seats
        self._spotters = [Spotter(HAND_AGES) for _ in range(seats)]
        self._last: Picture | None = None

    @property
    def striking(self) -> bool:
        return any(spotter.unripe and spotter.unripe.chance > 0.5 for spotter in self._spotters)

    def settled_until_s(self, now_s: float) -> float:
        """No gesture that is still to come should be earlier."""
        return min([now_s - FORESEEN_S, *(one.unripe.t - MAY_SHIFT_S for one in self._spotters if one.unripe)])

    def lose_sight(self, earliest_s: float) -> list[Gesture]:
        """What is seen next must not be taken for a movement from what was seen last. Gives what was still to tell."""
        self._last, self.patches = None, np.zeros_like(self.patches)
        return self._pause(earliest_s)

    def push(
        self, picture: Picture, faces: Sequence[Face | None], earliest_s: float, *, resting: bool
    ) -> list[Gesture | Unseen]:
        """A resting watcher sees too few frames for a stroke. Nothing is timed before `earliest_s`."""
        last, self._last = self._last or picture, picture
        for seat, face in enumerate(faces):
            self._follow(seat, face, picture.t, picture.t - last.t)
        patches = self._patches(picture, last, faces)
        patches[:, LAST_CHANGE], self.patches = self.patches[:, CHANGE], patches
        unseen = [Unseen(last.t, picture.t, seat) for seat in range(len(faces))]
        if not any(self.anchors):
            return [*self._pause(earliest_s), *unseen]
        read = self._network.read(patches, np.full((len(faces), 1), slowness(picture.t - last.t or 1 / 30)))
        places = read[:, -2 * GRID**2 :].reshape(-1, 2, GRID, GRID)
        self.cheering = ((places * _IN_THE_AIR).sum(axis=(2, 3)) > 0.5).all(axis=1).tolist()
        if resting:
            return [*self._pause(earliest_s), *unseen]
        seen: list[Gesture | Unseen] = []
        for seat, scores in enumerate(read):
            if self.anchors[seat] is None:
                seen.append(unseen[seat])
                continue
            shows = chances_from(scores[4:6, None])[:, 0].tolist()
            self.in_view[seat] = shows[1]
            misses = {action: round(1 - chance, 1) for action, chance in zip(HAND_ACTIONS, shows, strict=True)}
            seen += [Unseen(last.t, picture.t, seat, misses)] * any(misses.values())
            if found := self._spotters[seat].push(picture.t, scores):
                seen.append(
                    Gesture(*found.timed(earliest_s), seat, dict(zip(HAND_ACTIONS, found.chances, strict=True)))
                )
        return seen

    def _pause(self, earliest_s: float) -> list[Gesture]:
        gestures = []
        for seat, spotter in enumerate(self._spotters):
            self._network.forget(seat)
            if found := spotter.finish():
                gestures.append(
                    Gesture(*found.timed(earliest_s), seat, dict(zip(HAND_ACTIONS, found.chances, strict=True)))
                )
        return gestures

    def _follow(self, seat: int, face: Face | None, t: float, step_s: float) -> None:
        anchor = self.anchors[seat]
        if face is None:
            if t - self._face_seen_s[seat] > FACE_KEPT_S:
                self.anchors[seat], self._spotters[seat].unripe = None, None
            return
        self._face_seen_s[seat] = t
        if anchor is None or np.hypot(*(face.centre - anchor.centre)) > MOVED_FACES * anchor.size:
            self.anchors[seat] = face
            self._network.forget(seat)
        else:
            share = min(1.0, step_s / FOLLOWS_S)
            x, y = anchor.centre + share * (face.centre - anchor.centre)
            self.anchors[seat] = Face(x, y, anchor.size + share * (face.size - anchor.size))

    def _patches(self, picture: Picture, last: Picture, faces: Sequence[Face | None]) -> Array:
        """Both frames are cut at the same places, but for the camera's shake, so only the player moves."""
        now, before = np.zeros((2, len(faces), SIDE, SIDE, 3), np.uint8)
        inside, faces_at = np.zeros((len(faces), SIDE, SIDE), bool), np.zeros((len(faces), 2))
        if not any(self.anchors):
            return np.zeros_like(self.patches)
        for seat, (anchor, face) in enumerate(zip(self.anchors, faces, strict=True)):
            if anchor:
                coarseness = anchor.size / PX_PER_FACE
                now[seat] = picture.sampled(PLACES, anchor.size, anchor.centre, coarseness)
                before[seat] = last.sampled(PLACES, anchor.size, anchor.centre + last.jolt - picture.jolt, coarseness)
                x, y = PLACES[0, :, 0] * anchor.size + anchor.x, PLACES[:, 0, 1] * anchor.size + anchor.y
                inside[seat] = np.outer((y > 0) & (y < picture.height), (x > 0) & (x < picture.width))
                faces_at[seat] = ((face or anchor).centre - anchor.centre) / anchor.size
        return features(now, before, inside, faces_at)
