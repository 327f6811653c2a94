"""Every seat's lips, by the mouths' network."""

from collections.abc import Sequence

import numpy as np

from flipper.events import Forming, Lips
from flipper.sight.head import Head
from flipper.sight.mouth_patch import PX_PER_SPAN, SIZE, features, looks_of, to_spans
from flipper.sight.network import SpottingNetwork, slowness
from flipper.sight.picture import Picture
from flipper.sight.spotter import LIP_AGES, Spotter, chances_from

REST_FOLLOWS_S = 2.5  # a mouth's rest is what it has mostly been of late, while it was not pursed
LEAST_RESTING = 0.03  # even lips that seem pursed for good become the rest in the end
FORGOTTEN_AFTER_S = 0.2  # without a look
_TO_SPANS = to_spans(SIZE, PX_PER_SPAN)


class LipWatcher:
    def __init__(self, seats: int, network: SpottingNetwork) -> None:
        self._network = network
        self._spotters = [Spotter(LIP_AGES) for _ in range(seats)]
        self._rests, self._looks = np.zeros((2, seats, 3, SIZE[1], SIZE[0]), np.float32)
        self._rested_s = np.zeros(seats)  # how much looking each rest is the mean of
        self._looked_s = np.full(seats, -np.inf)

    def push(self, picture: Picture, heads: Sequence[Head | None], step_s: float) -> list[Lips | Forming]:
        """Says nothing of a seat that has no head."""
        if not any(heads):
            return []
        patches = np.zeros((len(heads), SIZE[1], SIZE[0], 3), np.uint8)
        for seat, head in enumerate(heads):
            if head:
                patches[seat] = head.mouth_in(picture, _TO_SPANS, SIZE)
        looks, before = looks_of(patches), self._looks
        for seat in (seat for seat, head in enumerate(heads) if head):
            if picture.t - self._looked_s[seat] > FORGOTTEN_AFTER_S:
                self._network.forget(seat)
                before[seat] = looks[seat]
            if not self._rested_s[seat]:
                self._rests[seat] = looks[seat]
            self._looked_s[seat] = picture.t
        self._looks = np.where(np.reshape([head is None for head in heads], (-1, 1, 1, 1)), before, looks)
        context = np.full((len(heads), 1), slowness(step_s))
        seen: list[Lips | Forming] = []
        for seat, scores in enumerate(self._network.read(features(looks, before, self._rests), context)):
            if heads[seat] is None:
                continue
            (whistle, toot, talking), (in_view,) = (
                chances_from(scores[4:7]).tolist(),
                chances_from(scores[7:8]).tolist(),
            )
            seen.append(Lips(picture.t, seat, whistle + toot, toot / (whistle + toot + 1e-9), talking, in_view))
            if found := self._spotters[seat].push(picture.t, scores):
                seen.append(Forming(found.t, found.sigma_s, seat, *(in_view * chance for chance in found.chances)))
            weight_s = step_s * in_view * max(1 - whistle - toot - 0.7 * talking, LEAST_RESTING) + 1e-6
            self._rested_s[seat] = min(self._rested_s[seat] + weight_s, REST_FOLLOWS_S)
            self._rests[seat] += weight_s / self._rested_s[seat] * (looks[seat] - self._rests[seat])
        return seen
