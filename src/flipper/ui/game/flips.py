"""The cards of Birds, Bugs and Beans: dealt, slid to the middle, turned, and flown to the winner."""

import math
import random

import pygame

from flipper.table.view import TableView
from flipper.ui import art
from flipper.ui.art import palette
from flipper.ui.game import hints, places
from flipper.ui.widgets import motion, words
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import Canvas

SLIDE_S = 0.35
TURN_S = 0.1  # the backs narrow for this long. The faces then appear whole, so that all are readable at one moment
LOGO_S = 0.75
CALL_SHOWN_S = 1.1
FLIGHT_S = 0.5
OLD_CARD_H = 250
OLD_BRIGHTNESS = 0.2
MOST_OLD_CARDS = 18


def draw_deal(canvas: Canvas, view: TableView, now_s: float, back: str) -> None:
    deck = Box.around(places.TABLE.centre, 300 * art.CARD_ASPECT, 300)
    for layer in range(4):
        canvas.card(back, deck.moved(-4 * layer, -4 * layer))
    for (animal, noise), across in zip(view.wilds.items(), (0.2, 0.8), strict=False):
        place, said = Box.around(places.TABLE.at(across, 0.5), 480, 500).rows((5, 1), 10)
        canvas.card(animal, place)
        canvas.text(f"Wild: {words.action_name(noise)}!", said, 60, palette.ACCENT)
    boxes = list(places.seats_in_play(view).values())
    dealt = (now_s - view.since_s) / 0.11
    for card in range(max(0, int(dealt) - 3), int(dealt) + 1):
        motion.fly(canvas, back, deck, places.stack_box(boxes[card % len(boxes)]), motion.eased(dealt - card, 4))


def is_calling(view: TableView, now_s: float) -> bool:
    return view.cue is not None and view.cue.effect == "flipper" and 0 <= now_s - view.cue.at_s < CALL_SHOWN_S


def draw_call(canvas: Canvas, view: TableView, now_s: float) -> None:
    """Shows the dealer's "FLIPPER!" over the table, where it hides no card. It goes before the earliest reveal."""
    if view.cue and is_calling(view, now_s):
        size = 0.6 + 0.4 * motion.eased(now_s - view.cue.at_s, 0.15)
        motion.stretch(canvas, art.icon("logo", canvas.px(120)), Box.around((800, 60), 360 * size, 120 * size))


def draw_logo(canvas: Canvas, age_s: float) -> None:
    if 0 <= age_s < LOGO_S:
        size = 0.6 + 0.4 * motion.eased(age_s, 0.15)
        logo = art.icon("logo", canvas.px(340))
        motion.stretch(canvas, logo, Box.around(places.TABLE.centre, 1020 * size, 340 * size))


def turning(box: Box, until_reveal_s: float) -> Box:
    return Box.around(box.centre, box.w * min(1, max(0.1, until_reveal_s / TURN_S)), box.h)


def flight_share(view: TableView, now_s: float, delay_s: float = 0) -> float:
    """The cards lie long enough to be looked at again, and reach the winner before the next flip."""
    lasts_s = (view.until_s or view.since_s) - view.since_s
    return motion.eased(now_s - view.since_s - max(0, lasts_s * 0.7 - FLIGHT_S) - delay_s, FLIGHT_S)


class Flips:
    def __init__(self) -> None:
        self._older = _Older()
        self._frames = 0

    def draw(self, canvas: Canvas, view: TableView, now_s: float) -> None:
        flip = view.flip
        if not (flip and flip.slap_off):  # a dim cockroach there would mislead
            self._older.draw(canvas, view.middle)
        if flip is None or not flip.cards:
            return
        seats = places.seats_in_play(view)
        cards = sorted(flip.cards, key=lambda card: card.seat or 0)
        hints_s = math.inf if view.hints_after_s is None else flip.reveal_s + view.hints_after_s
        boxes = places.card_boxes(len(cards), hints.HEIGHT * (view.hints_after_s is not None))
        if view.phase == "flip" and now_s < flip.reveal_s:
            slid = motion.eased(now_s - view.since_s, SLIDE_S)
            for card, box in zip(cards, boxes, strict=True):
                start = places.PILE if card.seat is None else places.stack_box(seats[card.seat])
                motion.fly(canvas, "back", start, turning(box, flip.reveal_s - now_s), slid)
            # Rendering a face takes several milliseconds, so the wait does one in each frame.
            self._frames += 1
            if canvas.visible:
                art.card(cards[self._frames % len(cards)].face or "back", canvas.px(boxes[0].h))
        elif view.phase == "result" and view.award:
            awards = view.shares or (view.award,)
            homes = [places.stack_box(seats[award.seat]) for award in awards]
            self._draw_pile(canvas, view, now_s, sum(award.cards for award in awards) - len(cards), homes)
            for index, (card, box) in enumerate(zip(cards, boxes, strict=True)):
                if (share := flight_share(view, now_s, 0.05 * index)) < 1:
                    motion.fly(canvas, card.face or "back", box, homes[index % len(homes)], share)
        else:
            for card, box in zip(cards, boxes, strict=True):
                canvas.card(card.face or "back", box)
                if now_s >= hints_s and view.phase == "flip" and card.face:
                    under = Box(box.x, box.bottom + 10, box.w, hints.HEIGHT)
                    hints.draw_hint(canvas, card.face, view.wilds, under)

    def _draw_pile(self, canvas: Canvas, view: TableView, now_s: float, count: int, homes: list[Box]) -> None:
        for index in range(min(count, 8)):
            if 0 < (share := flight_share(view, now_s, 0.04 * index - 0.2)) < 1:
                motion.fly(canvas, "back", _lying(index)[0], homes[index % len(homes)], share)


def _lying(index: int) -> tuple[Box, float]:
    """Where the middle's card of this index lies, and its tilt. Steps of the golden ratio spread them evenly."""
    luck = random.Random(index)
    centre = places.TABLE.inset(160, 160).at((0.04 + index * 0.618) % 1, luck.random())
    return Box.around(centre, OLD_CARD_H * art.CARD_ASPECT, OLD_CARD_H), luck.uniform(-28, 28)


class _Older:
    """The cards of earlier flips, dimmed on one layer. It gains one card in a frame, so that no frame is slow."""

    def __init__(self) -> None:
        self._layer = pygame.Surface((1, 1))
        self._painted: tuple[str, ...] = ()

    def draw(self, canvas: Canvas, middle: tuple[str, ...]) -> None:
        if not middle or not canvas.visible:
            return
        rect = canvas.rect_px(places.TABLE)
        resized = self._layer.get_size() != rect.size
        if resized or middle[: len(self._painted)] != self._painted:
            self._layer = canvas.backdrop.subsurface(rect)
            self._painted = middle[:-MOST_OLD_CARDS]
        for index in range(len(self._painted), len(middle))[: None if resized else 1]:
            box, degrees = _lying(index)
            card = pygame.transform.rotozoom(art.card(middle[index], canvas.px(box.h)), degrees, 1)
            card.fill([round(255 * OLD_BRIGHTNESS)] * 3, special_flags=pygame.BLEND_RGB_MULT)
            dimmed = [round(part * (1 - OLD_BRIGHTNESS)) for part in palette.BACKGROUND]
            card.fill(dimmed, special_flags=pygame.BLEND_RGB_ADD)
            self._layer = self._layer.copy()
            self._layer.blit(card, card.get_rect(center=canvas.point_px(box.centre)).move(-rect.x, -rect.y))
            self._painted = middle[: index + 1]
        canvas.blit_px(self._layer, rect)
