"""Accounts of one race under two suppositions, of which only one can be true."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipper.events import Accounts, Support


def mixed(one: Accounts, other: Accounts, share: float) -> Accounts:
    """As many as `one` has, with this share of them its own."""
    count, deeds = len(one.kinds), max(one.kinds.shape[2], other.kinds.shape[2])
    theirs = np.diff(np.floor((1 - share) * np.arange(count + 1) + 0.5))[:, None, None] > 0  # evenly spread

    def either(own: NDArray[Any], others: NDArray[Any], no_deed: float) -> NDArray[Any]:
        def padded(array: NDArray[Any]) -> NDArray[Any]:
            return np.pad(array, ((0, 0), (0, 0), (0, deeds - array.shape[2])), constant_values=no_deed)

        return np.where(theirs, padded(others), padded(own))

    return replace(
        one,
        kinds=either(one.kinds, other.kinds, -1),
        times_s=either(one.times_s, other.times_s, np.inf),
        support=either(one.support, other.support, Support.SUPPOSED),
    )
