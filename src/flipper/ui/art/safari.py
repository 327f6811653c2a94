"""Animals from far away."""

from flipper.ui.art.pen import (
    BROWN,
    COAL,
    COCOA,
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
    SKIN,
    SLATE,
    TAN,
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
    fluff,
    grin,
    group,
    line,
    oval,
    patch,
    place,
    shape,
    smile,
    snout,
    tube,
)


def cobra() -> str:
    return group(
        tube("M40 76 Q88 76 84 40", 10, GREEN),
        box(-68, 62, 136, 30, 15, GREEN),
        box(-50, 42, 100, 27, 13, GREEN),
        shape("M0 -90 C-84 -90 -84 -14 -20 28 L-18 54 Q0 62 18 54 L20 28 C84 -14 84 -90 0 -90Z", FOREST),
        patch("M0 -72 C-62 -72 -62 -18 -8 20 H8 C62 -18 62 -72 0 -72Z", LIME),
        shape("M-20 -30 L-14 55 Q0 60 14 55 L20 -30Z", GOLD, 4),
        line("M-17 10 H17 M-16 25 H16 M-15 40 H15", 3),
        oval(0, -46, 39, 33, GREEN),
        line("M0 -26 V-4 l-8 10 M0 -4 l8 10", 6, RED),
        both(shape("M9 -29 l4 13 l6 -16Z", WHITE, 2.5)),
        smile(-35, 22),
        eyes(17, -58, 13),
        dots(5, FOREST, (-48, 78), (-18, 81), (14, 81), (44, 78)),
    )


def lion() -> str:
    return group(
        fluff(0, 0, 80, 80, 13, "#d9641e"),
        both(disc(43, -46, 17, GOLD), disc(43, -46, 8, BROWN, 0)),
        shape("M0 -56 C70 -56 76 62 0 64 C-76 62 -70 -56 0 -56Z", GOLD),
        oval(0, 32, 32, 24, CREAM, 0),
        eyes(23, -12),
        grin(33, 12),
        snout(14, COCOA),
        both(line("M15 -36 q10 -6 20 1")),
    )


def tiger() -> str:
    return group(
        both(disc(55, -55, 24, ORANGE), disc(55, -55, 12, CREAM, 0)),
        both(shape("M66 -24 L94 10 L84 16 L91 38 L76 42 L74 62 L54 62 L44 76 L20 66Z", WHITE)),
        oval(0, 3, 76, 71, ORANGE),
        both(oval(18, 42, 26, 22, WHITE, 0), patch("M76 -8 L48 4 L76 10Z M72 24 L46 26 L64 40Z", INK)),
        both(patch("M68 -30 L50 -20 L73 -16Z", INK)),
        patch("M-26 -55 Q0 -68 26 -55 Q0 -50 -26 -55Z M-22 -39 Q0 -52 22 -39 Q0 -34 -22 -39Z", INK),
        patch("M-6 -68 H6 L0 -20Z", INK),
        eyes(28, -6, 15),
        snout(26, ROSE),
    )


def elephant() -> str:
    return group(
        both(shape("M30 -50 C80 -100 112 -40 88 10 C76 46 44 40 30 14Z", GREY)),
        both(patch("M44 -42 C76 -70 92 -34 78 2 C70 24 54 22 44 8Z", PINK)),
        oval(0, -14, 52, 56, GREY),
        both(shape("M20 26 Q26 62 52 60 Q38 46 38 20Z", WHITE, 4)),
        tube("M0 20 V56 C0 90 40 86 46 76", 24, GREY),
        oval(0, 6, 24, 20, GREY, 0),
        line("M-7 28 H7 M-7 42 H7 M-6 56 H7", 3),
        eyes(23, -20),
    )


def giraffe() -> str:
    head = (
        both(tube("M14 -55 L20 -82", 8, GOLD), disc(21, -86, 12, BROWN, 6)),
        both(shape("M32 -42 Q52 -72 80 -58 Q66 -26 32 -32Z", GOLD, 7)),
        oval(0, -22, 43, 44, GOLD, 7),
        oval(0, 18, 40, 25, CREAM, 7),
        dots(4, INK, (-12, 9), (12, 9)),
        smile(22, 16),
        eyes(19, -28, 16),
    )
    return group(
        tube("M0 56 V90 M52 56 L56 90", 6, TAN),
        tube("M58 34 Q76 38 76 58", 2, BROWN),
        tube("M-16 54 L-20 90 M36 56 V90", 7, GOLD),
        shape("M-40 -24 L-32 44 Q-28 66 0 66 H40 C72 66 72 22 40 22 H12 Q-4 20 -12 -24Z", GOLD),
        dots(7, BROWN, (-22, -2), (-14, 20), (-18, 44), (6, 36), (28, 34), (48, 44), (22, 54)),
        place(*head, x=-27, y=-38, scale=0.58),
    )


