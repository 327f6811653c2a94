"""The centre of Flip Flap Flop. A card's place follows from its number, so it stays put while the faces hide."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from flipper.table.view import CardView, TableView
from flipper.ui import art, motion
from flipper.ui.art import palette
from flipper.ui.box import Box
from flipper.ui.canvas import SHADOW, Canvas, colour_of, mix
from flipper.ui.controls import Page
from flipper.ui.game import flips, places

GAP = 14
HIDDEN = mix(palette.SEAT_COLOURS["purple"], palette.INK, 0.25)
AREA = places.TABLE.inset(0, 6)


def grid(count: int, area: Box = AREA) -> list[Box]:
    """The largest places for so many cards, in reading order. They grow squarer as they shrink, to keep faces large."""

    def cell(rows: int) -> Box:
        return area.rows(rows, GAP)[0].columns(math.ceil(count / rows), GAP)[0]

    rows = max(range(1, 7), key=lambda rows: min(cell(rows).w, cell(rows).h))
    w = min(cell(rows).w, cell(rows).h, area.h * art.CARD_ASPECT)
    h = min(cell(rows).h, w / art.CARD_ASPECT)
    lines = Box.around(area.centre, area.w, rows * (h + GAP) - GAP).rows(rows, GAP)
    return [box for line in lines for box in line.centred_row(math.ceil(count / rows), w, GAP)][:count]


class Centre:
    def __init__(self) -> None:
        self._frames = 0

    def draw(self, page: Page, view: TableView, now_s: float, choose: Callable[[int], object]) -> None:
        boxes = grid(max([2, *(card.number or 0 for card in view.centre)]))
        waiting_s = view.flip.reveal_s - now_s if view.flip and view.phase == "flip" else 0
        for card in view.centre:
            number = card.number or 1
            box = boxes[number - 1]
            if card.fresh and waiting_s > 0:
                _draw_card(page, view, replace(card, face=None), flips.turning(box, waiting_s))
                continue
            if view.choice:
                page.area(str(number), box, partial(choose, number))
            _draw_card(page, view, card, box)
        if waiting_s > 0 and page.visible and view.centre:  # renders the coming faces, one in each frame
            self._frames += 1
            fresh = [card for card in view.centre if card.fresh] or view.centre
            if face := fresh[self._frames % len(fresh)].face:
                art.figure(face, page.px(_face_box(boxes[0]).h))
        if view.judged and view.phase == "result":
            _draw_shown(page, view, now_s)


def _face_box(box: Box) -> Box:
    side = min(box.w, box.h) * 0.9
    return Box.around(box.at(0.5, 0.52), side, side)


def _draw_card(canvas: Canvas, view: TableView, card: CardView, box: Box) -> None:
    owner = None if card.seat is None else view.seats[card.seat].player
    edge = colour_of(owner) if owner else palette.INK
    badge = min(64, max(38, box.w * 0.25))
    if card.face is None:
        canvas.panel(box.inset(4), palette.ACCENT if card.chosen else HIDDEN, 14, edge)
        number = Box.around(box.centre, box.h * 0.6, box.h * 0.6)
        if box.w > number.w:  # not while it turns
            canvas.text(str(card.number), number, box.h * 0.4, palette.INK if card.chosen else palette.PAPER)
    else:
        canvas.panel(box.inset(4), mix(palette.PAPER, edge, 0.5 if owner else 0), 14, edge)
        canvas.figure(card.face, _face_box(box))
        corner = Box(box.x - 5, box.y - 5, badge * 1.1, badge * 0.9)
        canvas.panel(corner, palette.ACCENT if card.chosen else palette.INK, 12)
        canvas.text(str(card.number), corner, badge * 0.68, palette.INK if card.chosen else palette.PAPER)
    if owner:
        canvas.avatar(owner, Box(box.right - badge * 1.1, box.y - 8, badge * 1.25, badge * 1.25))


def _draw_shown(canvas: Canvas, view: TableView, now_s: float) -> None:
    """The cards that the caller showed, large, so that everybody can check the dealer."""
    judged = view.judged
    if judged is None or not judged.faces:
        return
    right = judged.result == "right"
    share = flips.flight_share(view, now_s) if right else 0
    tray = Box.around(places.TABLE.at(0.5, 0.42), 290 * len(judged.faces) + 40, 420)
    if share == 0:
        canvas.panel(tray, SHADOW, 28, palette.GOOD if right else palette.BAD)
    home = places.stack_box(places.seat_boxes(len(view.seats))[judged.seat])
    for face, box in zip(judged.faces, tray.inset(24).columns(len(judged.faces), 20), strict=True):
        if share < 1:
            motion.fly(canvas, face, box.fit(art.CARD_ASPECT), home, share)
    if share == 0:
        canvas.icon("tick" if right else "cross", Box.around(tray.at(1, 0.08), 120, 120))


class NumberPad:
    """Turns typed digits into cards' numbers. "1" may be the start of "12", so it waits a moment for more."""

    PATIENCE_S = 0.7

    def __init__(self) -> None:
        self.typed = ""
        self._at_s = 0.0

    def add(self, digit: str, now_s: float) -> None:
        self.typed, self._at_s = (self.typed + digit)[-2:], now_s

    def take(self, view: TableView, now_s: float, *, at_once: bool = False) -> int | None:
        if view.choice is None:
            self.typed = ""
        numbers = [str(card.number) for card in view.centre]
        may_grow = any(number != self.typed and number.startswith(self.typed) for number in numbers)
        if not self.typed or (may_grow and not at_once and now_s < self._at_s + self.PATIENCE_S):
            return None
        number, self.typed = int(self.typed), ""
        return number
