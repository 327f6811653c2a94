"""The game's screen, with a time line and cards to tap in place of the dealer's own cards."""

from functools import partial

import pygame

from flipper.rules.cards import ANIMALS, faces_for
from flipper.table import commands
from flipper.table.view import OwnCards, TableView
from flipper.ui import art
from flipper.ui.art import palette
from flipper.ui.game import flips, places
from flipper.ui.game.resting import Offer
from flipper.ui.game.screen import GameScreen
from flipper.ui.game.seats import name_plate
from flipper.ui.own_cards.time_line import draw_time_line
from flipper.ui.widgets import keys, words
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import SHADOW
from flipper.ui.widgets.controls import BUTTON, Page
from flipper.words import listed

SPECIALS = {"cockroach": "Cockroach", "fly": "Fly", "bird_red": "Bird", "bean": "Bean"}
SHOWN, TAPS = places.TABLE.rows((3, 1), 18)
SHOWN_IN_RESULT = places.TABLE._replace(h=places.TABLE.h - 100)  # over the seats' bubbles


class OwnCardsScreen(GameScreen):
    def on_key(self, event: pygame.Event) -> bool:
        view, digit = self.view, keys.digit_of(event.key)
        if view and digit and (view.phase in ("flip", "result") or view.readings):
            taps = list(_taps(view))
            if int(digit) <= len(taps):
                self._send(commands.Tap(taps[int(digit) - 1]) if int(digit) else commands.ClearTaps())
            return True
        return super().on_key(event)

    def draw_cards(self, page: Page, view: TableView) -> None:
        if view.own is None or view.phase == "dealing":
            page.text("Shuffle and deal your own cards", places.TABLE, 64)
        elif view.readings:
            self._draw_readings(page, view)
        elif view.flip or view.photo_finish:
            super().draw_cards(page, view)
        elif view.phase == "result":
            self._draw_flip(page, view, view.own, SHOWN_IN_RESULT)
        else:
            self._draw_flip(page, view, view.own, SHOWN)
            self._draw_taps(page, view, view.own)
            if view.cue and view.cue.effect == "flipper":
                flips.draw_logo(page, self._now_s - view.cue.at_s)

    def _other_offers(self, view: TableView) -> list[Offer]:
        ends = view.phase == "paused" and view.settings.game == "any-deck"
        return [Offer("End the game", partial(self._send, commands.Finish()))] * ends + super()._other_offers(view)

    def _draw_readings(self, page: Page, view: TableView) -> None:
        left, between, right = places.TABLE.inset(40, 14).columns((5, 1, 5), 10)
        for reading, box in zip(view.readings, (left, right), strict=True):
            page.panel(box, SHADOW)
            cards, plate, button = box.inset(24, 16).rows((250, 90, 110), 20)
            faces = faces_for(reading.needs, view.wilds)
            for face, place in zip(faces, cards.centred_row(len(faces), cards.h * art.CARD_ASPECT, 10), strict=True):
                page.card(face, place)
            name_plate(page, view.seats[reading.winner].player, plate.inset(120, 8), 52)
            # Neither is marked at first, or a hand would take the likelier when the other's mark had gone unheard.
            pick, usual = partial(self._pick, reading.winner), box is left
            said = listed([_taps(view)[face] for face in faces]).capitalize()
            page.button(said, button.inset(0, 8), pick, primary=usual, from_seats=1, size=44)
        page.text("or", between.moved(0, -40), 64, palette.ACCENT)
        if view.until_s:
            share = (view.until_s - self._now_s) / (view.until_s - view.since_s)
            page.meter(Box.around(between.at(0.5, 0.56), between.w - 20, 24), share)

    def _draw_flip(self, page: Page, view: TableView, own: OwnCards, box: Box) -> None:
        faces = (*own.faces, *[None] * own.unread)
        if faces:
            cards_w = min(box.w * 0.4, len(faces) * box.h * art.CARD_ASPECT)
            cards, box = box.columns((cards_w, box.w - cards_w), 18)
            for face, place in zip(faces, cards.columns(len(faces), 10), strict=True):
                page.card(face or "back", place)
        draw_time_line(page, box, own.deeds, [seat.player for seat in view.seats])

    def _draw_taps(self, page: Page, view: TableView, own: OwnCards) -> None:
        taps, printed = _taps(view), view.settings.game == "printed-deck"
        if printed and not own.unread:
            page.text("Turn your cards where the camera can see them", TAPS, 36, palette.MUTED)
            return
        *boxes, last = TAPS.columns(len(taps) + 1, 14)
        for number, ((face, name), box) in enumerate(zip(taps.items(), boxes, strict=True), 1):
            page.area(name, box, partial(self._send, commands.Tap(face)))
            page.panel(box, BUTTON, 24)
            figure, label = box.inset(8).columns((1, 1.4))
            page.disc(figure.centre, min(figure.w, figure.h) / 2, palette.PAPER)
            page.figure(face, figure.inset(4))
            page.text(f"{name}\n{number}", label, 32)
        if printed or own.faces:
            page.button(
                "Not a flip" if printed else "Start again", last, partial(self._send, commands.ClearTaps()), size=30
            )
        else:
            page.button("End the game", last, partial(self._send, commands.Finish()), size=30)


def _taps(view: TableView) -> dict[str, str]:
    """By face: the cards that can be tapped, in the order of their number keys."""
    taps = SPECIALS | {animal: words.action_name(animal) for animal in view.wilds}
    if view.settings.game == "printed-deck":
        taps[next(animal for animal in ANIMALS[1:] if animal not in view.wilds)] = "Animal"
    return taps
