"""The evidence of one stretch of time, sorted by kind."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from flipper.events import Forming, Gap, Gesture, Lips, Masked, Press, Sound, Unseen

Floats = NDArray[np.float64]

# Timing errors have heavy tails: this share of them is this many times as wide. An assumption.
OUTLIER_SHARE = 0.1
OUTLIER_WIDTH = 3.0
LEAST_POWER = -600.0  # of e. It is as good as nothing, and a smaller one is many times slower to work out


@dataclass(frozen=True)
class Clues:
    """All times are on the microphone's clock, but for those of `lips`, which are too many to move one by one."""

    sounds: Sequence[Sound] = ()
    masked: Sequence[Masked] = ()
    gaps: Sequence[Gap] = ()
    gestures: Sequence[Gesture] = ()
    lips: Sequence[Lips] = ()
    lips_late_s: float = 0.0
    formings: Sequence[Forming] = ()
    unseen: Sequence[Unseen] = ()
    presses: Sequence[Press] = ()
    hears: bool = True
    key_seats: frozenset[int] = frozenset()  # no sound or movement is theirs
    seen_until_s: float | None = None  # sight's watermark, or None with no camera
    weighed_until_s: float = math.inf  # deeds after this are not yet in the accounts
    lag_sigma_s: float = 0.0  # how well the camera's lag is known
    noticed: Mapping[str, Sequence[float]] = field(default_factory=dict)  # by action and seat: see `visibility`

    def lips_of(self, seat: int) -> Floats:
        """Five rows: the times of the looks at this seat's lips, and then the other fields of `Lips`."""
        return self._lips_by_seat.get(seat, np.empty((5, 0)))

    @cached_property
    def _lips_by_seat(self) -> dict[int, Floats]:
        rows = defaultdict(list)
        for one in self.lips:
            rows[one.seat].append((one.t - self.lips_late_s, one.pursed, one.toot, one.talking, one.in_view))
        return {seat: np.array(own).T for seat, own in rows.items()}


def timing_density(error_s: Floats, sigma_s: Floats | float) -> Floats:
    """How likely, per second, a timing error of this size is."""
    power = np.maximum(-0.5 * np.square(error_s / sigma_s), LEAST_POWER)
    mixed = (1 - OUTLIER_SHARE) * np.exp(power) + OUTLIER_SHARE / OUTLIER_WIDTH * np.exp(power / OUTLIER_WIDTH**2)
    return np.asarray(mixed / (math.sqrt(math.tau) * sigma_s))


def odds(chance: float) -> float:
    return chance / (1 - chance)
