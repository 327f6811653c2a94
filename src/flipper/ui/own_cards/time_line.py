"""What each seat just did, in order, and who was first to do each action."""

from collections.abc import Sequence

from flipper.events import Deed
from flipper.profile import Player
from flipper.ui.art import palette
from flipper.ui.game.seats import name_plate
from flipper.ui.widgets import words
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import SHADOW, Canvas, colour_of

LEAST_SPAN_S = 1.0
TOO_CLOSE_S = 0.03  # lone deeds are given to seats one by one, which is less sure than a verdict


def firsts(deeds: Sequence[Deed]) -> dict[str, int | None]:
    """By action: the seat that did it first, or None where the dealer cannot tell."""
    found: dict[str, int | None] = {}
    for action in dict.fromkeys(deed.action for deed in deeds):
        first, *later = (deed for deed in deeds if deed.action == action)
        found[action] = None if later and later[0].t - first.t < TOO_CLOSE_S else first.seat
    return found


def draw_time_line(canvas: Canvas, box: Box, deeds: Sequence[Deed], players: Sequence[Player]) -> None:
    canvas.panel(box, SHADOW)
    if not deeds:
        canvas.text("What you do will show here", box, 44, palette.MUTED)
        return
    lanes_box, named = box.inset(16, 10).rows((4, 1), 8)
    seats: list[int | None] = [*reversed(range(len(players))), *([None] * any(deed.seat is None for deed in deeds))]
    span_s = max(LEAST_SPAN_S, deeds[-1].t - deeds[0].t)
    for seat, lane in zip(seats, lanes_box.rows(len(seats), 6), strict=True):
        lane = Box.around(lane.centre, lane.w, min(lane.h, 76))
        plate, track = lane.columns((230, lane.w - 290), 60)
        track = track._replace(w=track.w - 130)
        if seat is None:
            canvas.text("Not sure who", plate, 30, palette.MUTED)
        else:
            name_plate(canvas, players[seat], plate, 32)
        canvas.lines(
            [track.at(0, 0.5), track.at(1, 0.5)], palette.MUTED if seat is None else colour_of(players[seat]), 5
        )
        own = [deed for deed in deeds if deed.seat == seat]
        for deed in own:
            centre = track.at((deed.t - deeds[0].t) / span_s, 0.5)
            canvas.disc(centre, lane.h * 0.52, palette.PAPER)
            canvas.icon(words.action_icon(deed.action), Box.around(centre, lane.h * 0.9, lane.h * 0.9))
        if own:
            place = Box(track.right + lane.h * 0.6, lane.y, 130 - lane.h * 0.6, lane.h)
            canvas.text(f"+{own[-1].t - deeds[0].t:.2f}", place, 26, palette.MUTED)
    by_action = firsts(deeds)
    for (action, seat), place in zip(by_action.items(), named.centred_row(len(by_action), 480, 12), strict=True):
        who = "not sure" if seat is None else players[seat].name
        canvas.label(
            f"First {words.action_name(action).lower()}: {who}", place, 34, palette.ACCENT, words.action_icon(action)
        )
