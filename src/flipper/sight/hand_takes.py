"""What the warm-up's slaps and claps teach about one player's movements."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median

from flipper.events import CLAP
from flipper.sight.measurements import Movements

USUAL_LAG_S = 0.09  # of a camera that has not been measured
STROKE_WITHIN_S = 0.2  # of a take's sound, after the camera's lag
LEAST_LOG_ODDS = -3.0  # a stroke less likely than this to be the action is not the take's
PLAIN_LOG_ODDS = 2.0  # of a usual player's stroke
LEANING_SHARE = 0.6  # of what a player's own strokes fall short of that


@dataclass(frozen=True)
class SeenStroke:
    """A stroke, without the player's own corrections."""

    t: float
    log_odds: Mapping[str, float]  # by action


class HandTakes:
    def __init__(self) -> None:
        self._strokes: dict[str, list[SeenStroke]] = defaultdict(list)  # timed from their sounds

    def add(self, action: str, t: float, lag_s: float, strokes: Sequence[SeenStroke]) -> None:
        near = [stroke for stroke in strokes if abs(stroke.t - t - lag_s) < STROKE_WITHIN_S]
        best = max(near, key=lambda stroke: stroke.log_odds[action], default=None)
        if best and best.log_odds[action] > LEAST_LOG_ODDS:
            self._strokes[action].append(replace(best, t=best.t - t))

    def lag_s(self, action: str) -> float | None:
        takes = self._strokes.get(action)
        return median(take.t for take in takes) if takes else None

    def movements(self, table_lag_s: float | None) -> Movements:
        """Leaves out an action with one take, which is too few to replace what a whole warm-up taught."""
        late_s, leanings = {}, {}
        for action, takes in self._strokes.items():
            if len(takes) < 2:
                continue
            usual = median(take.log_odds[action] for take in takes)
            leanings[action] = LEANING_SHARE * max(0.0, PLAIN_LOG_ODDS - usual)
            if table_lag_s is not None:
                # Shrunk towards zero, since the median of a few takes is noisy.
                late_s[action] = (median(take.t for take in takes) - table_lag_s) * len(takes) / (len(takes) + 1)
        return Movements(late_s, leanings)


def table_lag_s(seats: Sequence[HandTakes]) -> float | None:
    """How long after its sound a usual clap at this table is seen."""
    lags_s = [lag_s for seat in seats if (lag_s := seat.lag_s(CLAP)) is not None]
    return median(lags_s) if lags_s else None
