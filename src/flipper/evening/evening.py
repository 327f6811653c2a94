"""What lasts from one game to the next, and what follows from it and from the dealer's senses."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from flipper.errors import BadInput
from flipper.evening.options import OptionsKeeper
from flipper.evening.players import Players
from flipper.events import CALLS
from flipper.recording.folders import recordings_folder
from flipper.runtime.commands import BeginGame, Record
from flipper.runtime.link import Link
from flipper.table.saved import SavedGame, load_game, saved_game_path
from flipper.table.settings import Settings
from flipper.table.view import Score, TableView


class Evening:
    """It writes nothing to disk until `remember` is called, so a demo leaves the family's own files alone."""

    def __init__(self, runtime: Link, say: Callable[[str], object]) -> None:
        self._runtime, self._say = runtime, say
        self.players = Players(say)
        self.options = OptionsKeeper(say)
        self.seed: int | None = None
        self.record_into: Path | None = None  # for a simulated family, whatever the options say
        self.save_path: Path | None = None
        self._scores: tuple[Score, ...] = ()

    def remember(self) -> None:
        """Takes up the family's options and saved game."""
        self.save_path = saved_game_path()
        self.options.load()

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
        settings = self.options.now.settings_for(self.players.profile)
        return replace(settings, hand_calls=True) if any(self.senses) and not self.knows_calls else settings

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
        self._scores = view.scoreboard

    def saved_game(self) -> SavedGame | None:
        """The game that was left unfinished, by these players or by others."""
        try:
            return load_game(self.save_path) if self.save_path else None
        except BadInput as error:
            self._say(str(error))
            return None

    def game_command(self, saved: SavedGame | None) -> BeginGame:
        return BeginGame(self.players.profile, self.settings, self.seed, self.save_path, saved, bool(self._scores))

    def record_command(self) -> Record:
        if self.record_into:
            return Record(self.record_into, patient=True)
        return Record(recordings_folder() if self.options.now.recording else None)
