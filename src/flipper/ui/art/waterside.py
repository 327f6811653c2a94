"""Animals of the pond and the sea."""

from flipper.ui.art.pen import (
    BLUE,
    CREAM,
    FOREST,
    GOLD,
    GREEN,
    GREY,
    INK,
    LILAC,
    LIME,
    ORANGE,
    PINK,
    PURPLE,
    RED,
    ROSE,
    SILVER,
    SKY,
    WHITE,
    WINE,
    both,
    box,
    by_name,
    cheeks,
    disc,
    dots,
    eye,
    eyes,
    grin,
    group,
    line,
    oval,
    patch,
    place,
    shape,
    smile,
    tube,
)


def _bubbles(x: float, y: float) -> str:
    return disc(x, y, 7, SKY, 3) + disc(x + 10, y - 21, 10, SKY, 3)


def frog() -> str:
    return group(
        both(place(oval(0, 0, 19, 32, GREEN), x=60, y=52, turn_deg=32)),
        oval(0, 46, 46, 38, GREEN),
        oval(0, 54, 27, 26, LIME, 0),
        both(shape("M46 72 L22 88 L42 86 L52 94 L62 85 L84 86Z", GREEN)),
        shape(
            "M0 -52 H14 C16 -94 72 -90 68 -42 C100 0 60 34 0 34 C-60 34 -100 0 -68 -42 C-72 -90 -16 -94 -14 -52Z", GREEN
        ),
        eyes(41, -53, 17),
        cheeks(58, -10),
        dots(3, INK, (-8, -28), (8, -28)),
        grin(-14, 36),
    )


def turtle() -> str:
    return group(
        shape("M70 34 L94 54 L62 50Z", LIME),
        box(-30, 30, 28, 42, 13, LIME),
        box(38, 30, 28, 42, 13, LIME),
        tube("M-30 30 Q-60 26 -62 -6", 22, LIME),
        shape("M-42 30 C-42 -78 82 -78 82 30Z", FOREST),
        shape("M4 -26 H36 L47 -4 L36 16 H4 L-7 -4Z", GREEN, 4),
        line("M4 -26 L-6 -43 M36 -26 L46 -43 M47 -4 H76 M-7 -4 H-36 M4 16 L-2 30 M36 16 L42 30"),
        box(-48, 26, 136, 17, 8, GOLD),
        oval(-62, -22, 33, 31, LIME),
        eyes(14, -30, 11, x=-63),
        smile(-10, 13, x=-63),
    )


def whale() -> str:
    return group(
        tube("M-26 -36 V-62 C-28 -86 -54 -86 -58 -68 M-26 -62 C-24 -86 2 -86 6 -68", 7, SKY),
        shape(
            "M-94 22 C-94 -56 10 -56 36 4 Q58 24 62 -14 Q38 -24 40 -52 Q62 -50 69 -34 Q78 -52 96 -52"
            " Q98 -24 80 -12 C84 50 40 78 -20 78 Q-94 78 -94 22Z",
            BLUE,
        ),
        shape("M-93 34 Q-50 54 -14 36 Q0 62 24 71 C-20 84 -86 82 -93 34Z", SKY, 4),
        line("M-66 46 q4 16 14 26 M-44 48 q2 14 10 26", 3),
        shape("M8 42 Q12 74 42 80 Q46 56 32 38", BLUE),
        eye(-34, 8, 15, (-0.2, 0.05)),
        oval(-6, 22, 9, 6, PINK, 0),
    )


def shark() -> str:
    skin = "#7896b8"
    body = "M-96 -6 C-50 -60 30 -52 64 -6 Q72 -40 95 -52 Q84 4 94 48 Q74 40 64 18 C20 76 -70 66 -96 -6Z"
    return group(
        shape("M-22 -38 Q-4 -80 32 -86 Q20 -56 32 -26Z", skin),
        patch(body, skin),
        patch("M-93 2 Q-20 6 56 27 C10 72 -66 64 -93 2Z", WHITE),
        line(body, 5),
        shape("M-78 12 Q-44 20 -10 10 C-14 54 -60 50 -78 12Z", WINE, 4),
        shape("M-76 13 l10 16 l6 -13 l9 16 l7 -15 l9 15 l6 -17 l9 13 l8 -17 Q-44 20 -76 13Z", WHITE, 2.5),
        shape("M6 34 Q14 70 44 78 Q44 50 34 28", skin),
        line("M8 -14 q6 11 0 22 M21 -12 q5 10 0 19", 3.5),
        eye(-34, -15, 14, (-0.2, 0.05)),
    )


def octopus() -> str:
    return group(
        both(
            tube("M34 4 C66 24 92 6 82 -20", 14, PURPLE),
            tube("M32 16 C50 48 84 58 87 34", 14, PURPLE),
            tube("M22 20 C30 66 54 88 70 72", 14, PURPLE),
            tube("M10 20 C6 60 10 90 30 84", 14, PURPLE),
        ),
        shape("M0 -90 C76 -90 68 34 0 34 C-68 34 -76 -90 0 -90Z", PURPLE),
        dots(6, LILAC, (-24, -66), (-6, -74), (-36, -52)),
        eyes(22, -26, 15),
        grin(2, 15),
    )


