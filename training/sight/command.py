"""The command line that trains either network: on drawings first, and then with real people, fold by fold."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor

import flipper.sight
from bench.family.makehuman import MakeHuman, makehuman_in
from training.sight.clips import FOLDS, folds_of
from training.sight.fitting import Batch, fit
from training.sight.model import Spotting
from training.sight.store import kept

Kinds = Sequence[tuple[float, Sequence[Any]]]  # each kind of film, with its share of the examples
DRAWN_RATE, REAL_RATE = 0.02, 0.006


@dataclass(frozen=True)
class Drawings:
    name: str
    count: int
    share: float  # of the examples
    film: Callable[[np.random.Generator, MakeHuman], Any]


@dataclass(frozen=True)
class Recipe:
    name: str
    network: Callable[[], Spotting]
    batches: Callable[[np.random.Generator, Kinds], Iterator[Batch]]
    losses: Callable[[Any, Batch], dict[str, Tensor]]
    drawings: Sequence[Drawings]
    real_kinds: Callable[[Path, Path], Kinds]  # from the corpus, kept in a folder
    steps: int
    real_steps: int
    real_pull: float  # how much of that stage's change is kept. So few people are soon learned by heart


def train(recipe: Recipe) -> None:
    parser = argparse.ArgumentParser(f"python -m training.{recipe.name}", description=__doc__)
    parser.add_argument("corpus", type=Path, help="the corpus's folder, with `makehuman` beside it")
    parser.add_argument("folder", type=Path, help="for films, checkpoints and folds. A run goes on from what it finds")
    parser.add_argument("--films", type=int, default=10**6, help="the most to draw of each kind")
    parser.add_argument("--steps", type=int, default=recipe.steps, help="of training on drawings")
    parser.add_argument("--real-steps", type=int, default=recipe.real_steps, help="of each training with real people")
    parser.add_argument(
        "--out", type=Path, default=Path(flipper.sight.__file__).parent, help="a folder for the network"
    )
    options = parser.parse_args()
    cv2.setNumThreads(0)
    folder, data = options.folder / recipe.name, makehuman_in(options.corpus.parent / "makehuman")

    def films(seed: int, kind: Drawings) -> list[Any]:
        rngs = (np.random.default_rng([seed, n, *recipe.name.encode()]) for n in range(min(kind.count, options.films)))
        made = (kept(folder / kind.name / f"{n:05}", partial(kind.film, rng, data)) for n, rng in enumerate(rngs))
        return [film for film in made if len(film.frames) > 30]

    def trained(name: str, network: Spotting, kinds: Kinds, steps: int, rate: float) -> Spotting:
        return fit(network, lambda rng: recipe.batches(rng, kinds), recipe.losses, steps, rate, folder / f"{name}.pt")

    drawn = [(kind.share, films(seed, kind)) for seed, kind in enumerate(recipe.drawings)]
    base = trained("drawn", recipe.network(), drawn, options.steps, DRAWN_RATE)
    real, folds = recipe.real_kinds(options.corpus, folder / "real"), folds_of(options.corpus, recipe.name)
    for fold in (None, *range(FOLDS)):
        kinds = [(share, [film for film in own if folds[film.person] != fold]) for share, own in real]
        name, out = ("everybody", options.out) if fold is None else (f"fold-{fold}", options.folder / f"fold-{fold}")
        network = trained(name, deepcopy(base), drawn + kinds, options.real_steps, REAL_RATE)
        before, after = base.state_dict(), network.state_dict()
        network.load_state_dict({key: before[key] + recipe.real_pull * (after[key] - before[key]) for key in before})
        out.mkdir(exist_ok=True)
        network.export(out, recipe.name)
        torch.save(network.state_dict(), folder / f"{name}-exported.pt")
