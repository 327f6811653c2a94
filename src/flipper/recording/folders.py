"""Where recordings are kept: one dated folder for each game."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from flipper import storage
from flipper.errors import BadInput, FlipperError

LOG = "game.jsonl"
PROFILE = "profile.toml"
_OUR_FILES = re.compile(r"game\.jsonl|profile\.toml|film-\d+\.mkv|\.saving-[0-9a-f]+")
_DATED = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d(_\d+)?")


@dataclass(frozen=True)
class Stored:
    path: Path
    size_bytes: int


def recordings_folder() -> Path:
    return storage.home() / "recordings"


def film_path(recording: Path, number: int) -> Path:
    return recording / f"film-{number}.mkv"


def new_recording(folder: Path, began: datetime) -> Path:
    """Makes a folder that did not exist, so that no recording is ever written over."""
    folder.mkdir(parents=True, exist_ok=True)
    for attempt in count(1):
        path = folder / (f"{began:%Y-%m-%d_%H-%M-%S}" + (f"_{attempt:02}" if attempt > 1 else ""))
        with suppress(FileExistsError):
            path.mkdir()
            break
    return path


def listing(folder: Path) -> list[Stored]:
    """Newest first. A recording that was given another name counts too, and comes after the dated ones."""
    try:
        paths = [path for path in folder.iterdir() if os.path.isdir(path) and not path.is_symlink()]
    except OSError:
        return []
    ours = (path for path in paths if os.path.isfile(path / LOG) or _is_begun(path))
    newest_first = sorted(ours, key=lambda path: by_date(path.name), reverse=True)
    return [Stored(path, size_bytes(path)) for path in newest_first]


def by_date(name: str) -> tuple[bool, str]:
    return bool(_DATED.match(name)), name


def find(path: Path) -> Path:
    """The recording that is meant by its folder, by a file in it, or as the newest in a folder of recordings."""
    if not os.path.exists(path):
        raise BadInput(f"{path} does not exist. Check the name and the folder.")
    folders = [path, *(stored.path for stored in listing(path))] if os.path.isdir(path) else []
    for folder in [path.parent] if _OUR_FILES.fullmatch(path.name) and not folders else folders:
        if os.path.lexists(folder / LOG):
            return folder
    raise BadInput(f"{path} is not a recording. Name a folder that has a {LOG}, such as one in {recordings_folder()}.")


def size_bytes(recording: Path) -> int:
    total = 0
    with suppress(OSError):  # it is being deleted
        for path in _files(recording):
            total += path.lstat().st_size
    return total


def delete(recording: Path) -> None:
    """Removes the files that Flipper wrote. Anything else that was put there stays, with its folder."""
    if os.path.isdir(recording):
        unlink(*_files(recording))
    with suppress(OSError):
        recording.rmdir()


def unlink(*paths: Path) -> None:
    for path in paths:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise FlipperError(
                f"{path} could not be deleted: {error.strerror}. Close any program that has it."
            ) from None


def _is_begun(path: Path) -> bool:
    """It was cut off before it had a log."""
    return bool(_DATED.fullmatch(path.name)) and os.path.isfile(path / PROFILE)


def _files(recording: Path) -> list[Path]:
    return [path for path in recording.iterdir() if _OUR_FILES.fullmatch(path.name)]
