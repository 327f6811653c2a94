"""When players tend to act. These are broad assumptions, fitted on nothing, and the same for every seat."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from flipper.fusion.clues import Floats

# What a player's next deed is timed from.
REVEAL, SEARCH, HANDS, MOUTH, HANDS_AGAIN, MOUTH_AGAIN, FINISHED = range(7)

STEP_S = 0.01
EARLIEST_S, LATEST_S = -1.0, 8.0
FREEZES = 0.15  # the chance that a player does no more
ANY_TIME = 0.15  # the share of deeds that keep to no pace: a false start, a clap during a whistle, a long think
ANY_TIME_FADES_S = 1.5
SEARCHING_PER_S = 0.2  # with no known reveal, or a match to look for
EXTRAS_PER_S = 0.15  # once a player has finished
# The median wait in seconds, and the spread of its logarithm.
WAITS = {REVEAL: (0.72, 0.3), HANDS: (0.37, 0.3), MOUTH: (0.53, 0.28)}
WAITS |= {HANDS_AGAIN: (0.24, 0.3), MOUTH_AGAIN: (0.48, 0.3)}  # before the same action again, to be sure


@cache
def _tables() -> tuple[Floats, Floats]:
    waits_s = np.arange(EARLIEST_S, LATEST_S, STEP_S) + STEP_S / 2
    per_s = np.empty((FINISHED + 1, len(waits_s)))
    per_s[SEARCH], per_s[FINISHED] = SEARCHING_PER_S, EXTRAS_PER_S
    still = np.ones_like(per_s)
    for after, (median_s, spread) in WAITS.items():
        positive_s = np.maximum(waits_s, 1e-3)
        paced = np.exp(-0.5 * (np.log(positive_s / median_s) / spread) ** 2) / (
            positive_s * spread * np.sqrt(2 * np.pi)
        )
        loose = np.exp(-np.abs(waits_s) / ANY_TIME_FADES_S) / ANY_TIME_FADES_S + 0.02
        per_s[after] = (1 - FREEZES) * ((1 - ANY_TIME) * paced + ANY_TIME * loose)
        still[after] = np.maximum(1 - np.cumsum(per_s[after] * (waits_s > 0)) * STEP_S, FREEZES)
    return per_s, still


def _column(waits_s: Floats) -> NDArray[np.intp]:
    return ((np.minimum(np.maximum(waits_s, EARLIEST_S), LATEST_S - STEP_S) - EARLIEST_S) / STEP_S).astype(np.intp)


def acts_per_s(after: NDArray[np.integer], waits_s: Floats) -> Floats:
    """How likely the next deed is to come after just this wait."""
    return np.asarray(_tables()[0][after, _column(waits_s)])


def chance_still(after: NDArray[np.integer], waits_s: Floats) -> Floats:
    """The chance of having done nothing more for this long."""
    return np.asarray(_tables()[1][after, _column(waits_s)])
