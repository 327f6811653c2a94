"""The cards that ask for an action.

A bean in costume is the same drawing as the creature that it copies, so its outline and colours fool a hasty eye.
Three signs give it away at a second look: its green face, its green feet and the costume's zip.
"""

from flipper.ui.art.pen import (
    BLUE,
    BROWN,
    COAL,
    COCOA,
    CREAM,
    GOLD,
    GREY,
    INK,
    ORANGE,
    PAPER,
    RED,
    ROSE,
    SKY,
    SLATE,
    TAN,
    WHITE,
    both,
    box,
    by_name,
    cheeks,
    disc,
    eyes,
    fluff,
    grin,
    group,
    line,
    oval,
    place,
    shape,
    tube,
)

_BEAN = "#8fd63e"


def _tooting_face() -> str:
    return group(
        eyes(14, -7, 10),
        cheeks(21, 11),
        shape("M-8 13 V21 C-8 32 8 32 8 21 V13Z", ROSE, 3),
        line("M-12 11 Q0 16 12 11"),
    )


def _face_hole(y: float) -> str:
    return oval(0, y, 32, 28, _BEAN, 4)


def _zip(top: int, bottom: int) -> str:
    track = f"M0 {top} V{bottom}"
    teeth = " ".join(f"M-4 {y} H4" for y in range(top + 12, bottom, 7))
    return group(line(track, 14), line(track, 9, WHITE), line(teeth, 2.5), disc(0, top + 3, 6, GOLD, 3))


def _bean_feet() -> str:
    return both(tube("M14 66 V90 H28", 7, _BEAN))


def bean() -> str:
    return group(
        fluff(76, 48, 16, 15, 6, WHITE),
        line("M46 52 l10 -1 M46 64 l14 6 M50 38 l8 -6", 3.5),
        place(_bean_feet(), x=-8),
        tube("M-56 4 Q-82 0 -84 -24", 7, _BEAN),
        shape("M6 -90 C56 -90 62 -42 36 -16 C22 0 42 14 42 40 C42 86 -62 98 -62 0 C-62 -56 -34 -90 6 -90Z", _BEAN),
        line("M-42 -44 Q-32 -72 -6 -76", 7, "#dcf7a8"),
        place(_tooting_face(), x=-6, y=-30, scale=1.3),
    )


def _cockroach_body() -> str:
    return group(
        both(
            line("M12 -60 C20 -100 60 -102 84 -70", 5),
            tube("M36 -2 L66 -14 L78 -38 M40 22 L74 20 L90 38 M36 46 L62 58 L68 84", 3, COCOA),
        ),
        oval(0, 26, 47, 58, COCOA),
        both(shape("M0 -20 C56 -24 62 46 18 80 Q0 50 0 -20Z", BROWN), line("M28 6 Q36 24 30 44", 5, TAN)),
        oval(0, -36, 44, 39, BROWN),
    )


def _cockroach_face() -> str:
    return eyes(16, -45, 13) + grin(-25, 14)


def cockroach() -> str:
    return _cockroach_body() + _cockroach_face()


def bean_cockroach() -> str:
    return _bean_feet() + _cockroach_body() + _zip(8, 70) + _face_hole(-34) + _cockroach_face()


def _swatter() -> str:
    mesh = "M-10 -22 V22 M0 -22 V22 M10 -22 V22 M-18 -12 H18 M-18 0 H18 M-18 12 H18"
    return place(
        tube("M0 20 V104", 4, RED), box(-22, -27, 44, 54, 9, RED), line(mesh, 3, PAPER), x=68, y=-62, turn_deg=8
    )


def _fly(feet: str, costume: str = "") -> str:
    wing = oval(0, 0, 21, 36, SKY), line("M0 30 V-20 M0 6 l-9 -12 M0 6 l9 -12", 2.5, BLUE)
    return _swatter() + place(
        both(place(*wing, x=47, y=4, turn_deg=62), line("M10 -58 Q12 -80 26 -82", 5)),
        feet,
        both(line("M30 46 L52 56 L56 70", 6)),
        line("M30 28 Q54 44 72 28 M-30 28 L-58 40", 6),
        oval(0, 36, 36, 42, COAL),
        line("M-27 32 Q0 44 27 32 M-24 52 Q0 64 24 52", 6, GREY),
        oval(0, -24, 43, 39, SLATE),
        costume,
        both(disc(23, -46, 22, RED)),
        eyes(22, -45, 13),
        grin(-14, 13),
        disc(72, 27, 7, SLATE, 4),
        x=-14,
    )


def fly() -> str:
    return _fly(both(line("M16 66 V88 H30", 6)))


def bean_fly() -> str:
    return _fly(_bean_feet(), _zip(22, 68) + _face_hole(-17))


def _bird_body(colour: str) -> str:
    return group(
        shape("M-12 -62 Q-32 -84 -16 -90 Q-6 -88 -2 -76 Q0 -98 14 -94 Q20 -86 12 -74 Q30 -84 30 -72 L14 -58Z", colour),
        both(shape("M44 -4 Q70 -8 92 -30 Q100 -10 86 2 Q94 16 78 22 Q80 40 50 42Z", colour)),
        shape("M0 -70 C46 -70 50 -30 56 6 C66 96 -66 96 -56 6 C-50 -30 -46 -70 0 -70Z", colour),
        oval(0, 40, 35, 29, CREAM, 0),
        place(line("M5 0 V-24 q4 8 12 8"), oval(0, 0, 7, 5.5, INK, 0), x=66, y=-60),
    )


def _bird_face() -> str:
    return eyes(17, -33, 13) + shape("M-13 -4 L0 20 L13 -4Z", ORANGE, 4) + shape("M-21 -8 Q0 -26 21 -8 L0 8Z", GOLD, 4)


def _bird(colour: str) -> str:
    feet = both(tube("M18 66 V84 M6 90 L18 84 L32 90", 3, ORANGE))
    return feet + _bird_body(colour) + _bird_face()


def bird_red() -> str:
    return _bird(RED)


def bird_blue() -> str:
    return _bird(BLUE)


def bean_bird() -> str:
    string = line("M-36 -16 L0 -6 L36 -16", 3)
    return _bean_feet() + _bird_body(RED) + _zip(24, 68) + oval(0, -23, 38, 33, _BEAN, 4) + string + _bird_face()


DRAWINGS = by_name(bean, cockroach, bean_cockroach, fly, bean_fly, bird_red, bird_blue, bean_bird)
