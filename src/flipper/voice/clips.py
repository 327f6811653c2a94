"""The recordings in the package: Ogg Opus files in three folders, each with an index. The scripts in scripts/sounds
make them. Only the speaker's process decodes them."""

import json
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

import numpy as np

from flipper.events import Samples

Folder = Literal["speech", "effects", "music"]

SPEECH_DB = -19.0  # the level of every spoken phrase, by `active_level_db`
MOST_PEAK = 0.85
_FRAME_S, _ACTIVE_WITHIN_DB = 0.02, 25.0

EFFECT_CAPTIONS = {
    "flipper": "FLIPPER!",  # where the voice is turned off
    "deal": "Dealing the cards",
    "award": "Pile won!",
    "photo_finish": "Photo finish!",
    "slap_off": "Slap-off!",
    "nobody": "Nobody got it",
    "wrong": "Uh-oh!",
    "good_take": "Got it!",
    "try_again": "Try again",
    "select": "Chosen",
    "champion": "Fanfare for the champion!",
}


class Clip(NamedTuple):
    folder: Folder
    name: str

    @property
    def length_s(self) -> float:
        return float(index_of(self.folder)[self.name]["length_s"])

    @property
    def path(self) -> str:
        return str(files("flipper.voice") / self.folder / f"{self.name}.opus")


@cache
def index_of(folder: Folder) -> dict[str, dict[str, float | str]]:
    """By clip: its length and level, and for speech what was said and what the speech recogniser heard."""
    index: dict[str, dict[str, float | str]] = json.loads(
        (files("flipper.voice") / folder / "index.json").read_text(encoding="utf-8")
    )
    return index


def active_level_db(samples: Samples, rate: int) -> float:
    """The RMS level against full scale, without the pauses."""
    size = round(_FRAME_S * rate)
    power = np.square(np.pad(samples, (0, -len(samples) % size)).reshape(-1, size)).mean(axis=1) + 1e-12
    return float(10 * np.log10(power[power >= power.max() * 10 ** (-_ACTIVE_WITHIN_DB / 10)].mean()))


def at_level(samples: Samples, rate: int, level_db: float) -> Samples:
    """Peaks are rounded off below MOST_PEAK."""
    gain = 10 ** ((level_db - active_level_db(samples, rate)) / 20)
    louder = samples * gain / MOST_PEAK
    return np.asarray(MOST_PEAK * louder / (1 + louder**4) ** 0.25, np.float32)
