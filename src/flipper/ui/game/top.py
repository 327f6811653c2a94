"""The top of the game's screen: what is going on, what the table may do, and the clocks."""

import math
from collections.abc import Callable, Collection

from flipper.events import RAISE_HAND
from flipper.table.view import TableView
from flipper.ui.art import palette
from flipper.ui.game import places
from flipper.ui.game.flips import is_calling
from flipper.ui.widgets import words
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import Canvas
from flipper.ui.widgets.controls import Page
from flipper.words import listed

AT_REST = ("ready", "paused", "over")


def waits_for_device(view: TableView) -> bool:
    return view.phase == "paused" and view.pause == "device"


def draw_top(
    page: Page,
    view: TableView,
    now_s: float,
    signals: Collection[str],
    pause: Callable[[], object],
    title: str,
    caption: str,
) -> None:
    """`title` takes the place of the table's headline. A caption takes the hint's line, or a free one."""
    headline, hint = title or _headline(view), _hint(view, signals)
    page.text(headline, places.HEADLINE, 56, palette.ACCENT)
    if caption and headline and (view.quicker is not None or view.photo_finish or view.unready):
        caption = ""  # these hints say more than the dealer has time to
    if caption and caption != headline:
        page.pill(caption, places.CAPTION if headline else places.HEADLINE.inset(0, 2), 48, palette.INK)
    if hint and not (headline and caption not in ("", headline)):
        page.text(hint, places.HINT, 34)
    elif view.phase == "flip" and not hint and not is_calling(view, now_s):
        for (animal, noise), box in zip(view.wilds.items(), places.HINT.centred_row(2, 240), strict=False):
            box = box.moved(120 * (2 - len(view.wilds)), -16).inset(0, -14)
            page.figure(animal, box._replace(w=box.h))
            page.text(f"{words.action_name(noise)}!", box.moved(box.h + 6, 0), 32, align="left")
    if view.phase not in AT_REST:
        button = Box(20, 16, 76, 76)
        page.area("Pause", button, pause)
        page.panel(button, palette.ACCENT if view.pause else palette.PANEL)
        page.icon("pause", button.inset(12))
    if view.until_s and view.phase == "choosing":
        page.meter(Box(112, 38, 200, 32), (view.until_s - now_s) / max(0.1, view.until_s - view.since_s))
    elif view.time_left_s is not None and view.phase not in ("ready", "over"):
        left = words.minutes(math.ceil(view.time_left_s)) if view.time_left_s > 0 else "Last pile!"
        page.text(left, Box(102, 16, 116, 76), 40 if view.time_left_s > 0 else 30)
    elif view.settings.game == "practice" and view.phase in ("flip", "result"):
        to_go = view.seats[view.settings.practice_seat].stack
        page.text(f"{to_go} to go", Box(112, 16, 200, 76), 40, align="left")
    if view.phase in ("flip", "result") and view.middle and not view.award:
        page.card("back", places.PILE)
        page.pill(str(len(view.middle)), Box.around(places.PILE.at(1, 0.8), 80, 40), 28, palette.PAPER)


def draw_recording_light(canvas: Canvas) -> None:
    canvas.pill("Recording", Box(1360, 6, 230, 44), 26, palette.PAPER, "record")


def _headline(view: TableView) -> str:
    if view.phase == "flip" and view.flip and view.flip.slap_off:
        return f"Slap-off: {' against '.join(view.seats[seat].player.name for seat in view.flip.racers[::-1])}"
    return "Paused" if waits_for_device(view) else view.headline


def _hint(view: TableView, signals: Collection[str]) -> str:
    if view.phase == "dealing":
        return "To say “Wait!”, hold up one hand and keep it still" if RAISE_HAND in signals else "Space pauses"
    if view.unready:
        return f"Waiting for {listed([view.seats[seat].player.name for seat in view.unready])}"
    if view.phase == "flip" and view.pause == "asked":
        asker = "" if view.pause_seat is None else f"{view.seats[view.pause_seat].player.name} says: Wait! "
        return f"{asker}Stopping after this flip"
    if view.phase == "flip" and view.centre and view.flip and view.flip.call_s is None and not view.flip.slap_off:
        return "Any more?"
    return view.hint
