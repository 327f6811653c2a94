"""The choices that the table has when no cards are turning: before a game, in a pause, and after the end."""

from collections.abc import Callable
from dataclasses import dataclass

from flipper.ui.widgets.box import Box
from flipper.ui.widgets.controls import Page


@dataclass(frozen=True)
class Offer:
    label: str
    press: Callable[[], object]
    from_seats: bool = True


def draw_offers(page: Page, row: Box, main: Offer, others: list[Offer]) -> None:
    """From the right, in the order in which they get their actions."""
    shares = [2.2, *(1 + max(0, len(offer.label) - 7) / 12 for offer in others)]
    first, *boxes = row.columns(shares[::-1], 26)[::-1]
    page.button(main.label, first, main.press, primary=True, hands_free=main.from_seats, size=44)
    for offer, box in zip(others, boxes, strict=True):
        page.button(offer.label, box, offer.press, from_seats=offer.from_seats, size=32)
