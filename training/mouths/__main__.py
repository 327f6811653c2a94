from functools import cache, partial
from pathlib import Path

import numpy as np

from bench.clips import USUAL_FOLDER, read_table
from flipper.events import RASPBERRY, WHISTLE
from flipper.sight.models import fetch_models
from flipper.sight.nets import Nets
from training.mouths import examples, films, model, real
from training.sight.clips import LABELS, videos_in
from training.sight.command import Drawings, Kinds, Recipe, train
from training.sight.store import kept

REPLAYS = 8  # of each marked stretch


@cache
def _nets() -> Nets:
    return Nets(fetch_models())


def real_kinds(corpus: Path, folder: Path) -> Kinds:
    rng, rows = np.random.default_rng(0), read_table(USUAL_FOLDER / "mouths.csv")
    filmed, meant, spoken = [], [], []
    for video in videos_in(corpus, LABELS["mouths"]):
        marked = [row for row in rows if corpus / row["file"] == video.path]
        film = kept(folder / f"{video.label}-{video.path.stem}", partial(real.real_film, video, marked, _nets()))
        if len(film.frames):
            filmed.append(film)
            shapes = [row for row in marked if row["shows"] in (WHISTLE, RASPBERRY)] * REPLAYS
            (spoken if video.label == "idle" else meant).extend(real.replayed(rng, film, row) for row in shapes)
    return [(0.25, filmed), (0.15, meant), (0.12, spoken)]


RECIPE = Recipe(
    "mouths",
    model.MouthsNetwork,
    examples.batches,
    model.losses,
    [
        Drawings("drawn", 1400, 0.92, films.drawn_film),
        Drawings("puppets", 50, 0.12, lambda rng, _: real.puppet_film(rng, _nets())),
    ],
    real_kinds,
    steps=8500,
    real_steps=260,
    real_pull=0.75,
)

if __name__ == "__main__":
    train(RECIPE)
