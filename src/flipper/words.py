"""What the table calls things."""

from collections import Counter
from collections.abc import Sequence

from flipper.events import FLIP_FLAP, FLIP_FLAP_FLOP, RASPBERRY

_NAMES = {RASPBERRY: "toot", FLIP_FLAP: "Flip Flap", FLIP_FLAP_FLOP: "Flip Flap Flop"}
_NUMBERS = ("one", "two", "three", "four", "five", "six")


def action_words(action: str) -> str:
    return _NAMES.get(action, action.replace("_", " "))


def actions_counted(action: str, count: int) -> str:
    word = action_words(action)
    plural = "" if count == 1 else "es" if word.endswith("s") else "s"
    return f"{_NUMBERS[count - 1] if count <= len(_NUMBERS) else count} {word}{plural}"


def needs_words(needs: Sequence[str]) -> str:
    """Such as "Clap and two toots"."""
    counts = Counter(needs).items()
    return listed([actions_counted(*each) if each[1] > 1 else action_words(each[0]) for each in counts]).capitalize()


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"
