"""The name of the game, in letters drawn as strokes."""

from flipper.ui.art.pen import BLUE, GOLD, GREEN, INK, ORANGE, PAPER, PURPLE, RED, ROSE, TEAL, group, line, place

_P = "M-16 36 V-36 H-2 C28 -36 28 6 -2 6 H-16"
_LETTERS = (
    ("M-14 36 V-36 H18 M-14 0 H12", -236, RED),
    ("M-14 -36 V36 H18", -164, ORANGE),
    ("M0 -36 V36", -106, GOLD),
    (_P, -46, GREEN),
    (_P, 30, TEAL),
    ("M18 -36 H-14 V36 H18 M-14 0 H12", 104, BLUE),
    (_P + " M0 6 L20 36", 180, PURPLE),
    ("M0 -38 V6 M0 37 V38", 248, ROSE),
)


def logo() -> str:
    def layer(width: float, colour: str | None = None, drop: float = 0) -> str:
        return group(
            *(
                place(
                    line(path, width, colour or own), x=x, y=drop - 6 * (-1) ** n, scale=1.15, turn_deg=-4 * (-1) ** n
                )
                for n, (path, x, own) in enumerate(_LETTERS)
            )
        )

    band = line("M-230 0 H240", 60, PAPER)  # Closes the specks left between the letters.
    return layer(48, INK, drop=8) + band + layer(46, PAPER) + layer(32, INK) + layer(21)
