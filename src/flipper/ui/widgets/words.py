"""What the screens call things."""

from flipper.events import FLIP_FLAP, FLIP_FLAP_FLOP, RASPBERRY
from flipper.settings.settings import GameName
from flipper.ui import art

GAME_NAMES: dict[GameName, str] = {
    "birds": "Birds, Bugs and Beans",
    "flip-flap-flop": "Flip Flap Flop",
    "practice": "Practice",
    "any-deck": "Your own cards",
    "printed-deck": "Your own cards",
}
_ACTIONS = {RASPBERRY: "Toot", FLIP_FLAP: "Flip Flap", FLIP_FLAP_FLOP: "Flip Flap Flop"}


def action_name(action: str) -> str:
    return _ACTIONS.get(action, action.capitalize())


def action_icon(action: str) -> str:
    return action if action in art.ICON_NAMES else "star"


def seconds(span_s: float | None) -> str:
    return "–" if span_s is None else f"{span_s:.2f}\N{NO-BREAK SPACE}s"


def minutes(span_s: float) -> str:
    whole = max(0, round(span_s))
    return f"{whole // 60}:{whole % 60:02}"
