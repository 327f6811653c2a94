"""What the doctor finds, and what it is doing meanwhile."""

from typing import Literal, TypeAlias

import msgspec

from flipper.devices.status import State

Grade: TypeAlias = Literal["ok", "note", "FAIL"]  # a note: the game runs, but could judge better


# The bug report has no free text, for that could name somebody. It has only these words, and numbers.
Remark: TypeAlias = Literal[
    State,
    "will not load",
    "will not run",
    "cannot be installed here",
    "another library clashes",
    "wrong release of mediapipe",
    "small picture",
    "noise suppression",
    "no noise suppression",
    "with sight",
    "by ear",
    "stopped",
    "numpy",
    "soxr",
    "pygame-ce",
    "opencv-contrib-python",
    "opencv-python-headless",
    "av",
    "mediapipe",
    "tomlkit",
]
Figure: TypeAlias = Literal[
    "devices",
    "width",
    "height",
    "rate",
    "stated rate",
    "channels",
    "real channels",
    "seconds lost",
    "noise dB",
    "peak dB",
    "claps",
    "share of real time",
    "ms a frame",
    "status",
]


class Finding(msgspec.Struct, frozen=True, tag="finding"):
    grade: Grade
    subject: str
    words: str  # for whoever is at this computer
    remarks: tuple[Remark, ...] = ()
    figures: dict[Figure, float] = {}


class Checking(msgspec.Struct, frozen=True, tag="step"):
    subject: str
    words: str
    asks: bool = False  # whoever is there should do as it says


Progress: TypeAlias = Finding | Checking
