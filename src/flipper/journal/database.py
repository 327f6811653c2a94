"""The journal's file: its tables, its version, and transactions that end in words for the user if they fail."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from flipper import storage
from flipper.errors import BadInput, FlipperError

VERSION = 1
APPLICATION_ID = 0x466C6970  # "Flip"
PATIENCE_S = 2.0  # for another Flipper's transaction. The game waits meanwhile
CURE = "Move it elsewhere, to start the records afresh."

# Only `person` has names. `player` and `game.agreement` sum up the entries, in the same transaction, so that years of
# records are read at once. Games from version 1 of the records have those sums alone.
_TABLES = (
    "person (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, key TEXT NOT NULL UNIQUE, earlier TEXT)",
    """game (id TEXT NOT NULL UNIQUE, game TEXT NOT NULL, day TEXT NOT NULL, evening TEXT, visit TEXT, cup TEXT,
        replaces TEXT, saved_at REAL NOT NULL DEFAULT 0, cards TEXT, waits INTEGER NOT NULL DEFAULT 0,
        put_away INTEGER NOT NULL DEFAULT 0, agreement TEXT, number INTEGER PRIMARY KEY)""",
    """player (game TEXT NOT NULL, place INTEGER NOT NULL, person INTEGER, finished INTEGER NOT NULL DEFAULT 0,
        won INTEGER NOT NULL DEFAULT 0, piles INTEGER NOT NULL DEFAULT 0, times TEXT NOT NULL DEFAULT '{}',
        PRIMARY KEY (game, place))""",
    "entry (number INTEGER PRIMARY KEY, game TEXT NOT NULL, times_of INTEGER, entry TEXT NOT NULL)",
    "taken_in (digest TEXT PRIMARY KEY)",
)


class Database:
    """With no `path` it lives in memory. A file is open only during a transaction, and is made by the first write.

    It has a rollback journal, which is gone after each transaction, where a write-ahead log would keep deleted rows.
    """

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._memory = None if path else sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)

    def __del__(self) -> None:
        if self._memory:
            self._memory.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._connected("read") as db:
            db.execute("BEGIN")
            if self._is_new(db):
                with Database(None).writing() as empty:
                    yield empty
            else:
                yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self._connected("saved") as db:
            db.execute("BEGIN IMMEDIATE")
            if self._is_new(db):
                for table in _TABLES:
                    db.execute(f"CREATE TABLE {table}")
                db.execute("CREATE INDEX entry_by_game ON entry (game)")
                db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {VERSION}")  # always a write, so that a bad disk always shows
            yield db
            db.execute("COMMIT")

    def scrub(self) -> None:
        """Writes the file afresh. Even with `secure_delete`, a row that once moved between pages can leave a copy."""
        with self._connected("saved") as db:
            db.execute("VACUUM")

    @contextmanager
    def _connected(self, doing: str) -> Iterator[sqlite3.Connection]:
        try:
            with self._connection(create=doing == "saved") as db:
                try:
                    db.execute("PRAGMA secure_delete = ON")
                    db.execute("PRAGMA temp_store = MEMORY")
                    yield db
                finally:
                    db.rollback()
        except sqlite3.OperationalError as error:
            cure = (
                "Close any other Flipper."
                if "locked" in str(error)
                else "Check that the disk has room, and is writable."
            )
            raise FlipperError(f"The journal, {self.path}, could not be {doing}: {error}. {cure}") from None
        except OSError as error:
            cure = storage.cure_for(error)
            raise FlipperError(f"The journal, {self.path}, could not be {doing}: {error.strerror}. {cure}") from None
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            raise BadInput(f"The journal, {self.path}, is damaged: {error}. {CURE}") from None

    @contextmanager
    def _connection(self, *, create: bool) -> Iterator[sqlite3.Connection]:
        if self.path is None:
            assert self._memory
            yield self._memory
            return
        if create:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        file = self.path if self.path.exists() or create else ":memory:"
        with closing(sqlite3.connect(file, PATIENCE_S, isolation_level=None)) as db:
            yield db

    def _is_new(self, db: sqlite3.Connection) -> bool:
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            return True
        if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise sqlite3.DatabaseError("it is some other program's")
        storage.check_version(
            {"version": db.execute("PRAGMA user_version").fetchone()[0]}, VERSION, self.path or Path()
        )
        return False
