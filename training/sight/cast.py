"""A few neighbours at some table, and where the camera sees them."""

import numpy as np

from bench.family.acting import LIVELY, Player
from bench.family.bodies import Body
from bench.family.geometry import Array, Y, length
from bench.family.makehuman import Detail, MakeHuman
from bench.family.rooms import ARRANGEMENTS, Room, arranged
from bench.family.studio import projected

ARRANGEMENT_SHARES = (0.36, 0.32, 0.2, 0.12)


def neighbours(
    rng: np.random.Generator, data: MakeHuman, most: int, detail: Detail, squeezed: bool = False
) -> tuple[Room, list[Player]]:
    seats, arrangement = int(rng.choice([2, 3, 4, 4, 4, 5, 6])), rng.choice(ARRANGEMENTS, p=ARRANGEMENT_SHARES)
    seats, arrangement = (
        (int(rng.integers(3, 6)), rng.choice(["round", "round", "row"])) if squeezed else (seats, arrangement)
    )
    legs, count = arrangement in ("sofa", "standing") and detail != "face", min(most, seats)
    bodies = [Body(rng, data, rng.choice(["little", "big", "adult", "adult"]), detail, legs) for _ in range(count)]
    first = int(rng.integers(seats - count + 1))
    room = arranged(rng, [bodies[(seat - first) % count] for seat in range(seats)], arrangement, squeezed)
    return room, [Player(rng, body, seat, LIVELY) for body, seat in zip(bodies, room.seats[first:], strict=False)]


def spans_in(room: Room, marks: Array) -> Array:
    """How long the distance between the eyes' corners looks when it is not foreshortened, for each moment."""
    eyes = marks[:, :2].mean(axis=1)
    return length(projected(room, eyes + Y * length(marks[:, 0] - marks[:, 1])) - projected(room, eyes))[:, 0]
