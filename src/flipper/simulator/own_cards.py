"""The simulated family with a printed deck in their hands, and a second camera over the middle of the table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from flipper.events import Frame, Input, Pixels
from flipper.rules.cards import BIRDS_DECK, needs_of
from flipper.simulator.acts import TOSS
from flipper.simulator.family import Family
from flipper.simulator.tabletop import Tabletop, TabletopCamera
from flipper.table.commands import Command, Tap
from flipper.table.view import CardView, FlipView, TableView

FRAME_EVERY_S = 0.14
VIEW = TabletopCamera(size=(640, 360), card_px=110, degrees=65, reach_mm=75)
TOSS_AFTER_CALL_S = (0.75, 0.95)
TAP_AFTER_S = 1.0
GATHER_AFTER_S = 1.0


class CardPlayers(Family):
    """They know what the screen shows and what lies on the table. The dealer sees only the table camera's pictures."""

    def __init__(self, faces: Sequence[Pixels], *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self._luck = np.random.default_rng([self.seed, 2])
        self.tabletop = Tabletop(self._luck, faces, VIEW)
        self.stacks: list[list[int]] = []
        self.flip: FlipView | None = None  # as they see it on the table
        self._falling: list[tuple[float, int, int]] = []  # when, whose, and which card
        self._called_s = self._gathered_s = self._shot_s = self._tapped_s = -1.0

    def read(self) -> list[Input] | None:
        items = super().read()
        while self._falling and self._falling[0][0] <= self.reached_s:
            _, seat, card = self._falling.pop(0)
            across_mm = VIEW.reach_mm * 1.6 * (seat / (self.seats - 1) * 2 - 1) + self._luck.uniform(-25, 25)
            self.tabletop.toss(card, (across_mm, self._luck.uniform(-40, 40)))
        if items is not None and self.reached_s >= self._shot_s + FRAME_EVERY_S:
            self._shot_s = self.reached_s
            items.append(Frame(self.reached_s - 0.001, self.tabletop.shoot(), "table"))
        return items

    def handle_cards(self, view: TableView, send: Callable[[Command], object]) -> TableView:
        """Does with the cards what the screen says. Returns the view with the flip that they see, for them to race."""
        if view.own is None:
            return view
        if view.phase == "paused" and not view.middle and [len(stack) for stack in self.stacks] != _counts(view):
            deck = list(map(int, self._luck.permutation(len(BIRDS_DECK))))
            self.stacks = [[deck.pop() for _ in range(count)] for count in _counts(view)]
            self.tabletop.clear()
        if view.cue and view.cue.effect == "flipper" and self._called_s < view.cue.at_s <= self.reached_s:
            self._called_s = view.cue.at_s
            self._toss(view)
        if view.own.unread and self.flip and self.reached_s > self._tapped_s + TAP_AFTER_S:
            self._tapped_s = self.reached_s
            send(Tap(next(card.face for card in self.flip.cards if card.face and card.face not in view.own.faces)))
        if view.award and self._gathered_s < view.since_s < self.reached_s - GATHER_AFTER_S:
            self._gathered_s, self.flip = view.since_s, None
            self.stacks[view.award.seat] += [card for card, _ in self.tabletop.lying]
            self.tabletop.clear()
        if view.phase == "flip" and view.flip is None and self.flip:
            return replace(view, flip=self.flip, since_s=self.flip.reveal_s)
        return view

    def _toss(self, view: TableView) -> None:
        holders = [seat for seat, stack in enumerate(self.stacks) if stack]
        landings_s = self.reached_s + self._luck.uniform(*TOSS_AFTER_CALL_S, len(holders))
        self._falling = sorted(
            (float(t), seat, self.stacks[seat].pop(0)) for t, seat in zip(landings_s, holders, strict=True)
        )
        for t, seat, _ in self._falling:
            self.do(t, seat, TOSS)
        cards = tuple(CardView(BIRDS_DECK[card], seat) for _, seat, card in self._falling)
        needs = needs_of((card.face for card in cards if card.face), view.wilds)
        racers = tuple(seat for seat, seated in enumerate(view.seats) if not seated.out)
        self.flip = FlipView(0, None, float(landings_s.max()), cards, needs, view.tie_break or racers, np.inf)


def _counts(view: TableView) -> list[int]:
    return [seat.cards for seat in view.seats]
