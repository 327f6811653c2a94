"""All that the recordings' folder holds: recordings and saved films, which share one limit."""

from pathlib import Path

from flipper.recording import films, folders
from flipper.recording.folders import Stored

MOST_BYTES = 2_000_000_000


def listing(folder: Path) -> list[Stored]:
    """Newest first. What was given another name comes last."""
    both = [*folders.listing(folder), *films.listing(folder)]
    return sorted(both, key=lambda stored: folders.by_date(stored.path.name.removeprefix(films.PREFIX)), reverse=True)


def room_bytes(folder: Path) -> int:
    return MOST_BYTES - sum(stored.size_bytes for stored in listing(folder))


def full_words() -> str:
    return f"the recordings and films have reached {MOST_BYTES / 1e9:g} GB. Delete some, in the options."


def delete(path: Path) -> None:
    (films.delete if films.is_film(path) else folders.delete)(path)


def delete_all(folder: Path) -> None:
    for stored in listing(folder):
        delete(stored.path)
    films.sweep(folder)
