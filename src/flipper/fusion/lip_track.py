"""One seat's mouth over time: when the lips form, and how they stand at any moment."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from flipper.events import Lips
from flipper.fusion.clues import Floats

GRID_S = 0.01
RISE_SPAN_S = 0.16  # lips take about this long to form
LEAST_RISE = 0.2
SOUNDING_S = (0.0, 0.14)  # every whistle or toot keeps its shape through this span
BLIND_AFTER_S = 0.15  # further than this from any look, nothing is known


@dataclass(frozen=True)
class Rise:
    t: float  # when it was half done
    size: float


class LipTrack:
    def __init__(self, looks: Iterable[Lips], seat: int) -> None:
        rows = np.array([(look.t, look.pursed, look.toot, look.gape) for look in looks if look.seat == seat])
        self.times_s, self.pursed, self.toot, self.gape = rows.reshape(-1, 4).T

    def seen(self, times_s: Floats) -> Floats:
        """1 where there was a look both just before and after, else 0."""
        edges = np.concatenate([[-np.inf], self.times_s, [np.inf]])
        after = np.searchsorted(edges, times_s)
        return np.asarray(edges[after] - edges[after - 1] < 2 * BLIND_AFTER_S, float)

    def mean(self, signal: Floats, times_s: Floats, span_s: tuple[float, float]) -> Floats:
        """The mean of `signal` over a span that is counted from each time."""
        return np.asarray(np.interp(times_s[:, None] + np.linspace(*span_s, 5), self.times_s, signal).mean(axis=1))

    def while_sounding(self, signal: Floats, times_s: Floats) -> Floats:
        return self.mean(signal, times_s, SOUNDING_S)

    def kept_pursed(self, times_s: Floats) -> Floats:
        """How pursed the lips stay from each time on. Talk only passes through the shape."""
        pursed = np.interp(times_s[:, None] + np.linspace(*SOUNDING_S, 5), self.times_s, self.pursed)
        return np.asarray(np.sort(pursed, axis=1)[:, :2].mean(axis=1))

    def rises(self, signal: Floats) -> list[Rise]:
        """Each time that `signal` climbed, also from a dip between two toots."""
        if len(self.times_s) < 2:
            return []
        grid_s = np.arange(self.times_s[0], self.times_s[-1], GRID_S)
        before, after = (np.interp(grid_s + side * RISE_SPAN_S / 2, self.times_s, signal) for side in (-1, 1))
        climb = after - before
        edges = np.flatnonzero(np.diff(climb > LEAST_RISE, prepend=False, append=False))
        rises = []
        for start, end in edges.reshape(-1, 2):
            size = float(climb[start:end].max())
            weights = np.maximum(climb[start:end] - size / 2, 0)
            rises.append(Rise(float(np.average(grid_s[start:end], weights=weights)), size))
        return rises
