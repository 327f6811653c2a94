"""Makes the films in batches, and keeps each batch in a folder, so that a run can be broken off and taken up again."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cached_property
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from flipper.sight.models import fetch_models
from flipper.sight.nets import Nets
from training.gestures.clips import Clip, clips_of, videos_in
from training.gestures.films import Film, figure_film, overlay_film, puppet_film, real_film

BATCHES = 18
FIGURES, PUPPETS, OVERLAYS, TAKES_OF_CLAP = 40, 10, 14, 5  # in each batch
DRILLS = {"fidget": 90, "stacker": 50}


class Material:
    def __init__(self, corpus: Path, folder: Path, seed: int, scale: float = 1.0) -> None:
        self.corpus, self.folder, self.seed, self.scale = corpus, folder, seed, scale

    def kept(self, name: str, make: Callable[[], Any]) -> Any:
        path = self.folder / f"{name}.pkl"
        if not path.is_file():
            path.write_bytes(pickle.dumps(make()))
        return pickle.loads(path.read_bytes())

    @cached_property
    def clips(self) -> list[Clip]:
        def cut() -> list[Clip]:
            with closing(Nets(fetch_models())) as nets:
                return [clip for video in videos_in(self.corpus) for clip in clips_of(video, nets)]

        return list(self.kept("clips", cut))

    @cached_property
    def films(self) -> list[Film]:
        films = [film for number in range(ceil(self.scale * BATCHES)) for film in self.batch(number)]
        return [*films, *self.kept("drills", self._drills)]

    def batch(self, number: int) -> list[Film]:
        return list(self.kept(f"films-{number}", lambda: list(self._films(np.random.default_rng([self.seed, number])))))

    def _drills(self) -> list[Film]:
        rng = np.random.default_rng([self.seed, BATCHES])
        return [puppet_film(rng, kind) for kind, count in DRILLS.items() for _ in range(ceil(self.scale * count))]

    def _films(self, rng: Generator) -> Iterator[Film]:
        yield from (figure_film(rng) for _ in range(FIGURES))
        yield from (puppet_film(rng) for _ in range(PUPPETS))
        idle = [clip for clip in self.clips if clip.video.label == "idle"]
        yield from (overlay_film(rng, idle[index]) for index in rng.integers(len(idle), size=OVERLAYS))
        for number, clip in enumerate(self.clips):
            takes = TAKES_OF_CLAP if clip.video.label == "clap" else 2 if len(clip.frames) < 140 else 1
            yield from (real_film(rng, clip, number) for _ in range(takes))
