"""Where things stand on the game's screen."""

from flipper.table.view import TableView
from flipper.ui import art
from flipper.ui.widgets.box import Box

HEADLINE = Box(300, 4, 1000, 68)
HINT = Box(300, 68, 1000, 36)
CAPTION = Box(300, 70, 1000, 50)
TABLE = Box(24, 112, 1552, 548)
PANEL = Box(24, 116, 1552, 426)  # the table, while there are buttons under it
BUTTONS = Box(24, 574, 1552, 88)
PAIRS = Box(24, 566, 1552, 112)  # Flip Flap Flop: before their owners
CENTRE = Box(24, 116, 1552, 436)
MORE = Box(1400, 36, 180, 62)
SEATS = Box(20, 694, 1560, 192)
SHOW = Box(24, 116, 1552, 634)  # after a game, over buttons at the foot
LOW_BUTTONS = Box(24, 784, 1552, 88)
NOTICE = Box(20, 672, 1560, 62)  # under the cards and the buttons
PILE = Box(222, 14, 56, 78)


def seat_boxes(seats: int) -> list[Box]:
    """By seat. The players see themselves as in a mirror, so seat 0 is on the right."""
    return SEATS.centred_row(seats, 440, 22)[::-1]


def seats_in_play(view: TableView) -> dict[int, Box]:
    """Whoever practises has the row alone."""
    if view.settings.game == "practice":
        return {view.settings.practice_seat: seat_boxes(1)[0]}
    return dict(enumerate(seat_boxes(len(view.seats))))


def stack_box(seat_box: Box) -> Box:
    """Where a seat's cards come from and go to."""
    return Box.around(seat_box.at(0.6, 0.6), 70 * art.CARD_ASPECT, 70)


def card_boxes(count: int, spare_h: float = 0) -> list[Box]:
    """As large as they can be with `spare_h` beneath them, from right to left like the seats."""
    row = TABLE._replace(h=TABLE.h - spare_h).inset(0, 8)
    columns = row.centred_row(count, row.h * art.CARD_ASPECT, 18)
    return [column.fit(art.CARD_ASPECT) for column in columns][::-1]
