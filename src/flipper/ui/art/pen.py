"""The shapes and paints that every drawing is made of. Each function returns a piece of SVG.

A drawing fills the square from -100 to 100, with y downwards, so that `both` can mirror it about x = 0.
Only what pygame's SVG reader understands is used: no text, clipping, filters or references.
"""

import math
from collections.abc import Callable

from flipper.ui.art import palette

Drawing = Callable[[], str]

INK = "#{:02x}{:02x}{:02x}".format(*palette.INK)
PAPER = "#{:02x}{:02x}{:02x}".format(*palette.PAPER)
GOLD = "#{:02x}{:02x}{:02x}".format(*palette.ACCENT)
WHITE = "#ffffff"
CREAM = "#ffe9c4"
TAN = "#e3ab66"
BROWN = "#ad6a38"
COCOA = "#70402a"
ORANGE = "#ff8f26"
RED = "#ee4141"
WINE = "#8f2140"
PINK = "#ffaebe"
ROSE = "#f4779a"
PURPLE = "#a273e8"
LILAC = "#d6bdf7"
BLUE = "#3b94f0"
SKY = "#bfe8ff"
TEAL = "#22b8ad"
LIME = "#c5ea6e"
GREEN = "#62c446"
FOREST = "#2f9150"
SILVER = "#dde2ec"
GREY = "#a5afc4"
SLATE = "#5b5c78"
COAL = "#3f3850"
SKIN = "#f7bd8a"

OUTLINE = 5.0


def _paint(fill: str, outline: float) -> str:
    return f'fill="{fill}" ' + (f'stroke="{INK}" stroke-width="{outline}"' if outline else 'stroke="none"')


def shape(path: str, fill: str, outline: float = OUTLINE) -> str:
    return f'<path d="{path}" {_paint(fill, outline)}/>'


def patch(path: str, fill: str) -> str:
    """A shape with no outline."""
    return shape(path, fill, 0)


def oval(x: float, y: float, rx: float, ry: float, fill: str, outline: float = OUTLINE) -> str:
    return f'<ellipse cx="{x}" cy="{y}" rx="{rx}" ry="{ry}" {_paint(fill, outline)}/>'


def disc(x: float, y: float, radius: float, fill: str, outline: float = OUTLINE) -> str:
    return oval(x, y, radius, radius, fill, outline)


def dots(radius: float, fill: str, *centres: tuple[float, float]) -> str:
    return "".join(disc(x, y, radius, fill, 0) for x, y in centres)


def box(x: float, y: float, width: float, height: float, corner: float, fill: str, outline: float = OUTLINE) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{corner}" {_paint(fill, outline)}/>'


def line(path: str, width: float = 4, colour: str = INK) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def tube(path: str, width: float, colour: str) -> str:
    """An outlined stroke: a leg, a tail or a finger."""
    return line(path, width + 2 * OUTLINE, INK) + line(path, width, colour)


def group(*parts: str) -> str:
    return "".join(parts)


def both(*parts: str) -> str:
    """The parts and their mirror image."""
    half = group(*parts)
    return f'{half}<g transform="scale(-1 1)">{half}</g>'


def place(*parts: str, x: float = 0, y: float = 0, scale: float = 1, turn_deg: float = 0) -> str:
    return f'<g transform="translate({x} {y}) rotate({turn_deg}) scale({scale})">{group(*parts)}</g>'


def flatten(part: str, height: float, x: float = 0, y: float = 0) -> str:
    """The part at a share of its height, as if it lay on a table."""
    return f'<g transform="translate({x} {y}) scale(1 {height})">{part}</g>'


def _ring(count: int, rx: float, ry: float, phase: float = 0) -> list[str]:
    angles = [math.tau * (step + phase) / count for step in range(count)]
    return [f"{rx * math.sin(angle):.1f} {-ry * math.cos(angle):.1f}" for angle in angles]


def burst(points: int, outer: float, inner: float, fill: str, outline: float = OUTLINE) -> str:
    """A star about the origin."""
    corners = zip(_ring(points, outer, outer), _ring(points, inner, inner, 0.5), strict=True)
    return shape("M" + " L".join(f"{tip} L{notch}" for tip, notch in corners) + " Z", fill, outline)


def fluff(x: float, y: float, rx: float, ry: float, bumps: int, fill: str) -> str:
    """A scalloped oval: wool, a mane or a cloud."""
    notches = _ring(bumps, rx, ry, 0.5)
    radius = 1.8 * (rx + ry) / bumps
    arcs = " ".join(f"A{radius:.1f} {radius:.1f} 0 0 1 {notch}" for notch in notches)
    return place(shape(f"M{notches[-1]} {arcs} Z", fill), x=x, y=y)


def eye(x: float, y: float, radius: float = 14, look: tuple[float, float] = (0, 0.08)) -> str:
    """One eye. `look` moves the pupil, in radii."""
    px, py = x + look[0] * radius, y + look[1] * radius
    return group(
        oval(x, y, radius, radius * 1.12, WHITE, 3.5),
        oval(px, py, radius * 0.58, radius * 0.66, INK, 0),
        disc(px - radius * 0.2, py - radius * 0.26, radius * 0.21, WHITE, 0),
    )


def eyes(apart: float, y: float, radius: float = 14, x: float = 0) -> str:
    return eye(x - apart, y, radius, (0.14, 0.08)) + eye(x + apart, y, radius, (-0.14, 0.08))


def cheeks(apart: float, y: float, colour: str = PINK) -> str:
    return both(oval(apart, y, 10, 7, colour, 0))


def smile(y: float, half_width: float, x: float = 0) -> str:
    return line(f"M{x - half_width} {y} q{half_width} {half_width * 0.8} {2 * half_width} 0", 4.5)


def grin(y: float, half_width: float, x: float = 0) -> str:
    """An open mouth with its tongue."""
    outline = "M-20 0 Q0 5 20 0 C19 27 -19 27 -20 0Z"
    mouth = patch(outline, WINE), patch("M-11 17 Q0 6 11 17 Q0 24 -11 17Z", ROSE), line(outline, 80 / half_width)
    return place(*mouth, x=x, y=y, scale=half_width / 20)


def snout(y: float, colour: str = INK) -> str:
    """A button nose above a two-lobed smile."""
    lips = both(line("M0 6 V13 C2 25 16 25 20 16"))
    return place(lips, shape("M-10 -4 Q0 -9 10 -4 Q9 5 0 8 Q-9 5 -10 -4Z", colour, 3.5), y=y)


def whiskers(apart: float, y: float) -> str:
    return both(line(f"M{apart} {y} l42 -9 M{apart + 1} {y + 9} l42 5", 3))


def document(width: float, height: float, body: str) -> bytes:
    """A whole SVG file, with the origin of `body` at its centre."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">'
        f'<g stroke-linejoin="round" stroke-linecap="round">{place(body, x=width / 2, y=height / 2)}</g></svg>'
    ).encode()


def by_name(*drawings: Drawing) -> dict[str, Drawing]:
    return {drawing.__name__: drawing for drawing in drawings}
