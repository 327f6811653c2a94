"""A game to go on with: how the cards lay after its last pile.

It is stored as JSON, whose keys are the fields of Settings and of the game. A field that is absent takes its default,
so fields may be added with one; renaming or removing a field needs a new version of the journal.
"""

import itertools
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import msgspec

from flipper.events import MOST_SEATS
from flipper.profile import Player, Profile, Room, name_key
from flipper.rules.birds import Birds
from flipper.rules.common import Game, IllegalMove
from flipper.rules.flip_flap_flop import FlipFlapFlop
from flipper.rules.piles import Piles
from flipper.settings.settings import Settings

_GAMES: Mapping[str, type[Birds | FlipFlapFlop | Piles]] = {
    "birds": Birds,
    "flip-flap-flop": FlipFlapFlop,
    "any-deck": Piles,
    "printed-deck": Birds,
}


@dataclass(frozen=True)
class SavedGame:
    id: str
    evening: str
    names: tuple[str, ...]  # by seat
    settings: Settings
    played_s: float
    game: Game

    def fits(self, profile: Profile) -> bool:
        return self.for_players(profile) is not None

    def for_players(self, profile: Profile, dealt_before: Collection[str] = ()) -> "SavedGame | None":
        """The game with these seats. None if too few of its players are left, or its wild cards are forgotten.

        Whoever was `dealt_before` and has left since gets no second share. A game that is over keeps its seats.
        """
        settings, names = self.settings, tuple(player.name for player in profile.players)
        if isinstance(self.game, Birds):
            settings = replace(settings, wilds=self.game.wilds, dealer_wilds=0)
        keys, returning = [name_key(name) for name in self.names], set(map(name_key, dealt_before))
        was = [keys.index(key) if key in keys else None for key in map(name_key, names)]
        too_few = len(was) - was.count(None) < min(2, len(keys) - 1)
        if too_few or settings.problem(profile, dealt=True) or self.settings.problem(profile, dealt=True):
            return None
        if was == list(range(len(keys))):
            return replace(self, names=names)
        if self.game.outcome:
            return self
        waiting = [seat for seat, name in enumerate(names) if name_key(name) in returning]
        try:
            return replace(self, names=names, game=self.game.reseated(was, waiting))
        except IllegalMove:
            return None


@dataclass(frozen=True)
class StoredGame:
    """What is stored. It names nobody."""

    settings: Settings
    played_s: float
    game: dict[str, Any]
    places: tuple[int, ...] = ()  # by seat


def stored(saved: SavedGame, places: Sequence[int]) -> str:
    return json.dumps(asdict(StoredGame(saved.settings, saved.played_s, asdict(saved.game), tuple(places))))


def from_stored(text: str, names: Sequence[str], game_id: str, evening: str) -> SavedGame:
    """`names` is by place. The seat of somebody who was forgotten has no name. Raises ValueError as `checked` does."""
    try:
        cards = msgspec.convert(json.loads(text), StoredGame, str_keys=True)
        seated = [names[place] for place in cards.places]
    except (msgspec.ValidationError, IndexError) as error:
        raise ValueError(str(error)[:100]) from None
    for seat, name in enumerate(seated):
        unnamed = (f"Seat {number}" for number in itertools.chain([seat + 1], itertools.count(1)))
        seated[seat] = name or next(free for free in unnamed if free not in seated)
    return checked(cards, tuple(seated), game_id, evening)


def checked(cards: StoredGame, names: tuple[str, ...], game_id: str, evening: str) -> SavedGame:
    """Raises ValueError, with the reason, if it cannot be played."""
    settings = cards.settings
    if settings.game not in _GAMES:
        raise ValueError("that game is never saved")
    game = _game(cards.game, settings, len(names))
    if isinstance(game, Birds) and game.showing:
        raise ValueError("its cards do not add up")
    if earlier := cards.game.get("earlier"):
        game = replace(game, earlier=_game(earlier, settings, len(names)))
    saved = SavedGame(game_id, evening, names, settings, cards.played_s, game)
    taught = (*settings.wilds.values(), *(game.wilds.values() if isinstance(game, Birds) else ()))
    if not saved.fits(Profile(tuple(Player(name, "", "") for name in names), Room(taught=taught))):
        raise ValueError("its settings cannot be played")
    if saved.played_s < 0:
        raise ValueError("its time played is negative")
    return saved


def _game(content: Any, settings: Settings, seats: int) -> Birds | FlipFlapFlop | Piles:
    try:
        game = replace(msgspec.convert(content, _GAMES[settings.game], str_keys=True), earlier=None)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)[:100]) from None
    whole = game.seats == seats and 0 < seats <= MOST_SEATS and game.is_sound()
    ended_well = game.outcome is None or (game.outcome.winners and set(game.outcome.winners) <= set(range(seats)))
    if not (whole and ended_well) or (isinstance(game, Birds) and game.ending != settings.ending):
        raise ValueError("its cards do not add up")
    return game
