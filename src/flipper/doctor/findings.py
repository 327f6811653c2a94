"""What the doctor finds, and what it is doing meanwhile."""

from typing import Literal, TypeAlias

import msgspec

Grade: TypeAlias = Literal["ok", "note", "FAIL"]  # a note: the game runs, but could judge better


class Finding(msgspec.Struct, frozen=True, tag="finding"):
    grade: Grade
    subject: str
    words: str
    private: tuple[str, ...] = ()  # the parts of `words` that may hold a name: of a device, a folder or an error


class Step(msgspec.Struct, frozen=True, tag="step"):
    subject: str
    words: str
    asks: bool = False  # whoever is there should do as it says


Progress: TypeAlias = Finding | Step
