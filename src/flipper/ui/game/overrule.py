"""Overruling: the pile in dispute, who has it, and the replay of its race."""

from collections.abc import Callable
from functools import partial

from flipper.table import commands
from flipper.table.view import Disputable, TableView
from flipper.ui import art
from flipper.ui.art import palette
from flipper.ui.game import places
from flipper.ui.game.seats import name_plate
from flipper.ui.game.slow_motion import draw_sound, looped_share
from flipper.ui.widgets import words
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import SHADOW, Canvas
from flipper.ui.widgets.controls import Page

REPLAY = Box(24, 96, 860, 660)
HOLDER = Box(908, 96, 668, 90)
CARDS = Box(908, 200, 668, 240)
GIVE = Box(908, 456, 668, 300)
_WHICH = ("The last pile", "The pile before that", "Three piles ago")


class Overruling:
    """It takes the whole stage, in a pause or after the game."""

    def __init__(self, send: Callable[[commands.Command], object], close: Callable[[], object]) -> None:
        self._send, self._close = send, close
        self._back = 0  # how many piles ago

    def draw(self, page: Page, view: TableView, now_s: float) -> None:
        self._back = back = min(self._back, len(view.disputables) - 1)
        pile, players = view.disputables[back], [seat.player for seat in view.seats]
        page.text(_WHICH[back] if pile.cards else "The last call", places.HEADLINE.moved(0, 10), 60, palette.ACCENT)
        _draw_replay(page, view, pile, now_s)
        plate, has = HOLDER.columns((1, 1), 16)
        name_plate(page, players[pile.seat], plate, 48)
        page.text(_holding(view, pile), has, 52, align="left")
        for face, box in zip(
            pile.faces[::-1], CARDS.centred_row(len(pile.faces), CARDS.h * art.CARD_ASPECT, 8), strict=True
        ):
            page.card(face, box)
        if pile.cards:
            self._draw_others(page, view, pile)
        buttons: dict[str, Callable[[], object]] = {}
        if back + 1 < len(view.disputables):
            buttons["← Earlier pile"] = partial(setattr, self, "_back", back + 1)
        if back:
            buttons["Later pile →"] = partial(setattr, self, "_back", back - 1)
        if pile.undoable:
            buttons["Nobody: undo it" if pile.cards else "Undo it"] = partial(self._rule, commands.Undo())
        *boxes, main = places.LOW_BUTTONS.centred_row(len(buttons) + 1, 480, 18)
        for (label, press), box in zip(buttons.items(), boxes, strict=True):
            page.button(label, box, press, size=40)
        page.button("The dealer was right", main, self._close, primary=True, size=40)

    def _draw_others(self, page: Page, view: TableView, pile: Disputable) -> None:
        title, rest = GIVE.rows((1, 4), 8)
        page.text("Was the dealer wrong? Give it to…", title, 42)
        others = [seat for seat in sorted(pile.racers, reverse=True) if seat != pile.seat]
        cells = [cell for row in rest.rows(3, 14) for cell in row.columns(1 + (len(others) > 3), 18)]
        for seat, cell in zip(others, cells, strict=False):
            player = view.seats[seat].player
            page.area(f"Give them to {player.name}", cell, partial(self._rule, commands.Overrule(seat, pile.number)))
            name_plate(page, player, cell, 44)

    def _rule(self, command: commands.Command) -> None:
        self._send(command)
        self._close()


def _holding(view: TableView, pile: Disputable) -> str:
    if not pile.cards:
        return "had no match"
    return "has it" if view.settings.game == "any-deck" else f"took {words.counted(pile.cards, 'card')}"


def _draw_replay(canvas: Canvas, view: TableView, pile: Disputable, now_s: float) -> None:
    replay, share = pile.replay, looped_share(now_s)
    picture, sound = REPLAY.rows((3, 1), 14)
    canvas.panel(picture, SHADOW, 18)
    if replay and (frame := replay.frame_at(replay.moment_at(share))):
        canvas.picture(frame, picture.inset(6))
    else:
        canvas.label("No picture", picture, 44, palette.MUTED, "camera")
    if replay:
        draw_sound(canvas, sound, replay, [seat.player for seat in view.seats], share)
