"""The saved game: one small JSON file, replaced whole after each pile.

Its keys are the fields of SavedGame and of the types within. A field that is absent takes its default, so fields may
be added with one; renaming or removing a field needs a new version.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from flipper import storage
from flipper.errors import BadInput
from flipper.events import MOST_SEATS
from flipper.journal.ledger import Ledger
from flipper.profile import Player, Profile, Room
from flipper.rules.birds import Birds
from flipper.rules.common import Game
from flipper.rules.flip_flap_flop import FlipFlapFlop
from flipper.rules.piles import Piles
from flipper.settings.settings import MOST_HANDICAP_S, Settings

VERSION = 1
_T = TypeVar("_T")
_GAMES: Mapping[str, type[Birds | FlipFlapFlop | Piles]] = {
    "birds": Birds,
    "flip-flap-flop": FlipFlapFlop,
    "any-deck": Piles,
    "printed-deck": Birds,
}


@dataclass(frozen=True)
class SavedGame:
    names: tuple[str, ...]
    settings: Settings
    played_s: float
    ledger: Ledger
    game: Game
    saved_at: datetime | None = field(default=None, compare=False)  # the file's own time, once it has been loaded

    @property
    def counts(self) -> tuple[int, ...]:
        """By seat: their cards, or with any deck their piles."""
        return self.game.counts

    @property
    def time_left_s(self) -> float | None:
        """Only a party game has a clock."""
        timed = isinstance(self.game, Birds) and self.game.ending == "party"
        return max(0.0, self.settings.durations.party_s - self.played_s) if timed else None

    def fits(self, profile: Profile) -> bool:
        """Whether these are its players, in the same seats, and the dealer still knows its wild cards."""
        settings = self.settings
        if isinstance(self.game, Birds):
            settings = replace(settings, wilds=self.game.wilds, dealer_wilds=0)
        seated = self.names == tuple(player.name for player in profile.players)
        return seated and not settings.problem(profile) and not self.settings.problem(profile)


def saved_game_path() -> Path:
    return storage.home() / "calibration" / "saved-game.json"


def save_game(saved: SavedGame, path: Path) -> None:
    """Raises FlipperError if it cannot, and leaves the file as it was."""
    content = asdict(replace(saved, game=replace(saved.game, earlier=None)))
    del content["saved_at"], content["game"]["earlier"], content["game"]["outcome"]
    storage.write_atomically(path, json.dumps({"version": VERSION, **content}) + "\n")


def is_from_newer_version(path: Path) -> bool:
    with suppress(BadInput):
        version = _read(path).get("version")
        return isinstance(version, int) and version > VERSION
    return False


def load_game(path: Path) -> SavedGame | None:
    """None if there is no saved game. Raises BadInput if there is one that cannot be played."""
    saved_at = None
    try:
        saved_at = datetime.fromtimestamp(path.stat().st_mtime).astimezone()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:  # reading it will say what is wrong
        pass
    content = _read(path)
    storage.check_version(content, VERSION, path)
    try:
        saved = _converted(content, SavedGame)
        if saved.settings.game not in _GAMES:
            raise ValueError("that game is never saved")
        game = replace(_converted(content["game"], _GAMES[saved.settings.game]), earlier=None)
        saved = replace(saved, game=game, saved_at=saved_at)
        _check(saved, game)
    except (ValueError, msgspec.ValidationError) as error:
        raise BadInput(f"{path} is damaged: {str(error)[:100]}. Delete it, or start a new game.") from None
    return saved


def _converted(content: Any, kind: type[_T]) -> _T:
    return msgspec.convert(content, kind, str_keys=True)


def _read(path: Path) -> dict[str, Any]:
    try:
        return msgspec.json.decode(storage.read_text(path), type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError):
        raise BadInput(f"{path} is not a saved game. Delete it, or start a new game.") from None


def _check(saved: SavedGame, game: Birds | FlipFlapFlop | Piles) -> None:
    seats, ledger = len(saved.names), saved.ledger
    if game.seats != seats or not 0 < seats <= MOST_SEATS or game.outcome or not game.is_sound():
        raise ValueError("its cards do not add up")
    if isinstance(game, Birds) and (game.showing or game.ending != saved.settings.ending):
        raise ValueError("its cards do not add up")
    taught = (*saved.settings.wilds.values(), *(game.wilds.values() if isinstance(game, Birds) else ()))
    if not saved.fits(Profile(tuple(Player(name, "", "") for name in saved.names), Room(taught=taught))):
        raise ValueError("its settings cannot be played")
    if saved.played_s < 0:
        raise ValueError("its time played is negative")
    whole = len(ledger.leads_s) == len(ledger.dry_runs) == seats <= len(ledger.scores)
    cup = ledger.cup
    whole &= not (saved.settings.cup and cup.is_over) and all(len(points) == seats for points in cup.games)
    if not whole or any(abs(lead_s) > MOST_HANDICAP_S for lead_s in ledger.leads_s):
        raise ValueError("its scores do not fit its players")
