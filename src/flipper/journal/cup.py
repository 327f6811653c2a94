"""The cup: Birds, Bugs and Beans, then Flip Flap Flop, then Birds, Bugs and Beans with wild cards."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from flipper.profile import Profile
from flipper.rules.cards import MOST_WILDS
from flipper.rules.common import leaders
from flipper.settings.settings import SEATS, Settings

GAMES = 3
PARTY_S = 180.0  # three games should take no longer than a quarter of an hour


def points_for(cards: int, everybodys: Iterable[int]) -> int:
    """A point for playing, and one for each player beaten."""
    return 1 + sum(other < cards for other in everybodys)


@dataclass(frozen=True)
class Cup:
    games: tuple[tuple[int, ...], ...] = ()  # for each game played, the points by seat

    @property
    def is_over(self) -> bool:
        return len(self.games) >= GAMES

    @property
    def points(self) -> tuple[int, ...]:
        return tuple(map(sum, zip(*self.games, strict=True)))

    @property
    def winners(self) -> tuple[int, ...]:
        return leaders(self.points) if self.is_over else ()

    def next_game(self, chosen: Settings, profile: Profile) -> Settings:
        """Under the table's own house rules. Where too many play for Flip Flap Flop, they slap and clap instead."""
        durations = replace(chosen.durations, party_s=min(chosen.durations.party_s, PARTY_S))
        birds = replace(chosen, game="birds", ending="party", wilds={}, dealer_wilds=0, durations=durations)
        if len(self.games) == 1:
            fits = profile.seats in SEATS["flip-flap-flop"]
            return replace(birds, game="flip-flap-flop") if fits else replace(birds, hands_only=True)
        if len(self.games) == 2 and not chosen.hands_only:
            return replace(birds, wilds=chosen.wilds, dealer_wilds=MOST_WILDS - len(chosen.wilds))
        return birds
