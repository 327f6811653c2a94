"""What sight keeps of a room. The keys are stored in people's files, so they never change."""

from dataclasses import astuple, replace

import numpy as np
from numpy.typing import NDArray

from flipper.orientation import UPRIGHT, Orientation
from flipper.profile import Room

LOOK_SHAPE = (16, 16, 3)  # so coarse that a face is one or two cells

_LOOK = "sight.look.1"  # the righted picture's light and shade
_ORIENTATION = "sight.orientation.1"  # shape (3,): the fields of Orientation


def look_of(room: Room) -> NDArray[np.float32] | None:
    look = room.learned.get(_LOOK)
    return look if look is not None and look.shape == LOOK_SHAPE and (np.abs(look) <= 1).all() else None


def orientation_of(room: Room) -> Orientation:
    stored = room.learned.get(_ORIENTATION)
    return Orientation(*(stored == 1).tolist()) if stored is not None and stored.shape == (3,) else UPRIGHT


def with_look(room: Room, look: NDArray[np.float32] | None, orientation: Orientation) -> Room:
    """With no look, both are forgotten."""
    others = {key: array for key, array in room.learned.items() if key not in (_LOOK, _ORIENTATION)}
    own = {} if look is None else {_LOOK: look, _ORIENTATION: np.array(astuple(orientation), np.float32)}
    return replace(room, learned=others | own)


def mirrored(room: Room) -> Room:
    """The room as it is, given that the picture in which it was measured was a mirror's."""
    look, seats = look_of(room), tuple((round(1 - right, 3), round(1 - left, 3)) for left, right in room.seats[::-1])
    look = None if look is None else look[:, ::-1].copy()
    return with_look(replace(room, seats=seats), look, orientation_of(room).mirrored())
