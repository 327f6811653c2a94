"""The journal: every game, entry by entry, and the people who played. All that lasts of play is read from here."""

import os
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path

import msgspec

from flipper import storage
from flipper.errors import BadInput
from flipper.journal.agreement import Agreement
from flipper.journal.database import Database
from flipper.journal.entries import Carried, Entry, Raced
from flipper.journal.game_log import FORGOTTEN, GameLog
from flipper.journal.records import GamePlayed, PersonRecord, Records, Times, Totals
from flipper.journal.saved import SavedGame, from_stored, stored
from flipper.profile import is_unnamed, name_key

EVENING_ENDS_AFTER_S = 6 * 3600.0  # with no play

_ENTRY: msgspec.json.Decoder[Entry] = msgspec.json.Decoder(Entry)
_TIMES = msgspec.json.Decoder(dict[str, Times])


def journal_path() -> Path:
    return storage.home() / "calibration" / "journal.sqlite3"


def new_id() -> str:
    """For a game, a cup or an evening. It needs no disk, and no two Flippers draw the same."""
    return os.urandom(8).hex()


@dataclass(frozen=True)
class Draft:
    """One game, as it is to be written."""

    log: GameLog
    from_entry: int  # those before it are written already
    saved: SavedGame | None
    waits: bool  # the menu is to offer it


class Journal:
    """Each method is one transaction, and raises FlipperError if that fails. With no `path` nothing is on disk."""

    def __init__(self, path: Path | None = None) -> None:
        self.database = Database(path)

    # Games.

    def write(self, pages: Iterable[Draft], evening: str, visit: str) -> None:
        with self.database.writing() as db:
            for page in pages:
                write_game(db, page, evening, visit)

    def logs(self, *evenings: str) -> list[GameLog]:
        """Oldest first."""
        with self.database.reading() as db:
            among = ", ".join("?" * len(evenings))
            query = f"SELECT id, game, cup, replaces FROM game WHERE evening IN ({among}) ORDER BY number"
            return [
                GameLog(game, name, cup, replaces, _names(db, game), _entries(db, game))
                for game, name, cup, replaces in db.execute(query, evenings).fetchall()
            ]

    def waiting(self) -> SavedGame | None:
        """The game to go on with: the latest that is unfinished, or whose cup is."""
        return self._saved("waits ORDER BY saved_at DESC, number DESC")

    def in_hand(self, visit: str, began_with: str | None) -> SavedGame | None:
        """The latest game of that visit, finished or not."""
        return self._saved("(visit = ? OR id = ?) ORDER BY number DESC", visit, began_with)

    def _saved(self, condition: str, *values: str | None) -> SavedGame | None:
        with self.database.reading() as db:
            query = f"SELECT id, evening, cards FROM game WHERE cards IS NOT NULL AND {condition}"
            if (row := db.execute(query, values).fetchone()) is None:
                return None
            game, evening, cards = row
            try:
                return from_stored(cards, _names(db, game), game, evening)
            except ValueError as error:
                raise BadInput(
                    f"The saved game in {self.database.path} is damaged: {error}. Start a new game."
                ) from None

    # Evenings.

    def evening(self) -> str:
        """The one that is still going on, however Flipper was closed, or else a new one."""
        with self.database.reading() as db:
            last = db.execute("SELECT evening, saved_at, put_away FROM game ORDER BY saved_at DESC").fetchone()
        goes_on = last and last[0] and not last[2] and abs(time.time() - last[1]) < EVENING_ENDS_AFTER_S
        return str(last[0]) if goes_on else new_id()

    def put_away(self, evening: str) -> None:
        with self.database.writing() as db:
            db.execute("UPDATE game SET put_away = 1 WHERE evening = ?", (evening,))

    # What the games add up to.

    def records(self) -> Records:
        """Of everybody who has a name."""
        games = defaultdict(list)
        with self.database.reading() as db:
            for person, key, day, game, finished, won, piles, times in db.execute(
                "SELECT person, id, day, game.game, finished, won, piles, times FROM player"
                " JOIN game ON id = player.game WHERE finished OR piles OR times != '{}' ORDER BY day, number"
            ):
                played = msgspec.convert(day, date), game, bool(finished), bool(won), piles, _TIMES.decode(times)
                games[person].append(GamePlayed(key, *played))
            people = (
                PersonRecord(name, tuple(games[person]), msgspec.json.decode(earlier or "{}", type=Totals))
                for person, name, earlier in db.execute("SELECT id, name, earlier FROM person ORDER BY key")
                if (games[person] or earlier) and not is_unnamed(name)
            )
            return Records(tuple(people))

    def agreement(self) -> Agreement:
        with self.database.reading() as db:
            counts = db.execute("SELECT agreement FROM game WHERE agreement IS NOT NULL")
            return sum((msgspec.json.decode(each, type=Agreement) for (each,) in counts), Agreement())

    # People.

    def names(self) -> list[str]:
        with self.database.reading() as db:
            return [name for (name,) in db.execute("SELECT name FROM person ORDER BY key")]

    def rename(self, old: str, new: str, evening: str) -> None:
        """An unnamed seat was somebody else on other evenings, so only this one's games go with it."""
        with self.database.writing() as db:
            if (was := _person(db, old)) is None:
                return
            now = person_id(db, new)
            db.execute("UPDATE person SET name = ? WHERE id = ?", (new, now))
            if now == was:
                return
            db.execute(
                "UPDATE player SET person = ? WHERE person = ?"
                " AND game IN (SELECT id FROM game WHERE NOT ? OR evening = ? OR waits)"
                " AND game NOT IN (SELECT game FROM player WHERE person = ?)",
                (now, was, is_unnamed(old), evening, now),
            )
            if not is_unnamed(old):
                (earlier,) = db.execute("SELECT earlier FROM person WHERE id = ?", (was,)).fetchone()
                add_earlier(db, now, msgspec.json.decode(earlier or "{}", type=Totals))
                _forget(db, was)
        if not is_unnamed(old):
            self.database.scrub()

    def forget(self, name: str) -> None:
        """Their name and their times go. The others keep their games, in which that place is now nobody's."""
        with self.database.writing() as db:
            if (person := _person(db, name)) is not None:
                _forget(db, person)
        self.database.scrub()


