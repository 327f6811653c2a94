"""What lasts from one game to the next, and what follows from it and from the dealer's senses."""

import os
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from flipper.errors import BadInput
from flipper.events import CALLS
from flipper.journal.ledger import Score
from flipper.journal.records import GamePlayed, RecordKeeper
from flipper.journal.saved import SavedGame, load_game, saved_game_path
from flipper.people.players import Players
from flipper.recording.folders import recordings_folder
from flipper.runtime.commands import BeginGame, Record
from flipper.runtime.link import Link
from flipper.settings.options import OptionsKeeper
from flipper.settings.settings import GameName, Settings
from flipper.table.view import TableView

# By game: those that teach it.
_LEARNED_IN: dict[GameName, tuple[GameName, ...]] = {
    "birds": ("birds", "printed-deck", "any-deck"),
    "flip-flap-flop": ("flip-flap-flop",),
}


class Evening:
    """It writes nothing to disk until `remember` is called, so a demo leaves the family's own files alone."""

    def __init__(self, runtime: Link, say: Callable[[str], object]) -> None:
        self._runtime, self._say = runtime, say
        self.players = Players(say)
        self.options = OptionsKeeper(say)
        self.records = RecordKeeper(say)
        self.seed: int | None = None
        self.record_into: Path | None = None  # for a simulated family, whatever the options say
        self.save_path: Path | None = None
        self._scores: tuple[Score, ...] = ()
        self._visit = ""  # tells this visit's games from all others in the records
        self._noted: object = None  # the totals and the ending that the records have

    def remember(self) -> None:
        """Takes up the family's options, records and saved game."""
        self.save_path = saved_game_path()
        self.options.load()
        self.records.load()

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
        if self.save_path is None:
            return ()
        people = [self.records.now.of(player.name) for player in self.players.profile.players]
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
    def scores(self) -> tuple[Score, ...]:
        return self._scores

    def note_scores(self, view: TableView) -> None:
        """The records are written only while no race is on."""
        self._scores = view.scoreboard
        if view.phase in ("paused", "over"):
            self.keep_records(view)

    def keep_records(self, view: TableView) -> None:
        if self._noted == (view.totals, view.over) or view.phase == "ready":
            return
        self._noted = (view.totals, view.over)
        key, day, game = f"{self._visit}-{view.totals.number}", datetime.now().astimezone().date(), view.settings.game
        champions = view.over.champions if view.over and game != "practice" else ()
        games = {
            seated.player.name: GamePlayed(
                key, day, game, bool(champions), seat in champions, totals.piles, totals.times
            )
            for seat, (seated, totals) in enumerate(zip(view.seats, view.totals.seats, strict=True))
        }
        if any(played.finished or played.piles or played.times for played in games.values()) or self._has_record_of(
            key
        ):
            self.records.add({name: played for name, played in games.items() if game != "practice" or played.times})

    def _has_record_of(self, key: str) -> bool:
        """Whether the records hold this game already, as when its only pile has been taken back."""
        return any(person.games[-1].key == key for person in self.records.now.people if person.games)

    def saved_game(self) -> SavedGame | None:
        """The game that was left unfinished, by these players or by others."""
        try:
            return load_game(self.save_path) if self.save_path else None
        except BadInput as error:
            self._say(str(error))
            return None

    def game_command(self, settings: Settings, saved: SavedGame | None) -> BeginGame:
        self._visit, self._noted = os.urandom(6).hex(), None
        return BeginGame(self.players.profile, settings, self.seed, self.save_path, saved, bool(self._scores))

    def record_command(self) -> Record:
        if self.record_into:
            return Record(self.record_into, patient=True)
        return Record(recordings_folder() if self.options.now.recording else None)
