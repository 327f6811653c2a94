"""Keeps the saved game in step with the game in play."""

from contextlib import suppress
from pathlib import Path

from flipper.errors import FlipperError
from flipper.journal.saved import SavedGame, is_from_newer_version, save_game
from flipper.rules.common import Game
from flipper.table.announcements import Announcer
from flipper.table.scorekeeper import Scorekeeper
from flipper.table.stage import Stage


class SaveSlot:
    """With no `path` it saves nothing. `resumed` says that the file there is this table's game already."""

    def __init__(
        self, stage: Stage, scores: Scorekeeper, announcer: Announcer, path: Path | None, *, resumed: bool
    ) -> None:
        self._stage, self._scores, self._announcer, self._path = stage, scores, announcer, path
        self._ours, self._failing = resumed, False
        if path and is_from_newer_version(path):
            self._path = None
            announcer.notify(f"{path} is from a newer Flipper, so games will not be saved. Update Flipper.")

    def save(self, game: Game) -> None:
        stage = self._stage
        if self._path is None or game.outcome:
            return
        try:
            save_game(SavedGame(stage.names, stage.settings, stage.played_s, self._scores.ledger, game), self._path)
        except FlipperError as error:
            if not self._failing:
                self._announcer.notify(f"{error} The game goes on.")
            self._failing = True
        else:
            self._ours, self._failing = True, False

    def discard(self) -> None:
        """Leaves alone a game that some other table saved."""
        if self._path and self._ours:
            self._ours = False
            with suppress(OSError):  # at worst, a finished game is offered once more
                self._path.unlink()
