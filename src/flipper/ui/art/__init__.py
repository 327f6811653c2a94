"""The game's pictures, colours and lettering."""

from flipper.ui.art import palette
from flipper.ui.art.lettering import font
from flipper.ui.art.palette import SEAT_COLOURS
from flipper.ui.art.render import ANIMAL_IDS, CARD_ASPECT, CARD_IDS, FIGURE_IDS, ICON_NAMES, card, figure, icon

__all__ = [
    "ANIMAL_IDS",
    "CARD_ASPECT",
    "CARD_IDS",
    "FIGURE_IDS",
    "ICON_NAMES",
    "SEAT_COLOURS",
    "card",
    "figure",
    "font",
    "icon",
    "palette",
]
