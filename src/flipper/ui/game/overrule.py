"""Overruling: the pile in dispute, who has it, and the replay of its race."""

from collections.abc import Callable
from functools import partial

from flipper.table import commands
from flipper.table.view import Disputable, TableView
from flipper.ui import art
from flipper.ui.art import palette
from flipper.ui.game import places
from flipper.ui.game.photo_finish import timing_words
from flipper.ui.game.seats import name_plate
from flipper.ui.game.slow_motion import draw_sound, frame_at, looped_share
from flipper.ui.widgets import words
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import SHADOW, Canvas
from flipper.ui.widgets.controls import BUTTON, Page
from flipper.words import counted, listed

REPLAY = Box(24, 96, 700, 520)
NOTICE = Box(24, 100, 700, 62)  # over the top of the replay, where there is nothing to choose
CARDS = Box(24, 630, 700, 130)
HOLDER = Box(760, 96, 816, 60)
RACERS = Box(760, 176, 816, 584)
TWO_SEATS = 2  # so that nobody overrules the dealer alone
_WHICH = ("The last pile", "The pile before that", "Three piles ago")


class Overruling:
    """It takes the whole stage, in a pause or after the game."""

    def __init__(self, send: Callable[[commands.Command], object], close: Callable[[], object]) -> None:
        self._send, self._close = send, close
        self._back = 0  # how many piles ago

    def draw(self, page: Page, view: TableView, now_s: float) -> None:
        self._back = back = min(self._back, len(view.disputables) - 1)
        pile = view.disputables[back]
        page.text(_WHICH[back] if pile.cards else "The last call", places.HEADLINE.moved(0, 10), 60, palette.ACCENT)
        _draw_replay(page, view, pile, now_s)
        page.text(_holding(view, pile), HOLDER, 42)
        for face, box in zip(
            pile.faces[::-1], CARDS.centred_row(len(pile.faces), CARDS.h * art.CARD_ASPECT, 8), strict=True
        ):
            page.card(face, box)
        self._draw_racers(page, view, pile)
        buttons: dict[str, tuple[Callable[[], object], int]] = {}
        if back + 1 < len(view.disputables):
            buttons["← Earlier pile"] = partial(setattr, self, "_back", back + 1), 1
        if back:
            buttons["Later pile →"] = partial(setattr, self, "_back", back - 1), 1
        if pile.undoable:
            buttons["Nobody: undo it" if pile.cards else "Undo it"] = partial(self._rule, commands.Undo()), TWO_SEATS
        *boxes, main = places.LOW_BUTTONS.centred_row(len(buttons) + 1, 480, 30)
        for (label, (press, hands)), box in zip(buttons.items(), boxes, strict=True):
            page.button(label, box, press, from_seats=hands, size=40)
        page.button("The dealer was right", main, self._close, hands_free=True, size=40)

    def _draw_racers(self, page: Page, view: TableView, pile: Disputable) -> None:
        """What each did and when. Choosing one gives them the pile."""
        seats = sorted({*pile.racers, pile.seat}, reverse=True)
        for seat, row in zip(seats, RACERS.rows(max(4, len(seats)), 26), strict=False):
            player, report = view.seats[seat].player, pile.reports[seat] if seat < len(pile.reports) else None
            if offered := bool(pile.cards) and seat in pile.others:
                give = partial(self._rule, commands.Overrule(seat, pile.number))
                page.area(f"Give them to {player.name}", row, give, from_seats=TWO_SEATS)
            page.panel(row, BUTTON if offered else SHADOW)
            _, plate, did, said = row.inset(8, 6).columns((36, 250, 200, 290), 8)
            name_plate(page, player, Box.around(plate.centre, plate.w, min(70, plate.h)), 36)
            done = [action for action, is_done in report.ticks if is_done] if report else []
            for action, place in zip(done, did.centred_row(max(1, len(done)), 60), strict=False):
                page.icon(words.action_icon(action), place.fit(1))
            page.text(timing_words(report) or (report.reason if report else ""), said, 30)

    def _rule(self, command: commands.Command) -> None:
        self._send(command)
        self._close()


def _holding(view: TableView, pile: Disputable) -> str:
    names = listed([view.seats[seat].player.name for seat in pile.sharers or (pile.seat,)])
    if not pile.cards:
        return f"{names} had no match"
    won = "the pile" if view.settings.game == "any-deck" else counted(pile.cards, "card")
    return f"{names} {'shared' if pile.sharers else 'took'} {won}. Or give it to…"


def _draw_replay(canvas: Canvas, view: TableView, pile: Disputable, now_s: float) -> None:
    replay, share = pile.replay, looped_share(now_s)
    picture, sound = REPLAY.rows((3, 1), 14)
    canvas.panel(picture, SHADOW, 18)
    if replay and (frame := frame_at(replay, replay.moment_at(share))):
        canvas.picture(frame, picture.inset(6))
    else:
        canvas.label("No picture", picture, 44, palette.MUTED, "camera")
    if replay:
        draw_sound(canvas, sound, replay, [seat.player for seat in view.seats], share)
