"""Shows the whole bug report, a page at a time, and saves it only if the parent says so."""

import textwrap
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pygame

from flipper.doctor.bug_report import PROMISE, bug_report, usual_path
from flipper.doctor.findings import Finding
from flipper.storage import write_atomically
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.widgets.box import FOOT, Box
from flipper.ui.widgets.controls import Page

SHEET = Box(60, 132, 1480, 548)
NOTE = Box(60, 688, 1480, 84)
LINES_A_PAGE, LINE_LENGTH = 15, 92


class BugReportScreen(Screen):
    takes_signals = False

    def __init__(self, app: App, findings: Sequence[Finding]) -> None:
        super().__init__(app)
        self._text = bug_report(findings)
        wrap = partial(textwrap.wrap, width=LINE_LENGTH, subsequent_indent="   ")
        lines = [piece for line in self._text.splitlines() for piece in wrap(line)]
        self._pages = [lines[at : at + LINES_A_PAGE] for at in range(0, len(lines), LINES_A_PAGE)]
        self._page = 0
        self._saved: Path | None = None

    def draw(self, page: Page) -> None:
        page.title("Bug report")
        page.panel(SHEET, palette.PAPER)
        for line, box in zip(self._pages[self._page], SHEET.inset(28, 12).rows(LINES_A_PAGE), strict=False):
            heading = not line.startswith(("-", " "))
            page.text(line, box, 26, palette.PANEL if heading else palette.INK, "left")
        more, save, done = FOOT.centred_row(3, 420, 30)
        page.button(f"Page {self._page + 1} of {len(self._pages)}  →", more, self._turn, key=pygame.K_PAGEDOWN)
        if self._saved:
            page.label(f"You can attach this file: {self._saved}", NOTE, 30, palette.ACCENT, "tick")
        else:
            page.text(f"This is the whole file.\n{PROMISE}", NOTE, 30, palette.ACCENT)
            page.button("Save it", save, self._save)
        page.button("Done" if self._saved else "Don't save", done, self.back, primary=True)

    def _turn(self) -> None:
        self._page = (self._page + 1) % len(self._pages)

    def _save(self) -> None:
        write_atomically(path := usual_path(), self._text)
        self._saved = path
