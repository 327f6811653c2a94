"""Keeps small films on disk, so that a run can be broken off, and a second design costs no second drawing."""

import pickle
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np


def kept(path: Path, make: Callable[[], Any]) -> Any:
    """A dataclass whose `frames` stay on disk until they are read."""
    labels, frames = path.with_suffix(".pickle"), path.with_suffix(".npy")
    if not labels.is_file():
        film = make()
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(frames, film.frames)
        labels.write_bytes(pickle.dumps(replace(film, frames=None)))
    return replace(pickle.loads(labels.read_bytes()), frames=np.asarray(np.load(frames, mmap_mode="r")))


def all_kept(folder: Path) -> list[Any]:
    return [kept(path, list) for path in sorted(folder.glob("*.pickle"))]
