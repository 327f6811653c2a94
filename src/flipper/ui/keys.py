"""Keys in place of actions, for a player who cannot do them and for a computer with no devices."""

import pygame

from flipper.evening.options import KEYED_ACTIONS, WILD
from flipper.events import CLAP, FLIP_FLAP, FLIP_FLAP_FLOP, SLAP, Press
from flipper.table.view import TableView
from flipper.ui.controls import ARROWS, PRESS_KEYS

CALL_KEYS = {CLAP: FLIP_FLAP, SLAP: FLIP_FLAP_FLOP}  # as where a table calls with its hands
_OWN_KEYS = (*ARROWS, *PRESS_KEYS, pygame.K_TAB, pygame.K_ESCAPE, pygame.K_BACKSPACE, pygame.K_F11)


def key_name(key: int) -> str:
    return pygame.key.name(key, use_compat=False).upper()


def digit_of(key: int) -> str | None:
    name = key_name(key).removeprefix("KEYPAD ")
    return name if name.isdecimal() else None


def is_free(key: int) -> bool:
    """Whether a seat may have it. Digits show the cards in Flip Flap Flop."""
    return key not in _OWN_KEYS and digit_of(key) is None and bool(key_name(key))


def legend(keys: tuple[str, ...], view: TableView) -> dict[str, str]:
    """By action: the one of a seat's keys that does it in this game."""
    by_action = dict(zip(KEYED_ACTIONS, keys, strict=True))
    wild = by_action.pop(WILD)
    if view.settings.game == "flip-flap-flop":
        return {call: by_action[action] for action, call in CALL_KEYS.items()}
    return by_action | ({WILD: wild} if view.wilds or view.settings.wilds else {})


def press_of(key: int, seat: int, keys: tuple[str, ...], view: TableView, t: float, wilds_done: int) -> Press | None:
    """What this key does for the seat. The wild key makes each wild noise that the flip asks for, in turn."""
    action = next((action for action, name in legend(keys, view).items() if name == key_name(key)), None)
    if action == WILD:
        noises = list((view.wilds or view.settings.wilds).values())
        asked = [noise for noise in view.flip.needs if noise in noises] if view.flip else []
        action = (asked or noises)[wilds_done % len(asked or noises)]
    return None if action is None else Press(t, seat, action)