@dataclass(frozen=True)
class Visit:
    """One sitting at the table, from the menu and back, and where its games are written down."""

    journal: Journal = field(default_factory=Journal)
    evening: str = field(default_factory=new_id)
    replaces: str | None = None  # the saved game that the family has agreed to lose
    measures_dealer: bool = True  # races by keys say nothing of it
    id: str = field(default_factory=new_id)


def write_game(db: sqlite3.Connection, page: Draft, evening: str, visit: str | None) -> None:
    log, saved = page.log, page.saved
    standing, result = log.standing, log.standing.result
    today = datetime.now().astimezone().date().isoformat()
    db.execute(
        "INSERT OR IGNORE INTO game (id, game, day, evening, cup, replaces) VALUES (?, ?, ?, ?, ?, ?)",
        (log.id, log.game, today, evening, log.cup, log.replaces),
    )
    began_in, replaces = db.execute("SELECT evening, replaces FROM game WHERE id = ?", (log.id,)).fetchone()
    if began_in != evening:  # going on with an earlier evening's game brings its scores, and its cup, to this one
        db.execute("UPDATE game SET evening = ? WHERE evening = ?", (evening, began_in))
    cards = stored(saved, log.places(saved.names)) if saved else None
    db.execute(
        "UPDATE game SET visit = ?, saved_at = ?, cards = ?, waits = ?, put_away = 0, agreement = ? WHERE id = ?",
        (visit, time.time(), cards, page.waits, as_json(log.agreement()), log.id),
    )
    if replaces and (page.waits or result):
        db.execute("UPDATE game SET cards = NULL, waits = 0 WHERE id = ?", (replaces,))
        db.execute("UPDATE game SET replaces = NULL WHERE id = ?", (log.id,))
    people = dict(db.execute("SELECT place, person FROM player WHERE game = ?", (log.id,)))
    for place, name in enumerate(log.names):
        if place not in people:
            people[place] = person_id(db, name)
            db.execute("INSERT INTO player (game, place, person) VALUES (?, ?, ?)", (log.id, place, people[place]))
        finished, won = bool(result and place in result.cards), bool(result and place in result.champions)
        piles = sum(pile.place == place for pile in standing.piles)
        db.execute(
            "UPDATE player SET finished = ?, won = ?, piles = ?, times = ?"
            " WHERE game = ? AND place = ? AND person IS NOT NULL",
            (finished, won, piles, as_json(log.times(place)), log.id, place),
        )
    for entry in log.entries[page.from_entry :]:
        whose = entry.place if isinstance(entry, Raced | Carried) else None
        if whose is None or people[whose] is not None:  # another Flipper may have forgotten them meanwhile
            db.execute("INSERT INTO entry (game, times_of, entry) VALUES (?, ?, ?)", (log.id, whose, as_json(entry)))


def person_id(db: sqlite3.Connection, name: str) -> int:
    """Somebody who is not known yet is added."""
    db.execute("INSERT OR IGNORE INTO person (name, key) VALUES (?, ?)", (name, name_key(name)))
    person = _person(db, name)
    assert person is not None
    return person


def add_earlier(db: sqlite3.Connection, person: int, totals: Totals) -> None:
    if totals != Totals():
        (earlier,) = db.execute("SELECT earlier FROM person WHERE id = ?", (person,)).fetchone()
        totals += msgspec.json.decode(earlier or "{}", type=Totals)
        db.execute("UPDATE person SET earlier = ? WHERE id = ?", (as_json(totals), person))


def as_json(content: object) -> str:
    return msgspec.json.encode(content, enc_hook=float).decode()  # the hook is for numpy's numbers


def _person(db: sqlite3.Connection, name: str) -> int | None:
    row = db.execute("SELECT id FROM person WHERE key = ?", (name_key(name),)).fetchone()
    return int(row[0]) if row else None


def _forget(db: sqlite3.Connection, person: int) -> None:
    db.execute(
        "DELETE FROM entry WHERE (game, times_of) IN (SELECT game, place FROM player WHERE person = ?)", (person,)
    )
    db.execute(
        "UPDATE player SET person = NULL, finished = 0, won = 0, piles = 0, times = '{}' WHERE person = ?", (person,)
    )
    db.execute("DELETE FROM person WHERE id = ?", (person,))


def _names(db: sqlite3.Connection, game: str) -> tuple[str, ...]:
    rows = db.execute("SELECT name FROM player LEFT JOIN person ON id = person WHERE game = ? ORDER BY place", (game,))
    return tuple(name or FORGOTTEN for (name,) in rows)


def _entries(db: sqlite3.Connection, game: str) -> tuple[Entry, ...]:
    rows = db.execute("SELECT entry FROM entry WHERE game = ? ORDER BY number", (game,))
    return tuple(_ENTRY.decode(entry) for (entry,) in rows)
