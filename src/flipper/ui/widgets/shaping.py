"""A line of text in any script. It is cut into runs of one script, and SDL shapes each in a font that has it.

The game's sentences are English, so runs go from left to right, and a Hebrew or Arabic name runs back within its own.
"""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import pygame

from flipper.profile import Player
from flipper.ui.art.lettering import file_with, font
from flipper.ui.art.palette import Colour

LATIN = "Latn"
_OF_ANY_SCRIPT, _OF_ITS_LETTER = "Zyyy", "Zinh"  # spaces and stops; accents and joiners


@dataclass(frozen=True)
class TextRun:
    text: str
    script: str = LATIN
    file: str | None = None  # None for the game's own font
    rtl: bool = False
    legible: bool = True  # some font has its letters

    def font(self, size_px: int) -> pygame.font.Font:
        return font(size_px, self.file, self.script, rtl=self.rtl)


def width_px(line: str, size_px: int) -> int:
    return sum(run.font(size_px).size(run.text)[0] for run in runs(line))


def rendered(line: str, size_px: int, colour: Colour) -> pygame.Surface:
    own = font(size_px)
    # A font refuses text that has no width, such as a lone joiner or variation selector.
    inked = [run for run in runs(line) if run.font(size_px).size(run.text)[0]] or [TextRun(" ")]
    drawn = [run.font(size_px).render(run.text, True, colour) for run in inked]
    if len(inked) == 1 and inked[0].file is None:
        return drawn[0]
    margin = size_px // 5  # above and below, for the marks that Thai and Hindi stack on their letters
    surface, left = (
        pygame.Surface((sum(each.width for each in drawn), own.get_height() + 2 * margin), pygame.SRCALPHA),
        0,
    )
    for run, each in zip(inked, drawn, strict=True):
        left = surface.blit(each, (left, margin + own.get_ascent() - run.font(size_px).get_ascent())).right
    return surface


def stand_ins(players: Iterable[Player]) -> dict[str, str]:
    """By each name that no font here can write: the player's animal."""
    unwritten = (player for player in players if not all(run.legible for run in runs(player.name)))
    return {player.name: player.animal.replace("_", " ").capitalize() for player in unwritten}


@lru_cache(maxsize=512)
def runs(line: str) -> tuple[TextRun, ...]:
    if line.isascii():
        return (TextRun(line),)
    from fontTools.unicodedata import script_horizontal_direction  # slow to import, and most lines need none of it

    found = []
    for script, pairs in groupby(zip(line, _scripts(line), strict=True), key=lambda pair: pair[1]):
        text = "".join(letter for letter, _ in pairs)
        file = file_with("".join(sorted(set(filter(_needs_glyph, text)))))
        rtl = script_horizontal_direction(script, "LTR") == "RTL"
        found.append(TextRun(text, script, None if file == file_with("") else file, rtl, legible=file is not None))
    return tuple(found)


def _scripts(line: str) -> list[str]:
    """For each letter. A space between two words of one script belongs to it, so that they keep their order."""
    from fontTools.unicodedata import script, script_extension

    scripts: list[str] = []
    for index, letter in enumerate(line):
        own, before = script(letter), scripts[-1] if scripts else LATIN
        joins_words = letter in " -" and script(line[index + 1 : index + 2] or " ") == before
        if own == _OF_ITS_LETTER or joins_words or before in script_extension(letter):
            own = before
        scripts.append(LATIN if own == _OF_ANY_SCRIPT and letter.isascii() else own)
    return scripts


def _needs_glyph(letter: str) -> bool:
    selector = "VARIATION SELECTOR" in unicodedata.name(letter, "")
    return not (selector or letter.isspace() or unicodedata.category(letter) == "Cf")
