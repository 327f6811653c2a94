"""Reads one seat's lips.

The mouth's patch is compared, in every frame, with the player's resting mouth and with the shapes that they
taught. The mesh costs twenty times more, and is asked only about a change that those shapes do not explain.
"""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from flipper.events import Lips
from flipper.sight.head import Head
from flipper.sight.mouth import Match, Measures, Rest, TaughtLips, cut_mouth
from flipper.sight.nets import Array
from flipper.sight.picture import Picture
from flipper.sight.ramp import ramp

REST_SAMPLE_S, REST_SAMPLES, REST_EVERY_S = 0.25, 32, 1.0
KEPT_S = 3.5  # for takes, which are reported up to 2 s after they began
# Set by eye on the bench's real puckers and talkers, and on the puppets of its train split.
USUAL_NARROWING = 0.13
FORMING_NARROWING = 0.025  # from one mesh to the next
GRIN_ABOVE_SPANS = 0.61  # a mouth wider than this is not at rest, however long it stays so
WIDE_OPEN_SPANS = 0.16
HELD_FOR_S, HELD_PURSED = 0.09, 0.7
LEAST_NOISE = 0.08


@dataclass(eq=False)
class MouthFrame:
    t: float
    patch: Array
    measures: Measures | None = None


def trust_in(match: Match) -> float:
    return ramp(match.explained, 0.35, 0.7)


class LipReader:
    def __init__(self, seat: int, taught: TaughtLips | None) -> None:
        self.seat, self.taught = seat, taught
        self.frames: deque[MouthFrame] = deque()
        self.rest: Rest | None = None
        self.rest_measures: Measures | None = None
        self.noise = LEAST_NOISE  # the size of the change that a resting mouth shows
        self._samples: deque[MouthFrame] = deque(maxlen=REST_SAMPLES)
        self._meshed: deque[MouthFrame] = deque(maxlen=40)
        self._rested_s, self._pursed_since_s = -math.inf, math.inf
        self._slip = np.zeros(2)
        self._changed = 0.0
        self._match: Match | None = None
        self._since_mesh = math.inf

    def wants_rest_sample(self, t: float) -> bool:
        return len(self._samples) <= 4 or t - self._samples[-1].t >= REST_SAMPLE_S

    def look(self, picture: Picture, head: Head) -> float:
        """Returns how much the mesh is wanted for this frame. At 1 or less, it is not."""
        self._slip *= 0.98
        patch = cut_mouth(picture, head.pose, head.mouth + self._slip)
        for _ in range(3):
            if self.rest is None or np.abs(slip := self.rest.slip(patch)).max() < 0.006:
                break
            self._slip = np.clip(self._slip + slip, -0.15, 0.15)
            patch = cut_mouth(picture, head.pose, head.mouth + self._slip)
        self.frames.append(MouthFrame(picture.t, patch))
        while picture.t - self.frames[0].t > KEPT_S:
            self.frames.popleft()
        rest = self._resting(picture.t)
        change = rest.change(patch)
        self._changed = float(np.linalg.norm(change)) / self.noise
        self._match = rest.match(change, self.noise) if rest.shapes else None
        if not self._meshed:
            return math.inf
        self._since_mesh = float(np.linalg.norm(change - rest.change(self._meshed[-1].patch))) / self.noise
        return max(min(self._since_mesh, self._changed) / 2, 2.0 * self._is_forming()) if self._trust() < 0.8 else 0.0

    def read(self, mesh: Array | None) -> Lips | None:
        """The lips at the latest look, or None if they have changed and the mesh could not be spared."""
        frame, match, trust = self.frames[-1], self._match, self._trust()
        if mesh is not None:
            frame.measures, self._since_mesh = Measures.of(mesh), 0.0
            self._meshed.append(frame)
            self.rest_measures = self.rest_measures or frame.measures
        elif self._meshed and self._since_mesh <= 2:
            frame.measures = self._meshed[-1].measures
        narrowed = gape = 0.0
        if frame.measures and self.rest_measures:
            moved = ramp(self._changed, 1.2, 2.2)
            gape = moved * ramp(frame.measures.opening - self.rest_measures.opening, 0.01, WIDE_OPEN_SPANS)
            narrowing, full = self.narrowing(frame.measures), self._full_narrowing()
            narrowed = moved * ramp(narrowing, 0.025, full) * ramp(gape, 1.0, 0.55)
            if narrowed < HELD_PURSED and self._is_held():
                narrowed = max(narrowed, HELD_PURSED * ramp(narrowing, 0.01, 0.04))
        elif self._changed > 2 and trust < 0.8:
            return None
        pursed = min(1.0, trust * match.formed + (1 - trust) * narrowed) if match else narrowed
        toot = 0.5 + 0.45 * trust * match.toot * ramp(pursed, 0.4, 0.9) if match else 0.5
        self._pursed_since_s = math.inf if pursed < 0.4 else min(self._pursed_since_s, frame.t)
        return Lips(frame.t, self.seat, pursed, toot, (1 - trust) * gape)

    def narrowing(self, measures: Measures) -> float:
        return 1 - measures.width / min((self.rest_measures or measures).width, GRIN_ABOVE_SPANS)

    def _is_forming(self) -> bool:
        """Lips that the mesh caught on the move may go much further, with little more change in the picture."""
        if len(self._meshed) < 2 or len(self.frames) < 2 or self._meshed[-1] is not self.frames[-2]:
            return False
        before, last = self._meshed[-2].measures, self._meshed[-1].measures
        return bool(before and last and self.narrowing(last) - max(self.narrowing(before), 0) > FORMING_NARROWING)

    def _is_held(self) -> bool:
        """A toot narrows the mouth no more than talk does, but it keeps its shape."""
        now = self.frames[-1]
        earlier = next((frame for frame in reversed(self.frames) if now.t - frame.t >= HELD_FOR_S), None)
        if earlier is None or self.rest is None or self._changed < 5:
            return False
        since = self.rest.change(now.patch) - self.rest.change(earlier.patch)
        return bool(np.linalg.norm(since) < 0.25 * self._changed * self.noise)

    def _full_narrowing(self) -> float:
        own = list(self.taught.narrowing.values()) if self.taught else []
        return min(0.2, max(0.1, *own)) if own else USUAL_NARROWING

    def _trust(self) -> float:
        """In the taught shapes, as against the mesh."""
        return trust_in(self._match) if self._match else 0.0

    def _resting(self, t: float) -> Rest:
        """A mouth's rest is what it has mostly been of late."""
        pursing = 0.05 < t - self._pursed_since_s < 3 and len(self._samples) > 8
        if self.wants_rest_sample(t) and not pursing:
            self._samples.append(self.frames[-1])
        if self.rest and t - self._rested_s < REST_EVERY_S * len(self._samples) / REST_SAMPLES:
            return self.rest
        self._rested_s = t
        patches = np.array([sample.patch for sample in self._samples])
        self.rest = rest = Rest(np.sort(patches, axis=0)[(len(patches) - 1) // 2], self.taught)
        sizes = [np.linalg.norm(rest.change(patch)) for patch in patches]
        self.noise = max(LEAST_NOISE, float(sorted(sizes)[2 * len(sizes) // 5]))
        meshed = sorted((float(np.linalg.norm(rest.change(g.patch))), g.t, g.measures) for g in self._meshed)
        calm = [(m.width, m.opening) for size, _, m in meshed if m and size < meshed[0][0] + self.noise]
        if calm and meshed[0][0] < 3 * self.noise:
            self.rest_measures = Measures(*np.mean(calm, axis=0).tolist())
        return rest