def crab() -> str:
    return group(
        both(
            tube("M50 32 Q80 26 90 46 M48 46 Q72 46 78 68 M36 56 Q56 62 56 82", 6, RED),
            tube("M48 16 Q74 6 68 -24", 9, RED),
            shape("M66 -16 C32 -22 32 -70 56 -80 L66 -48 L82 -78 C104 -60 98 -18 66 -16Z", RED),
            tube("M18 0 V-20", 6, RED),
        ),
        oval(0, 30, 62, 40, RED),
        eyes(18, -26, 15),
        cheeks(40, 24),
        grin(24, 22),
    )


def fish() -> str:
    return group(
        shape("M44 4 Q64 -40 94 -42 Q80 6 94 52 Q64 50 44 10Z", GOLD),
        shape("M-36 -38 Q-6 -86 38 -62 L30 -22Z M-14 50 Q4 84 34 72 L26 36Z", GOLD),
        shape("M-88 8 C-64 -66 34 -62 60 6 C34 72 -64 78 -88 8Z", ORANGE),
        line("M14 -28 q14 10 2 22 q14 12 0 24 q12 10 -2 20 M34 -12 q12 9 1 18 q10 9 -2 18", 4, CREAM),
        shape("M-22 14 Q4 2 8 20 Q2 42 -22 26", GOLD, 4),
        line("M-80 24 q16 10 28 -2"),
        eye(-46, -6, 16, (-0.2, 0.05)),
        _bubbles(-80, -48),
    )


def snail() -> str:
    return group(
        tube("M-70 -10 L-78 -46 M-50 -10 L-44 -48", 5, GOLD),
        shape("M-86 2 C-86 -30 -34 -30 -34 2 V40 Q50 40 96 74 H-44 C-84 74 -86 40 -86 2Z", GOLD),
        disc(24, 2, 58, ROSE),
        line("M24 4 C34 -6 12 -18 4 0 C-4 26 40 34 48 6 C56 -38 -8 -48 -16 -2 C-20 30 4 52 34 58", 6),
        eye(-79, -54, 14),
        eye(-43, -56, 14),
        grin(4, 14, x=-60),
    )


def seal() -> str:
    return group(
        shape("M60 60 Q52 30 58 10 Q74 16 76 32 Q84 20 97 22 Q94 56 72 72Z", GREY),
        shape("M-62 0 C-78 50 -56 86 0 86 Q60 86 78 52 Q30 56 10 -6Z", GREY),
        oval(-32, 54, 23, 27, SILVER, 0),
        shape("M-60 56 Q-84 68 -90 88 Q-60 94 -46 76 M-8 58 Q-4 90 32 92 Q28 70 14 54", GREY),
        place(
            place(disc(0, 0, 24, RED), shape("M0 -24 Q-22 0 0 24 Q22 0 0 -24Z", GOLD, 3.5), y=-60, turn_deg=30),
            oval(0, 0, 44, 38, GREY),
            both(disc(11, 17, 13, WHITE, 3.5), line("M22 14 l34 -5 M22 22 l32 6", 3)),
            oval(0, 8, 8, 6, INK, 0),
            eyes(19, -10, 11),
            x=-27,
            y=-11,
        ),
    )


def starfish() -> str:
    return group(
        shape(
            "M-12 -80 Q0 -102 12 -80 L30 -34 L80 -32 Q104 -26 86 -10 L48 22 L62 70 Q64 94 42 82 L0 54 L-42 82"
            " Q-64 94 -62 70 L-48 22 L-86 -10 Q-104 -26 -80 -32 L-30 -34Z",
            "#ff7f66",
        ),
        dots(4.5, CREAM, (0, -70), (0, -54), (0, -38)),
        both(dots(4.5, CREAM, (74, -20), (59, -14), (45, -8), (47, 66), (38, 53), (29, 41))),
        eyes(18, -6, 13),
        grin(17, 14),
    )


def jellyfish() -> str:
    return group(
        both(tube("M48 6 C72 34 40 48 64 78", 5, LILAC), tube("M24 6 C44 36 10 56 34 88", 7, SKY)),
        tube("M0 6 C12 36 -12 56 0 90", 5, LILAC),
        shape("M-74 2 C-84 -116 84 -116 74 2 Q62 26 44 8 Q30 28 15 10 Q0 28 -15 10 Q-30 28 -44 8 Q-62 26 -74 2Z", PINK),
        line("M-50 -46 Q-42 -68 -20 -73", 7, WHITE),
        eyes(23, -34),
        cheeks(48, -14, ROSE),
        smile(-10, 13),
    )


DRAWINGS = by_name(frog, turtle, whale, shark, octopus, crab, fish, snail, seal, starfish, jellyfish)
