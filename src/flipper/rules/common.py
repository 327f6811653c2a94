"""What the two games share: chance from a seed, the deal, the outcome, and taking back an award."""

import random
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, TypeVar

if TYPE_CHECKING:
    from typing_extensions import Self

Cards = tuple[str, ...]  # faces, the top card first
Seating = Sequence[int | None]  # by new seat: that player's old seat, or None for a newcomer
Reason = Literal[
    "last_with_cards", "short_cut", "most_cards", "most_piles", "tie_break", "six_sets", "out_of_cards", "practice"
]

_T = TypeVar("_T")


class IllegalMove(ValueError):
    """The rules do not allow this move now."""


@dataclass(frozen=True)
class Outcome:
    winners: tuple[int, ...]
    reason: Reason


@dataclass(frozen=True)
class Chance:
    """All of a game's luck. Each draw is a function of the seed and of how many came before it."""

    seed: int
    draws: int = 0

    def shuffle(self, items: Iterable[_T]) -> tuple[tuple[_T, ...], "Chance"]:
        # Of the generator's methods, only random() is promised to give the same in every Python.
        generator = random.Random(f"{self.seed}/{self.draws}")
        return tuple(sorted(items, key=lambda _: generator.random())), Chance(self.seed, self.draws + 1)

    def pick(self, items: Iterable[_T]) -> tuple[_T, "Chance"]:
        shuffled, after = self.shuffle(items)
        return shuffled[0], after


def deal(cards: Cards, seats: int, to: Sequence[int], chance: Chance) -> tuple[tuple[Cards, ...], Chance]:
    """Shuffles, and deals one at a time from a random seat, so that the spare cards favour nobody."""
    cards, chance = chance.shuffle(cards)
    first, chance = chance.pick(range(len(to)))
    hands = {seat: cards[(place - first) % len(to) :: len(to)] for place, seat in enumerate(to)}
    return tuple(hands.get(seat, ()) for seat in range(seats)), chance


def dealt_under(
    stacks: Sequence[Cards], cards: Cards, to: Sequence[int], chance: Chance
) -> tuple[tuple[Cards, ...], Chance]:
    hands, chance = deal(cards, len(stacks), to, chance)
    return tuple(stack + hand for stack, hand in zip(stacks, hands, strict=True)), chance


def moved(by_seat: Sequence[_T], was: Seating, new: _T) -> tuple[_T, ...]:
    """What each player had, by their new seat."""
    return tuple(new if old is None else by_seat[old] for old in was)


def seats_now(seats: Collection[int], was: Seating) -> tuple[int, ...]:
    return tuple(seat for seat, old in enumerate(was) if old in seats)


def with_item(items: tuple[_T, ...], index: int, item: _T) -> tuple[_T, ...]:
    return (*items[:index], item, *items[index + 1 :])


def leaders(counts: Sequence[int]) -> tuple[int, ...]:
    return tuple(seat for seat, count in enumerate(counts) if count == max(counts))


@dataclass(frozen=True, kw_only=True)
class Game:
    """One moment of a game. A move returns the next moment, and changes nothing."""

    stacks: tuple[Cards, ...]
    chance: Chance
    outcome: Outcome | None = None
    # The moment before the last award. It has no `earlier` of its own, so a long game holds no long history.
    earlier: "Game | None" = field(default=None, compare=False, repr=False)

    @property
    def seats(self) -> int:
        return len(self.stacks)

    @property
    def counts(self) -> tuple[int, ...]:
        """By seat: what counts towards winning."""
        return tuple(len(stack) for stack in self.stacks)

    def gains_since(self, before: "Game") -> dict[int, int]:
        """By seat."""
        return {seat: count - before.counts[seat] for seat, count in enumerate(self.counts)}

    def undo(self) -> "Self":
        """The game as it was before the last award. Stacks are shuffled, for cards may have been seen since."""
        if not isinstance(self.earlier, type(self)):
            raise IllegalMove("There is no award to take back.")
        return replace(self.earlier, chance=self.chance).reshuffled()

    def reseated(self, was: Seating, waiting: Collection[int] = ()) -> "Self":
        """The game for other seats. Newcomers join where the rules allow it, but for those that are `waiting`.

        Raises IllegalMove if too few would be left to play it.
        """
        raise NotImplementedError

    def reshuffled(self) -> "Self":
        """Each stack in a new order, so that nobody knows what comes next."""
        stacks, chance = [], self.chance
        for stack in self.stacks:
            shuffled, chance = chance.shuffle(stack)
            stacks.append(shuffled)
        return replace(self, stacks=tuple(stacks), chance=chance)

    def _remembered(self) -> "Self":
        return replace(self, earlier=replace(self, earlier=None))

    def _require(self, allowed: object, otherwise: str) -> None:
        if self.outcome:
            raise IllegalMove("The game is over.")
        if not allowed:
            raise IllegalMove(otherwise)
