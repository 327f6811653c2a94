"""The score of a game with the table's own cards, where the dealer sees none of them and counts piles."""

from dataclasses import dataclass, replace

from flipper.rules.common import Chance, Game, Outcome, leaders, with_item

PILE = "pile"  # a seat's stack holds one of these for each pile that it won


@dataclass(frozen=True, kw_only=True)
class Piles(Game):
    @classmethod
    def new(cls, seats: int) -> "Piles":
        return cls(stacks=((),) * seats, chance=Chance(0))

    def is_sound(self) -> bool:
        return all(pile == PILE for stack in self.stacks for pile in stack)

    def award(self, seat: int) -> "Piles":
        self._require(seat in range(self.seats), "Nobody sits there.")
        return replace(self._remembered(), stacks=with_item(self.stacks, seat, (*self.stacks[seat], PILE)))

    def finish(self) -> "Piles":
        """The table says when its game is over. Equal scores share the win."""
        return replace(self, outcome=Outcome(leaders(self.counts), "most_piles"))
