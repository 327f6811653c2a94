"""The bold typeface of every screen."""

from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import pygame


def font(size_px: int) -> pygame.font.Font:
    """The game's font, with an em of `size_px`. It is shared, so leave its style alone."""
    pygame.font.init()
    size_px = max(1, size_px)
    try:
        _open(size_px).get_height()
    except pygame.error:  # A font does not outlive pygame.quit().
        _open.cache_clear()
    return _open(size_px)


@lru_cache(maxsize=64)
def _open(size_px: int) -> pygame.font.Font:
    return pygame.font.Font(_typeface(), size_px)


def _typeface() -> Path | None:
    """DejaVu Sans Bold, which comes with MediaPipe's matplotlib, or None for pygame's font and its fewer letters."""
    spec = find_spec("matplotlib")  # Importing it would delay the first screen.
    if spec is None or spec.origin is None:
        return None
    file = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans-Bold.ttf"
    return file if file.is_file() else None
