"""What the warm-up's takes teach about each player's movements and lips, and how a profile keeps it.

| Name | Holds |
|---|---|
| `sight.speed.ACTION.1` | the top speed of their slap or clap, in faces a second |
| `sight.depth.slap.1` | how far below the middle of their face a slap ends, in faces |
| `sight.late.ACTION.1` | how much later than a usual clap at this table it seems to end, in seconds |
| `sight.mouth.rest.1` | their resting mouth: 16 rows of 24 pairs of brightness and redness, flattened |
| `sight.mouth.ACTION.1` | how their whistle or toot differs from that |
| `sight.narrowing.ACTION.1` | the share of its width that their mouth loses |
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import median

import numpy as np

from flipper.events import CLAP, HAND_ACTIONS, RASPBERRY, SLAP, WHISTLE, Lips
from flipper.profile import Learned
from flipper.sight.lips import Glimpse, LipReader, trust_in
from flipper.sight.mouth import SHAPE, Rest, TaughtLips
from flipper.sight.nets import Array

MOUTH_ACTIONS = (WHISTLE, RASPBERRY)
USUAL_LAG_S = 0.09
SHAPE_HELD_S = (0.02, 0.17)  # after the sound's start; the shortest toot lasts about 0.2 s
FORMING_S = (-0.75, 0.25)
STROKE_WITHIN_S = 0.2
MOST_LATE_S = 0.04


@dataclass(frozen=True)
class Movements:
    """One player's own way of slapping and clapping, by action."""

    speeds: Mapping[str, float] = field(default_factory=dict)
    late_s: Mapping[str, float] = field(default_factory=dict)
    depths: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class SeenStroke:
    """A stroke, as timed before any of this was applied."""

    t: float
    speed: float
    depth: float | None  # below the face; None if it left the picture
    chances: Mapping[str, float]


def _numbers(learned: Learned, kind: str, actions: Sequence[str], least: float, most: float) -> dict[str, float]:
    found = {action: learned.get(f"sight.{kind}.{action}.1") for action in actions}
    return {
        action: min(most, max(least, float(value.item())))
        for action, value in found.items()
        if value is not None and value.size == 1 and np.isfinite(value).all()
    }


def movements_in(learned: Learned) -> Movements:
    return Movements(
        _numbers(learned, "speed", HAND_ACTIONS, 1, 100),
        _numbers(learned, "late", HAND_ACTIONS, -MOST_LATE_S, MOST_LATE_S),
        _numbers(learned, "depth", [SLAP], 0, 5),
    )


def lips_in(learned: Learned) -> TaughtLips | None:
    found = {name: learned.get(f"sight.mouth.{name}.1") for name in ("rest", *MOUTH_ACTIONS)}
    patches = {
        name: patch.reshape(SHAPE).astype(np.float32)
        for name, patch in found.items()
        if patch is not None and patch.size == np.prod(SHAPE) and np.all(np.abs(patch) < 100)
    }
    rest = patches.pop("rest", None)
    return None if rest is None else TaughtLips(rest, patches, _numbers(learned, "narrowing", MOUTH_ACTIONS, 0, 1))


class Lessons:
    """One seat's takes."""

    def __init__(self) -> None:
        self._strokes: dict[str, list[SeenStroke]] = defaultdict(list)  # timed from their sounds
        self._changes: dict[str, list[Array]] = defaultdict(list)
        self._narrowings: dict[str, list[float]] = defaultdict(list)
        self._rest: Array | None = None
        self._formings: list[tuple[Array, float, list[Glimpse]]] = []  # the resting mouth, its noise, and a take

    def add_stroke(self, action: str, t: float, lag_s: float, strokes: Sequence[SeenStroke]) -> None:
        near = [stroke for stroke in strokes if abs(stroke.t - t - lag_s) < STROKE_WITHIN_S]
        best = max(near, key=lambda stroke: stroke.chances[action], default=None)
        if best and best.chances[action] > 0.1:
            self._strokes[action].append(replace(best, t=best.t - t))

    def add_lips(self, action: str, t: float, lag_s: float, reader: LipReader) -> None:
        held = [glimpse for glimpse in reader.glimpses if SHAPE_HELD_S[0] <= glimpse.t - t - lag_s <= SHAPE_HELD_S[1]]
        if not held or reader.rest is None:
            return
        forming = [glimpse for glimpse in reader.glimpses if FORMING_S[0] <= glimpse.t - t - lag_s <= FORMING_S[1]]
        self._formings.append((reader.rest.patch, reader.noise, forming))
        patch = np.median([glimpse.patch for glimpse in held], axis=0)
        if np.linalg.norm(reader.rest.change(patch)) < 1.5 * reader.noise:
            return  # nothing showed
        self._rest = reader.rest.patch
        self._changes[action].append(patch - reader.rest.patch)
        self._narrowings[action] += [reader.narrowing(glimpse.measures) for glimpse in held if glimpse.measures]

    def read_again(self, seat: int, taught: TaughtLips) -> list[Lips]:
        """The lips around each take, by the taught shapes alone."""
        looks = {}
        for patch, noise, glimpses in self._formings:
            rest = Rest(patch, taught)
            for glimpse in glimpses if rest.shapes else ():
                match = rest.match(rest.change(glimpse.patch), noise)
                looks[glimpse.t] = Lips(glimpse.t, seat, min(1.0, trust_in(match) * match.formed), 0.5, 0.0)
        return sorted(looks.values(), key=lambda look: look.t)

    def lag_s(self, action: str) -> float | None:
        return median(take.t for take in self._strokes[action]) if self._strokes[action] else None

    def learned(self, before: Learned, table_lag_s: float | None) -> Learned:
        """Keeps what these takes do not replace. One take is too few to replace anything."""
        found: dict[str, Array | float] = {}
        for action in HAND_ACTIONS:
            takes, lag_s = self._strokes[action], self.lag_s(action)
            if len(takes) < 2 or lag_s is None:
                continue
            found[f"speed.{action}"] = median(take.speed for take in takes)
            if action == SLAP and (depths := [take.depth for take in takes if take.depth is not None]):
                found["depth.slap"] = median(depths)
            if table_lag_s is not None:
                # A few takes are partly luck, so go only part of the way.
                found[f"late.{action}"] = (lag_s - table_lag_s) * len(takes) / (len(takes) + 1)
        for action, changes in self._changes.items():
            if self._rest is not None and (len(changes) > 1 or f"sight.mouth.{action}.1" not in before):
                found |= {"mouth.rest": self._rest, f"mouth.{action}": np.median(changes, axis=0)}
                if self._narrowings[action]:
                    found[f"narrowing.{action}"] = median(self._narrowings[action])
        rounded = {f"sight.{name}.1": np.round(np.ravel(value), 3).astype(np.float32) for name, value in found.items()}
        return {**before, **rounded}


def table_lag_s(lessons: Sequence[Lessons]) -> float | None:
    """How long after its sound a usual clap at this table is seen."""
    lags_s = [lag_s for seat in lessons if (lag_s := seat.lag_s(CLAP)) is not None]
    return median(lags_s) if lags_s else None
