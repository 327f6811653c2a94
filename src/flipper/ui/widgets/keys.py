"""Keys in place of actions, for a player who cannot do them and for a computer with no devices.

A seat's keys are places on the keyboard (scancodes), so that they lie side by side in every layout. The options keep a
chosen key as "#" and its scancode. A bare letter there is the key that types it, but in a usual row the place that it
has on a US keyboard.
"""

from functools import cache

import pygame

from flipper.events import CLAP, FLIP_FLAP, FLIP_FLAP_FLOP, SLAP, Press
from flipper.settings.options import KEYED_ACTIONS, USUAL_KEYS, WILD
from flipper.table.view import TableView
from flipper.ui.widgets.controls import ARROWS, PRESS_KEYS

CALL_KEYS = {CLAP: FLIP_FLAP, SLAP: FLIP_FLAP_FLOP}  # as where a table calls with its hands
_OWN_KEYS = (*ARROWS, *PRESS_KEYS, pygame.K_TAB, pygame.K_ESCAPE, pygame.K_BACKSPACE, pygame.K_F11)
_US_NAMES = {",": "COMMA", ".": "PERIOD", "/": "SLASH", ";": "SEMICOLON"}
_SCANCODES = 512
_LETTER_CODES = range(0x21, 0x1100)  # up to Georgian: all that a layout puts on a key
_UNPRINTED = 1 << 30  # SDL's code for a key that types nothing is this and its scancode
_DIGITS = {getattr(pygame, f"KSCAN_{row}{digit}"): str(digit) for row in ("", "KP_") for digit in range(10)}


def place_of(key: int) -> str:
    """How the options keep the key that has this code."""
    return f"#{scancode_of(key)}"


def places(keys: tuple[str, ...]) -> tuple[str, ...]:
    """A seat's keys, each as a place."""
    if keys in USUAL_KEYS:
        return tuple(f"#{getattr(pygame, f'KSCAN_{_US_NAMES.get(name, name)}')}" for name in keys)
    by_name = {name: place for place, name in layout().items()}
    return tuple(by_name.get(name, name) for name in keys)


def labels(keys: tuple[str, ...]) -> tuple[str, ...]:
    """What is printed on a seat's keys."""
    return tuple(layout().get(place, place) for place in places(keys))


def scancode_of(key: int) -> int:
    return int(_by_key_code()[key])


@cache
def layout() -> dict[str, str]:
    """By place: the key's name in the layout in use. Clear the cache when that changes."""
    codes = (*(_UNPRINTED | scancode for scancode in range(_SCANCODES)), *_LETTER_CODES)
    return {place_of(code): pygame.key.name(code, use_compat=False).upper() for code in codes if scancode_of(code)}


def digit_of(key: int) -> str | None:
    return _DIGITS.get(scancode_of(key))


def is_free(key: int) -> bool:
    """Whether a seat may have it. Digits show the cards in Flip Flap Flop."""
    return key not in _OWN_KEYS and digit_of(key) is None and bool(layout().get(place_of(key)))


def legend(keys: tuple[str, ...], view: TableView) -> dict[str, str]:
    """By action: what is printed on the one of a seat's keys that does it in this game."""
    return _by_action(labels(keys), view)


def press_of(key: int, seat: int, keys: tuple[str, ...], view: TableView, t: float, wilds_done: int) -> Press | None:
    """What this key does for the seat. The wild key makes each wild noise that the flip asks for, in turn."""
    action = next((action for action, place in _by_action(places(keys), view).items() if place == place_of(key)), None)
    if action == WILD:
        noises = list((view.wilds or view.settings.wilds).values())
        asked = [noise for noise in view.flip.needs if noise in noises] if view.flip else []
        action = (asked or noises)[wilds_done % len(asked or noises)]
    return None if action is None else Press(t, seat, action)


def _by_action(keys: tuple[str, ...], view: TableView) -> dict[str, str]:
    by_action = dict(zip(KEYED_ACTIONS, keys, strict=True))
    wild = by_action.pop(WILD)
    if view.settings.game == "flip-flap-flop":
        return {call: by_action[action] for action, call in CALL_KEYS.items()}
    return by_action | ({WILD: wild} if view.wilds or view.settings.wilds else {})


@cache
def _by_key_code() -> pygame.key.ScancodeWrapper:
    """pygame's one way to SDL_GetScancodeFromKey: this looks a key code's scancode up in a tuple."""
    return pygame.key.ScancodeWrapper(range(_SCANCODES))  # type: ignore[arg-type]
