"""Three ways to sit, each seen from behind the players, with what the camera sees lit. They are half again as wide."""

from flipper.ui.art.pen import (
    BLUE,
    BROWN,
    COAL,
    COCOA,
    CREAM,
    GOLD,
    GREEN,
    LIME,
    ORANGE,
    PURPLE,
    RED,
    SILVER,
    SKIN,
    SKY,
    SLATE,
    TAN,
    TEAL,
    both,
    box,
    burst,
    by_name,
    disc,
    group,
    line,
    patch,
    place,
    shape,
    tube,
)

ASPECT = 1.5
_PLAYERS = ((RED, COCOA), (BLUE, GOLD), (GREEN, COAL), (PURPLE, ORANGE))  # shirt and hair


def _back_view(shirt: str, hair: str) -> str:
    return group(
        both(tube("M26 20 L33 -8 L29 -22", 8, shirt), disc(28, -29, 8, SKIN, 4)),
        shape("M-32 32 C-38 -4 38 -4 32 32 Q0 48 -32 32Z", shirt),
        both(disc(19, -6, 5, SKIN, 3)),
        disc(0, -8, 19, hair),
        line("M-6 -14 q6 -6 12 0", 2.5),
    )


def _players(*places: tuple[float, float, float]) -> str:
    """Each place is x, y and a turn in degrees."""
    seated = zip(places, _PLAYERS, strict=True)
    return group(*(place(_back_view(*look), x=x, y=y, turn_deg=turn, scale=0.78) for (x, y, turn), look in seated))


def _screen(half_width: float, height: float) -> str:
    """It stands on y = 0."""
    return group(
        box(-half_width, -height, 2 * half_width, height, 5, COAL, 3.5),
        box(5 - half_width, 7 - height, 2 * half_width - 10, height - 12, 2, SKY, 0),
        place(burst(5, height * 0.28, height * 0.13, GOLD, 2), y=1 - height / 2),
    )


def _laptop(y: float) -> str:
    keys = shape("M-27 0 H27 L36 15 H-36Z", SILVER, 3.5) + line("M-23 5 H23 M-27 10 H27", 2.5, SLATE)
    return place(keys, _screen(28, 38), disc(0, -36, 4.5, LIME, 2), y=y)


def _view(from_y: float, half_width: float, to_y: float) -> str:
    return f'<g opacity="0.4">{patch(f"M0 {from_y} L{half_width} {to_y} H{-half_width}Z", CREAM)}</g>'


def table() -> str:
    stool = both(tube("M24 -38 L30 -18", 5, BROWN)) + box(-44, -52, 88, 16, 7, BROWN, 3.5)
    return group(
        box(-142, 4, 284, 52, 8, TAN),
        stool,
        _view(-62, 146, 56),
        _laptop(-57),
        _players((-102, 62, 0), (-34, 62, 0), (34, 62, 0), (102, 62, 0)),
    )


def table_end() -> str:
    books = box(-40, -46, 80, 10, 2, RED, 3) + box(-43, -36, 86, 10, 2, TEAL, 3)
    return group(
        shape("M-58 -52 H58 L80 54 H-80Z", TAN),
        _view(-62, 146, 44),
        books,
        _laptop(-57),
        _players((-100, 10, 62), (-42, 62, 14), (42, 62, -14), (100, 10, -62)),
    )


def sofa() -> str:
    return group(
        box(-74, -42, 148, 14, 3, BROWN, 3.5),
        place(_screen(52, 52), y=-44),
        box(-104, -2, 208, 30, 8, TAN),
        _view(-34, 146, 40),
        box(-12, -43, 24, 14, 5, COAL, 3),
        disc(0, -36, 4.5, LIME, 2),
        box(-132, 40, 264, 46, 12, TEAL),
        _players((-93, 50, 8), (-31, 50, 0), (31, 50, 0), (93, 50, -8)),
        box(-134, 70, 268, 24, 11, TEAL),
        both(box(122, 38, 22, 56, 10, TEAL)),
    )


DRAWINGS = by_name(table, table_end, sofa)
