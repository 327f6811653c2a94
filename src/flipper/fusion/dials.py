"""What the dials mean: a try counts as an action when its chance (`tries.py`) is above 1 less the sensitivity.

The dials say what counts, and never who did it. So a clap that its player's dial shuts out is still theirs, and cannot
fall to a neighbour, and a keen dial draws nobody else's sounds to its player.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipper.events import Deed, Try
from flipper.fusion.clues import Floats
from flipper.profile import USUAL_SENSITIVITY, Profile

Mask = NDArray[np.bool_]


class Dialled(NamedTuple):
    """What the dials make of the candidates for a race's accounts. Each array is shaped as their chances."""

    counts: Mask
    shut_out: Mask  # it may have happened, but the rules never see it. What is neither may still leave doubt
    factors: Floats  # on their weights


class Dials:
    """Chances have shape (..., seats, actions), and each seat's row is of one try."""

    def __init__(self, profile: Profile, actions: Sequence[str]) -> None:
        settings = np.array([[profile.sensitivity_of(a, seat) for a in actions] for seat in range(profile.seats)])
        self.lines = 1 - settings
        self._keenness = settings / self.lines

    def counting(self, chances: Floats) -> Mask:
        """A try that passes the lines of two actions counts as the one that it passes by more."""
        over = np.where(chances > self.lines, chances / (1 - chances) * self._keenness, 0)
        return np.asarray((over > 0) & (over == over.max(axis=-1, keepdims=True)))

    def on(self, chances: Floats, power: float, *, one_sound: bool = False) -> Dialled:
        """No weight grows faster than the odds to this `power`. With `one_sound`, the seats are rivals for one try.

        A try that a keen dial lets in weighs at least as much as one that is as far over the usual line.
        """
        counts = self.counting(chances)
        lifts = np.where(counts, np.maximum(self._keenness, 1) ** power, 1)
        if one_sound:
            lifts = np.broadcast_to(lifts.max(axis=-2, keepdims=True), lifts.shape)
        shut_out = ~counts & ((chances > 1 - USUAL_SENSITIVITY) | (lifts > 1))
        return Dialled(counts, shut_out, np.where(counts | shut_out, lifts, np.minimum(self._keenness, 1)))


def deed_of(tried: Try, profile: Profile) -> Deed | None:
    """What the try counts as. Where it is unsure whose it was, it must count for most of those who may have made it."""
    actions, chances = list(tried.chances), np.array(list(tried.chances.values()))
    shares = np.array(tried.shares) @ Dials(profile, actions).counting(chances)
    kind = int(shares.argmax())
    return Deed(tried.t, tried.seat, actions[kind], float(chances[kind])) if shares[kind] > 0.5 else None
