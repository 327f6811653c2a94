"""Checks on the fields of files that people type. Every complaint names the place, the cause and the cure."""

import difflib
import math
import re
import sys
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from flipper.errors import BadInput
from flipper.events import MOST_SEATS
from flipper.profile import LONGEST_NAME, same_name, usable_name
from flipper.storage import check_version, parse_json, read_text

Trail = tuple[str | int, ...]  # the keys and list positions that lead to a value

LATEST_S = 1e8  # three years: anything later is a date or a typing slip
TYPO_LIKENESS = 0.75


def plain_key(key: str) -> str:
    """`Flip Flap`, `flip-flap` and `FLIP_FLAP` are one key."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", key).casefold().strip())


def read_typed(path: Path) -> str:
    """The file's text. Outside quotes, the odd spaces that come with pasting are made plain."""
    odd_space = r"""("[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\n]*'?|#.*)|[\xa0\u2000-\u200b\u202f\u3000]"""
    text = read_text(path)
    return text if text.isascii() else re.sub(odd_space, lambda found: found[1] or " ", text)


def likely_meant(word: str, known: Collection[str]) -> str | None:
    return next(iter(difflib.get_close_matches(word[:LONGEST_NAME], known, 1, TYPO_LIKENESS)), None)


@dataclass(frozen=True)
class Field:
    """One value of a file, which knows where it stands. An absent field has the value None."""

    value: object
    trail: Trail
    place: Callable[[Trail], str]  # such as "P.toml, line 12"

    @property
    def given(self) -> bool:
        return self.value is not None

    def refuse(self, complaint: str) -> NoReturn:
        raise BadInput(f"{self.place(self.trail)}: {complaint}")

    def expect(self, wanted: str) -> NoReturn:
        key = next((_shown(step) for step in reversed(self.trail) if isinstance(step, str)), "the file")
        self.refuse(f"{key} {f'has {_shown(self.value)}' if self.given else 'is missing'}. Write {wanted}.")

    def number(self, low: float, high: float, wanted: str = "") -> float:
        value = self.value
        if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
            self.expect(wanted or f"a number from {low:g} to {high:g}, without quotes")
        return float(value)

    def whole(self, low: int, high: int, note: str = "") -> int:
        wanted = f"a whole number from {low} to {high}, without quotes{note}"
        if math.modf(value := self.number(low, high, wanted))[0]:
            self.expect(wanted)
        return int(value)

    def flag(self) -> bool:
        if not isinstance(self.value, bool):
            self.expect("true or false, without quotes")
        return self.value

    def text(self) -> str:
        if not isinstance(self.value, str):
            self.expect("some text, in double quotes")
        return self.value

    def name(self) -> str:
        """Text that can be shown on a screen."""
        text = self.text()
        try:
            return usable_name(text)
        except BadInput:
            self.expect(f"a name of 1 to {LONGEST_NAME} letters, on one line")

    def action(self) -> str:
        return plain_key(self.name())

    def choice(self, choices: Collection[str]) -> str:
        if not isinstance(self.value, str) or plain_key(self.value) not in choices:
            self.expect("one of " + ", ".join(f'"{choice}"' for choice in choices))
        return plain_key(self.value)

    def items(self) -> list["Field"]:
        if not isinstance(self.value, list):
            self.expect("a list in square brackets")
        return [Field(item, (*self.trail, index), self.place) for index, item in enumerate(self.value)]

    def optional_items(self) -> list["Field"]:
        return self.items() if self.given else []

    def entries(self) -> Iterator[tuple[str, "Field"]]:
        """The keys as they were typed, each with its value. An absent section has none."""
        if not isinstance(self.value, dict | None):
            self.expect("a section of keys and values")
        for key, value in (self.value or {}).items():
            yield key, Field(value, (*self.trail, plain_key(key)), self.place)

    def section(self, known: Collection[str], *, others_allowed: bool = False) -> dict[str, "Field"]:
        """A field for each known key. Where other keys are allowed, one that misspells an absent key is not."""
        found: dict[str, Field] = {}
        for key, field in self.entries():
            if found.setdefault(plain_key(key), field) is not field:
                field.refuse(f"{_shown(key)} stands twice, spelt in two ways. Remove one.")
        absent = [key for key in known if key not in found]
        for key, field in found.items():
            if key in known:
                continue
            if meant := likely_meant(key, absent):
                field.refuse(f"{_shown(key)} is not a known key. Did you mean {meant!r}?")
            if not others_allowed:
                field.refuse(f"{_shown(key)} is not a known key here. Remove it, or use one of: {', '.join(known)}.")
        return {key: found.get(key) or Field(None, (*self.trail, key), self.place) for key in known}


def versioned(
    root: Field, known: Collection[str], newest: int, path: Path, *, others_allowed: bool
) -> dict[str, Field]:
    """A file's top section. The version is checked first, since a newer file may well have keys that we do not know."""
    stated = {plain_key(key): field for key, field in root.entries()}.get("version")
    stated = stated or Field(None, ("version",), root.place)
    number = stated.number(1, sys.maxsize, f"{newest}, without quotes")
    check_version({"version": int(number) if number.is_integer() else None}, newest, path)
    return root.section(("version", *known), others_allowed=others_allowed)


def read_json(path: Path, known: Collection[str], newest: int) -> dict[str, Field]:
    def place(trail: Trail) -> str:
        steps = "".join(f"[{step}]" if isinstance(step, int) else f".{_shown(step)[1:-1]}" for step in trail)
        return f"{path}, at {steps[1:]}" if steps else str(path)

    root = Field(parse_json(read_typed(path), path), (), place)
    return versioned(root, known, newest, path, others_allowed=True)


def distinct_names(fields: Sequence[Field]) -> list[str]:
    names: list[str] = []
    for field in fields:
        if any(same_name(field.name(), name) for name in names):
            field.refuse(f"{_shown(field.name())} is seated twice. Remove one, or add an initial to tell them apart.")
        names.append(field.name())
    return names


def seat_count(field: Field) -> int:
    return field.whole(1, MOST_SEATS, f" (the limit is {MOST_SEATS} seats)")


def stretch_s(start: Field, end: Field) -> tuple[float, float]:
    wanted = "seconds from the start of the file: 0 or more, without quotes"
    start_s, end_s = start.number(0, LATEST_S, wanted), end.number(0, LATEST_S, wanted)
    if end_s <= start_s:
        end.expect(f"a time after its {start.trail[-1]}, which is {start_s:g}")
    return start_s, end_s


def _shown(value: object) -> str:
    if isinstance(value, dict | list):
        return "a section" if isinstance(value, dict) else f"a list of {len(value)}"
    if isinstance(value, int) and value.bit_length() > 64:
        return "a huge number"
    if isinstance(value, str):
        return repr(value if len(value) <= LONGEST_NAME else value[:LONGEST_NAME] + "...")
    return str(value).lower()
