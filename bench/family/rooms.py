"""Where a family sits, and where its camera is. The camera is above the origin, and looks along -z."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bench.family.bodies import Body
from bench.family.geometry import Array, Y, turn

Arrangement = Literal["row", "round", "sofa", "standing"]
ARRANGEMENTS: tuple[Arrangement, ...] = ("row", "round", "sofa", "standing")


@dataclass(frozen=True)
class Seat:
    hips: Array
    yaw: float  # degrees to the left of facing +z
    seated: bool
    to_screen: float  # degrees that the head turns to see it
    table_m: float  # its height
    edge_m: float  # from the hips to the table's edge
    middle_m: float  # how far to the left a reach for the table's middle goes

    def ahead(self, left_m: float, ahead_m: float) -> Array:
        """The x and z of a point before the seat."""
        return (self.hips + turn(Y, self.yaw) @ [left_m, 0, ahead_m])[::2]


@dataclass(frozen=True)
class Room:
    seats: list[Seat]
    table: Array  # the x and z of its corners
    camera_m: float  # its height
    tilt: float  # how far it looks up, over how far ahead
    view_degrees: float


def arranged(
    rng: np.random.Generator, bodies: Sequence[Body], arrangement: Arrangement, squeezed: bool = False
) -> Room:
    """Everybody's face is in the picture, at uneven places."""
    draw, count, sofa = rng.uniform, len(bodies), arrangement == "sofa"
    view_degrees = draw(60, 78) if rng.random() < 0.75 else draw(78, 100)
    half_width, curve = np.tan(np.radians(view_degrees / 2)), draw(0.6, 1.2) * (arrangement == "round")
    apart_m = draw(0.38, 0.5) if squeezed else draw(0.48, 0.68)
    row_m = max(apart_m * (count + draw(0, 0.5)) / 2 / half_width + 0.12, draw(1.7, 2.2) if sofa else draw(0.95, 1.3))
    table_m = draw(0.4, 0.48) if sofa else draw(0.72, 0.78) if arrangement != "standing" else draw(0.74, 0.92)
    seats = []
    for number, body in enumerate(bodies):
        across = (2 * number + 1) / count - 1
        away_m = row_m * (1 + 0.5 * curve * ((1 - 1 / count) ** 2 - across**2)) + draw(-0.04, 0.04)
        left_m = across * count * apart_m / 2 * (away_m / row_m) ** 0.7 + draw(-0.04, 0.04)
        up_m = max(draw(0.5, 0.58), table_m + draw(0.24, 0.34) - body.skeleton.above_hips("head"))
        if sofa:
            up_m = draw(0.46, 0.52)
        elif arrangement == "standing":
            up_m = max(-body.skeleton.above_hips("foot.L") + 0.07, table_m + 0.32 - body.skeleton.above_hips("head"))
        yaw = -across * (12 + 38 * curve) + draw(-8, 8)
        to_screen = draw(0.6, 1) * (np.degrees(np.arctan2(-left_m, away_m)) - yaw)
        middle_m = -np.sign(left_m) * min(abs(left_m), 0.42 * body.size)
        edge_m = draw(0.42, 0.5) * body.size if sofa else draw(0.17, 0.22)
        hips = np.array([left_m, up_m, -away_m])
        seats.append(Seat(hips, yaw, arrangement != "standing", to_screen, table_m, edge_m, middle_m))
    edge = [seat.ahead(left_m, seat.edge_m) for seat in seats for left_m in (-0.2, 0.2)]
    near_z = edge[0][1] + draw(0.55, 0.8) if sofa else 0.2
    table = np.array([[0, near_z], [edge[0][0] - 0.4, near_z], *edge, [edge[-1][0] + 0.4, near_z]])
    on_television = sofa or rng.random() < 0.2
    camera_m = draw(0.7, 1.55) if sofa else table_m + (draw(0.4, 0.8) if on_television else draw(0.17, 0.3))
    faces_m = np.mean(
        [seat.hips[1] + body.skeleton.above_hips("head") for seat, body in zip(seats, bodies, strict=True)]
    )
    tilt = (faces_m - camera_m) / row_m - half_width * 9 / 16 * draw(0.05, 0.45)
    return Room(seats, table, camera_m, tilt, view_degrees)
