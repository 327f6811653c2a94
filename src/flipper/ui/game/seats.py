"""The row of seats: each player's live picture, their cards, and how they fared."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from flipper.events import Frame
from flipper.profile import Player, Profile
from flipper.sight.view import SightView
from flipper.table.happenings import Awarded
from flipper.table.view import Report, SeatView, TableView
from flipper.ui import art
from flipper.ui.art import palette
from flipper.ui.art.palette import Colour
from flipper.ui.game import places
from flipper.ui.widgets import words
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import SHADOW, Canvas, colour_of, ink_on, mix
from flipper.ui.widgets.marks import draw_ring
from flipper.words import counted

DRIFT = 0.06  # how far a face may move, as a share of the picture's height, before its portrait follows
BUBBLE_H = 108
_UNREADY = {"turned_away": "Look at me!", "pursed": "Lips at rest!"}
_UNCLEAR_WINS = {
    "close_call": "close call!",
    "picked": "you all agree",
    "overruled": "you all agree",
    "shared": "shared!",
}


@dataclass(frozen=True)
class Portraits:
    """Finds each seat in the camera's picture."""

    frame: Frame | None
    profile: Profile
    sight: SightView | None = None
    tops: dict[int, float] = field(default_factory=dict)  # by seat; keep it between frames for a steady picture

    def raised(self, seat: int) -> float:
        return self.sight.seats[seat].raised if self.sight and seat < len(self.sight.seats) else 0.0

    def span(self, seat: int) -> Box:
        """The seat's whole column of the picture."""
        seats = self.profile.seats
        left, right = seat / seats, (seat + 1) / seats
        if self.sight and len(self.sight.seats) == seats:
            left, right = self.sight.seats[seat].span
        elif len(self.profile.room.seats) == seats:
            left, right = self.profile.room.seats[seat]
        return Box(left, 0, max(0.02, right - left), 1)

    def draw(self, canvas: Canvas, seat: int, box: Box) -> bool:
        """Fills the box with the seat's live picture, the face near the top. Returns whether there is a picture."""
        if self.frame is None:
            return False
        height, width = self.frame.pixels.shape[:2]
        part = self.span(seat).fit(box.w / box.h * height / width)
        if self.sight and seat < len(self.sight.seats) and (face := self.sight.seats[seat].face):
            wanted = face[1] - 0.1
            self.tops[seat] = min(max(self.tops.get(seat, wanted), wanted - DRIFT), wanted + DRIFT)
        part = part._replace(y=min(max(0, self.tops.get(seat, part.y)), 1 - part.h))
        canvas.picture(self.frame, box, part)
        return True


def draw_seat(
    canvas: Canvas, box: Box, seat: int, view: SeatView, portraits: Portraits, *, count: str, keys: Mapping[str, str]
) -> None:
    """`count` is the score to show. `keys` are the seat's own, by action."""
    player = view.player
    colour = mix(colour_of(player), palette.BACKGROUND, 0.65 if view.out else 0)
    canvas.panel(box, colour, 18)
    inside = box.inset(8)
    if keys:
        inside, strip = inside.rows((2, 1), 6)
        _draw_keys(canvas, strip, keys)
    picture, side = inside.columns((min(170, box.w * 0.42), box.w - min(170, box.w * 0.42)), 8)
    if portraits.draw(canvas, seat, picture):
        canvas.avatar(player, Box(picture.x - 16, picture.y - 20, 68, 68))
    else:
        canvas.avatar(player, picture)
    if (raised := portraits.raised(seat)) > 0.1:
        draw_ring(canvas, (picture.centre[0], picture.bottom - 52), 52, raised)
    notes = _notes(view)
    if not (count or notes):
        canvas.text(player.name, side, 48, ink_on(colour))
        return
    name, rest = side.moved(0, -2).rows((1, 2.2), 2)
    canvas.text(player.name, name, 40, ink_on(colour))
    canvas.panel(rest.moved(0, 2), SHADOW, 14)
    score, under = rest.inset(6, 3).moved(0, 2).rows((3 * bool(count), 2 * bool(notes)))
    if view.out:
        canvas.text("Out", score, 52, palette.MUTED)
    elif count:
        card_h = min(54, score.h * 0.85)
        taken = canvas.text(count, Box(score.x + card_h * 0.85, score.y, score.w - card_h * 0.85, score.h), 72)
        canvas.card("back", Box.around((taken.x - card_h * 0.5, score.centre[1]), card_h * art.CARD_ASPECT, card_h))
    for (icon, said), place in zip(notes, under.columns(len(notes)), strict=True):
        canvas.label(said, place, 26, palette.ACCENT, icon if place.w > 160 else None)


def _notes(view: SeatView) -> list[tuple[str | None, str]]:
    notes: list[tuple[str | None, str]] = [(None, counted(view.sets, "set"))] if view.sets else []
    if view.handicap_s >= 0.005:
        notes.append(("clock", f"+{words.seconds(view.handicap_s)}"))
    return notes


