"""Reads TOML so that every value knows its line."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from flipper.errors import BadInput
from flipper.formats.fields import Field, Trail, plain_key
from flipper.storage import MOST_NESTING, check_nesting

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_WORD = r"""(?:[\w-]+|"[^"\n]*"|'[^'\n]*')"""
_KEY = rf"{_WORD}(?:[ \t]*\.[ \t]*{_WORD})*"
_OPENING = re.compile(rf"[ \t]*(?:(?P<brackets>\[\[?)[ \t]*(?P<header>{_KEY})[ \t]*\]|(?P<key>{_KEY})[ \t]*=)")
_DEEP_KEY = re.compile(rf"(?:^|[{{,])[ \t\[]*{_WORD}(?:[ \t]*\.[ \t]*{_WORD}){{{MOST_NESTING}}}", re.MULTILINE)


def parse(text: str) -> dict[str, Any]:
    """Raises ValueError for text that is not TOML."""
    content: dict[str, Any] = tomllib.loads(text)
    return content


def read_fields(text: str, path: Path) -> Field:
    check_nesting(text, path)
    try:
        if _DEEP_KEY.search(text):
            raise RecursionError
        content = parse(text)
    except RecursionError:
        raise BadInput(f"{path} nests more than {MOST_NESTING} deep. Check that it is the right file.") from None
    except ValueError as error:
        cause, _, at = str(error).partition(" (at ")
        at = at.rstrip(")") if at.startswith("line") else f"line {len(text.splitlines())}"
        raise BadInput(
            f"{path}, {at}: this is not TOML ({cause[:80]}). Write key = value, with text in straight double quotes"
            " and numbers like 0.5."
        ) from None

    def place(trail: Trail) -> str:
        lines: dict[Trail, int] = {}
        for number, found in enumerate(trails(text), 1):
            for length in range(1, len(found) + 1):
                lines.setdefault(found[:length], number)
        while trail and trail not in lines:
            trail = trail[:-1]
        return f"{path}, line {lines[trail]}" if trail else str(path)

    return Field(content, (), place)


def trails(text: str) -> Iterator[Trail]:
    """For each line, the trail of the header or key that begins on it, or an empty one."""
    section: Trail = ()
    repeats: Counter[Trail] = Counter()
    for line in text.split("\n"):
        opening = _OPENING.match(line)
        if opening is None:
            yield ()
        elif opening["key"]:
            yield (*section, *_steps(opening["key"]))
        else:
            steps = _steps(opening["header"])
            if opening["brackets"] == "[[":
                repeats[steps] += 1
            section = ()
            for length, step in enumerate(steps, 1):
                section += (step, repeats[steps[:length]] - 1) if steps[:length] in repeats else (step,)
            yield section


def _steps(key: str) -> Trail:
    return tuple(plain_key(word.strip("\"'")) for word in re.findall(_WORD, key))
