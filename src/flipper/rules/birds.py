"""Birds, Bugs and Beans."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from flipper.events import MOST_SEATS
from flipper.rules.cards import ANIMALS, MOST_WILDS, birds_deck, needs_of
from flipper.rules.common import (
    Cards,
    Chance,
    Game,
    IllegalMove,
    Outcome,
    Seating,
    deal,
    dealt_under,
    leaders,
    moved,
    seats_now,
    with_item,
)

Ending = Literal["party", "regular", "short_cut"]


@dataclass(frozen=True, kw_only=True)
class Birds(Game):
    ending: Ending
    wilds: Mapping[str, str] = field(default_factory=dict)  # by animal: its noise
    hands_only: bool = False  # flies and cockroaches take the place of birds and beans
    middle: Cards = ()  # earlier flips, oldest first
    showing: tuple[tuple[int, str], ...] = ()  # the current flip: who turned which face
    out: tuple[int, ...] = ()  # also newcomers who wait for the next game
    time_up: bool = False  # in a party game: the pile in play is the last
    tied: tuple[int, ...] = ()  # those who race for one more pile

    @classmethod
    def new(
        cls,
        seats: int,
        seed: int,
        ending: Ending = "party",
        wilds: Mapping[str, str] | None = None,
        hands_only: bool = False,
    ) -> "Birds":
        wilds = dict(wilds or {})
        if not 2 <= seats <= MOST_SEATS:
            raise IllegalMove(f"Birds, Bugs and Beans is for 2 to {MOST_SEATS} players.")
        if ending == "short_cut" and seats == 2:
            raise IllegalMove("The short cut is not offered to two.")
        if len(wilds) > MOST_WILDS or not set(wilds) <= set(ANIMALS):
            raise IllegalMove(f"Up to {MOST_WILDS} plain animals may be wild.")
        stacks, chance = deal(birds_deck(hands_only), seats, range(seats), Chance(seed))
        return cls(stacks=stacks, chance=chance, ending=ending, wilds=wilds, hands_only=hands_only)

    @property
    def still_in(self) -> tuple[int, ...]:
        return tuple(seat for seat in range(self.seats) if seat not in self.out)

    @property
    def racers(self) -> tuple[int, ...]:
        return self.tied or self.still_in

    @property
    def needs(self) -> tuple[str, ...]:
        return needs_of((face for _, face in self.showing), self.wilds)

    @property
    def pile(self) -> Cards:
        return (*self.middle, *(face for _, face in self.showing))

    @property
    def all_cards(self) -> Cards:
        return (*self.pile, *(face for stack in self.stacks for face in stack))

    def is_sound(self) -> bool:
        """Whether the game hangs together, as after any legal moves."""
        return (
            sorted(self.all_cards) == sorted(birds_deck(self.hands_only))
            and all(seat in range(self.seats) and not self.stacks[seat] for seat in self.out)
            and (len(self.still_in) > 1 or self.outcome is not None)
            and self.tied == tuple(seat for seat in self.still_in if seat in self.tied)
            and (self.ending == "party" or not self.time_up)
        )

    def flip(self) -> "Birds":
        """Everybody who has a card turns it."""
        self._require(not self.needs, "The race for this flip has not been settled.")
        game = self.ride()
        showing = tuple((seat, stack[0]) for seat, stack in enumerate(game.stacks) if stack)
        return replace(game, showing=showing, stacks=tuple(stack[1:] for stack in game.stacks))

    def shown_as(self, faces: Sequence[str]) -> "Birds":
        """With real cards the dealer knows how many each holds, but not which. It swaps these into the flip."""
        cards = [*(face for _, face in self.showing), *(face for stack in self.stacks for face in stack), *self.middle]
        specials_first = sorted(faces, key=lambda face: not needs_of([face], self.wilds))
        for place, face in enumerate(specials_first[: len(self.showing)]):
            # A face that is asked for more often than the deck has it gives way to a plain animal.
            spare = (
                face if face in cards[place:] else next(one for one in cards[place:] if not needs_of([one], self.wilds))
            )
            other = cards.index(spare, place)
            cards[place], cards[other] = cards[other], cards[place]
        swapped = iter(cards)
        showing = tuple((seat, next(swapped)) for seat, _ in self.showing)
        stacks = tuple(tuple(next(swapped) for _ in stack) for stack in self.stacks)
        return replace(self, showing=showing, stacks=stacks, middle=tuple(swapped))

    def ride(self) -> "Birds":
        """The flip stays in the middle, and asks for nothing more. With every stack empty, the middle is dealt."""
        if any(self.stacks):
            return replace(self, middle=self.pile, showing=())
        stacks, chance = deal(self.pile, self.seats, self.still_in, self.chance)
        return replace(self, stacks=stacks, chance=chance, middle=(), showing=())

    def award(self, *seats: int) -> "Birds":
        """The whole middle is shuffled, and goes under this seat's stack. Several share it, as in a deal."""
        self._require(self.needs, "No special is showing.")
        self._require(seats and set(seats) <= set(self.racers), "That seat is not in this race.")
        if len(seats) > 1:
            stacks, chance = dealt_under(self.stacks, self.pile, seats, self.chance)
        else:
            pile, chance = self.chance.shuffle(self.pile)
            stacks = with_item(self.stacks, seats[0], self.stacks[seats[0]] + pile)
        out = self.out if self.ending == "party" else tuple(other for other, stack in enumerate(stacks) if not stack)
        game = replace(self._remembered(), stacks=stacks, chance=chance, middle=(), showing=(), out=out)
        if self.tied:
            return replace(game, outcome=Outcome(tuple(sorted(seats)), "tie_break"))
        if len(game.still_in) == 1:
            return replace(game, outcome=Outcome(game.still_in, "last_with_cards"))
        if self.time_up or (self.ending == "short_cut" and len(game.still_in) == 2):
            return game._counted()
        return game

    def overrule(self, seat: int) -> "Birds":
        return self.undo().award(seat)

    def hand_over(self, giver: int, taker: int, count: int) -> "Birds":
        """Mends an earlier award: so many cards, or all that there are, go from under one stack to under another."""
        self._require(not self.tied and taker in self.still_in, "It is too late to hand those cards over.")
        kept = max(0, len(self.stacks[giver]) - count)
        stacks = with_item(self.stacks, giver, self.stacks[giver][:kept])
        return replace(self, stacks=with_item(stacks, taker, stacks[taker] + self.stacks[giver][kept:]), earlier=None)

    def reseated(self, was: Seating, waiting: Collection[int] = ()) -> "Birds":
        """The cards of those who left are dealt to the rest. A newcomer to a party gets an equal share."""
        staying = seats_now(self.still_in, was)
        open_to_all = self.ending == "party" and not self.time_up
        joining = [seat for seat, old in enumerate(was) if old is None and open_to_all and seat not in waiting]
        self._require(staying and len(staying) + len(joining) > 1, "Too few are left to play on.")
        left = tuple(card for seat, stack in enumerate(self.stacks) if seat not in was for card in stack)
        stacks, chance = dealt_under(moved(self.stacks, was, ()), left, staying, self.chance)
        # Each gives in proportion to their stack, so that a newcomer costs nobody their lead.
        held, given = [len(stack) for stack in stacks], [0] * len(was)
        givers, chance = chance.shuffle(staying)
        for seat in joining * (sum(held) // (len(staying) + len(joining))):
            giver = max(givers, key=lambda one: held[one] / (given[one] + 0.5))
            given[giver] += 1
            stacks = with_item(with_item(stacks, seat, stacks[seat] + stacks[giver][-1:]), giver, stacks[giver][:-1])
        out = tuple(seat for seat in range(len(was)) if seat not in (*staying, *joining))
        tied = seats_now(self.tied, was) if set(self.tied) <= set(was) else ()
        return replace(
            self, stacks=stacks, chance=chance, middle=self.pile, showing=(), out=out, tied=tied, earlier=None
        )

    def call_time(self) -> "Birds":
        """A party game's time is up. It ends with the pile in play, or now if there is none."""
        self._require(self.ending == "party", "Only a party game is played against the clock.")
        if self.time_up:
            return self
        game = replace(self, time_up=True)
        return game if game.pile else game._counted()

    def _counted(self) -> "Birds":
        best = leaders(self.counts)
        if len(best) > 1:
            return replace(self, tied=best)
        return replace(self, outcome=Outcome(best, "most_cards" if self.ending == "party" else "short_cut"))