def _draw_keys(canvas: Canvas, box: Box, keys: Mapping[str, str]) -> None:
    for (action, key), place in zip(keys.items(), box.columns(len(keys), 4), strict=True):
        canvas.panel(place, SHADOW, 10)
        icon, letter = place.inset(2).rows(2) if place.w < 72 else place.inset(3).centred_row(2, 46)
        canvas.icon(words.action_icon(action), icon.fit(1))
        canvas.text(key, letter, 34)


def draw_news(canvas: Canvas, view: TableView, now_s: float) -> None:
    """On each seat: how it fared, or why it cannot race just now."""
    awards = {award.seat: award for award in view.shares or (view.award,) if award}
    for seat, box in places.seats_in_play(view).items():
        seated = view.seats[seat]
        report = seated.report or Report()
        if why := view.unready.get(seat):
            _draw_flag(canvas, box, _UNREADY[why], palette.ACCENT, "clock")
        elif view.judged and view.judged.result != "right":
            continue  # a tick for the call would contradict the cross on the cards
        elif view.phase == "result":
            over = box.moved(0, BUBBLE_H + 72) if view.settings.game == "flip-flap-flop" else box  # clear of the pairs
            _draw_bubble(canvas, over, report, awards.get(seat), by_head_start=view.quicker is not None)
        elif seated.locked_until_s is not None and now_s < seated.locked_until_s:
            _draw_barred(canvas, box, report.reason or "wait")
        elif seated.sits_out and view.phase == "flip":
            said = "sits out this round" if seated.sits_out == 1 else f"sits out {seated.sits_out} rounds"
            _draw_flag(canvas, box, said, palette.BAD, "lock")


def _draw_bubble(canvas: Canvas, seat_box: Box, report: Report, award: Awarded | None, *, by_head_start: bool) -> None:
    """Over a seat after a race: a tick for each action done, the time, and the margin or the reason for the loss.

    `award` is for the seat that won it.
    """
    said = report.reason
    if award:
        margin_s = award.margin_s or 0
        said = _UNCLEAR_WINS.get(award.how, f"first by {words.seconds(margin_s)}" if margin_s >= 0.005 else "first!")
        said = "by a head start" if by_head_start else said
    if not (said or report.ticks or report.time_s is not None):
        return
    colour = palette.GOOD if award else palette.PAPER
    box = Box.around((seat_box.centre[0], seat_box.y - 10 - BUBBLE_H / 2), min(380, seat_box.w - 8), BUBBLE_H)
    x, y = box.at(0.5, 1)
    canvas.panel(box, colour, 20, palette.INK)
    canvas.polygon([(x - 18, y - 2), (x + 18, y - 2), (x, y + 18)], colour)
    inside = box.inset(10, 3)
    top, bottom = inside.rows((6, 5)) if said else (inside.inset(0, 18), inside)
    if not report.ticks and report.time_s is None:
        bottom = inside
    time_w = 0 if report.time_s is None else min(160, top.w * 0.5)
    side = min(top.h, (top.w - time_w) / max(1, len(report.ticks)) / 1.25)
    row = Box.around(top.centre, side * 1.25 * len(report.ticks) + time_w, side)
    for index, (action, done) in enumerate(report.ticks):
        place = Box(row.x + index * side * 1.25, row.y, side, side)
        canvas.icon(words.action_icon(action), place)
        canvas.icon("tick" if done else "cross", Box.around(place.at(0.92, 0.74), side * 0.58, side * 0.58))
    if report.time_s is not None:
        canvas.text(words.seconds(report.time_s), Box(row.right - time_w, top.y, time_w, top.h), 42, palette.INK)
    if said:
        canvas.text(said, bottom, 36, palette.INK)


def _draw_flag(canvas: Canvas, seat_box: Box, said: str, colour: Colour, icon: str) -> None:
    """Across the foot of a seat."""
    canvas.pill(said, Box(seat_box.x - 8, seat_box.bottom - 40, seat_box.w + 16, 48), 28, colour, icon)


def _draw_barred(canvas: Canvas, seat_box: Box, reason: str) -> None:
    """On a seat whose actions do not count just now. It covers no card, for the others are still racing."""
    box = Box(seat_box.x - 4, seat_box.y - 26, seat_box.w + 8, 92)
    canvas.panel(box, palette.BAD, 20, palette.INK)
    canvas.label(reason, box.inset(10, 4), 38, palette.INK, "lock")


def name_plate(canvas: Canvas, player: Player, box: Box, size: float = 36) -> None:
    """A player's animal and name, on their colour."""
    colour = colour_of(player)
    canvas.panel(box, colour, box.h / 2)
    canvas.avatar(player, box._replace(w=box.h))
    canvas.text(player.name, Box(box.x + box.h, box.y, box.w - box.h * 1.3, box.h), size, ink_on(colour))
