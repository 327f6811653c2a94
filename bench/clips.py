"""Reads a corpus of real recordings: a folder with `sounds.csv` and `videos.csv`."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from flipper.errors import BadInput

RATE = 44_100
USUAL_FOLDER = Path(__file__).resolve().parent / "corpus"
TABLES = ("sounds.csv", "videos.csv")
SPLITS = ("dev", "home", "train")

# Kinds of the sounds that are labelled `other`.
VOICES = {"laugh", "speech", "baby cry", "baby laugh", "child talk", "child singing", "scream", "shout"}
CLATTER = {"cards", "dice-and-chips", "cutlery", "dishes", "eating", "cans", "pages", "chair", "drawer", "cupboard"}

Samples = NDArray[np.float64]
Row = dict[str, str]


@dataclass(frozen=True)
class SoundClip:
    path: Path
    label: str
    kind: str
    source: str  # one person or recording set-up
    onset_s: float

    def samples(self) -> Samples:
        samples, rate = soundfile.read(self.path)
        if rate != RATE:
            raise BadInput(f"{self.path} is at {rate} Hz, not {RATE}. Delete it, and cut it again.")
        return np.asarray(samples - samples.mean())


@dataclass(frozen=True)
class VideoClip:
    path: Path
    label: str
    source: str
    events_s: tuple[float, ...]
    rest_until_s: float | None
    centre_x: float


def read_table(table: Path) -> list[Row]:
    if not table.is_file():
        raise BadInput(f"{table} does not exist. Name a corpus folder, such as {USUAL_FOLDER}.")
    with table.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _rows(table: Path, split: str) -> list[Row]:
    return [row for row in read_table(table) if row["split"] == split]


class Corpus:
    """One split of the corpus."""

    def __init__(self, root: Path, split: str) -> None:
        self.root, self.split = root, split

    def check(self, table: str) -> None:
        """Refuses a split with clips missing, since its figures could not be compared with anybody else's."""
        files = [self.root / row["file"] for row in _rows(self.root / table, self.split)]
        if not files:
            raise BadInput(f"{self.root / table} has no clips in the split {self.split!r}. Choose another split.")
        if missing := [file for file in files if not file.is_file()]:
            raise BadInput(f"Clips missing: {len(missing)}, such as {missing[0]}. Cut them with `python -m bench.cut`.")

    def sounds(self, label: str) -> list[SoundClip]:
        return [
            SoundClip(self.root / r["file"], label, r["kind"], r["source"], float(r["onset_s"] or 0))
            for r in _rows(self.root / "sounds.csv", self.split)
            if r["label"] == label
        ]

    def noises(self, kinds: set[str]) -> list[SoundClip]:
        """`dev` has little clatter and no children's voices, so it borrows those of `home`."""
        borrowed = Corpus(self.root, "home").sounds("other") if self.split == "dev" else []
        return [sound for sound in (*self.sounds("other"), *borrowed) if sound.kind in kinds]

    def takes_by_source(self, label: str) -> list[list[SoundClip]]:
        takes = defaultdict(list)
        for sound in self.sounds(label):
            takes[sound.source].append(sound)
        return list(takes.values())

    def videos(self, label: str) -> list[VideoClip]:
        return [
            VideoClip(
                self.root / r["file"],
                label,
                r["source"],
                tuple(float(t) for t in r["events_s"].split()),
                float(r["rest_until_s"]) if r["rest_until_s"] else None,
                float(r["centre_x"]),
            )
            for r in _rows(self.root / "videos.csv", self.split)
            if r["label"] == label
        ]
