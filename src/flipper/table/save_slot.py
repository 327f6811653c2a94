"""Keeps the saved game in step with the game in play."""

from contextlib import suppress
from pathlib import Path

from flipper.errors import FlipperError
from flipper.rules.common import Game
from flipper.table.parts import Parts
from flipper.table.saved import SavedGame, is_from_newer_version, save_game


class SaveSlot:
    """With no `path` it saves nothing. `resumed` says that the file there is this table's game already."""

    def __init__(self, parts: Parts, path: Path | None, *, resumed: bool) -> None:
        self._parts, self._path = parts, path
        self._ours, self._failing = resumed, False
        if path and is_from_newer_version(path):
            self._path = None
            parts.announcer.notify(f"{path} is from a newer Flipper, so games will not be saved. Update Flipper.")

    def save(self, game: Game) -> None:
        stage = self._parts.stage
        if self._path is None or game.outcome:
            return
        try:
            save_game(
                SavedGame(stage.names, stage.settings, stage.played_s, self._parts.scores.ledger, game), self._path
            )
        except FlipperError as error:
            if not self._failing:
                self._parts.announcer.notify(f"{error} The game goes on.")
            self._failing = True
        else:
            self._ours, self._failing = True, False

    def discard(self) -> None:
        """Leaves alone a game that some other table saved."""
        if self._path and self._ours:
            self._ours = False
            with suppress(OSError):  # at worst, a finished game is offered once more
                self._path.unlink()
