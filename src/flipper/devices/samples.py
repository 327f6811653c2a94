"""Samples as the rest of Flipper may assume them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipper.events import Samples


def harmless(raw: NDArray[Any]) -> Samples:
    """From -1 to 1, with silence for NaN and infinity: one of those would poison every filter for good."""
    return np.asarray(np.where(np.isfinite(raw), raw, 0).clip(-1, 1), np.float32)
