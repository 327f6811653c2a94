"""Builds a track's scenes, and keeps them until the corpus or the code that shapes them changes."""

import hashlib
import json
import os
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from bench import clips, family
from bench.clips import TABLES, Corpus, read_table
from bench.family import real_faces
from bench.tracks import catalogue, conditions, own_cards, races, singles
from bench.tracks.catalogue import TRACKS
from bench.tracks.conditions import CONDITIONS
from flipper.errors import BadInput
from flipper.recording import film
from flipper.simulator import acts, drawing, puppets, webcam

SCENE_CODE = (clips, catalogue, conditions, own_cards, races, singles, acts, drawing, puppets, webcam, film)


def _digest(more: bytes) -> str:
    files = [*(Path(str(module.__file__)) for module in SCENE_CODE), *sorted(Path(family.__file__).parent.glob("*.py"))]
    return hashlib.sha256(b"".join(map(Path.read_bytes, files)) + more).hexdigest()[:8]


def folder_for_this_code(cache: Path, corpus_root: Path) -> Path:
    """A folder of the cache whose name changes with the corpus, and with the code that shapes scenes."""
    listed = json.dumps(
        [read_table(table) for table in (real_faces.MOUTHS, *(corpus_root / table for table in TABLES))]
    )
    return cache / _digest(listed.encode() + os.fsencode(corpus_root.resolve()))


def scene_rng(name: str, seed: int, number: int) -> np.random.Generator:
    return np.random.default_rng([seed, number, *name.encode()])


def _build_once(scene: Path, build: Callable[[Path], None]) -> None:
    """Builds aside and then renames, so that a run which is stopped, or another beside it, sees no half-built scene."""
    if scene.exists():
        return
    scene.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".building-", dir=scene.parent) as aside:
        (draft := Path(aside, scene.name)).mkdir()
        build(draft)
        if not scene.exists():
            draft.rename(scene)


def built_scenes(name: str, corpus: Corpus, seed: int, folder: Path, most: int | None = None) -> list[Path]:
    built = [folder / f"{corpus.split}-{seed}" / name / str(number) for number in range(TRACKS[name].scenes)][:most]
    for number, scene in enumerate(built):
        _build_once(scene, partial(TRACKS[name].build, scene_rng(name, seed, number), corpus, number))
    return built


def scenes_under(under: str, name: str, corpus: Corpus, seed: int, folder: Path, most: int | None = None) -> list[Path]:
    """A race track's scenes, rewritten by a condition."""
    track, condition = TRACKS[name], CONDITIONS[under]
    if not isinstance(track, races.Races):
        raise BadInput(f"Conditions are for race tracks, and {name} is not one. Leave out --under.")
    if (condition.picture or condition.picture_late_s) and track.cast == "unseen":
        raise BadInput(f"{under} changes the picture, and {name} has none. Choose a track with a camera.")
    rewritten = []
    for number, clean in enumerate(built_scenes(name, corpus, seed, folder, most)):
        rewritten.append(clean.parent.with_name(f"{name}-{under}") / clean.name)
        same_room = track.room(scene_rng(name, seed, number), number)
        _build_once(rewritten[-1], partial(condition.apply, clean, same_room, corpus))
    return rewritten
