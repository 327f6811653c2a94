"""The signs of the screens, each readable on a dark or a light ground."""

from flipper.ui.art import gestures, rooms
from flipper.ui.art.logo import logo
from flipper.ui.art.pen import (
    BLUE,
    BROWN,
    FOREST,
    GOLD,
    INK,
    ORANGE,
    RED,
    ROSE,
    SILVER,
    SLATE,
    TEAL,
    WHITE,
    Drawing,
    both,
    box,
    burst,
    by_name,
    disc,
    dots,
    group,
    line,
    place,
    shape,
    tube,
)

# Signs are shown small, so their outline is heavier than a figure's.
_BOLD = 9

ASPECTS = {"logo": 3.0} | dict.fromkeys(rooms.DRAWINGS, rooms.ASPECT)
"""Width divided by height, for the icons that are not square."""


def tick() -> str:
    return disc(0, 0, 88, FOREST, _BOLD) + line("M-44 4 L-14 36 L44 -34", 26, WHITE)


def cross() -> str:
    return box(-84, -84, 168, 168, 40, RED, _BOLD) + both(line("M-38 -38 L38 38", 26, WHITE))


def crown() -> str:
    return group(
        shape("M-66 56 L-80 -40 L-36 -2 L0 -62 L36 -2 L80 -40 L66 56Z", GOLD, _BOLD),
        both(disc(79, -44, 14, GOLD, _BOLD)),
        disc(0, -66, 15, GOLD, _BOLD),
        box(-72, 48, 144, 28, 10, ORANGE, _BOLD),
        shape("M0 -6 L15 15 L0 36 L-15 15Z", RED),
    )


def trophy() -> str:
    return group(
        both(tube("M50 -62 H82 C86 -20 64 -4 36 0", 11, GOLD)),
        box(-13, 16, 26, 48, 4, ORANGE, _BOLD),
        shape("M-56 -84 H56 C60 62 -60 62 -56 -84Z", GOLD, _BOLD),
        box(-50, 58, 100, 32, 9, BROWN, _BOLD),
        place(burst(5, 30, 14, WHITE, 4), y=-36),
    )


def lock() -> str:
    return group(
        tube("M-40 -6 V-38 C-40 -94 40 -94 40 -38 V-6", 19, SILVER),
        box(-70, -16, 140, 106, 20, GOLD, _BOLD),
        disc(0, 26, 16, INK, 0),
        line("M0 30 V60", 14),
    )


def clock() -> str:
    return group(
        disc(0, 0, 89, BLUE, _BOLD),
        disc(0, 0, 68, WHITE),
        dots(5, SLATE, (0, -55), (55, 0), (0, 55), (-55, 0)),
        line("M0 -40 V0 L30 20", 12),
    )


def camera() -> str:
    return group(
        shape("M-40 -44 L-28 -72 H28 L40 -44Z", SILVER, _BOLD),
        box(-90, -48, 180, 122, 22, TEAL, _BOLD),
        disc(0, 13, 43, WHITE, _BOLD),
        disc(0, 13, 24, INK, 0),
        dots(8, WHITE, (-9, 4), (64, -24)),
    )


def microphone() -> str:
    return group(
        tube("M-56 -10 C-56 68 56 68 56 -10 M0 50 V84 M-36 85 H36", 11, SILVER),
        box(-33, -92, 66, 118, 33, ROSE, _BOLD),
        line("M-14 -56 H14 M-14 -36 H14 M-14 -16 H14", 7),
    )


def keyboard() -> str:
    keys = (box(x, y, 24, 22, 5, SLATE, 0) for x in range(-74, 60, 31) for y in (-42, -12))
    return group(box(-93, -60, 186, 120, 18, SILVER, _BOLD), *keys, box(-50, 20, 100, 22, 5, SLATE, 0))


def record() -> str:
    return disc(0, 0, 88, WHITE, _BOLD) + disc(0, 0, 60, RED, 0)


def pause() -> str:
    return disc(0, 0, 88, GOLD, _BOLD) + both(box(11, -44, 28, 88, 8, INK, 0))


def star() -> str:
    return place(burst(5, 96, 48, GOLD, _BOLD), y=8)


def warning() -> str:
    return shape("M-12 -78 Q0 -96 12 -78 L90 60 Q98 80 76 80 H-76 Q-98 80 -90 60Z", GOLD, _BOLD) + line(
        "M0 -32 V18 M0 52 V53", 20
    )


_SIGNS = (tick, cross, crown, trophy, lock, clock, camera, microphone, keyboard, record, pause, star, warning, logo)
DRAWINGS: dict[str, Drawing] = gestures.DRAWINGS | rooms.DRAWINGS | by_name(*_SIGNS)
