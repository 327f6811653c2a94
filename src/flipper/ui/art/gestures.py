"""Pictures that show a child what to do."""

from flipper.ui.art.pen import (
    BLUE,
    BROWN,
    COCOA,
    FOREST,
    GOLD,
    INK,
    LILAC,
    LIME,
    PAPER,
    PINK,
    RED,
    ROSE,
    SKIN,
    SKY,
    TAN,
    TEAL,
    WHITE,
    both,
    box,
    burst,
    by_name,
    disc,
    dots,
    eyes,
    flatten,
    grin,
    group,
    line,
    oval,
    patch,
    place,
    shape,
    tube,
)


def _hand(sleeve: str) -> str:
    """An open hand with its fingers up."""
    fingers = "M-26 0 L-34 -50 M-8 -6 L-11 -66 M11 -6 L13 -62 M27 4 L36 -42 M-22 34 L-54 8"
    palm = "M-34 -4 H36 C40 36 28 48 22 62 H-20 C-26 48 -38 36 -34 -4Z"
    return group(
        shape(palm, SKIN, 10),
        tube(fingers, 15, SKIN),
        patch(palm, SKIN),
        line("M-12 26 Q4 14 20 20", 3.5, BROWN),
        box(-29, 58, 60, 28, 7, sleeve),
    )


def _child(*features: str) -> str:
    return group(
        both(disc(62, 6, 12, SKIN)),
        disc(0, 0, 63, SKIN),
        shape("M-62 -8 C-74 -88 74 -88 62 -8 Q48 -22 42 -40 Q0 -24 -36 -42 Q-46 -20 -62 -8Z", COCOA),
        *features,
    )


def raised_hand() -> str:
    return place(_hand(TEAL), x=6, y=-2, scale=1.08)


def slap() -> str:
    return group(
        both(box(60, 66, 18, 28, 4, BROWN)),
        shape("M-76 -6 H76 L95 62 V76 H-95 V62Z", TAN),
        line("M-95 62 H95"),
        flatten(burst(12, 94, 66, GOLD), 0.62, y=10),
        flatten(place(_hand(RED), turn_deg=-108, scale=0.85), 0.85, x=12, y=2),
        *(place(tube("M0 -20 V18 M-13 4 L0 20 L13 4", 6, PAPER), x=x, y=-70) for x in (-38, 18)),
    )


def slap_in_front() -> str:
    """A child who slaps their own edge of the table, and a cross on its middle."""
    return group(
        shape("M-40 6 C-44 -40 44 -40 40 6Z", BLUE),
        place(_child(eyes(22, -4, 12), grin(24, 20)), y=-58, scale=0.56),
        shape("M-74 0 H74 L96 94 H-96Z", TAN),
        flatten(burst(12, 56, 40, GOLD), 0.5, y=22),
        tube("M-34 -14 L-46 6 L-26 18", 11, BLUE),
        flatten(place(_hand(BLUE), turn_deg=104, scale=0.44), 0.85, x=2, y=22),
        place(disc(0, 0, 19, RED, 4), both(line("M-8 -8 L8 8", 6, WHITE)), y=74, scale=0.85),
        place(disc(0, 0, 19, FOREST, 4), line("M-9 1 L-3 8 L9 -7", 6, WHITE), x=64, y=12),
    )


def clap() -> str:
    return group(
        both(tube("M32 -70 L42 -88 M62 -48 L82 -62", 6, GOLD)),
        tube("M0 -76 V-91", 6, GOLD),
        both(place(_hand(BLUE), x=30, y=18, scale=0.88, turn_deg=-24)),
    )


def whistle() -> str:
    lips = oval(18, 32, 13, 14, ROSE, 4) + disc(19, 32, 5.5, INK, 0)
    note = tube("M8 0 V-44 Q14 -30 26 -28", 4, GOLD) + oval(-2, 2, 13, 10, GOLD) + line("M8 0 V-20", 4, GOLD)
    return group(
        place(_child(eyes(22, -6, 12, x=6), oval(-26, 26, 13, 10, PINK, 0), lips), x=-22, y=14),
        tube("M28 46 L80 34 M28 58 L72 66", 3, SKY),
        place(note, x=66, y=-18, scale=1.1),
    )


def raspberry() -> str:
    return group(
        place(
            _child(
                both(line("M38 -16 L16 -6 L38 2", 6), disc(40, 26, 15, PINK, 0)),
                shape("M-17 30 V54 C-17 80 17 80 17 54 V30Z", ROSE),
                line("M0 34 V56 M-24 28 Q0 36 24 28", 5),
            ),
            y=-20,
        ),
        both(tube("M34 56 L56 68 M20 72 L30 88", 4, SKY), disc(76, 78, 7, SKY, 4)),
    )


def hiss() -> str:
    teeth = box(-24, 22, 52, 22, 9, WHITE, 4) + line("M-22 33 H26 M-10 23 V43 M2 23 V43 M14 23 V43", 2.5)
    ess = tube("M10 -16 C-14 -28 -18 -4 0 0 C18 4 14 28 -10 16", 7, LIME)
    return group(
        place(_child(eyes(22, -6, 12, x=4), teeth), x=-24, scale=0.95),
        place(ess, x=46, y=58),
        place(ess, x=78, y=18, scale=1.1),
    )


def _call(cards: int) -> str:
    """A speech bubble that holds the matching cards."""
    face = box(-25, -40, 50, 80, 8, LILAC) + dots(5, INK, (-10, -10), (10, -10)) + grin(5, 14)
    offsets = [index - (cards - 1) / 2 for index in range(cards)]
    bubble = "M-66 -76 H66 Q95 -76 95 -48 V22 Q95 50 66 50 H-8 L-54 90 L-44 50 H-66 Q-95 50 -95 22 V-48"
    return group(
        shape(bubble + " Q-95 -76 -66 -76Z", PAPER),
        *(place(face, x=offset * 54, y=-16 + 5 * abs(offset), turn_deg=offset * 9) for offset in offsets),
    )


def flip_flap() -> str:
    return _call(2)


def flip_flap_flop() -> str:
    return _call(3)


DRAWINGS = by_name(raised_hand, slap, slap_in_front, clap, whistle, raspberry, hiss, flip_flap, flip_flap_flop)
