"""What the Eye sees now, for the screens to draw.

Every position is a share of the unmirrored picture's width or height, from the top left.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from flipper.orientation import UPRIGHT, Orientation

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, right, bottom
Problem = Literal[
    "covered", "more_light", "shaking", "moving_frame", "no_face", "move_back", "move_closer", "hands_hidden"
]
Unready = Literal["turned_away", "pursed"]

_FINGERS = ((0, 1, 2, 3, 4), (0, 5, 6, 7, 8), (9, 10, 11, 12), (13, 14, 15, 16), (0, 17, 18, 19, 20), (5, 9, 13, 17))
# Which of a hand's 21 points to join with lines.
HAND_BONES = tuple(bone for finger in _FINGERS for bone in pairwise(finger))

_WORDS: dict[Problem, str] = {
    "covered": "The picture is black. Is the camera covered, or in use by another program?",
    "more_light": "More light, please. Put a lamp in front of you.",
    "shaking": "The camera is shaking. Put the laptop on a stool, off the table.",
    "moving_frame": "The picture keeps moving. Turn off the camera's Center Stage or Automatic framing.",
    "no_face": "I can't see {name}'s face.",
    "move_back": "Move back, so that everybody fits in the picture.",
    "move_closer": "Move closer, so that I can see your lips.",
    "hands_hidden": "I can't see {name}'s hands. Move back, or tilt the camera down.",
}


@dataclass(frozen=True)
class Advice:
    """Something that the players can mend. The seat is None where it concerns everybody."""

    problem: Problem
    seat: int | None = None

    def words(self, name: str | None = None) -> str:
        """A line for the screen. `name` is what to call the seat's player."""
        return _WORDS[self.problem].format(name=name or f"Seat {(self.seat or 0) + 1}")


@dataclass(frozen=True)
class SeatSight:
    span: tuple[float, float]  # left and right edges
    face: Box | None = None  # None while the face cannot be seen
    hands: tuple[tuple[Point, ...], ...] = ()  # up to two, of 21 points each; see HAND_BONES
    raised: float = 0.0  # how much of the wait for a raised hand has passed; RAISE_HAND is reported at 1
    hands_in_view: bool | None = None  # whether a clap here would be seen; None until sight has looked
    unready: Unready | None = None  # why a race that began now would be hard to judge at this seat
    talking: float | None = None  # the chance that the lips are talking or pursed; None while they cannot be seen


@dataclass(frozen=True)
class SightView:
    t: float = 0.0
    seats: tuple[SeatSight, ...] = ()
    faces: int = 0  # how many people seem to be at the table, which may not be the number of seats
    advice: tuple[Advice, ...] = ()  # the most pressing first
    orientation: Orientation = UPRIGHT  # the positions are those in the picture that this has righted
