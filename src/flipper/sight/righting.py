"""Finds which way a picture lies. The faces say which way is up, and only the room's look can say which is left."""

import math

import cv2
import numpy as np

from flipper.events import MOST_SEATS
from flipper.orientation import ORIENTATIONS, Orientation
from flipper.profile import Room
from flipper.sight.measurements import LOOK_SHAPE, look_of, orientation_of, with_look
from flipper.sight.nets import Array, Nets
from flipper.sight.picture import Picture
from flipper.sight.seating import survey

# Between looks, as one less their correlation. A room is under 0.35 from itself, even with the camera nudged. From its
# mirror image it is 0.5 to 1.4, or less if it is bare. Another orientation is taken up only if it is clearly nearer.
SAME_ROOM, NEARER_SHARE, NOISE = 0.42, 0.6, 0.02
LOOK_FOLLOWS_S = 5.0
BLANK_BELOW = 0.02  # of the spread of the cells' logarithms
# The mesh's log odds of a face. It gave 12 to 37 for upright faces, and 11 at most for others.
UPRIGHT_FACE, MOST_TILT = 15.0, 0.6
FACES_EVERY_S = 2.0  # until one is upright


class Righting:
    def __init__(self, room: Room, nets: Nets) -> None:
        self.orientation = orientation_of(room)
        self._nets = nets
        self._warm_up_look = self._recent_look = look_of(room)
        self._upright = False  # a face was, since the room last changed its look
        self._looked_s = self._sought_faces_s = -math.inf

    def remembered(self, room: Room) -> Room:
        return with_look(room, self._recent_look, self.orientation)

    def push(self, t: float, pixels: Array) -> Array:
        """Gives the righted picture."""
        if (look := _look_of(pixels)) is None:
            return self.orientation.righted(pixels)
        as_at_warm_up = self._match(look, self._warm_up_look)
        known = as_at_warm_up or self._match(look, self._recent_look)
        self._upright = as_at_warm_up or (known and self._upright)
        if not self._upright and t - self._sought_faces_s >= FACES_EVERY_S:
            self._upright, self._sought_faces_s, known = self._follow_faces(t, pixels), t, False
        look, share = self.orientation.righted(look), min(1.0, (t - self._looked_s) / LOOK_FOLLOWS_S)
        if known and self._recent_look is not None:
            look = _unit(self._recent_look + share * (look - self._recent_look))
        self._recent_look, self._looked_s = look, t
        return self.orientation.righted(pixels)

    def _match(self, look: Array, usual: Array | None) -> bool:
        """Whether it is the same room, whichever way it lies. If so, that way is taken up."""
        if usual is None:
            return False

        def distance(orientation: Orientation) -> float:
            return 1 - float(np.vdot(orientation.righted(look), usual))

        if (clearly_nearer := NEARER_SHARE * distance(self.orientation) - NOISE) < 0:
            return True
        nearest = min(ORIENTATIONS, key=distance)
        if distance(nearest) < min(SAME_ROOM, clearly_nearer):
            self.orientation = nearest
        return distance(self.orientation) < SAME_ROOM

    def _follow_faces(self, t: float, pixels: Array) -> bool:
        """Whether some turn of the picture shows an upright face. If so, that turn is taken up."""
        turns = (one for one in ORIENTATIONS if one.is_mirrored == self.orientation.is_mirrored)
        for turn in dict.fromkeys([self.orientation, *turns]):
            picture = Picture(t, turn.righted(pixels))
            faces = (face for face in survey(self._nets, picture, [], MOST_SEATS) if abs(face.tilt) < MOST_TILT)
            if any(self._nets.face_log_odds(picture.pixels, face) > UPRIGHT_FACE for face in faces):
                self.orientation = turn
                return True
        return False


def _look_of(pixels: Array) -> Array | None:
    """Each cell against those round it, so that lamps change little. Only of the middle, which a crop to 4:3 keeps.

    None for a blank picture.
    """
    height, width = pixels.shape[:2]
    top, left = (max(0, side - 4 * other // 3) // 2 for side, other in ((height, width), (width, height)))
    spots = cv2.resize(pixels[top : height - top, left : width - left], (64, 64), interpolation=cv2.INTER_LINEAR)
    levels = np.log(cv2.resize(spots, LOOK_SHAPE[:2], interpolation=cv2.INTER_AREA) + np.float32(16))
    shades = levels - cv2.blur(levels, (5, 5))
    return _unit(shades) if shades.std() > BLANK_BELOW else None


def _unit(look: Array) -> Array:
    return np.asarray(look / np.linalg.norm(look), np.float32)
