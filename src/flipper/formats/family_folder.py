"""The family's own folder: `room.toml`, and a file in `people/` for each person, so that they can sit in any order."""

import itertools
import os
import unicodedata
from collections.abc import Collection
from functools import partial
from pathlib import Path

from flipper import storage
from flipper.errors import BadInput
from flipper.events import MOST_SEATS
from flipper.formats import sections
from flipper.formats.fields import read_typed
from flipper.formats.profile_file import save, save_profile, seated, top_section
from flipper.profile import ANIMALS, COLOURS, Player, Profile


def same_name(one: str, other: str) -> bool:
    first, second = (unicodedata.normalize("NFC", name).strip().casefold() for name in (one, other))
    return first == second


class FamilyFolder:
    """A file with a mistake in it raises BadInput when it is needed, and is never written over."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or storage.home() / "calibration"
        self._room_path = self.folder / "room.toml"

    def load(self) -> Profile | None:
        """The table as it last sat, or None on a first run."""
        if not os.path.exists(self._room_path):
            return None
        table, names = _read_room(read_typed(self._room_path), self._room_path)
        players = []
        for seat, name in enumerate(names):
            path = self._path_of(name)
            newcomer = Player(name, COLOURS[seat], ANIMALS[seat])
            players.append(_load_person(path, table.room.taught) if os.path.exists(path) else newcomer)
        return seated(table, tuple(players))

    def people(self) -> list[Player]:
        """Everyone whose file opens, by name."""
        return sorted((person for _, person in self._people() if isinstance(person, Player)), key=lambda p: p.name)

    def mistakes(self) -> list[str]:
        """What is wrong with each person's file that does not open."""
        return [str(person) for _, person in self._people() if isinstance(person, BadInput)]

    def save(self, profile: Profile) -> None:
        """Saves every file that can be saved, and then raises for the first that could not."""
        taught = profile.room.taught
        refusals = []
        reader = partial(_read_person, taught=(*taught, *self._taught()))
        for player in profile.players:
            settings, learned = sections.person_settings(player, taught), {"learned": sections.packed(player.learned)}
            try:
                save(self._path_of(player.name), reader, "notes on one person", settings, learned)
            except BadInput as refusal:
                refusals.append(refusal)
        settings = {"seating": [player.name for player in profile.players], **sections.table_settings(profile)}
        learned = {"learned": sections.packed(profile.room.learned)}
        save(self._room_path, _read_room, "notes on this room", settings, learned)
        if refusals:
            raise refusals[0]

    def _path_of(self, name: str) -> Path:
        """The file that holds this name. Failing that, a broken file that may be theirs, or else a free name."""
        people = dict(self._people())
        for path, person in people.items():
            if isinstance(person, Player) and same_name(person.name, name):
                return path
        stem = storage.file_stem(name)
        stems = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(2)))
        taken = {path.name.casefold() for path, person in people.items() if isinstance(person, Player)}
        return self.folder / "people" / next(f"{stem}.toml" for stem in stems if f"{stem}.toml" not in taken)

    def _people(self) -> list[tuple[Path, Player | BadInput]]:
        taught = self._taught()
        found: list[tuple[Path, Player | BadInput]] = []
        for path in sorted((self.folder / "people").glob("[!.]*.toml")):
            try:
                found.append((path, _load_person(path, taught)))
            except BadInput as mistake:
                found.append((path, mistake))
        return found

    def _taught(self) -> tuple[str, ...]:
        try:
            return _read_room(read_typed(self._room_path), self._room_path)[0].room.taught
        except BadInput:
            return ()


def _load_person(path: Path, taught: Collection[str]) -> Player:
    return _read_person(read_typed(path), path, taught)


def _read_person(text: str, path: Path, taught: Collection[str]) -> Player:
    top = top_section(text, path, sections.PERSON_KEYS)
    return sections.read_person(top, top["learned"], taught)


def _read_room(text: str, path: Path) -> tuple[Profile, list[str]]:
    top = top_section(text, path, ("seating", *sections.TABLE_KEYS))
    names = [name.name() for name in top["seating"].items()]
    if not 0 < len(names) <= MOST_SEATS:
        top["seating"].expect(f"from 1 to {MOST_SEATS} names")
    return sections.read_table(top, top["learned"]), names


def keep(profile: Profile, path: Path) -> None:
    """Saves to the family's folder or to one file, whichever the path names."""
    if path.is_dir() or path == FamilyFolder().folder:
        FamilyFolder(path).save(profile)
    else:
        save_profile(profile, path)
