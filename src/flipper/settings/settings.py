"""What the table chooses before a game."""

import math
import random
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Literal

from flipper.dealer.timing import EACH_MORE_ACTION_S, LOCK_OUT_S, RACE_S
from flipper.events import ACTIONS, CALLS, HISS, MOST_SEATS
from flipper.profile import Profile
from flipper.rules.birds import Ending
from flipper.rules.cards import ANIMALS, MOST_WILDS

GameName = Literal["birds", "flip-flap-flop", "practice", "any-deck", "printed-deck"]
OWN_CARDS: tuple[GameName, ...] = ("any-deck", "printed-deck")
SEATS: Mapping[GameName, range] = {
    "birds": range(2, MOST_SEATS + 1),
    "flip-flap-flop": range(2, 5),
    "practice": range(1, MOST_SEATS + 1),
    "any-deck": range(2, MOST_SEATS + 1),
    "printed-deck": range(2, MOST_SEATS + 1),
}
MOST_HANDICAP_S = 2.0
MOST_DURATION_S = 3600.0
SHORTEST_WAIT_S = 0.55  # keeps the dealer's call out of the false-start window
MOST_OVERLAP_S = 0.7  # with more, the next cards could not be laid before the false-start window
_FIXED_FOR_A_GAME = ("game", "ending", "hands_only", "wilds", "dealer_wilds", "hand_calls", "practice_seat", "cup")

# The noises that a table may teach, and the animal that makes each. Any other animal goes by its own name.
NOISES = {
    HISS: "cobra",
    "roar": "lion",
    "growl": "bear",
    "moo": "cow",
    "oink": "pig",
    "baa": "sheep",
    "meow": "cat",
    "woof": "dog",
    "neigh": "horse",
    "ribbit": "frog",
    "squeak": "mouse",
}


@dataclass(frozen=True)
class Durations:
    party_s: float = 300.0
    deal_s: float = 2.0
    least_wait_s: float = SHORTEST_WAIT_S  # from when "FLIPPER!" has ended, even on a late speaker, to the reveal
    most_wait_s: float = 1.3
    plain_flip_s: float = 1.0  # a flip with no special is on show
    race_s: float = RACE_S
    extra_action_s: float = EACH_MORE_ACTION_S  # added to a race for each action after the first
    result_s: float = 1.5  # who won, and why
    show_cards_s: float = 5.0  # Flip Flap Flop: for the caller to prove a call
    open_round_s: float = 3.0  # Flip Flap Flop: without a call, before the round closes
    lock_out_s: float = LOCK_OUT_S
    pace_s: float = 4.0  # with the table's own cards: from one "FLIPPER!" to the next
    overlap_s: float = MOST_OVERLAP_S  # "FLIPPER!" begins this long before a plain flip or an award leaves the screen


@dataclass(frozen=True)
class Settings:
    game: GameName = "birds"
    ending: Ending = "party"
    gentle: bool = False  # no lock-outs
    dealer_decides: bool = False  # the likeliest player takes a close call
    we_decide: bool = False  # a photo finish waits for the table's pick
    hands_only: bool = False  # a deck that asks for slaps and claps only
    wilds: Mapping[str, str] = field(default_factory=dict)  # by animal: its noise. See `known_wilds`
    dealer_wilds: int = 0  # how many more the dealer picks, afresh for each game
    handicaps_s: Mapping[int, float] = field(default_factory=dict)  # by seat, set by hand
    auto_handicaps: bool = False  # added to those set by hand
    by_age: bool = True  # see ages.py
    head_starts: bool = False  # for the younger players, by their ages
    prove_it: bool = False  # Flip Flap Flop: the faces hide at a call, and the caller shows the cards
    hand_calls: bool = False  # Flip Flap Flop: a clap for "Flip Flap" and a slap for "Flip Flap Flop"
    stays_quiet: bool = True  # with the table's own cards: the family calls its own flips
    practice_seat: int = 0
    cup: bool = False  # three games, which the cup chooses
    first_time: tuple[GameName, ...] = ()  # the games that somebody at the table has never finished
    durations: Durations = field(default_factory=Durations)

    def problem(self, profile: Profile, *, dealt: bool = False) -> str | None:
        """Why these players cannot play so, with the cure. A game that is `dealt` lets people come and go."""
        seats = range(2, MOST_SEATS + 1) if dealt else SEATS[self.game]
        if profile.seats not in seats:
            return f"This game is for {seats[0]} to {seats[-1]} players. Change the players, or choose another game."
        if self.game in ("birds", "printed-deck") and self.ending == "short_cut" and profile.seats == 2 and not dealt:
            return "The short cut needs three players or more. Choose another ending."
        if self.game == "practice" and self.practice_seat not in range(profile.seats):
            return "Nobody sits in the seat that is to practise. Choose another."
        if self.dealer_wilds < 0 or len(self.wilds) + self.dealer_wilds > MOST_WILDS:
            return f"A game has up to {MOST_WILDS} wild cards. Choose fewer."
        for animal, noise in self.wilds.items():
            if animal not in ANIMALS:
                return f"{animal!r} cannot be a wild card. Choose one of the plain animals."
            if noise not in _noises(profile):
                return f"The dealer does not know the noise {noise!r}. Teach it in the warm-up."
        if not all(0 <= delay_s <= MOST_HANDICAP_S for delay_s in self.handicaps_s.values()):
            return f"A handicap is from 0 to {MOST_HANDICAP_S:g} s. Choose one in that range."
        spans_s = asdict(self.durations)
        if not 0 <= spans_s.pop("overlap_s") <= MOST_OVERLAP_S:
            return f"The overlap is from 0 to {MOST_OVERLAP_S} s. Choose one in that range."
        if not all(math.isfinite(span_s) and 0 < span_s <= MOST_DURATION_S for span_s in spans_s.values()):
            return "A duration is above 0 and at most an hour. Choose one in that range."
        if not SHORTEST_WAIT_S <= self.durations.least_wait_s <= self.durations.most_wait_s:
            return f"The wait for a flip is at least {SHORTEST_WAIT_S} s. Put the shortest before the longest."
        return None

    def within_game(self, dealt_under: "Settings") -> "Settings":
        """These settings, but for what cannot change once the cards are dealt."""
        return replace(self, **{name: getattr(dealt_under, name) for name in _FIXED_FOR_A_GAME})

    def pick_wilds(self, profile: Profile, luck: random.Random) -> dict[str, str]:
        """The table's own wild cards, and as many of the dealer's as it knows."""
        spare = [
            (animal, noise)
            for animal, noise in known_wilds(profile).items()
            if animal not in self.wilds and noise not in self.wilds.values()
        ]
        return dict(self.wilds) | dict(luck.sample(spare, min(self.dealer_wilds, len(spare))))


def known_wilds(profile: Profile) -> dict[str, str]:
    """By animal: the noise by which the dealer could judge it as a wild card."""
    return {NOISES.get(noise, noise): noise for noise in _noises(profile) if NOISES.get(noise, noise) in ANIMALS}


def _noises(profile: Profile) -> list[str]:
    return [HISS, *(noise for noise in profile.room.taught if noise not in (*ACTIONS, *CALLS))]
