"""The score of a game with the table's own cards, where the dealer sees none of them and counts piles."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from flipper.rules.common import Chance, Game, Outcome, Seating, leaders, moved

PILE = "pile"  # a seat's stack holds one of these for each pile that it won


@dataclass(frozen=True, kw_only=True)
class Piles(Game):
    @classmethod
    def new(cls, seats: int) -> "Piles":
        return cls(stacks=((),) * seats, chance=Chance(0))

    def is_sound(self) -> bool:
        return all(pile == PILE for stack in self.stacks for pile in stack)

    def award(self, *seats: int) -> "Piles":
        """Those who share a pile each score it."""
        self._require(seats and set(seats) <= set(range(self.seats)), "Nobody sits there.")
        stacks = tuple(stack + (PILE,) * (seat in seats) for seat, stack in enumerate(self.stacks))
        return replace(self._remembered(), stacks=stacks)

    def reseated(self, was: Seating, waiting: Collection[int] = ()) -> "Piles":
        """The family deals its own cards, so a newcomer simply begins with no piles."""
        self._require(len(was) > 1, "Too few are left to play on.")
        return replace(self, stacks=moved(self.stacks, was, ()), earlier=None)

    def finish(self) -> "Piles":
        """The table says when its game is over. Equal scores share the win."""
        return replace(self, outcome=Outcome(leaders(self.counts), "most_piles"))
