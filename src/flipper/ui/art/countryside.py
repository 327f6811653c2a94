"""Animals of the farm, the house and the wood."""

from flipper.ui.art.pen import (
    BROWN,
    COAL,
    COCOA,
    CREAM,
    GOLD,
    GREY,
    INK,
    LIME,
    ORANGE,
    PINK,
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
    burst,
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
    whiskers,
)


def bear() -> str:
    return group(
        both(disc(55, -53, 25, BROWN), disc(55, -53, 13, TAN, 0)),
        oval(0, 8, 78, 72, BROWN),
        oval(0, 38, 36, 31, CREAM, 0),
        eyes(29, -9),
        grin(44, 12),
        place(snout(0), y=23, scale=1.2),
    )


def fox() -> str:
    head = "M0 -50 C50 -50 66 -20 92 18 Q56 62 0 80 Q-56 62 -92 18 C-66 -20 -50 -50 0 -50Z"
    return group(
        both(
            shape("M16 -44 Q40 -84 70 -90 Q82 -50 64 -14Z", ORANGE),
            patch("M36 -44 Q46 -66 62 -73 Q66 -50 58 -30Z", COCOA),
        ),
        patch(head, ORANGE),
        both(patch("M92 18 Q56 62 0 80 V58 C14 14 50 6 92 18Z", WHITE)),
        line(head, 5),
        eyes(29, -2),
        snout(46),
    )


def rabbit() -> str:
    return group(
        both(place(oval(0, 0, 18, 47, WHITE), oval(0, 0, 8, 33, PINK, 0), x=30, y=-47, turn_deg=12)),
        shape("M0 -20 C70 -20 90 90 0 90 C-90 90 -70 -20 0 -20Z", WHITE),
        cheeks(40, 52),
        both(shape("M0 56 Q3 66 10 66 V79 H0Z", WHITE, 3)),
        eyes(24, 22),
        snout(43, ROSE),
        whiskers(46, 52),
    )


def mouse() -> str:
    return group(
        tube("M24 78 C70 92 92 70 78 52 Q68 38 88 30", 3, PINK),
        oval(0, 58, 32, 31, GREY),
        oval(0, 64, 18, 18, SILVER, 0),
        both(oval(22, 88, 14, 7, PINK, 4), disc(52, -54, 37, GREY), disc(52, -54, 25, PINK, 0)),
        shape("M0 -52 C66 -52 66 24 0 48 C-66 24 -66 -52 0 -52Z", GREY),
        eyes(19, -14, 13),
        whiskers(24, 18),
        smile(27, 13),
        disc(0, 15, 9, ROSE, 4),
    )


def cat() -> str:
    return group(
        both(shape("M18 -48 L68 -84 Q80 -50 70 -10Z", SLATE), patch("M38 -46 L62 -65 Q67 -48 64 -28Z", PINK)),
        oval(0, 10, 79, 66, SLATE),
        patch("M0 -14 C10 20 44 26 42 50 C36 80 -36 80 -42 50 C-44 26 -10 20 0 -14Z", WHITE),
        line("M0 -50 V-32 M-17 -48 l3 14 M17 -48 l-3 14", 6, COAL),
        both(oval(32, -2, 18, 19, LIME, 3.5), oval(31, -1, 7, 14, INK, 0)),
        dots(3.5, WHITE, (-35, -8), (27, -8)),
        snout(29, ROSE),
        whiskers(50, 34),
    )


def dog() -> str:
    return group(
        box(-42, 56, 84, 26, 10, RED),
        shape("M0 -74 C76 -74 78 68 0 68 C-78 68 -76 -74 0 -74Z", CREAM),
        oval(26, -20, 24, 28, TAN, 0),
        both(shape("M36 -66 C76 -84 104 -10 88 20 C74 44 52 10 50 -24Z", BROWN)),
        eyes(23, -18),
        shape("M-13 40 V56 C-13 76 13 76 13 56 V40 L0 32Z", ROSE, 4),
        line("M0 42 V56", 3),
        place(snout(0), y=12, scale=1.5),
        disc(0, 86, 9, GOLD, 4),
    )


def pig() -> str:
    return group(
        both(shape("M22 -56 Q54 -90 84 -72 Q88 -42 64 -22Z", ROSE)),
        oval(0, 8, 79, 71, PINK),
        cheeks(54, 26, ROSE),
        oval(0, 24, 31, 22, ROSE),
        both(oval(11, 24, 5, 8, WINE, 0)),
        eyes(30, -16),
        smile(55, 16),
    )


def cow() -> str:
    head = "M0 -64 C66 -64 58 0 54 44 H-54 C-58 0 -66 -64 0 -64Z"
    return group(
        both(shape("M24 -60 Q50 -62 52 -92 Q78 -60 42 -42Z", GOLD)),
        both(shape("M48 -36 Q78 -52 96 -26 Q76 0 48 -14Z", COAL), oval(72, -25, 12, 6, PINK, 0)),
        patch(head, WHITE),
        patch("M10 -64 C56 -60 57 -24 55 8 C10 16 -4 -24 10 -64Z M-54 -22 Q-24 -32 -26 -60 Q-50 -52 -54 -22Z", COAL),
        line(head, 5),
        oval(0, 48, 64, 38, PINK),
        both(oval(24, 38, 7, 9, WINE, 0)),
        smile(60, 21),
        eyes(24, -16),
    )


