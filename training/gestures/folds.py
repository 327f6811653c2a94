"""Trains the network on drawings, and then again for each fold of real people, which is left out and measured."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from math import ceil, inf

import numpy as np

from flipper.sight.gestures import Reading
from flipper.sight.strokes import Stroke, Strokes
from training.gestures.films import Film
from training.gestures.material import Material
from training.gestures.network import Moments, Network, readings_of, train

DRAWN_SHARES = {"figure": 0.8, "puppet": 0.2}
ALL_SHARES = {"figure": 0.26, "puppet": 0.08, "fidget": 0.12, "stacker": 0.05, "overlay": 0.12}
ALL_SHARES |= {"clap": 0.18, "idle": 0.14, "group": 0.035, "raised": 0.015}
DRAWN_STEPS, DRAWN_RATE = 7000, 6e-3
REAL_STEPS, REAL_RATE = 400, 1.2e-3
HELD_BACK_EVERY = 8  # drawing, which no network learns from
SAME_CONTACT_S = 0.1


@dataclass(frozen=True)
class Trial:
    """A stroke that a network found in a film that it had not learned from."""

    film: Film
    stroke: Stroke
    truth: str | None
    error_s: float


class Folds:
    def __init__(self, material: Material, name: str = "network") -> None:
        self.material, self._name = material, name
        self.moments = Moments(material.films)
        drawn = np.array([not film.person for film in self.moments.films])
        self._held_back = drawn & (np.cumsum(drawn) % HELD_BACK_EVERY == 0)
        clappers = sorted({film.person for film in material.films if film.kind == "clap"})
        others = sorted({film.person for film in material.films} - {"", *clappers})
        self.people = [[clapper, *others[fold :: len(clappers)]] for fold, clapper in enumerate(clappers)]

    @cached_property
    def drawn(self) -> Network:
        return self._trained("drawn", None, DRAWN_SHARES, (), DRAWN_STEPS, DRAWN_RATE)

    def network(self, fold: int | None) -> Network:
        """With no fold, it has learned from everybody."""
        left_out = () if fold is None else self.people[fold]
        return self._trained(str(fold), self.drawn, ALL_SHARES, left_out, REAL_STEPS, REAL_RATE)

    def films_of(self, fold: int) -> list[int]:
        """The fold's people, and its share of the drawings that were held back."""
        own = [index for index, film in enumerate(self.moments.films) if film.person in self.people[fold]]
        return own + np.flatnonzero(self._held_back)[fold :: len(self.people)].tolist()

    def trials(self, fold: int, network: Network) -> Iterator[Trial]:
        for index in self.films_of(fold):
            yield from trials_in(self.moments.films[index], readings_of(network, self.moments, index))

    def _trained(
        self,
        part: str,
        start: Network | None,
        shares: dict[str, float],
        left_out: Sequence[str],
        steps: int,
        rate: float,
    ) -> Network:
        def make() -> Network:
            chances = self.moments.chances(shares, left_out) * ~self._held_back[self.moments.film_of]
            rng, scaled = np.random.default_rng([self.material.seed, *part.encode()]), ceil(self.material.scale * steps)
            return train(deepcopy(start), self.moments, chances / chances.sum(), rng, scaled, rate)

        return self.material.kept(f"{self._name}-{part}", make)


def trials_in(film: Film, readings: Sequence[Reading]) -> Iterator[Trial]:
    strokes, by_frame, free = Strokes(), {reading.frame_s: reading for reading in readings}, list(film.contacts)
    for now_s in [*film.times_s.tolist(), inf]:
        if now_s in by_frame:
            strokes.add(by_frame[now_s])
        if stroke := strokes.settle(now_s):
            t, action = nearest = min(free, key=lambda contact: abs(contact[0] - stroke.t), default=(inf, ""))
            if abs(stroke.t - t) <= SAME_CONTACT_S:
                free.remove(nearest)
                yield Trial(film, stroke, action, stroke.t - t)
            else:
                yield Trial(film, stroke, None, 0.0)
