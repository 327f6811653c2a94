"""Renaming and forgetting. Each is one operation, which reaches all of the home folder."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from flipper import logs, storage
from flipper.errors import BadInput, FlipperError
from flipper.formats.profile_file import load_profile, save_profile
from flipper.journal.journal import Journal, journal_path
from flipper.journal.migration import migrate, older_files
from flipper.people.family_folder import FamilyFolder
from flipper.people.person import Person
from flipper.profile import Player, Profile, is_unnamed, same_name
from flipper.recording import films, folders, shelf
from flipper.recording.reader import own_file
from flipper.settings.options import OptionsKeeper, options_path
from flipper.words import counted, listed

_Job = Callable[[], object]


@dataclass(frozen=True)
class Appearances:
    """The recordings and films that somebody is in."""

    recordings: tuple[Path, ...] = ()
    films: tuple[Path, ...] = ()
    older_films: tuple[Path, ...] = ()  # nothing says who is in these, so they may be

    @property
    def paths(self) -> tuple[Path, ...]:
        return (*self.recordings, *self.films, *self.older_films)

    def words(self, name: str) -> str:
        kinds = ((self.recordings, "recording"), (self.films, "film"))
        sure = listed([counted(len(paths), kind) for paths, kind in kinds if paths])
        maybe = f"may be in {counted(len(self.older_films), 'older film')}" if self.older_films else ""
        said = f"{name} {', and '.join(filter(None, [sure and f'is in {sure}', maybe]))}."
        said += " What you keep has their picture and sound"
        return said + (", and an older film has their name." if maybe else ", but no name or measurements.")


class Home:
    """Every step is tried, whatever became of the others, and then the first failure is raised. Repeating is safe."""

    def __init__(self, family: FamilyFolder | None = None) -> None:
        self._family, self._journal = family or FamilyFolder(), Journal(journal_path())
        self._recordings = folders.recordings_folder()

    def person(self, name: str, *seated: Player) -> Person:
        """`seated` is what the table knows of them, and may not have saved."""
        recorded = (player for _, profile in self._recorded() if profile for player in profile.players)
        named = (each for each in (*self._family.people(), *recorded) if same_name(each.name, name))
        return Person(name, (*seated, *named))

    def names(self) -> list[str]:
        """Of everybody of whom anything is kept."""
        migrate(self._journal)
        table, options = FamilyFolder().load(), OptionsKeeper(lambda _: None)
        options.load()
        profiles = [*([table] if table else []), *(profile for _, profile in self._recorded() if profile)]
        players = (*self._family.people(), *(player for profile in profiles for player in profile.players))
        names = [*(player.name for player in players), *options.now.handicaps_s, *options.now.key_players]
        names += [filmed.name for _, cast in self._filmed() if cast for filmed in cast.people]
        with suppress(FlipperError):  # forgetting will say what is wrong with it
            names += self._journal.names()
        return sorted({name for name in names if not is_unnamed(name)})

    def appearances(self, person: Person) -> Appearances:
        recordings = (
            path
            for path, profile in self._recorded()
            if (person.seats_in(profile) if profile else _names(path / folders.PROFILE, person))
        )
        filmed = list(self._filmed())
        return Appearances(
            tuple(recordings),
            tuple(film for film, cast in filmed if cast and any(map(person.is_filmed_as, cast.people))),
            tuple(film for film, cast in filmed if cast is None),
        )

    def unread_with(self, person: Person) -> list[Path]:
        """The files that name them, and cannot be read."""
        unread = [*older_files(self._journal), *self._family.unread()]
        unread += [path / folders.PROFILE for path, profile in self._recorded() if profile is None]
        unread += [films.note_path(film) for film, cast in self._filmed() if cast is None]
        return [path for path in unread if _names(path, person)]

    def forget(self, person: Person, *, delete_appearances: bool) -> None:
        """A recording or a film that is kept loses their name and measurements."""
        doomed = self.appearances(person).paths if delete_appearances else ()
        # Their own file goes last, since its measurements are what finds them from before they had a name.
        _try_all(
            *(partial(shelf.delete, path) for path in doomed),
            partial(self._change_recordings, person.taken_out_of),
            partial(self._change_films, person, None),
            partial(migrate, self._journal),
            partial(self._forget_in_journal, person),
            partial(_change_options, person, None),
            partial(self._unseat, person),
            partial(self._family.forget, person.name, person.is_),
            partial(self._sweep, person),
        )

    def rename(self, was: Player, name: str, evening: str, *, seated_here: bool) -> None:
        """`seated_here` is False at a table with a profile of its own, whose unnamed seats are not the folder's."""
        person = Person(was.name, (was,))
        in_folder = seated_here or not is_unnamed(was.name)
        _try_all(
            *([partial(self._family.rename, was.name, name)] if in_folder else []),
            partial(self._journal.rename, was.name, name, evening),
            partial(_change_options, person, name),
            partial(self._change_recordings, lambda profile: person.renamed_in(profile, name)),
            partial(self._change_films, person, name),
        )

    def _recorded(self) -> Iterator[tuple[Path, Profile | None]]:
        """None where its profile cannot be read."""
        for stored in folders.listing(self._recordings):
            try:
                yield stored.path, load_profile(own_file(stored.path / folders.PROFILE))
            except BadInput:
                yield stored.path, None

    def _filmed(self) -> Iterator[tuple[Path, films.Cast | None]]:
        return ((stored.path, films.cast_of(stored.path)) for stored in films.listing(self._recordings))

    def _change_recordings(self, change: Callable[[Profile], Profile]) -> None:
        changed = ((path, old, change(old)) for path, old in self._recorded() if old)
        _try_all(*(partial(save_profile, new, path / folders.PROFILE) for path, old, new in changed if new is not old))

    def _change_films(self, person: Person, name: str | None) -> None:
        steps: list[_Job] = []
        for film, cast in self._filmed():
            if cast is None or (filmed := next(filter(person.is_filmed_as, cast.people), None)) is None:
                continue
            if name is None:
                steps.append(partial(films.take_out, film, cast, filmed))
            else:
                people = tuple(replace(each, name=name) if each is filmed else each for each in cast.people)
                steps.append(partial(films.save_cast, film, films.Cast(people)))
        _try_all(*steps)

    def _forget_in_journal(self, person: Person) -> None:
        if os.path.exists(journal_path()):
            self._journal.forget(person.name)

    def _unseat(self, person: Person) -> None:
        if table := self._family.load():
            self._family.save(person.taken_out_of(table))

    def _sweep(self, person: Person) -> None:
        """Deletes what a crash left behind, and names any file that still has them because it cannot be read."""
        films.sweep(self._recordings)
        family, recordings = self._family.folder, [stored.path for stored in folders.listing(self._recordings)]
        for folder in (family, family / "people", self._recordings, *recordings):
            folders.unlink(*folder.glob(storage.SCRATCH + "*"))
        reports = storage.home().glob("flipper-report-*.txt")  # those of version 1 could let a short name through
        folders.unlink(*(report for report in reports if _names(report, person)))
        for log in (logs.log_path(), logs.older_log_path()):
            if _names(log, person) or _names(log, Person(storage.file_stem(person.name))):
                log.write_bytes(b"")  # not deleted, since every process has it open
        for path in self.unread_with(person):
            raise FlipperError(f"{path} has a mistake, so {person.name} is still in it. Mend it or delete it.")


def _change_options(person: Person, name: str | None) -> None:
    problems: list[str] = []
    options = OptionsKeeper(problems.append)
    options.load()
    options.change(**person.in_options(options.now, name))
    options.save()
    if problems and _names(options_path(), person):
        raise FlipperError(f"{person.name} is still in the options. {problems[0]}")


def _names(path: Path, person: Person) -> bool:
    try:
        raw = path.read_bytes() if path.is_file() else b""
    except OSError:
        return False
    return person.is_named_in(raw.decode(json.detect_encoding(raw), "replace"))


def _try_all(*steps: _Job) -> None:
    failures = []
    for step in steps:
        try:
            step()
        except FlipperError as failure:
            failures.append(failure)
        except OSError as error:
            failures.append(FlipperError(f"{error.filename}: {error.strerror}. {storage.cure_for(error)}"))
    if failures:
        raise FlipperError(str(failures[0]))
