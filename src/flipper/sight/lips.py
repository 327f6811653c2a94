"""Every seat's lips, by the mouths' network."""

import math
from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from flipper.events import Forming, Lips
from flipper.sight.head import Head
from flipper.sight.mouth_patch import PX_PER_SPAN, SIZE, features, looks_of, to_spans
from flipper.sight.nets import Array
from flipper.sight.network import SpottingNetwork, slowness
from flipper.sight.picture import Picture
from flipper.sight.spotter import LIP_AGES, Spotter, chances_from
from flipper.sight.stillness import Stillness, stirred

REST_FOLLOWS_S = 2.5  # a mouth's rest is what it has mostly been of late, while it was not pursed
LEAST_RESTING = 0.03  # even lips that seem pursed for good become the rest in the end
FORGOTTEN_AFTER_S = 0.2  # without a look
SWAY_PX = 0.15  # since the last look, in a patch of half the size
CAUGHT_UP_FRAMES = 6
_TO_SPANS = to_spans(SIZE, PX_PER_SPAN)


class _Mouth:
    """What is kept of one seat's."""

    def __init__(self) -> None:
        self.spotter, self.stillness = Spotter(LIP_AGES), Stillness()
        self.look: Array | None = None  # the last that the network was shown
        self.grey = np.zeros(0)  # the same, smaller
        self.unread: deque[Array] = deque(maxlen=CAUGHT_UP_FRAMES)
        self.rest = np.zeros((3, SIZE[1], SIZE[0]), np.float32)
        self.rested_s = 0.0  # how much looking the rest is the mean of
        self.seen_s = -math.inf

    def settle(self, weight_s: float) -> None:
        assert self.look is not None
        self.rested_s = min(self.rested_s + weight_s, REST_FOLLOWS_S)
        self.rest += weight_s / self.rested_s * (self.look - self.rest)


class LipWatcher:
    def __init__(self, seats: int, network: SpottingNetwork) -> None:
        self._network = network
        self._mouths = [_Mouth() for _ in range(seats)]

    def push(self, picture: Picture, heads: Sequence[Head | None], step_s: float) -> list[Lips | Forming]:
        """Says nothing of a seat that has no head."""
        present = {seat: head for seat, head in enumerate(heads) if head}
        if not present:
            return []
        self._look(picture, present, step_s)
        all_scores = self._network.scores()
        seen: list[Lips | Forming] = []
        for seat in present:
            mouth, scores = self._mouths[seat], all_scores[seat]
            (whistle, toot, talking), (in_view,) = chances_from(scores[4:7]), chances_from(scores[7:8])
            seen.append(Lips(picture.t, seat, whistle + toot, toot / (whistle + toot + 1e-9), talking, in_view))
            if found := mouth.spotter.push(picture.t, scores):
                seen.append(Forming(found.t, found.sigma_s, seat, *(in_view * chance for chance in found.chances)))
            mouth.settle(step_s * in_view * max(1 - whistle - toot - 0.7 * talking, LEAST_RESTING) + 1e-6)
        return seen

    def _look(self, picture: Picture, heads: dict[int, Head], step_s: float) -> None:
        """Shows the network each mouth that has changed."""
        due = [
            (seat, ago, patch)
            for seat, head in heads.items()
            for ago, patch in self._unread(seat, picture.t, head.mouth_in(picture, _TO_SPANS, SIZE))
        ]
        if not due:
            return
        looks, befores, rests = looks_of(np.array([patch for _, _, patch in due])), [], []
        for (seat, _, _), look in zip(due, looks, strict=True):
            mouth = self._mouths[seat]
            befores.append(look if mouth.look is None else mouth.look)
            rests.append(mouth.rest if mouth.rested_s else look)
            mouth.look = look
        context = slowness(step_s)[None]
        for (seat, ago, _), shown in zip(due, features(looks, np.array(befores), np.array(rests)), strict=True):
            self._network.look(seat, shown, context, ago)

    def _unread(self, seat: int, t: float, patch: Array) -> list[tuple[int, Array]]:
        """The patches that are due, each with its age in frames. Lips begin to form before that is plain."""
        mouth, grey = self._mouths[seat], _small_grey(patch)
        if t - mouth.seen_s > FORGOTTEN_AFTER_S:
            self._network.forget(seat)
            mouth.look = None
            mouth.unread.clear()
        mouth.seen_s = t
        mouth.unread.append(patch)
        stirs = mouth.look is None or bool(stirred(mouth.grey, grey, SWAY_PX).any())
        if mouth.stillness.stirs_or_settles(stirs=stirs):
            mouth.grey = grey
            return [(ago, mouth.unread.popleft()) for ago in reversed(range(len(mouth.unread)))]
        return []


def _small_grey(patch: Array) -> Array:
    return cv2.cvtColor(cv2.resize(patch, None, fx=0.5, fy=0.5), cv2.COLOR_BGR2GRAY)
