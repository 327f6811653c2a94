"""The system's own message box, for when the game's window has failed and there is no terminal."""

import textwrap
from contextlib import suppress

import pygame

LINE_LENGTH = 80  # on Linux the box does not wrap its text


def alert(words: str) -> None:
    lines = [
        textwrap.fill(line, LINE_LENGTH, break_long_words=False, break_on_hyphens=False) for line in words.splitlines()
    ]
    with suppress(pygame.error):  # there is no desktop
        pygame.display.message_box("Flipper has stopped", "\n".join(lines), message_type="error")
