from contextlib import closing
from functools import partial
from pathlib import Path

from flipper.sight.models import fetch_models
from flipper.sight.nets import Nets
from training.hands import examples, films, model, real
from training.sight.clips import LABELS, videos_in
from training.sight.command import Drawings, Kinds, Recipe, train
from training.sight.store import kept


def real_kinds(corpus: Path, folder: Path) -> Kinds:
    with closing(Nets(fetch_models())) as nets:
        videos = videos_in(corpus, LABELS["hands"])
        made = [kept(folder / f"{v.label}-{v.path.stem}", partial(real.real_film, v, nets)) for v in videos]
    found = [film for film in made if film.players]
    idle = [film for film in found if not film.players[0].contacts]
    # A close-up shows no hands, and so teaches little of what they do.
    wide = [film for film in idle if film.frames.shape[1] - film.players[0].faces[0, 1] > 2 * films.FACE_PX]
    return [(0.65, [film for film in found if film.players[0].contacts]), (0.45, wide), (0.1, idle)]


RECIPE = Recipe(
    "hands",
    model.HandsNetwork,
    examples.batches,
    model.losses,
    [
        Drawings("drawn", 650, 0.45, films.drawn_film),
        Drawings("puppets", 240, 0.27, lambda rng, _: films.puppet_film(rng)),
        Drawings("drills", 320, 0.35, partial(films.drawn_film, drill=True)),
        Drawings("cards", 140, 0.2, films.card_film),
        Drawings("restless", 220, 0.2, films.restless_film),
        Drawings("claps", 200, 0.35, films.clap_film),
    ],
    real_kinds,
    steps=19000,
    real_steps=260,
    real_pull=0.5,
)

if __name__ == "__main__":
    train(RECIPE)
