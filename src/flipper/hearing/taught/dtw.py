"""Dynamic time warping of cepstra, which compares two utterances at different paces. Nothing here was fitted."""

import numpy as np
from numpy.typing import NDArray

from flipper.events import Samples
from flipper.hearing.taught.levels import BANDS
from flipper.hearing.taught.network import unit

_CEPSTRA = 14
_NOISE_DB = 5.0
_COSTS = (0.15, 0.0, 0.05)  # when one frame of the example moves on by no frame of what was heard, by one, or by two


def cepstra_of(levels_db: Samples) -> Samples:
    """A unit vector for each frame: the shape of its spectrum without the pitch, and how that is changing."""
    orders = np.arange(_CEPSTRA)
    cepstra = np.maximum(levels_db, _NOISE_DB) @ np.cos(np.pi * (np.arange(BANDS)[:, None] + 0.5) * orders / BANDS)
    return unit(np.hstack([unit(cepstra * np.sqrt(orders)), unit(np.gradient(cepstra, axis=0))]))


def dtw(example: Samples, heard: Samples, begins_within: int) -> tuple[Samples, NDArray[np.intp]]:
    """For each frame heard: the likeness of the whole example, were it to end there, and where it then begins."""
    likeness, frames = example @ heard.T, np.arange(len(heard))
    totals, begins = np.where(frames < begins_within, likeness[0], -np.inf), frames
    ways = np.full((len(_COSTS), len(heard)), -np.inf)
    for row in likeness[1:]:
        for step, cost in enumerate(_COSTS):
            ways[step, step:] = totals[: len(heard) - step] - cost
        totals, begins = ways.max(axis=0) + row, begins[frames - ways.argmax(axis=0)]
    return np.asarray(totals / len(likeness), np.float32), begins