def zebra() -> str:
    return group(
        both(
            shape("M22 -52 Q30 -92 60 -90 Q66 -60 44 -40Z", WHITE),
            patch("M36 -56 Q40 -76 52 -79 Q53 -62 42 -52Z", PINK),
        ),
        shape("M-20 -56 L-22 -86 L-9 -80 L0 -95 L9 -80 L22 -86 L20 -56Z", COAL),
        shape("M0 -64 C70 -64 58 0 38 50 H-38 C-58 0 -70 -64 0 -64Z", WHITE),
        both(patch("M50 -38 L20 -40 L40 -54Z M53 -16 L38 -14 L52 -2Z M50 4 L12 10 L46 19Z M44 26 L8 24 L40 40Z", INK)),
        patch("M-13 -64 H13 L0 -24Z", INK),
        oval(0, 60, 45, 31, SLATE),
        both(oval(17, 52, 5, 7, INK, 0)),
        smile(68, 17),
        eyes(23, -17),
    )


def monkey() -> str:
    return group(
        both(disc(70, 0, 24, BROWN), disc(72, 0, 13, SKIN, 0)),
        shape("M-16 -60 Q-22 -82 -8 -90 L0 -74 Q8 -90 24 -86 L16 -60Z", BROWN),
        oval(0, 4, 67, 72, BROWN),
        both(oval(22, -14, 28, 31, CREAM, 0)),
        oval(0, 34, 49, 34, CREAM, 0),
        eyes(22, -12, 15),
        dots(3.5, INK, (-7, 17), (7, 17)),
        grin(31, 27),
    )


def panda() -> str:
    return group(
        both(disc(57, -52, 27, COAL)),
        oval(0, 8, 82, 71, WHITE),
        both(place(oval(0, 0, 22, 29, COAL, 0), x=33, y=2, turn_deg=-28)),
        eyes(31, -2, 12),
        cheeks(54, 38),
        snout(32),
    )


def hippo() -> str:
    return group(
        both(disc(44, -68, 16, PURPLE), disc(44, -68, 7, PINK, 0)),
        oval(0, -20, 56, 54, PURPLE),
        shape("M-58 40 C-58 104 58 104 58 40Z", PURPLE),
        shape("M-44 46 C-40 86 40 86 44 46Z", WINE, 4),
        both(box(18, 56, 15, 19, 5, WHITE, 3.5)),
        shape("M0 -8 C30 -28 82 -16 80 26 C78 62 30 54 0 54 C-30 54 -78 62 -80 26 C-82 -16 -30 -28 0 -8Z", LILAC),
        both(oval(32, 10, 8, 11, INK, 0)),
        eyes(21, -40),
    )


def rhino() -> str:
    head = (
        shape("M24 -42 Q12 -76 34 -88 Q58 -66 46 -38Z", GREY, 7),
        shape("M-34 -4 Q-32 -36 -16 -48 Q-14 -26 0 -16Z", CREAM, 7),
        shape("M-80 22 Q-100 -36 -72 -92 Q-68 -24 -36 4Z", CREAM, 7),
        shape("M-84 22 C-60 -2 -26 -2 -4 -28 C26 -66 80 -50 78 14 C76 70 30 76 -30 78 C-84 80 -98 46 -84 22Z", GREY, 7),
        line("M-80 54 Q-30 68 -2 46", 6),
        oval(-60, 32, 7, 5, INK, 0),
        oval(34, 32, 12, 8, PINK, 0),
        eye(26, -6, 19, (-0.2, 0.05)),
    )
    return group(
        box(-10, 30, 30, 46, 9, GREY),
        box(52, 30, 30, 46, 9, GREY),
        oval(36, 6, 57, 50, GREY),
        line("M46 -40 Q62 4 46 46"),
        dots(4.5, CREAM, (-1, 68), (11, 68), (61, 68), (73, 68)),
        place(*head, x=-30, y=-8, scale=0.7),
    )


