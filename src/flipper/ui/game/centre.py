"""The centre of Flip Flap Flop. A card stays put as others are added, and a pair that is won lies before its owner."""

import math
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from itertools import count as counting

from flipper.rules.cards import FACES_DECK
from flipper.table.happenings import CallJudged
from flipper.table.view import CardView, TableView
from flipper.ui import art
from flipper.ui.art import palette
from flipper.ui.game import flips, places
from flipper.ui.widgets import motion
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import Canvas, colour_of, mix
from flipper.ui.widgets.controls import Page

GAP = 12
PAIR_GAP = 0.2  # between two pairs, in cards
ROOMS = (12, 24, len(FACES_DECK))  # how many cards each layout holds
HIDDEN = mix(palette.SEAT_COLOURS["purple"], palette.INK, 0.25)
AREA = places.CENTRE


def grid(count: int, area: Box = AREA) -> list[Box]:
    """The largest places for so many cards, in reading order. They grow squarer as they shrink, to keep faces large."""

    def cell(rows: int) -> Box:
        return area.rows(rows, GAP)[0].columns(math.ceil(count / rows), GAP)[0]

    rows = max(range(1, 7), key=lambda rows: min(cell(rows).w, cell(rows).h))
    w = min(cell(rows).w, cell(rows).h, area.h * art.CARD_ASPECT)
    h = min(cell(rows).h, w / art.CARD_ASPECT)
    lines = Box.around(area.centre, area.w, rows * (h + GAP) - GAP).rows(rows, GAP)
    return [box for line in lines for box in line.centred_row(math.ceil(count / rows), w, GAP)][:count]


def places_for(count: int) -> list[Box]:
    """Room for at least so many cards, from the middle outwards. No card moves until that room is full."""
    boxes = grid(next(room for room in ROOMS if count <= room))
    x, y = AREA.centre
    return sorted(boxes, key=lambda box: (round(abs(box.centre[0] - x)), round(abs(box.centre[1] - y)), box.y, box.x))


