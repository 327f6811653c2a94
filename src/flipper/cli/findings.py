"""What the doctor finds."""

from dataclasses import dataclass
from typing import Literal

DEBIAN_LIBRARIES = "On Debian or Ubuntu: sudo apt-get install libegl1 libgles2 libgl1 libglib2.0-0"


@dataclass(frozen=True)
class Finding:
    grade: Literal["ok", "note", "FAIL"]  # a note: the game runs, but could judge better
    subject: str
    words: str
