"""Every track, by name."""

from pathlib import Path
from typing import Any, Protocol

import numpy as np

from bench.clips import Corpus
from bench.family.acting import LIVELY, UNTRAINED
from bench.family.scripts import Json
from bench.tracks.command import DealerCommand
from bench.tracks.own_cards import OwnCardRaces
from bench.tracks.races import USUAL_TABLES, BlindRaces, EmptyRaces, Races
from bench.tracks.singles import Footage, Household, Sounds

FOUR_TABLES, CROWDED_TABLES = USUAL_TABLES[:4], (5, 6, 6, 5)


class Track(Protocol):
    @property
    def scenes(self) -> int: ...
    def build(self, rng: np.random.Generator, corpus: Corpus, number: int, scene: Path) -> None: ...
    def ask(self, dealer: DealerCommand, scene: Path) -> Any: ...
    def figures(self, scenes: list[tuple[Any, Any]]) -> Json:
        """Takes what `ask` returned for each scene, with the scene's truth."""


TRACKS: dict[str, Track] = {
    "sounds": Sounds(),
    "household": Household(),
    "footage": Footage(),
    "calm": Races("mono", "family", FOUR_TABLES, gentle=False),
    "calm_stereo": Races("stereo", "family", FOUR_TABLES, gentle=False),
    "lively": Races("mono", "family", FOUR_TABLES, gentle=False, habits=LIVELY, arrangements=("row", "round")),
    "round": Races("mono", "family", FOUR_TABLES, gentle=False, habits=LIVELY, arrangements=("round",)),
    "sofa": Races("mono", "family", FOUR_TABLES, gentle=False, habits=LIVELY, arrangements=("sofa",)),
    "standing": Races("mono", "family", FOUR_TABLES, gentle=False, habits=LIVELY, arrangements=("standing",)),
    "head_starts": Races("mono", "family", FOUR_TABLES, gentle=False, habits=LIVELY, by_age=True),
    "untrained": Races("mono", "family", FOUR_TABLES, gentle=False, habits={**LIVELY, **UNTRAINED}),
    "crowd": Races("mono", "family", CROWDED_TABLES, gentle=False, habits=LIVELY, arrangements=("round", "row")),
    "own_cards": OwnCardRaces(
        "mono", "family", (4, 2, 3, 4, 3), races=20, habits=LIVELY, arrangements=("row", "round")
    ),
    "blind": BlindRaces("mono", "family", FOUR_TABLES),
    "nobody": EmptyRaces("mono", "family", (3, 4, 2, 4), habits=LIVELY),
    "nobody_mono": EmptyRaces("mono", "unseen", (3, 4, 2, 4)),
    "clappers": Races("mono", "clappers", FOUR_TABLES, only="clap"),
    "whistlers": Races("mono", "faces", (4, 2, 4, 2), only="whistle"),
    "tooters": Races("mono", "faces", (2, 4), only="raspberry"),
    "mono": Races("mono"),
    "stereo": Races("stereo"),
    "mics": Races("mics"),
    "crowd_stereo": Races("stereo", tables=CROWDED_TABLES),
}
