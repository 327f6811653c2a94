"""The two decks. A card is the id of its face."""

from collections.abc import Iterable, Mapping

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
