"""The eight faces of Flip Flap Flop: one furry monster in eight moods.

No two share their eyes or their mouth, so that either is enough to tell them apart on a small card.
"""

from flipper.ui.art.pen import (
    BLUE,
    GOLD,
    INK,
    RED,
    WHITE,
    Drawing,
    both,
    box,
    disc,
    eye,
    fluff,
    grin,
    group,
    line,
    oval,
    place,
    shape,
)


def _head(*features: str) -> str:
    return group(
        both(shape("M26 -66 Q46 -74 50 -96 Q80 -78 62 -48Z", GOLD)),
        fluff(0, 9, 88, 80, 17, "#cfb0ff"),
        place(*features, y=10, scale=0.92),
    )


def laughing() -> str:
    return _head(both(line("M18 -20 Q38 -56 60 -20", 11)), grin(12, 58))


def sad() -> str:
    return _head(
        both(line("M16 -58 L60 -38", 9), disc(36, -18, 12, INK, 0)),
        both(shape("M56 -8 C20 44 92 44 56 -8Z", BLUE, 4)),
        line("M-38 66 Q0 14 38 66", 11),
    )


def angry() -> str:
    return _head(
        both(
            shape("M14 -22 L62 -42 C70 8 16 12 14 -22Z", WHITE), disc(35, -18, 10, INK, 0), line("M9 -24 L66 -50", 14)
        ),
        box(-52, 26, 104, 40, 14, WHITE, 7),
        line("M-50 46 H50 M-26 28 V64 M0 28 V64 M26 28 V64", 4.5),
    )


def astonished() -> str:
    return _head(both(disc(37, -28, 29, WHITE, 6), disc(37, -28, 9, INK, 0)), oval(0, 48, 23, 32, INK))


def sleepy() -> str:
    return _head(
        both(line("M16 -12 Q40 14 66 -12", 10)),
        oval(0, 50, 11, 8, INK),
        line("M10 -62 h26 l-26 26 h26 M-28 -54 h18 l-18 18 h18", 8),
    )


def cheeky() -> str:
    return _head(
        eye(-36, -24, 24),
        line("M62 -40 L22 -22 L62 -8", 11),
        shape("M-16 36 V60 C-16 88 38 88 38 60 V30Z", RED, 6),
        line("M11 40 V64", 5),
        line("M-50 24 Q0 50 54 20", 10),
    )


def smitten() -> str:
    heart = shape("M0 28 C-58 -10 -18 -44 0 -16 C18 -44 58 -10 0 28Z", RED)
    return _head(both(place(heart, x=40, y=-20)), line("M-34 40 Q0 78 34 40", 11))


def dizzy() -> str:
    return _head(
        both(line("M20 -44 L58 -6 M58 -44 L20 -6", 11)),
        line("M-56 48 q14 -26 28 0 t28 0 t28 0 t28 0", 10),
    )


DRAWINGS: dict[str, Drawing] = {
    f"face_{number}": mood
    for number, mood in enumerate((laughing, sad, angry, astonished, sleepy, cheeky, smitten, dizzy))
}
