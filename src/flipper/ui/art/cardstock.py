"""The card that a figure is printed on, and each game's back."""

from flipper.ui.art.pen import (
    GOLD,
    PAPER,
    PURPLE,
    RED,
    Drawing,
    both,
    box,
    burst,
    eyes,
    group,
    line,
    patch,
    place,
    shape,
    tube,
)

WIDTH = 200
HEIGHT = 280


def _blank(ground: str, rays: str) -> str:
    half = patch("M0 0 L-24 -137 H24Z", rays) + both(
        patch("M0 0 L70 -137 H77 Q97 -137 97 -117 V-104Z M0 0 L97 -54 V-17Z", rays)
    )
    return (
        box(-97, -137, 194, 274, 20, ground, 0)
        + half
        + place(half, turn_deg=180)
        + box(-97, -137, 194, 274, 20, "none")
    )


def front(figure: Drawing) -> Drawing:
    """The figure's card. All share one ground, which so tells nothing, and the corners stay free for markers."""
    return lambda: _blank("#d9f3ef", "#f4fcf6") + place(figure(), scale=0.93)


def _border() -> str:
    return line("M-77 -130 H77 q13 0 13 13 V117 q0 13 -13 13 H-77 q-13 0 -13 -13 V-117 q0 -13 13 -13Z", 9, PAPER)


def _back() -> str:
    mark = line("M-20 -20 C-20 -52 24 -52 22 -22 C20 -6 0 -6 0 12 M0 38 V39", 16)
    stars = (place(burst(5, 15, 7, GOLD, 3), x=x, y=y) for x in (-52, 52) for y in (-92, 92))
    return group(_blank(RED, "#ff6f5c"), _border(), *stars, place(burst(14, 78, 64, GOLD)), mark)


def _back_faces() -> str:
    arrow = tube("M-56 -22 C-42 -68 26 -74 48 -34", 13, GOLD) + shape("M28 -24 L68 -46 L64 -2Z", GOLD)
    return group(_blank("#7a4fd0", PURPLE), _border(), arrow, place(arrow, turn_deg=180), eyes(20, 0, 17))


BACKS: dict[str, Drawing] = {"back": _back, "back_faces": _back_faces}
