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
    return [(0.3, [film for film in found if film.players[0].contacts]), (0.2, wide), (0.05, idle)]


RECIPE = Recipe(
    "hands",
    model.HandsNetwork,
    examples.batches,
    model.losses,
    [
        Drawings("drawn", 650, 0.55, films.drawn_film),
        Drawings("puppets", 160, 0.2, lambda rng, _: films.puppet_film(rng)),
        Drawings("drills", 210, 0.35, partial(films.drawn_film, drill=True)),
        Drawings("cards", 200, 0.3, films.card_film),
    ],
    real_kinds,
    steps=10000,
    real_steps=260,
)

if __name__ == "__main__":
    train(RECIPE)
