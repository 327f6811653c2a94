"""What the warm-up's whistles and toots teach about one player's lips."""

from collections import defaultdict
from statistics import median

import numpy as np

from flipper.events import Lips
from flipper.sight.lips import LipReader, MouthFrame, trust_in
from flipper.sight.mouth import Rest, TaughtLips
from flipper.sight.nets import Array

SHAPE_HELD_S = (0.02, 0.17)  # after the sound's start; the shortest toot lasts about 0.2 s
FORMING_S = (-0.75, 0.25)
LEAST_CHANGE = 1.5  # times a resting mouth's noise


class LipTakes:
    def __init__(self) -> None:
        self._changes: dict[str, list[Array]] = defaultdict(list)
        self._narrowings: dict[str, list[float]] = defaultdict(list)
        self._rest: Array | None = None
        self._formings: list[tuple[Array, float, list[MouthFrame]]] = []  # the resting mouth, its noise, and a take

    def add(self, action: str, t: float, lag_s: float, reader: LipReader) -> None:
        held = [frame for frame in reader.frames if SHAPE_HELD_S[0] <= frame.t - t - lag_s <= SHAPE_HELD_S[1]]
        if not held or reader.rest is None:
            return
        forming = [frame for frame in reader.frames if FORMING_S[0] <= frame.t - t - lag_s <= FORMING_S[1]]
        self._formings.append((reader.rest.patch, reader.noise, forming))
        patch = np.median([frame.patch for frame in held], axis=0)
        if np.linalg.norm(reader.rest.change(patch)) < LEAST_CHANGE * reader.noise:
            return
        self._rest = reader.rest.patch
        self._changes[action].append(patch - reader.rest.patch)
        self._narrowings[action] += [reader.narrowing(frame.measures) for frame in held if frame.measures]

    def shapes(self, before: TaughtLips | None) -> TaughtLips | None:
        """What these takes add or replace. One take may add a shape, but is too few to replace one."""
        known = before.changes if before else {}
        fresh = {action: takes for action, takes in self._changes.items() if len(takes) > 1 or action not in known}
        if self._rest is None or not fresh:
            return None
        return TaughtLips(
            self._rest,
            {action: np.median(takes, axis=0) for action, takes in fresh.items()},
            {action: median(self._narrowings[action]) for action in fresh if self._narrowings[action]},
        )

    def read_again(self, seat: int, taught: TaughtLips) -> list[Lips]:
        """The lips around each take, by the taught shapes alone."""
        looks = {}
        for patch, noise, frames in self._formings:
            rest = Rest(patch, taught)
            for frame in frames if rest.shapes else ():
                match = rest.match(rest.change(frame.patch), noise)
                looks[frame.t] = Lips(frame.t, seat, min(1.0, trust_in(match) * match.formed), 0.5, 0.0)
        return sorted(looks.values(), key=lambda look: look.t)