def kangaroo() -> str:
    return group(
        shape("M24 40 Q60 80 95 56 Q76 104 14 82Z", TAN),
        shape("M-32 -28 C-62 20 -62 84 -8 84 C56 84 46 20 4 -32Z", TAN),
        oval(-22, 26, 21, 34, CREAM, 0),
        place(both(place(oval(0, 0, 5, 11, TAN, 3.5), x=10, y=-16, turn_deg=20)), x=-26, y=28),
        disc(-26, 30, 16, TAN, 4),
        dots(3, INK, (-32, 27), (-20, 27), (-26, 34)),
        shape("M-52 40 Q-26 48 0 40 C0 84 -52 84 -52 40Z", CREAM, 4),
        line("M36 50 C20 30 2 52 12 76"),
        tube("M22 85 H-22", 11, TAN),
        tube("M10 -4 Q22 14 4 18", 9, TAN),
        place(both(place(oval(0, 0, 10, 21, TAN), oval(0, 0, 4, 12, PINK, 0), x=20, y=-28, turn_deg=24)), x=-12, y=-47),
        shape(
            "M-12 -66 C26 -66 26 -16 -12 -14 C-40 -12 -66 -16 -66 -30 C-66 -42 -44 -42 -36 -56 Q-28 -66 -12 -66Z", TAN
        ),
        oval(-62, -33, 8, 7, INK, 0),
        line("M-48 -23 q14 4 24 -3", 3.5),
        eye(-12, -43, 12, (-0.2, 0.05)),
    )


def koala() -> str:
    return group(
        both(fluff(60, -34, 31, 33, 9, GREY), disc(62, -32, 19, PINK, 0)),
        oval(0, 14, 66, 61, GREY),
        oval(0, 56, 26, 15, SILVER, 0),
        shape("M0 -8 C20 -8 26 42 0 42 C-26 42 -20 -8 0 -8Z", COAL),
        oval(-5, 6, 3, 7, SLATE, 0),
        eyes(35, 2, 13),
        cheeks(42, 34),
        smile(52, 12),
    )


def camel() -> str:
    return group(
        tube("M-4 40 V86 M62 40 L66 86", 9, BROWN),
        tube("M78 14 Q92 22 90 46", 3, BROWN),
        tube("M-20 40 L-24 88 M46 40 V88", 10, TAN),
        shape(
            "M-64 -44 C-72 20 -50 54 0 54 H50 C86 54 86 14 78 0 C72 -54 42 -54 34 -8 C26 -54 -6 -54 -12 -2"
            " C-30 8 -34 -10 -32 -50Z",
            TAN,
        ),
        shape("M14 -2 Q34 6 54 -2 V30 H14Z", RED, 4),
        line("M19 21 H49", 5, GOLD),
        shape("M-32 -72 Q-20 -90 -10 -80 Q-12 -64 -28 -58Z", TAN),
        shape("M-46 -82 C-14 -82 -16 -34 -46 -32 H-76 C-100 -32 -100 -66 -76 -66 Q-68 -82 -46 -82Z", TAN),
        line("M-88 -44 q16 6 28 -2 M-84 -57 l5 1", 3.5),
        eye(-47, -61, 12, (-0.2, 0.05)),
    )


def crocodile() -> str:
    return group(
        shape("M30 6 L44 -22 L51 -4 L62 -18 L66 -2 L74 -16 L80 20Z", FOREST, 4),
        shape("M0 -4 C40 0 70 24 78 -6 Q82 -30 70 -52 C108 -20 104 60 40 62 H-4Z", GREEN),
        tube("M8 52 V72 H-6 M56 50 V72 H42", 11, GREEN),
        patch("M4 -10 L-76 -20 L-74 30 L4 36Z", WINE),
        shape("M-84 30 l8 -15 l8 15 l9 -16 l9 15 l9 -16 l9 15 l9 -15 l9 15Z", WHITE, 3),
        shape("M-88 -22 l7 17 l9 -14 l7 17 l9 -14 l7 17 l9 -14 l7 17 l9 -14Z", WHITE, 3),
        disc(-12, -46, 16, GREEN),
        shape(
            "M26 46 Q14 52 -10 52 H-72 C-92 52 -96 28 -84 28 L-16 26 C4 24 4 -2 -16 -6 L-88 -22"
            " C-100 -30 -90 -58 -74 -52 Q-66 -50 -64 -42 L-8 -32 C-6 -68 36 -66 34 -30 Q42 -12 40 6",
            GREEN,
        ),
        line("M-72 43 H4", 6, LIME),
        oval(-79, -40, 4, 3.5, INK, 0),
        dots(4, FOREST, (52, 30), (68, 30), (82, 14), (36, 30)),
        eye(-15, -48, 9, (-0.2, 0.05)),
        eye(14, -37, 13, (-0.2, 0.05)),
    )


DRAWINGS = by_name(
    cobra, lion, tiger, elephant, giraffe, zebra, monkey, panda, hippo, rhino, kangaroo, koala, camel, crocodile
)
