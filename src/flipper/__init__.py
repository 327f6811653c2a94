"""Flipper, a dealer that watches and listens.

The names in `__all__` are the public Python API, and docs/commands.md describes them. The rest is internal.
"""

from collections.abc import Iterator
from os import PathLike
from typing import TYPE_CHECKING

from flipper.errors import BadInput, FlipperError

__all__ = ["BadInput", "FlipperError", "detect", "judge"]
__version__ = "0.1.0"

if TYPE_CHECKING:
    _Path = str | PathLike[str]


def detect(
    media: "_Path", *, seats: int | None = None, profile: "_Path | None" = None, equal_columns: bool = False
) -> Iterator[dict[str, object]]:
    """The actions in a sound or video file, as `flipper detect --json` prints them."""
    from flipper.offline import deeds_in, on_one_thread

    return (deed.as_json() for deed in on_one_thread(deeds_in(media, seats, profile, equal_columns=equal_columns)))


def judge(
    media: "_Path", *, rounds: "_Path", profile: "_Path | None" = None, equal_columns: bool = False
) -> Iterator[dict[str, object]]:
    """The verdicts on the races in a sound or video file, as `flipper judge --json` prints them."""
    from flipper.offline import on_one_thread, verdicts_on

    verdicts = verdicts_on(media, rounds, profile, equal_columns=equal_columns)
    return (verdict.as_json() for verdict in on_one_thread(verdicts))
