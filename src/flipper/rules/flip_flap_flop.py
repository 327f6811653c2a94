"""Flip Flap Flop."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import count

from flipper.events import FLIP_FLAP, FLIP_FLAP_FLOP
from flipper.rules.cards import FACES, FACES_DECK
from flipper.rules.common import (
    Cards,
    Chance,
    Game,
    IllegalMove,
    Outcome,
    Reason,
    Seating,
    deal,
    dealt_under,
    leaders,
    moved,
    seats_now,
    with_item,
)

CARDS_TO_SHOW = {FLIP_FLAP: 2, FLIP_FLAP_FLOP: 3}
SETS_TO_END = 6
MOST_PLAYERS = 4


@dataclass(frozen=True)
class Laid:
    """A card that lies face up. Its number is the lowest that was free when it was played."""

    number: int
    face: str


@dataclass(frozen=True)
class Pair:
    seat: int
    numbers: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class FlipFlapFlop(Game):
    turn: int  # the turn player of the open round, or else of the next
    sets: tuple[Cards, ...]  # by seat: the face of each set
    silent_through: tuple[int, ...]  # by seat: the last round in which they may not call
    laid: tuple[Laid, ...] = ()  # the centre and all pairs, oldest first
    pairs: tuple[Pair, ...] = ()
    round: int = 1  # the open round, or else the next
    is_open: bool = False
    wrong_callers: tuple[int, ...] = ()  # a seat for each wrong call so far
    out: tuple[int, ...] = ()  # newcomers, who wait for the next game
    gone: Cards = ()  # the sets of players who have left

    @classmethod
    def new(cls, seats: int, seed: int) -> "FlipFlapFlop":
        if not 2 <= seats <= MOST_PLAYERS:
            raise IllegalMove(f"Flip Flap Flop is for 2 to {MOST_PLAYERS} players.")
        stacks, chance = deal(FACES_DECK, seats, range(seats), Chance(seed))
        turn, chance = chance.pick(range(seats))
        return cls(stacks=stacks, chance=chance, turn=turn, sets=((),) * seats, silent_through=(0,) * seats)

    @property
    def order(self) -> tuple[int, ...]:
        """The turn player, and then leftwards: a player's left is the next seat along the picture."""
        seats = ((self.turn + step) % self.seats for step in range(self.seats))
        return tuple(seat for seat in seats if seat not in self.out)

    @property
    def racers(self) -> tuple[int, ...]:
        """Those who may call, in the order that settles equal calls."""
        return tuple(seat for seat in self.order if self.silent_through[seat] < self.round)

    @property
    def owners(self) -> dict[int, int]:
        """By number: whose pair a card is in."""
        return {number: pair.seat for pair in self.pairs for number in pair.numbers}

    @property
    def centre(self) -> tuple[Laid, ...]:
        owners = self.owners
        return tuple(card for card in self.laid if card.number not in owners)

    @property
    def counts(self) -> tuple[int, ...]:
        paired = list(self.owners.values())
        return tuple(3 * len(sets) + paired.count(seat) for seat, sets in enumerate(self.sets))

    @property
    def all_cards(self) -> Cards:
        unplayed = (face for stack in self.stacks for face in stack)
        won = (face for sets in (*self.sets, self.gone) for face in sets * 3)
        return (*unplayed, *(card.face for card in self.laid), *won)

    def rounds_to_miss(self, seat: int) -> int:
        """Counting the open round, or else the next."""
        return max(0, self.silent_through[seat] - self.round + 1)

    def is_sound(self) -> bool:
        """Whether the game hangs together, as after any legal moves."""
        faces = {card.number: card.face for card in self.laid}
        return (
            len(self.sets) == len(self.silent_through) == self.seats
            and sorted(self.all_cards) == sorted(FACES_DECK)
            and self.turn in range(self.seats)
            and 2 <= len(self.order) <= MOST_PLAYERS
            and all(seat in range(self.seats) and not self.stacks[seat] for seat in self.out)
            and len(faces) == len(self.laid)
            and all(1 <= number <= len(FACES_DECK) for number in faces)
            and all(len(pair.numbers) == 2 and pair.seat in range(self.seats) for pair in self.pairs)
            and len(self.owners.keys() & faces.keys()) == 2 * len(self.pairs)
            and all(len({faces[number] for number in pair.numbers}) == 1 for pair in self.pairs)
            and all(last <= self.round + 2 for last in self.silent_through)
            and (self.outcome is not None or all(len(sets) < SETS_TO_END for sets in self.sets))
        )

    def flip(self) -> "FlipFlapFlop":
        """Opens a round. Silent players play a card too."""
        self._require(not self.is_open, "The round is still open.")
        taken = {card.number for card in self.laid}
        free = (number for number in count(1) if number not in taken)
        played = tuple(Laid(next(free), self.stacks[seat][0]) for seat in self.order if self.stacks[seat])
        return replace(self, stacks=tuple(stack[1:] for stack in self.stacks), laid=self.laid + played, is_open=True)

    def close(self) -> "FlipFlapFlop":
        self._require(self.is_open, "No round is open.")
        game = replace(self, is_open=False, round=self.round + 1, turn=self.order[1])
        return game if any(game.stacks) else game._ended("out_of_cards")

    def oldest_match(self, call: str) -> tuple[int, ...]:
        """The numbers of the match for this call that has been on the table longest, or none."""
        seen: dict[str, tuple[int, ...]] = dict.fromkeys(FACES, ())
        for card in self._usable(call):
            seen[card.face] += (card.number,)
            if len(seen[card.face]) == CARDS_TO_SHOW[call]:
                return seen[card.face]
        return ()

    def is_match(self, call: str, numbers: Collection[int]) -> bool:
        faces = [card.face for card in self._usable(call) if card.number in numbers]
        return len(faces) == len(numbers) == CARDS_TO_SHOW[call] and len(set(faces)) == 1

    def is_void(self, call: str, called_on: "FlipFlapFlop") -> bool:
        """Whether rivals have taken every match that there was when the call was made."""
        return bool(called_on.oldest_match(call)) and not self.oldest_match(call)

    def call(self, seat: int, call: str, numbers: Collection[int]) -> "FlipFlapFlop":
        """A seat has called and shown these cards.

        Wrong cards, or too few, silence it for this round and the next, and from its second time on for the next two.
        """
        self._require(self.is_open, "No round is open.")
        self._require(seat in self.racers, "That seat may not call in this round.")
        game = self._remembered()
        if not self.is_match(call, numbers):
            silent_through = with_item(self.silent_through, seat, self.round + 1 + (seat in self.wrong_callers))
            return replace(game, silent_through=silent_through, wrong_callers=(*self.wrong_callers, seat))
        if call == FLIP_FLAP:
            return replace(game, pairs=(*self.pairs, Pair(seat, tuple(sorted(numbers)))))
        face = next(card.face for card in self.laid if card.number in numbers)
        game = replace(
            game,
            laid=tuple(card for card in self.laid if card.number not in numbers),
            pairs=tuple(pair for pair in self.pairs if set(pair.numbers).isdisjoint(numbers)),
            sets=with_item(self.sets, seat, (*self.sets[seat], face)),
        )
        return game._ended("six_sets") if len(game.sets[seat]) == SETS_TO_END else game

    def reseated(self, was: Seating, waiting: Collection[int] = ()) -> "FlipFlapFlop":
        """The stacks of those who left are dealt to the rest, their pairs return to the centre, and their sets go."""
        staying, left = seats_now(self.order, was), [seat for seat in range(self.seats) if seat not in was]
        self._require(len(staying) > 1, "Too few are left to play on.")
        unplayed = tuple(card for seat in left for card in self.stacks[seat])
        stacks, chance = dealt_under(moved(self.stacks, was, ()), unplayed, staying, self.chance)
        return replace(
            self,
            stacks=stacks,
            chance=chance,
            earlier=None,
            turn=next(was.index(seat) for seat in self.order if seat in was),
            sets=moved(self.sets, was, ()),
            silent_through=moved(self.silent_through, was, 0),
            pairs=tuple(replace(pair, seat=was.index(pair.seat)) for pair in self.pairs if pair.seat in was),
            wrong_callers=tuple(was.index(seat) for seat in self.wrong_callers if seat in was),
            out=tuple(seat for seat in range(len(was)) if seat not in staying),
            gone=(*self.gone, *(face for seat in left for face in self.sets[seat])),
        )

    def _usable(self, call: str) -> tuple[Laid, ...]:
        return self.centre if call == FLIP_FLAP else self.laid

    def _ended(self, reason: Reason) -> "FlipFlapFlop":
        return replace(self, outcome=Outcome(leaders(self.counts), reason))
