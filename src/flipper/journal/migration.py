"""Takes the three JSON files of version 1 into the journal, and deletes them.

Each is one transaction, which also notes the file's digest. If Flipper is killed before that ends, the file is still
there. If it is killed after, the digest says that the file has only to be deleted.
"""

import hashlib
import os
import sqlite3
from collections.abc import Callable
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

from flipper import storage
from flipper.errors import BadInput, FlipperError
from flipper.journal.agreement import Agreement
from flipper.journal.cup import Cup
from flipper.journal.entries import Carried
from flipper.journal.game_log import GameLog
from flipper.journal.journal import Draft, Journal, add_earlier, as_json, new_id, person_id, write_game
from flipper.journal.ledger import Score
from flipper.journal.records import Records
from flipper.journal.saved import StoredGame, checked
from flipper.profile import name_key, usable_name
from flipper.settings.settings import MOST_HANDICAP_S, Settings

VERSION = 1
CURE = "Mend it there, or delete it."
MOST_BYTES = 200_000_000  # Flipper wrote the records with no limit


@dataclass(frozen=True)
class _Ledger:
    scores: tuple[Score, ...]  # by seat, and then those who had left
    leads_s: tuple[float, ...]
    dry_runs: tuple[int, ...]
    cup: Cup = Cup()  # noqa: RUF009 - it is frozen


@dataclass(frozen=True)
class _SavedGame:
    names: tuple[str, ...]
    settings: Settings
    played_s: float
    ledger: _Ledger
    game: dict[str, Any]


@dataclass(frozen=True)
class _Agreement:
    counts: Agreement


def migrate(journal: Journal) -> list[FlipperError]:
    """Gives what is wrong with each file that stays as it is, to be tried again at the next start."""
    failures = []
    for path in older_files(journal):
        try:
            _take_in(journal, path, _FILES[path.name])
        except FlipperError as failure:
            failures.append(failure)
    return failures


def older_files(journal: Journal) -> list[Path]:
    beside = journal.database.path
    return [path for name in _FILES if beside and os.path.exists(path := beside.with_name(name))]


def add_records(db: sqlite3.Connection, records: Records) -> None:
    for person in records.people:
        who = person_id(db, person.name)
        add_earlier(db, who, person.earlier)
        for played in person.games:
            game = (played.key, played.game, played.day.isoformat())
            db.execute("INSERT OR IGNORE INTO game (id, game, day) VALUES (?, ?, ?)", game)
            db.execute(
                "INSERT INTO player VALUES (?1, (SELECT count(*) FROM player WHERE game = ?1), ?2, ?3, ?4, ?5, ?6)",
                (played.key, who, played.finished, played.won, played.piles, as_json(played.times)),
            )


def _take_in(journal: Journal, path: Path, take: Callable[[sqlite3.Connection, Path], None]) -> None:
    try:
        with journal.database.writing() as db:
            if not os.path.exists(path):  # another Flipper was quicker
                return
            digest = hashlib.sha256(storage.read_text(path, MOST_BYTES).encode()).hexdigest()
            if db.execute("INSERT OR IGNORE INTO taken_in VALUES (?)", (digest,)).rowcount:
                take(db, path)
        path.unlink(missing_ok=True)
    except (ValueError, OverflowError) as error:
        raise BadInput(f"{path} is damaged: {error}. {CURE}") from None
    except OSError as error:
        raise FlipperError(
            f"{path} is in the journal now, but cannot be deleted: {error.strerror}. Delete it."
        ) from None


def _take_records(db: sqlite3.Connection, path: Path) -> None:
    records = storage.read_stored(path, Records, VERSION, CURE, MOST_BYTES)
    for person in records.people:
        if not _is_name(person.name):
            raise ValueError(f"{person.name[:50]!r} is not a name")
        times = (times for game in person.games for times in game.times.values())
        spans_s = [*person.earlier.best_s.values(), *(min(each.best_s, each.usual_s) for each in times)]
        if min(spans_s, default=1) <= 0:
            raise ValueError(f"a time of {person.name} is not above 0")
    add_records(db, records)


def _take_saved_game(db: sqlite3.Connection, path: Path) -> None:
    old = storage.read_stored(path, _SavedGame, VERSION, CURE)
    seats, ledger = len(old.names), old.ledger
    saved = checked(StoredGame(old.settings, old.played_s, old.game), old.names, new_id(), new_id())
    names = (*old.names, *(score.name for score in ledger.scores[seats:]))
    whole = len(ledger.leads_s) == len(ledger.dry_runs) == seats <= len(ledger.scores)
    whole &= not (old.settings.cup and ledger.cup.is_over) and all(len(points) == seats for points in ledger.cup.games)
    whole &= len(set(map(name_key, names))) == len(names) and all(map(_is_name, names)) and not saved.game.outcome
    if not whole or any(abs(lead_s) > MOST_HANDICAP_S for lead_s in ledger.leads_s):
        raise ValueError("its scores do not fit its players")
    entries = []
    for place, score in enumerate(ledger.scores):
        lead_s, dry_run = (ledger.leads_s[place], ledger.dry_runs[place]) if place < seats else (0.0, 0)
        points = tuple(game[place] for game in ledger.cup.games) if place < seats and old.settings.cup else ()
        entries.append(Carried(-1, place, score.games, score.piles, score.fastest_s, lead_s, dry_run, points))
    log = GameLog(saved.id, old.settings.game, new_id() if old.settings.cup else None, None, names, tuple(entries))
    write_game(db, Draft(log, 0, saved, waits=True), saved.evening, None)
    db.execute("UPDATE game SET saved_at = ?, put_away = 1 WHERE id = ?", (path.stat().st_mtime, saved.id))


def _take_agreement(db: sqlite3.Connection, path: Path) -> None:
    counts = storage.read_stored(path, _Agreement, VERSION, CURE).counts
    if min(astuple(counts)) < 0:
        raise ValueError("a count is negative")
    db.execute("INSERT INTO game (id, game, day, agreement) VALUES (?, '', '', ?)", (new_id(), as_json(counts)))


def _is_name(name: str) -> bool:
    try:
        return bool(name_key(usable_name(name)))
    except BadInput:
        return False


_FILES = {"records.json": _take_records, "saved-game.json": _take_saved_game, "agreement.json": _take_agreement}
