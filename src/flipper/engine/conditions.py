"""What the engine has to work with just now."""

from dataclasses import dataclass

from flipper.events import Effort


@dataclass(frozen=True)
class Conditions:
    hearing: bool = True  # False while the table plays on without its microphone
    seeing: bool = True  # the same for the camera
    effort: Effort = Effort.FULL
    key_seats: frozenset[int] = frozenset()  # these press keys, and no sound or movement is theirs
    # Given while every race is opened ahead of its reveal: from this long after a verdict, the eye may look less.
    rests_after_s: float | None = None
