"""The family's own folder: `room.toml`, and a file in `people/` for each person, so that they can sit in any order."""

import itertools
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from flipper import storage
from flipper.errors import BadInput, FlipperError
from flipper.events import MOST_SEATS
from flipper.formats import sections
from flipper.formats.fields import distinct_names, read_typed
from flipper.formats.profile_file import Reader, save, seated, top_section
from flipper.profile import ANIMALS, COLOURS, Player, Profile, is_unnamed, same_name

PERSON, ROOM = "notes on one person", "notes on this room"

Content = tuple[dict[str, Any], dict[str, str]]  # what a file holds: its settings, and its packed measurements


class FamilyFolder:
    """A mistake in one file never costs another, and a file that could not be read is never written over.

    Keep one for the whole run, since it remembers what it has read.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or storage.home() / "calibration"
        self._room_path = self.folder / "room.toml"
        self._known: dict[Path, Content] = {}  # as last loaded or saved
        self._unread: dict[Path, str] = {}  # the mistake that kept each from being loaded

    def load(self) -> Profile | None:
        """The table as it last sat. None on a first run, or if the room's file has a mistake.

        Somebody whose file has a mistake sits with nothing measured. `mistakes` says what is wrong.
        """
        self._known, self._unread = {}, {}
        people, room = self._people(), self._room()
        if not isinstance(room, tuple):
            return None
        table, names = room
        players = []
        for seat, name in enumerate(names):
            path = self._path_of(name, people)
            person = people.get(path)
            players.append(person if isinstance(person, Player) else Player(name, COLOURS[seat], ANIMALS[seat]))
            self._known[path] = _person_content(players[-1])
        profile = seated(table, tuple(players))
        self._known[self._room_path] = _room_content(profile)
        return profile

    def people(self) -> list[Player]:
        """Everyone whose file opens, by name."""
        return sorted((each for each in self._people().values() if isinstance(each, Player)), key=lambda p: p.name)

    def mistakes(self) -> list[str]:
        """What is wrong with each file that does not open."""
        return [str(each) for each in (self._room(), *self._people().values()) if isinstance(each, BadInput)]

    def unread(self) -> list[Path]:
        """The files that do not open."""
        room = [self._room_path] if isinstance(self._room(), BadInput) else []
        return [*room, *(path for path, person in self._people().items() if isinstance(person, BadInput))]

    def save(self, profile: Profile) -> None:
        """Saves every change that can be saved, and then raises for the first that could not."""
        self._room()
        # "Seat 2" means somebody only to the room's file. While that is unread, theirs may be another person's.
        players = [each for each in profile.players if self._room_path not in self._unread or not is_unnamed(each.name)]
        people = self._people()
        failures = []
        for player in players:
            people[path := self._path_of(player.name, people)] = player
            failures.append(self._write(path, _read_person, PERSON, _person_content(player)))
        failures.append(self._write(self._room_path, _read_room, ROOM, _room_content(profile)))
        for failure in filter(None, failures):
            raise failure
        if self._room_path not in self._unread:  # nothing could ever bring an unnamed person back to the table
            seated_here = {self._path_of(player.name, people) for player in players}
            for path, person in people.items():
                if isinstance(person, Player) and is_unnamed(person.name) and path not in seated_here:
                    self._delete(path)

    def rename(self, old: str, new: str) -> None:
        """Their file keeps its comments. If the new name has a file already, that one stands for both."""
        people = self._people()
        path = self._path_of(old, people)
        if isinstance(person := people.pop(path, None), Player):
            if isinstance(people.get(to := self._path_of(new, people)), Player):
                self._delete(path)
            else:
                self._move(replace(person, name=new), path, path if to in people else to)
        if isinstance(room := self._room(), tuple) and not any(
            same_name(name, new) for name in room[1] if not same_name(name, old)
        ):
            table, names = room
            players = tuple(Player(new if same_name(name, old) else name, "", "") for name in names)
            if failure := self._write(self._room_path, _read_room, ROOM, _room_content(seated(table, players))):
                raise failure

    def forget(self, name: str, is_them: Callable[[Player], bool] = lambda _: False) -> None:
        """Deletes this person's files. Save a table without them first, or the room's file would bring them back."""
        people = self._people()
        self._delete(self._path_of(name, people))
        for path, person in people.items():
            if isinstance(person, Player) and (same_name(person.name, name) or is_them(person)):
                self._delete(path)

    def _move(self, person: Player, path: Path, to: Path) -> None:
        if failure := self._write(path, _read_person, PERSON, _person_content(person)):
            raise failure
        try:
            path.replace(to)
        except OSError as error:
            raise FlipperError(f"Cannot rename {path}: {error.strerror}. Close it, and try again.") from error
        self._known[to] = self._known.pop(path)

    def _delete(self, path: Path) -> None:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise FlipperError(f"Cannot delete {path}: {error.strerror}. Close it, and try again.") from error
        self._known.pop(path, None)
        self._unread.pop(path, None)

    def _write(self, path: Path, reader: Reader, title: str, content: Content) -> FlipperError | None:
        if content == self._known.get(path):  # so an edit made meanwhile, or by a second Flipper, stays
            return None
        if path in self._unread and os.path.exists(path) and os.path.getsize(path):
            return BadInput(f"{self._unread[path]} It was left as it is. Start Flipper again once it is mended.")
        try:
            save(path, reader, title, content[0], {"learned": content[1]})
        except FlipperError as failure:
            return failure
        self._known[path] = content
        self._unread.pop(path, None)
        return None

    def _path_of(self, name: str, people: dict[Path, Player | BadInput]) -> Path:
        """The file that holds this name. Failing that, a broken file that may be theirs, or else a free name."""
        for path, person in people.items():
            if isinstance(person, Player) and same_name(person.name, name):
                return path
        stem = storage.file_stem(name)
        files = itertools.chain([f"{stem}.toml"], (f"{stem}_{number}.toml" for number in itertools.count(2)))
        existing = {path.name.casefold(): path for path in people}
        paths = (existing.get(file, self.folder / "people" / file) for file in files)
        return next(path for path in paths if not isinstance(people.get(path), Player))

    def _people(self) -> dict[Path, Player | BadInput]:
        found: dict[Path, Player | BadInput] = {}
        for path in sorted((self.folder / "people").glob("[!.]*.toml")):
            try:
                found[path] = _read_person(read_typed(path), path)
            except BadInput as mistake:
                found[path], self._unread[path] = mistake, str(mistake)
        return found

    def _room(self) -> tuple[Profile, list[str]] | BadInput | None:
        if not os.path.exists(self._room_path):
            self._unread.pop(self._room_path, None)
            return None
        try:
            return _read_room(read_typed(self._room_path), self._room_path)
        except BadInput as mistake:
            self._unread[self._room_path] = str(mistake)
            return mistake


def _read_person(text: str, path: Path) -> Player:
    top = top_section(text, path, sections.PERSON_KEYS)
    return sections.read_person(top, top["learned"], taught=None)


def _read_room(text: str, path: Path) -> tuple[Profile, list[str]]:
    top = top_section(text, path, ("seating", *sections.TABLE_KEYS))
    if not 0 < len(top["seating"].items()) <= MOST_SEATS:
        top["seating"].expect(f"from 1 to {MOST_SEATS} names")
    return sections.read_table(top, top["learned"]), distinct_names(top["seating"].items())


def _person_content(player: Player) -> Content:
    return sections.person_settings(player, taught=player.sensitivity), sections.packed(player.learned)


def _room_content(profile: Profile) -> Content:
    seating = [player.name for player in profile.players]
    return {"seating": seating, **sections.table_settings(profile)}, sections.packed(profile.room.learned)
