"""Tells newly turned cards from those that were there before, however often a hand hides and shows them."""

from collections.abc import Collection

READS = 2  # in a row, for a card to count
CLEAR_S = 1.5  # with none of a pile in view for this long, it has been picked up


class Middle:
    """Cards go by their place in the deck."""

    def __init__(self) -> None:
        self.new: dict[int, float] = {}  # when each was first seen
        self._lying: set[int] = set()
        self._glimpsed: dict[int, tuple[float, int]] = {}
        self._won: dict[int, tuple[int, int]] = {}  # by card: who has it, and how many cards they have above it
        self._gathering: set[int] = set()
        self._gathering_seen_s = 0.0

    @property
    def is_clear(self) -> bool:
        """Whether the last pile has been picked up."""
        return not self._gathering

    def see(self, cards: Collection[int], t: float) -> None:
        if self._gathering.intersection(cards):
            self._gathering_seen_s = t
        elif t - self._gathering_seen_s > CLEAR_S:
            self._gathering = set()
        known = {*self._lying, *self.new, *self._won, *self._gathering}
        before = {card: self._glimpsed.get(card, (t, 0)) for card in cards if card not in known}
        self._glimpsed = {card: (first_s, count + 1) for card, (first_s, count) in before.items()}
        self.new |= {card: first_s for card, (first_s, count) in self._glimpsed.items() if count >= READS}

    def settle(self, flipped_by: Collection[int] = ()) -> None:
        """The new cards become old. These seats each turned one."""
        self._lying.update(self.new)
        self.new = {}
        above = {card: (seat, count - (seat in flipped_by)) for card, (seat, count) in self._won.items()}
        self._won = {card: place for card, place in above.items() if place[1] > 0}

    def give(self, seat: int, cards_above: int, t: float) -> None:
        """The pile goes under a stack, so none of it can be turned until the cards above it have been."""
        self.settle()
        self._won |= dict.fromkeys(self._lying if cards_above else (), (seat, cards_above))
        self._gathering, self._lying, self._gathering_seen_s = self._lying, set(), t

    def doubt_stacks(self) -> None:
        """After a correction, the dealer no longer knows where the won cards are."""
        self._won = {}