def pair_places(view: TableView) -> dict[int, Box]:
    """By number. Each player's pairs lie before their seat, and borrow room from a neighbour who has fewer."""
    owned = [
        sorted((card for card in view.centre if card.seat == seat), key=lambda card: card.pair or 0)
        for seat in range(len(view.seats))
    ][::-1]
    seats = places.seat_boxes(len(view.seats))[::-1]
    side = min(places.PAIRS.h, places.PAIRS.w / max(1, sum(map(len, owned))) / (1 + PAIR_GAP / 2))
    widths = [len(cards) * side * (1 + PAIR_GAP / 2) for cards in owned]
    found, free_x = {}, places.PAIRS.x
    for place, (cards, seat, w) in enumerate(zip(owned, seats, widths, strict=True)):
        x = min(max(free_x, seat.centre[0] - w / 2), places.PAIRS.right - sum(widths[place:]))
        free_x = x + w if cards else free_x
        for index, card in enumerate(cards):
            across = side * (index + PAIR_GAP * (index // 2 + 0.5))
            found[card.number or 0] = Box(x + across, places.PAIRS.bottom - side, side, side)
    return found


class Centre:
    def __init__(self) -> None:
        self._frames = 0
        self._game: object = None
        self._slots: dict[int, int] = {}  # by number: a card's place in the centre
        self._most = 0  # of the places ever used in that game, so that the cards never move back
        self._last: dict[int, Box] = {}  # by number: where each card lay before the call on show

    def draw(self, page: Page, view: TableView, now_s: float, choose: Callable[[int], object]) -> None:
        boxes = self.places(view)
        judged = view.judged if view.phase == "result" else None
        self._last = boxes | self._last if judged else boxes
        waiting_s = view.flip.reveal_s - now_s if view.flip and view.phase == "flip" else 0
        for card in view.centre:
            number = card.number or 1
            box = boxes[number]
            if judged and number in judged.numbers:
                continue
            if card.fresh and waiting_s > 0:
                _draw_card(page, view, replace(card, face=None), flips.turning(box, waiting_s))
                continue
            if view.choice:
                page.area(str(number), box, partial(choose, number))
            _draw_card(page, view, card, box)
        if waiting_s > 0 and page.visible and view.centre:  # renders the coming faces, one in each frame
            self._frames += 1
            fresh = [card for card in view.centre if card.fresh] or view.centre
            if (coming := fresh[self._frames % len(fresh)]).face:
                art.figure(coming.face, page.px(_face_box(boxes[coming.number or 1]).h))
        if judged:
            _draw_called(page, view, judged, self._last, boxes, now_s)

    def places(self, view: TableView) -> dict[int, Box]:
        """By number. A new card takes the first free place."""
        if self._game != view.game_id:
            self._game, self._slots, self._most = view.game_id, {}, 0
        self._keep_only([card.number or 1 for card in view.centre if card.seat is None])
        room = places_for(self._most)
        return {number: room[slot] for number, slot in self._slots.items()} | pair_places(view)

    def _keep_only(self, numbers: Collection[int]) -> None:
        kept = {number: slot for number, slot in self._slots.items() if number in numbers}
        free = (slot for slot in counting() if slot not in kept.values())
        self._slots = {number: kept[number] if number in kept else next(free) for number in numbers}
        self._most = max([self._most, *(slot + 1 for slot in self._slots.values())])


def _face_box(box: Box) -> Box:
    side = min(box.w, box.h) * 0.9
    return Box.around(box.at(0.5, 0.52), side, side)


def _draw_card(canvas: Canvas, view: TableView, card: CardView, box: Box) -> None:
    """Cards have numbers only where the caller has to show them."""
    owner = None if card.seat is None else view.seats[card.seat].player
    edge = colour_of(owner) if owner else palette.INK
    badge, numbered = min(64, max(38, box.w * 0.25)), view.settings.prove_it
    if card.face is None:
        canvas.panel(box.inset(4), palette.ACCENT if card.chosen else HIDDEN, 14, edge)
        number = Box.around(box.centre, box.h * 0.6, box.h * 0.6)
        if numbered and box.w > number.w:  # not while it turns
            canvas.text(str(card.number), number, box.h * 0.4, palette.INK if card.chosen else palette.PAPER)
    else:
        canvas.panel(box.inset(4), mix(palette.PAPER, edge, 0.5 if owner else 0), 14, edge)
        canvas.figure(card.face, _face_box(box))
        if numbered:
            corner = Box(box.x - 5, box.y - 5, badge * 1.1, badge * 0.9)
            canvas.panel(corner, palette.ACCENT if card.chosen else palette.INK, 12)
            canvas.text(str(card.number), corner, badge * 0.68, palette.INK if card.chosen else palette.PAPER)


def _draw_called(
    canvas: Canvas, view: TableView, judged: CallJudged, lay: dict[int, Box], lie: dict[int, Box], now_s: float
) -> None:
    """Rings the called cards where they lay, so that everybody can check the dealer. They then go to their winner."""
    right = judged.result == "right"
    share = flips.flight_share(view, now_s) if right else 0
    home = places.stack_box(places.seat_boxes(len(view.seats))[judged.seat])
    owners = {card.number: card.seat for card in view.centre}
    for number, face in zip(judged.numbers, judged.faces, strict=True):
        box, card = lay.get(number, home), CardView(face, owners.get(number), number)
        if share == 0:
            canvas.panel(box.inset(-10), palette.GOOD if right else palette.BAD, 24)
            _draw_card(canvas, view, card, box)
            canvas.icon("tick" if right else "cross", Box.around(box.at(0.1, 0.88), box.h * 0.34, box.h * 0.34))
        elif share < 1:
            motion.fly(canvas, face, box.fit(art.CARD_ASPECT), lie.get(number, home), share)
        elif number in lie:
            _draw_card(canvas, view, card, lie[number])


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
