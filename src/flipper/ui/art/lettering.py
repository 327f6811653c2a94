"""The bold typeface of every screen, and the system's own for the letters that it lacks."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import pygame
import pygame.freetype

from flipper.storage import FROZEN, bundled

TYPEFACE = "DejaVuSans-Bold.ttf"
# Tried before the system's other fonts, by how their names begin: Windows', then macOS's, then Linux's.
PREFERRED = (
    *("microsoftyahei", "yugothic", "malgungothic", "leelawadee", "nirmala", "segoeui"),
    *("pingfang", "hiragino", "applesdgothic", "thonburi", "kohinoor", "arialunicode"),
    "notosans",
)
_ONLY_BOXES = "lastresort"  # macOS's font of placeholders, which claims every letter


def font(size_px: int, file: str | None = None, script: str = "Latn", *, rtl: bool = False) -> pygame.font.Font:
    """The game's font or that in `file`, with an em of `size_px`, set to shape one ISO 15924 script. It is shared."""
    pygame.font.init()
    key = max(1, size_px), file or _own_file(), script, rtl
    try:
        _open(*key).get_height()
    except pygame.error:  # A font does not outlive pygame.quit().
        _open.cache_clear()
    return _open(*key)


@lru_cache(maxsize=512)
def file_with(letters: str) -> str | None:
    """The first font that has all of these letters, or None. The system's are searched only if the game's lacks one."""
    if _has(_own_file(), letters):
        return _own_file()
    return next((file for file in _system_files() if _has(file, letters)), None)


@lru_cache(maxsize=96)
def _open(size_px: int, file: str, script: str, rtl: bool) -> pygame.font.Font:
    face = pygame.font.Font(file, size_px)
    face.set_script(script)
    face.set_direction(pygame.DIRECTION_RTL if rtl else pygame.DIRECTION_LTR)
    return face


@cache
def _own_file() -> str:
    """MediaPipe brings matplotlib, which holds the typeface. With no MediaPipe it is pygame's, with fewer letters."""
    if FROZEN:
        return str(bundled(TYPEFACE))
    spec = find_spec("matplotlib")  # Importing it would delay the first screen.
    folder = Path(next(iter(spec.submodule_search_locations or ()), "")) if spec else Path()
    file = folder / "mpl-data" / "fonts" / "ttf" / TYPEFACE
    return str(file if file.is_file() else Path(pygame.__file__).parent / pygame.font.get_default_font())


@cache
def _system_files() -> tuple[str, ...]:
    def rank(name: str) -> tuple[int, str]:
        return next((place for place, start in enumerate(PREFERRED) if name.startswith(start)), len(PREFERRED)), name

    names = sorted((name for name in pygame.font.get_fonts() if _ONLY_BOXES not in name), key=rank)
    return tuple(dict.fromkeys(filter(None, (pygame.font.match_font(name, bold=True) for name in names))))


def _has(file: str, letters: str) -> bool:
    pygame.freetype.init()
    try:
        face = pygame.freetype.Font(file, 12)
        return face.scalable and None not in face.get_metrics(letters)
    except (OSError, pygame.error):  # a damaged font
        return False
