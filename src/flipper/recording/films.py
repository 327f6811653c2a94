"""Saved films of a game's best moments. Beside each is a note of who is in it, and where their names are drawn."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path

from flipper import storage
from flipper.errors import BadInput, FlipperError
from flipper.recording import folders
from flipper.recording.folders import Stored

VERSION = 1
PREFIX = "best-moments_"
_FILM = re.compile(rf"{PREFIX}.*\.mp4")
_LEFT_OVER = re.compile(rf"\.{PREFIX}.*\.mp4|{PREFIX}.*\.json")


@dataclass(frozen=True)
class Plate:
    """A name on the picture."""

    start_s: float
    end_s: float
    box_px: tuple[int, int, int, int]  # left, top, width and height


@dataclass(frozen=True)
class Filmed:
    """Everybody at the table is, since a film has their sound and the edges of their seats."""

    name: str
    id: str = ""  # see Player.id. It finds a seat that is named later in the same run
    plates: tuple[Plate, ...] = ()


@dataclass(frozen=True)
class Cast:
    people: tuple[Filmed, ...]


def listing(folder: Path) -> list[Stored]:
    """Newest first."""
    films = []
    with suppress(OSError):
        for path in sorted(folder.iterdir(), reverse=True):
            with suppress(OSError):  # it is being deleted
                films += [Stored(path, path.lstat().st_size)] if is_film(path) else []
    return films


def is_film(path: Path) -> bool:
    return bool(_FILM.fullmatch(path.name)) and not os.path.isdir(path)


def new_path(folder: Path) -> Path:
    return folder / f"{PREFIX}{datetime.now().astimezone():%Y-%m-%d_%H-%M-%S}.mp4"


def cast_of(film: Path) -> Cast | None:
    """None if nothing says who is in it."""
    try:
        return storage.read_stored(note_path(film), Cast, VERSION, "")
    except BadInput:
        return None


def note_path(film: Path) -> Path:
    return film.with_suffix(".json")


def save_cast(film: Path, cast: Cast) -> None:
    storage.write_atomically(note_path(film), json.dumps({"version": VERSION, **asdict(cast)}, ensure_ascii=False))


@contextmanager
def writing(film: Path) -> Iterator[Path]:
    """Gives a file to write, which then takes the film's place whole. Raises FlipperError."""
    import av  # slow to import, and most tables never save a film

    scratch = film.with_name(f".{film.name}")
    try:
        film.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        os.replace(scratch, film)
    except (OSError, av.FFmpegError) as error:
        cure = storage.cure_for(error) if isinstance(error, OSError) else "Try again."
        raise FlipperError(f"The film could not be saved in {film.parent}: {error.strerror or error}. {cure}") from None
    finally:
        with suppress(OSError):
            scratch.unlink()


def take_out(film: Path, cast: Cast, person: Filmed) -> None:
    """Paints over this person's name, and takes it out of the note."""
    if person.plates:
        from flipper.recording.painting import paint_over  # slow to import

        with writing(film) as scratch:
            paint_over(film, scratch, [(plate.start_s, plate.end_s, plate.box_px) for plate in person.plates])
    save_cast(film, replace(cast, people=tuple(other for other in cast.people if other is not person)))


def delete(film: Path) -> None:
    folders.unlink(film, note_path(film))


def sweep(folder: Path) -> None:
    """Deletes films that were cut off as they were saved, and the notes of films that are gone."""
    if os.path.isdir(folder):
        left = [path for path in folder.iterdir() if _LEFT_OVER.fullmatch(path.name)]
        folders.unlink(*(path for path in left if path.suffix == ".mp4" or not path.with_suffix(".mp4").exists()))
