"""What the table calls things."""

from collections.abc import Sequence

from flipper.events import FLIP_FLAP, FLIP_FLAP_FLOP, RASPBERRY

_NAMES = {RASPBERRY: "toot", FLIP_FLAP: "Flip Flap", FLIP_FLAP_FLOP: "Flip Flap Flop"}


def action_words(action: str) -> str:
    return _NAMES.get(action, action.replace("_", " "))


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"
