"""What a profile keeps about each player's movements and lips. No other module of sight knows these names.

| Name | Holds |
|---|---|
| `sight.delay.ACTION.1` | how much later than a usual clap at this table their slap or clap seems to end, in seconds |
| `sight.leaning.ACTION.1` | what is added to its log odds, since theirs is less plain than most |
| `sight.out_of_view.rest.1` | 1 if their hands rest out of the picture, and come into it to act |
| `sight.mouth.rest.1` | their resting mouth: 16 rows of 24 pairs of brightness and redness, flattened |
| `sight.mouth.ACTION.1` | how their whistle or toot differs from that |
| `sight.narrowing.ACTION.1` | the share of its width that their mouth loses |

A damaged measurement is read as absent. Writing keeps whatever it does not replace. `sight.speed`, `sight.depth` and
`sight.late` are in older profiles, and describe another detector. They say only that the player's claps were seen.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from flipper.events import CLAP, HAND_ACTIONS, RASPBERRY, WHISTLE
from flipper.profile import Learned
from flipper.sight.mouth import SHAPE, TaughtLips
from flipper.sight.nets import Array

MOUTH_ACTIONS = (WHISTLE, RASPBERRY)
MOST_LATE_S = 0.05
MOST_LEANING = 2.5


@dataclass(frozen=True)
class Movements:
    """One player's own way of slapping and clapping, by action."""

    late_s: Mapping[str, float] = field(default_factory=dict)
    leanings: Mapping[str, float] = field(default_factory=dict)


def movements_in(learned: Learned) -> Movements:
    return Movements(
        _numbers(learned, "delay", HAND_ACTIONS, -MOST_LATE_S, MOST_LATE_S),
        _numbers(learned, "leaning", HAND_ACTIONS, 0, MOST_LEANING),
    )


def with_movements(learned: Learned, own: Movements) -> Learned:
    return {**learned, **_stored("delay", own.late_s), **_stored("leaning", own.leanings)}


def comes_into_view(learned: Learned) -> bool:
    return bool(_numbers(learned, "out_of_view", ["rest"], 0, 1).get("rest", _name("speed", CLAP) in learned))


def with_coming_into_view(learned: Learned, comes: bool) -> Learned:
    return {**learned, **_stored("out_of_view", {"rest": float(comes)})}


def lips_in(learned: Learned) -> TaughtLips | None:
    found = {name: learned.get(_name("mouth", name)) for name in ("rest", *MOUTH_ACTIONS)}
    patches = {
        name: patch.reshape(SHAPE).astype(np.float32)
        for name, patch in found.items()
        if patch is not None and patch.size == np.prod(SHAPE) and np.all(np.abs(patch) < 100)
    }
    rest = patches.pop("rest", None)
    return None if rest is None else TaughtLips(rest, patches, _numbers(learned, "narrowing", MOUTH_ACTIONS, 0, 1))


def with_lips(learned: Learned, lips: TaughtLips | None) -> Learned:
    if lips is None:
        return learned
    return {**learned, **_stored("mouth", {"rest": lips.rest, **lips.changes}), **_stored("narrowing", lips.narrowing)}


def _name(kind: str, action: str) -> str:
    return f"sight.{kind}.{action}.1"


def _numbers(learned: Learned, kind: str, actions: Sequence[str], least: float, most: float) -> dict[str, float]:
    found = {action: learned.get(_name(kind, action)) for action in actions}
    return {
        action: min(most, max(least, float(value.item())))
        for action, value in found.items()
        if value is not None and value.size == 1 and np.isfinite(value).all()
    }


def _stored(kind: str, values: Mapping[str, Array | float]) -> Learned:
    return {_name(kind, action): np.round(np.ravel(value), 3).astype(np.float32) for action, value in values.items()}
