"""A whole profile in one file, for `--out` and `--profile`."""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from flipper.errors import BadInput
from flipper.events import MOST_SEATS
from flipper.formats import sections
from flipper.formats.fields import Field, distinct_names, plain_key, read_typed, versioned
from flipper.formats.toml_text import read_fields
from flipper.profile import Player, Profile
from flipper.storage import write_atomically

Reader = Callable[[str, Path], object]  # given a file's text and path, raises BadInput if it has a mistake


def load_profile(path: Path) -> Profile:
    return _read_profile(read_typed(path), path)


def save_profile(profile: Profile, path: Path) -> None:
    """Keeps the comments of a profile that is already there, and refuses to replace any other file."""
    owners = [f"player_{seat + 1}" for seat in range(profile.seats)]
    players = [
        sections.person_settings(player, profile.room.taught) | ({"measurements": owner} if player.learned else {})
        for player, owner in zip(profile.players, owners, strict=True)
    ]
    learned = zip(
        ("room", *owners), (profile.room.learned, *(player.learned for player in profile.players)), strict=True
    )
    measurements = {f"learned.{owner}": sections.packed(arrays) for owner, arrays in learned}
    save(
        path, _read_profile, "profile of a table", sections.table_settings(profile) | {"player": players}, measurements
    )


def load_replaceable(path: Path) -> Profile | None:
    """The profile that `save_profile` would replace, if any. Raises now what that would raise later."""
    text = _existing_text(path, _read_profile)
    return _read_profile(text, path) if text else None


def top_section(text: str, path: Path, known: Collection[str]) -> dict[str, Field]:
    return versioned(read_fields(text, path), (*known, "learned"), sections.VERSION, path, others_allowed=False)


def save(
    path: Path, reader: Reader, title: str, settings: Mapping[str, Any], measurements: Mapping[str, Mapping[str, str]]
) -> None:
    from flipper.formats.rewriting import rewritten  # tomlkit is slow to import, and `judge` only reads

    old = _existing_text(path, reader)
    text = rewritten(old, title, {"version": sections.VERSION, **settings}, measurements)
    reader(text, path)  # never write what could not be opened again
    if text != old:
        write_atomically(Path(os.path.realpath(path)), text.encode("utf-8", "replace"))


def _existing_text(path: Path, reader: Reader) -> str:
    if not os.path.exists(path) or (os.path.isfile(path) and not os.path.getsize(path)):
        return ""
    try:
        if not os.path.isfile(path):
            raise BadInput(f"{path} is not an ordinary file. Name a file, such as profile.toml.")
        reader(text := read_typed(path), path)
    except BadInput as error:
        raise BadInput(f"{error} It was left as it is.") from None
    return text


def _read_profile(text: str, path: Path) -> Profile:
    top = top_section(text, path, (*sections.TABLE_KEYS, "player"))
    learned = {plain_key(owner): section for owner, section in top["learned"].entries()}
    nothing = replace(top["learned"], value=None)
    table = sections.read_table(top, learned.get("room", nothing))
    entries = top["player"].items() if isinstance(top["player"].value, list) else []
    if not 0 < len(entries) <= MOST_SEATS:
        top["player"].expect(f"a [[player]] section for each of 1 to {MOST_SEATS} seats")
    people = [entry.section((*sections.PERSON_KEYS, "measurements")) for entry in entries]
    distinct_names([fields["name"] for fields in people])
    players = []
    for seat, fields in enumerate(people):
        theirs = learned.get(fields["measurements"].action(), nothing) if fields["measurements"].given else nothing
        players.append(sections.read_person(fields, theirs, table.room.taught, seat))
    return seated(table, tuple(players))


def seated(table: Profile, players: tuple[Player, ...]) -> Profile:
    """The table with these players. Edges that were measured for another number of seats are dropped."""
    room = table.room if len(table.room.seats) == len(players) else replace(table.room, seats=())
    return replace(table, players=players, room=room)
