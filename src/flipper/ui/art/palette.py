"""The colours of the screens, as (red, green, blue)."""

Colour = tuple[int, int, int]

BACKGROUND: Colour = (22, 58, 84)
PANEL: Colour = (36, 82, 112)
INK: Colour = (38, 28, 52)
PAPER: Colour = (255, 249, 232)
MUTED: Colour = (176, 200, 214)
ACCENT: Colour = (255, 201, 51)
GOOD: Colour = (88, 214, 141)
BAD: Colour = (255, 122, 112)

# These differ in lightness as well as in hue, which keeps them apart for colour-blind eyes.
SEAT_COLOURS: dict[str, Colour] = {
    "red": (226, 56, 62),
    "blue": (104, 196, 255),
    "yellow": (255, 238, 88),
    "green": (32, 178, 146),
    "purple": (150, 92, 230),
    "orange": (255, 152, 24),
}
