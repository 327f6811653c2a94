"""Follows two hands on from their landmarks, by optical flow, until they meet. Lengths are in faces.

Landmarks are dear, and are lost just as the hands touch. So they are found once, a little earlier, and carried.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from flipper.sight.body import Body, SkinFrame, sample
from flipper.sight.movers import unit
from flipper.sight.nets import Array, Hand
from flipper.sight.stops import stop_in
from flipper.sight.strokes import Stroke, gap_between

FOLLOWED_FOR_S = 0.4
APART_FACES = 0.4  # hands that start closer than this cannot be followed apart
ON_SKIN_ABOVE = 0.33
_PX_PER_FACE, _CORNER, _SIZE = 32, np.array([-2.75, -0.75]), (176, 176)
_POINTS = [0, 5, 9, 13, 17, 6, 10, 14, 18, 7, 11, 15, 19, 12]


@dataclass(frozen=True)
class Way:
    closed: float  # how much nearer each other the hands came
    apart: float  # how far apart they ended
    together: float  # how far they both went the same way meanwhile
    fell: float  # the furthest that either went down


def together(starts: Array, ends: Array) -> float:
    ways = ends - starts
    return float(min(ways @ unit(ways.sum(axis=0))))


class Pair:
    def __init__(self, body: Body, frame: SkinFrame, hands: Sequence[Hand]) -> None:
        self._anchor = body.anchor
        self._points = np.array([hand.points[_POINTS] for hand in hands])
        self._frames, self._places = [frame], [self._points.mean(axis=1)]
        self._grey = self._sharp(frame)
        self.lost = bool(np.linalg.norm(np.subtract(*self._places[0])) < APART_FACES)

    def way_to(self, stroke: Stroke) -> Way | None:
        """How the hands came to the end of another reading's stroke, if both were followed that far."""
        if self._frames[0].t > stroke.t - 0.05 or self._frames[-1].t < stroke.last.t:
            return None
        end = sum(frame.t <= stroke.last.t for frame in self._frames) - 1
        apart = self._apart()
        start = max(range(max(0, end - 6), end + 1), key=lambda index: apart[index])
        fell = max(float((self._places[end] - places)[:, 1].max()) for places in self._places[: end + 1])
        return Way(apart[start] - apart[end], apart[end], together(self._places[start], self._places[end]), fell)

    def follow(self, body: Body) -> list[Stroke]:
        """Catches up with the body's latest frame, and returns any meeting of the hands on the way."""
        strokes = []
        for frame in [frame for frame in body.frames if frame.t > self._frames[-1].t]:
            self.lost |= frame.t - self._frames[0].t > FOLLOWED_FOR_S or body.anchor is not self._anchor
            if self.lost:
                break
            self._step(frame)
            if not self.lost and (stroke := self._meeting()):
                strokes.append(stroke)
        return strokes

    def _sharp(self, frame: SkinFrame) -> Array:
        scale = self._anchor.size / _PX_PER_FACE
        x, y = self._anchor.centre + _CORNER * self._anchor.size + frame.picture.jolt
        return cv2.cvtColor(frame.picture.patch(np.array([[scale, 0, x], [0, scale, y]]), _SIZE), cv2.COLOR_BGR2GRAY)

    def _step(self, frame: SkinFrame) -> None:
        grey = self._sharp(frame)
        before = ((self._points - _CORNER) * _PX_PER_FACE).reshape(-1, 2).astype(np.float32)
        # The wide search finds a quick hand, but drags a still one along with it. Each point takes the better fit.
        (wide, _, wide_error), (near, _, near_error) = (
            cv2.calcOpticalFlowPyrLK(self._grey, grey, before, before.copy(), winSize=(9, 9), maxLevel=levels)
            for levels in (2, 0)
        )
        after = np.where(near_error < wide_error, near, wide)
        steps = (after - before).reshape(self._points.shape) / _PX_PER_FACE
        usual = np.median(steps, axis=1, keepdims=True)
        # A hand may hinge at the wrist, but a point that leaves the others far behind has slipped.
        self._points, self._grey = self._points + usual + np.clip(steps - usual, -0.1, 0.1), grey
        self.lost = bool(sample(Body.widened(frame.cover), self._points).mean(axis=1).min() < ON_SKIN_ABOVE)
        if not self.lost:
            self._frames.append(frame)
            self._places.append(self._points.mean(axis=1))

    def _apart(self) -> list[float]:
        return [float(np.linalg.norm(one - other)) for one, other in self._places]

    def _meeting(self) -> Stroke | None:
        apart = self._apart()
        stop = stop_in([frame.t for frame in self._frames], lambda index: apart[index - 1] - apart[index])
        if stop is None:
            return None
        first, last = self._frames[stop.first], self._frames[stop.last]
        starts, ends = self._places[stop.first], self._places[stop.last]
        aim = unit(starts[1] - starts[0])
        slower = np.linalg.norm(self._places[-1] - self._places[-2], axis=1).min()
        drift = float(slower) / (self._frames[-1].t - self._frames[-2].t)
        return Stroke(stop, first, last, starts, ends, gap_between(last, *ends), aim, followed=True, drift=drift)
