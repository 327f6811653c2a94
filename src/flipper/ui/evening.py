"""What lasts from one game to the next, and what follows from it and from the dealer's senses."""

import shutil
import tempfile
import weakref
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from flipper.errors import FlipperError
from flipper.events import CALLS
from flipper.journal.journal import Journal, Visit, journal_path, new_id
from flipper.journal.ledger import Ledger, Score
from flipper.journal.migration import migrate
from flipper.journal.records import Records
from flipper.journal.saved import SavedGame
from flipper.people.players import Players
from flipper.profile import Player
from flipper.recording.folders import recordings_folder
from flipper.runtime.commands import BeginGame, RecordInto
from flipper.runtime.link import Link
from flipper.settings.options import OptionsKeeper
from flipper.settings.settings import GameName, Settings
from flipper.table.view import TableView
from flipper.ui.widgets.waiting import Meanwhile, at_once

if TYPE_CHECKING:
    from flipper.people.home import Appearances, Home

_T = TypeVar("_T")

# By game: those that teach it.
_LEARNED_IN: dict[GameName, tuple[GameName, ...]] = {
    "birds": ("birds", "printed-deck", "any-deck"),
    "flip-flap-flop": ("flip-flap-flop",),
}


class Evening:
    """It leaves the family's own files alone until `remember` is called, which a demo never does."""

    def __init__(self, runtime: Link, say: Callable[[str], object], meanwhile: Meanwhile = at_once) -> None:
        self._runtime, self._say, self._meanwhile = runtime, say, meanwhile
        self.players = Players(say, self._rename)
        self.options = OptionsKeeper(say)
        self.seed: int | None = None
        self.record_into: Path | None = None  # for a simulated family, whatever the options say
        self.unsaved = False  # the journal lacks the latest of the game on show
        self._remembers = False
        self._journal: Journal | None = None
        self._id = new_id()
        self._visit = ""  # of the table that was laid last
        self._began_with: str | None = None  # the game that it took up
        self._offered: str | None = None  # the saved game that the menu knows of
        self._noted: object = None
        self._records: Records | None = None  # as last read, since screens ask in every frame
        self._scores: tuple[Score, ...] | None = None

    def remember(self) -> None:
        """Takes up the family's options and journal, and says at once if either cannot be read or written."""
        self.options.load()
        journal, self._remembers = Journal(journal_path()), True
        try:
            self._id, self._journal = journal.evening(), journal
            self.read_again()
            with journal.database.writing():
                pass
            for failure in migrate(journal):
                self._say(str(failure))
        except FlipperError as error:
            self._say(f"Tonight's games will not be kept. {error}")

    @property
    def journal(self) -> Journal:
        """The family's, or else one that lasts only as long as this evening."""
        if self._journal is None:
            scratch = tempfile.mkdtemp(prefix="flipper-")
            weakref.finalize(self, shutil.rmtree, scratch, ignore_errors=True)
            self._journal = Journal(Path(scratch) / journal_path().name)
        return self._journal

    @property
    def senses(self) -> tuple[bool, bool]:
        """Whether the dealer can hear, and whether it can see. A device that is unplugged just now still counts."""
        return self._runtime.snapshot.has_sound, self._runtime.snapshot.sees

    @property
    def knows_calls(self) -> bool:
        return self._runtime.snapshot.has_sound and set(CALLS) <= set(self.players.profile.room.taught)

    @property
    def settings(self) -> Settings:
        """What a game would be played under. Calls that the dealer could not hear are made with hands."""
        settings = replace(self.options.now.settings_for(self.players.profile), first_time=self._first_time, cup=False)
        return replace(settings, hand_calls=True) if any(self.senses) and not self.knows_calls else settings

    @property
    def _first_time(self) -> tuple[GameName, ...]:
        """A simulated family has no records, and needs no teaching."""
        if not self._remembers:
            return ()
        people = [self.records.of(player.name) for player in self.players.profile.players]
        return tuple(
            game
            for game, teachers in _LEARNED_IN.items()
            if not all(any(played.finished and played.game in teachers for played in person.games) for person in people)
        )

    @property
    def key_seats(self) -> frozenset[int]:
        """Everybody, where no device works."""
        (hears, sees), status = self.senses, self._runtime.snapshot.status
        judged = (hears and status.hears) or (sees and status.sees) if status else hears or sees
        players = enumerate(self.players.profile.players)
        return frozenset(seat for seat, player in players if player.name in self.options.now.key_players or not judged)

    @property
    def records(self) -> Records:
        if self._records is None:
            self._records = self._read(lambda journal: self._meanwhile(journal.records)) or Records()
        return self._records

    @property
    def scores(self) -> tuple[Score, ...]:
        """Tonight's, for everybody who has played."""
        if self._scores is None:
            ledger = Ledger()
            for log in self._read(lambda journal: journal.logs(self._id)) or ():
                ledger = ledger.with_log(log)
            self._scores = (
                ledger.reseated([player.name for player in self.players.profile.players]).scores
                if ledger.scores
                else ()
            )
        return self._scores

    def read_again(self) -> None:
        """The journal may have changed."""
        self._records = self._scores = None

    def note(self, view: TableView) -> None:
        self.unsaved = view.unsaved
        if self._noted != (noted := (view.game_id, view.over, view.scoreboard)):
            self._noted = noted
            self.read_again()

    def saved_game(self) -> SavedGame | None:
        """The game that was left unfinished, by these players or by others. The next new game takes its place."""
        self.read_again()
        saved = self._read(Journal.waiting)
        self._offered = saved.id if saved else None
        self._visit, self._began_with = "", None  # the menu asks, so no game is in hand
        return saved

    def game_in_hand(self) -> SavedGame | None:
        """The game of the table that was laid last, as far as it has been written, even if it is over."""
        return self._read(lambda journal: journal.in_hand(self._visit, self._began_with))

    def game_command(self, settings: Settings, saved: SavedGame | None) -> BeginGame:
        if saved and saved.id == self._offered:
            self._offered = None
        visit = Visit(self.journal, self._id, self._offered)
        self._visit, self._began_with = visit.id, saved.id if saved else None
        return BeginGame(self.players.profile, settings, self.seed, visit, saved)

    def put_away(self) -> None:
        """The family has stopped for tonight, so the next start has no scores. Closing the window does not do this."""
        self._read(lambda journal: journal.put_away(self._id))

    def appearances(self, player: Player) -> "Appearances":
        home = self._home()
        return self._meanwhile(lambda: home.appearances(home.person(player.name, player)))

    def forget(self, player: Player, *, delete_appearances: bool) -> None:
        """Their seat is left for somebody new. Raises FlipperError if anything of them is left."""
        home = self._home()
        person = self._meanwhile(partial(home.person, player.name, player))
        self.players.change(person.taken_out_of(self.players.profile))
        self.options.change(**person.in_options(self.options.now, None))
        self.read_again()
        try:
            self._meanwhile(partial(home.forget, person, delete_appearances=delete_appearances))
        finally:
            self.players.save()
            self.options.save()
            if self._journal and self._journal.database.path != journal_path():
                self._journal.forget(player.name)

    def _rename(self, was: Player, now: Player) -> None:
        from flipper.people.person import Person

        self.options.change(**Person(was.name).in_options(self.options.now, now.name))
        self.read_again()
        try:
            if self._journal and self._journal.database.path != journal_path():
                self._journal.rename(was.name, now.name, self._id)
            if self._remembers or self.players.folder:
                here = self.players.folder is not None
                self._meanwhile(lambda: self._home().rename(was, now.name, self._id, seated_here=here))
        except FlipperError as error:
            self._say(str(error))
        self.players.save()

    def _home(self) -> "Home":
        from flipper.people.home import Home  # the first screen does not wait for it

        return Home(self.players.folder)

    def _read(self, question: Callable[[Journal], _T]) -> _T | None:
        try:
            return question(self._journal) if self._journal else None
        except FlipperError as error:
            self._say(str(error))
            return None

    def record_command(self) -> RecordInto:
        if self.record_into:
            return RecordInto(self.record_into, patient=True)
        return RecordInto(recordings_folder() if self.options.now.recording else None)