def sheep() -> str:
    return group(
        both(tube("M26 56 V88", 9, SLATE)),
        fluff(0, -6, 78, 70, 13, WHITE),
        both(place(oval(0, 0, 24, 11, SLATE), oval(3, 0, 13, 4, PINK, 0), x=52, y=-10, turn_deg=22)),
        shape("M0 -46 C60 -46 44 54 0 54 C-44 54 -60 -46 0 -46Z", SLATE),
        fluff(0, -46, 32, 16, 8, WHITE),
        eyes(18, -6, 13),
        place(snout(0, PINK), y=23, scale=0.8),
    )


def horse() -> str:
    return group(
        shape("M0 -70 C60 -84 84 -34 80 -10 L94 6 L86 22 L97 46 L86 52 L90 72 H50Z", COCOA),
        shape("M-4 -50 Q-6 -82 16 -94 Q32 -72 24 -46Z", BROWN),
        shape("M-10 -60 C50 -76 72 10 74 76 Q36 104 -8 82 Q8 56 -2 26 L-46 48 C-84 62 -106 16 -78 -6Z", BROWN),
        shape("M-68 -14 Q-36 6 -38 44 C-80 68 -108 16 -78 -6Z", CREAM),
        line("M-2 26 Q22 18 26 -2 M-78 36 Q-60 40 -50 26"),
        shape("M18 -62 C-6 -82 -40 -64 -42 -38 Q-26 -50 -20 -44 Q0 -46 18 -62Z", COCOA),
        oval(-72, 11, 5, 7, INK, 0),
        eye(-6, -20, 15, (-0.2, 0.05)),
    )


def goat() -> str:
    return group(
        both(
            shape("M8 -48 C10 -96 66 -108 78 -62 C58 -82 38 -70 34 -40Z", TAN), line("M19 -72 l17 9 M37 -87 l9 15", 3)
        ),
        both(
            shape("M40 -32 Q76 -40 92 -4 Q60 6 40 -12Z", SILVER), patch("M52 -24 Q70 -24 78 -10 Q62 -8 52 -24Z", PINK)
        ),
        shape("M-20 48 Q-22 78 -8 84 L0 96 L8 82 Q22 76 20 48Z", GREY),
        shape("M0 -56 C56 -56 50 -4 32 36 C24 70 -24 70 -32 36 C-50 -4 -56 -56 0 -56Z", WHITE),
        eyes(21, -14, 13),
        place(snout(0, ROSE), y=28, scale=0.9),
    )


def deer() -> str:
    return group(
        both(tube("M18 -30 Q28 -64 62 -74 L72 -88 M30 -54 L22 -84 M48 -68 L46 -89 M58 -72 L80 -66", 6, CREAM)),
        both(shape("M38 -10 Q62 -44 94 -32 Q82 8 42 8Z", BROWN), patch("M52 -6 Q64 -26 81 -24 Q72 -4 52 -6Z", PINK)),
        shape("M0 -36 C64 -36 56 30 28 70 C16 96 -16 96 -28 70 C-56 30 -64 -36 0 -36Z", BROWN),
        oval(0, 66, 22, 20, CREAM, 0),
        dots(4, CREAM, (0, -22), (-13, -16), (13, -16), (0, -8)),
        eyes(23, 16),
        place(snout(0), y=56, scale=0.85),
    )


def hedgehog() -> str:
    return group(
        place(burst(18, 78, 59, COCOA), x=18, y=-2),
        place(burst(11, 48, 33, BROWN, 0), x=24, y=-6),
        oval(-22, 72, 15, 9, SKIN),
        oval(40, 72, 15, 9, SKIN),
        shape("M-86 22 Q-56 16 -40 -14 C-10 -34 16 4 14 34 Q50 34 62 54 C20 80 -64 78 -86 22Z", CREAM),
        disc(4, -4, 11, SKIN, 4),
        disc(-86, 22, 9, INK, 0),
        oval(-10, 40, 10, 7, PINK, 0),
        line("M-58 44 q16 10 28 0"),
        eye(-28, 14, 14, (-0.2, 0.05)),
    )


def squirrel() -> str:
    fur = "#dd6b2e"
    return group(
        shape("M10 84 C90 90 84 20 70 -14 C104 -16 104 -90 50 -88 C-4 -86 4 -20 20 10Z", fur),
        line("M42 56 C66 20 16 -40 44 -62 Q66 -72 76 -50", 9, TAN),
        oval(-16, 44, 40, 43, fur),
        oval(-28, 46, 21, 32, CREAM, 0),
        oval(-16, 86, 28, 8, fur),
        place(both(shape("M10 -28 Q14 -56 30 -64 Q42 -40 32 -16Z", fur)), x=-36, y=-22),
        oval(-36, -20, 43, 36, fur),
        oval(-38, -2, 24, 14, CREAM, 0),
        eyes(17, -27, 12, x=-37),
        place(snout(0), x=-38, y=-9, scale=0.7),
        shape("M-78 42 C-78 78 -44 78 -44 42Z", TAN, 4),
        shape("M-82 44 C-82 20 -40 20 -40 44Z", COCOA, 4),
        tube("M-14 36 Q-24 54 -42 52", 9, fur),
    )


DRAWINGS = by_name(bear, fox, rabbit, mouse, cat, dog, pig, cow, sheep, horse, goat, deer, hedgehog, squirrel)
