"""What the warm-up's slaps and claps teach about one player's movements."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median

from flipper.events import CLAP, SLAP
from flipper.sight.measurements import Movements

USUAL_LAG_S = 0.09  # of a camera that has not been measured
STROKE_WITHIN_S = 0.2  # of a take's sound, after the camera's lag
LEAST_CHANCE = 0.1  # a stroke less likely than this to be the action is not the take's


@dataclass(frozen=True)
class SeenStroke:
    """A stroke, timed without the player's own correction."""

    t: float
    speed: float
    depth: float | None  # below the face; None if it left the picture
    chances: Mapping[str, float]


class HandTakes:
    def __init__(self) -> None:
        self._strokes: dict[str, list[SeenStroke]] = defaultdict(list)  # timed from their sounds

    def add(self, action: str, t: float, lag_s: float, strokes: Sequence[SeenStroke]) -> None:
        near = [stroke for stroke in strokes if abs(stroke.t - t - lag_s) < STROKE_WITHIN_S]
        best = max(near, key=lambda stroke: stroke.chances[action], default=None)
        if best and best.chances[action] > LEAST_CHANCE:
            self._strokes[action].append(replace(best, t=best.t - t))

    def lag_s(self, action: str) -> float | None:
        takes = self._strokes.get(action)
        return median(take.t for take in takes) if takes else None

    def movements(self, table_lag_s: float | None) -> Movements:
        """Leaves out an action with one take, which is too few to replace what a whole warm-up taught."""
        speeds, late_s, depths = {}, {}, {}
        for action, takes in self._strokes.items():
            if len(takes) < 2:
                continue
            speeds[action] = median(take.speed for take in takes)
            if action == SLAP and (seen := [take.depth for take in takes if take.depth is not None]):
                depths[action] = median(seen)
            if table_lag_s is not None:
                # Shrunk towards zero, since the median of a few takes is noisy.
                late_s[action] = (median(take.t for take in takes) - table_lag_s) * len(takes) / (len(takes) + 1)
        return Movements(speeds, late_s, depths)


def table_lag_s(seats: Sequence[HandTakes]) -> float | None:
    """How long after its sound a usual clap at this table is seen."""
    lags_s = [lag_s for seat in seats if (lag_s := seat.lag_s(CLAP)) is not None]
    return median(lags_s) if lags_s else None
