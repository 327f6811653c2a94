"""How likely a stroke is to be a slap or a clap. Lengths are in faces.

The numbers were set by eye on the bench's real videos and on the puppets of its train split.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from flipper.events import CLAP, SLAP
from flipper.sight.nets import Hand
from flipper.sight.strokes import Stroke

LEAST_CHANCE = 0.05


def _ramp(value: float, none_at: float, full_at: float, floor: float = 0.0) -> float:
    return floor + (1 - floor) * min(1.0, max(0.0, float(value - none_at) / (full_at - none_at)))


def chances_of(stroke: Stroke, hands: Sequence[Hand] | None, own_speeds: Mapping[str, float]) -> dict[str, float]:
    where = np.mean([mover.end for mover in stroke.movers], axis=0) - stroke.last.face
    plausible = _ramp(stroke.body_speed / stroke.speed, 0.6, 0.3) * _ramp(where[1], 0.3, 0.9, 0.15)
    clap = _ramp(stroke.speed, 1.0, 3.0) * _ramp(stroke.gap, 0.45, 0.15) * _ramp(stroke.braking_s, 0.22, 0.1, 0.2)
    slap = 0.0
    if len(stroke.movers) == 1:
        clap *= stroke.in_way * 0.45
        slap = _ramp(stroke.aim[1], 0.5, 0.85) * _ramp(stroke.speed, 3, 9) * _ramp(stroke.lasted_s, 0.35, 0.2, 0.2)
    return {SLAP: 0.95 * plausible * slap * (1 - clap), CLAP: 0.95 * plausible * clap}


def worth_a_look(stroke: Stroke, own_speeds: Mapping[str, float]) -> bool:
    return max(chances_of(stroke, None, own_speeds).values()) >= LEAST_CHANCE


def sigma_of(stroke: Stroke) -> float:
    return float(np.hypot(stroke.sigma_s, 0.01))
