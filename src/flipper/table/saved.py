"""The saved game: one small JSON file, replaced whole after each pile.

Its keys are the fields of SavedGame and of the types within. A field that is absent takes its default, so fields may
be added with one; renaming or removing a field needs a new version.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import MISSING, asdict, dataclass, fields, is_dataclass, replace
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from flipper import storage
from flipper.errors import BadInput
from flipper.events import MOST_SEATS
from flipper.profile import Player, Profile, Room
from flipper.rules.birds import Birds
from flipper.rules.common import Game
from flipper.rules.flip_flap_flop import FlipFlapFlop
from flipper.rules.piles import Piles
from flipper.table.ledger import Ledger
from flipper.table.settings import MOST_HANDICAP_S, Settings

VERSION = 1
LARGEST_NUMBER = 2**53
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
    del content["game"]["earlier"], content["game"]["outcome"]
    storage.write_atomically(path, json.dumps({"version": VERSION, **content}) + "\n")


def settings_as_json(settings: Settings) -> dict[str, Any]:
    return asdict(settings)


def settings_from_json(content: Any, path: Path) -> Settings:
    """Checks their shape. `Settings.problem` says whether they suit the players."""
    try:
        settings: Settings = _decoded(Settings, content, "settings")
    except ValueError as error:
        raise BadInput(f"{path} is damaged at {str(error)!r}. Mend it there, or delete the file.") from None
    return settings


def is_from_newer_version(path: Path) -> bool:
    with suppress(BadInput):
        version = _read(path).get("version")
        return isinstance(version, int) and version > VERSION
    return False


def load_game(path: Path) -> SavedGame | None:
    """None if there is no saved game. Raises BadInput if there is one that cannot be played."""
    with suppress(OSError):  # reading it will say what is wrong
        if not path.exists():
            return None
    content = _read(path)
    storage.check_version(content, VERSION, path)
    settings = settings_from_json(content.get("settings"), path)
    try:
        if settings.game not in _GAMES:
            raise ValueError("settings.game")
        game = _decoded(_GAMES[settings.game], content.get("game"), "game")
        saved: SavedGame = _decoded(SavedGame, content, "", game=game)
        _check(saved, game)
    except ValueError as error:
        raise BadInput(f"{path} is damaged at {str(error)[:60]!r}. Delete it, or start a new game.") from None
    return saved


def _read(path: Path) -> dict[str, Any]:
    content = storage.parse_json(storage.read_text(path), path)
    if not isinstance(content, dict):
        raise BadInput(f"{path} is not a saved game. Delete it, or start a new game.")
    return content


def _check(saved: SavedGame, game: Birds | FlipFlapFlop | Piles) -> None:
    seats, ledger = len(saved.names), saved.ledger
    if game.seats != seats or not 0 < seats <= MOST_SEATS or game.outcome or not game.is_sound():
        raise ValueError("game")
    if isinstance(game, Birds) and (game.showing or game.ending != saved.settings.ending):
        raise ValueError("game")
    taught = (*saved.settings.wilds.values(), *(game.wilds.values() if isinstance(game, Birds) else ()))
    if not saved.fits(Profile(tuple(Player(name, "", "") for name in saved.names), Room(taught=taught))):
        raise ValueError("settings")
    if saved.played_s < 0:
        raise ValueError("played_s")
    whole = len(ledger.leads_s) == len(ledger.dry_runs) == seats <= len(ledger.scores)
    if not whole or any(abs(lead_s) > MOST_HANDICAP_S for lead_s in ledger.leads_s):
        raise ValueError("ledger")


def _decoded(kind: Any, value: Any, where: str, **ready: Any) -> Any:
    """Builds a value of that type from JSON, or raises ValueError with the place that does not fit."""
    origin, within = get_origin(kind), get_args(kind)
    if origin in (UnionType, Union):  # only ever "something, or None"
        return None if value is None else _decoded(within[0], value, where)
    if origin is Literal and isinstance(value, str) and value in within:
        return value
    if origin is tuple and isinstance(value, list):
        kinds = [within[0]] * len(value) if within[-1] is Ellipsis else within
        if len(kinds) == len(value):
            return tuple(_decoded(part, item, where) for part, item in zip(kinds, value, strict=True))
    if origin is Mapping and isinstance(value, dict):
        keys = (int(key) if within[0] is int and key.isdecimal() and len(key) < 3 else key for key in value)
        return {
            _decoded(within[0], key, where): _decoded(within[1], item, where)
            for key, item in zip(keys, value.values(), strict=True)
        }
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        hints = get_type_hints(kind)
        for part in fields(kind):
            optional = part.default is not MISSING or part.default_factory is not MISSING
            if part.compare and part.name not in ready and (part.name in value or not optional):
                ready[part.name] = _decoded(hints[part.name], value.get(part.name), f"{where}.{part.name}".lstrip("."))
        return kind(**ready)
    if kind is bool and isinstance(value, bool):
        return value
    if kind is str and isinstance(value, str) and not re.search("[\0\ud800-\udfff]", value):  # these cannot be drawn
        return value
    if kind in (int, float) and type(value) in (int, kind) and abs(value) <= LARGEST_NUMBER:
        return kind(value)
    raise ValueError(where)
