"""The two decks. A card is the id of its face."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import combinations_with_replacement

from flipper.events import CLAP, RASPBERRY, SLAP, WHISTLE

ANIMALS = (
    *("cobra", "lion", "tiger", "elephant", "giraffe", "zebra", "monkey", "panda", "bear", "fox"),
    *("rabbit", "mouse", "cat", "dog", "pig", "cow", "sheep", "horse", "goat", "frog"),
    *("turtle", "crocodile", "hippo", "rhino", "kangaroo", "koala", "camel", "deer", "hedgehog", "squirrel"),
    *("whale", "shark", "octopus", "crab", "fish", "snail", "seal", "starfish", "jellyfish"),
)
# By bean in costume: the action that it tricks a hasty player into.
COSTUMES = {"bean_cockroach": SLAP, "bean_fly": CLAP, "bean_bird": WHISTLE}
BEANS = ("bean", *COSTUMES)
SPECIALS = {"cockroach": SLAP, "fly": CLAP, "bird_red": WHISTLE, "bird_blue": WHISTLE} | dict.fromkeys(BEANS, RASPBERRY)
BIRDS_DECK = (*ANIMALS, *("cockroach", "fly") * 4, *("bird_red", "bird_blue") * 2, *BEANS)
HANDS_ONLY_DECK = (*ANIMALS, *("cockroach", "fly") * 8)  # for a table whose mouths the dealer cannot tell apart
MOST_WILDS = 2

FACES = tuple(f"face_{number}" for number in range(8))
FACES_DECK = FACES * 6


def birds_deck(hands_only: bool) -> tuple[str, ...]:
    return HANDS_ONLY_DECK if hands_only else BIRDS_DECK


def needs_of(faces: Iterable[str], wilds: Mapping[str, str]) -> tuple[str, ...]:
    """The action that each special asks for. `wilds` gives the noise of each wild animal."""
    actions = {**wilds, **SPECIALS}
    return tuple(actions[face] for face in faces if face in actions)


def faces_for(needs: Iterable[str], wilds: Mapping[str, str]) -> tuple[str, ...]:
    """A card that asks for each."""
    faces = {action: face for face, action in reversed({**wilds, **SPECIALS}.items())}
    return tuple(faces[need] for need in needs)


@cache
def flip_chances(cards: int, actions: tuple[str, ...]) -> dict[tuple[str, ...], float]:
    """By what it asks for: the chance of each flip of so many cards. Any noise but the four is a wild card's."""
    usual = Counter(needs_of(BIRDS_DECK, {}))
    counts = {action: usual[action] or 1 for action in actions}
    plain = len(BIRDS_DECK) - sum(counts.values())
    ways = {
        needs: math.comb(plain, cards - size) * math.prod(math.comb(counts[one], needs.count(one)) for one in counts)
        for size in range(cards + 1)
        for needs in combinations_with_replacement(actions, size)
    }
    return {needs: count / math.comb(len(BIRDS_DECK), cards) for needs, count in ways.items() if count}
