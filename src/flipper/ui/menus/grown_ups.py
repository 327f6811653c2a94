"""The menu's back room: watching recordings, saving the deck for printing, and the check-up."""

from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from datetime import datetime
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import platformdirs
import pygame

from flipper.recording import folders
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.menus.doctor import DoctorScreen
from flipper.ui.widgets import motion
from flipper.ui.widgets.box import FOOT, Box
from flipper.ui.widgets.controls import Page

LIST = Box(250, 150, 1100, 600)
ON_A_PAGE = 6


class GrownUpsScreen(Screen):
    music = "menu"

    def draw(self, page: Page) -> None:
        app = self.app
        page.title("For grown-ups")
        ways = {
            "Watch a recording": lambda: app.push(RecordingsScreen(app)),
            "Print the cards": lambda: app.push(PrintingScreen(app)),
            "Check-up": lambda: app.push(DoctorScreen(app)),
        }
        for (label, press), box in zip(ways.items(), LIST.inset(150, 50).rows(3, 40), strict=False):
            page.button(label, box, press, size=48)
        page.button("Done", FOOT.centred_row(1, 460)[0], app.pop, primary=True)


class RecordingsScreen(Screen):
    music = "menu"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._recordings = folders.listing(folders.recordings_folder())
        self._first = 0

    def draw(self, page: Page) -> None:
        page.title("Watch a recording")
        if not self._recordings:
            page.text("Nothing is recorded yet.\nTurn on “Record our games” in Options, and play.", LIST, 48)
        shown = self._recordings[self._first :][:ON_A_PAGE]
        for stored, box in zip(shown, LIST.rows(ON_A_PAGE, 18), strict=False):
            page.button(_title(stored.path), box, partial(self._watch, stored.path), size=40)
        newer, done, older = FOOT.centred_row(3, 400, 24)
        if self._first:
            page.button("← Newer", newer, partial(self._turn, -1), key=pygame.K_PAGEUP)
        page.button("Done", done, self.app.pop, primary=True)
        if self._first + ON_A_PAGE < len(self._recordings):
            page.button("Older →", older, partial(self._turn, 1), key=pygame.K_PAGEDOWN)

    def _turn(self, pages: int) -> None:
        self._first += pages * ON_A_PAGE

    def _watch(self, path: Path) -> None:
        from flipper.ui.menus.replay import ReplayScreen  # slow to import

        self.app.push(ReplayScreen(self.app, path))


class PrintingScreen(Screen):
    """The pages are drawn in another process, since they take seconds and much memory."""

    music = "menu"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._paper, self._backs = "a4", "plain"
        self._saving: Future[str] | None = None
        self._words = ""

    def update(self) -> None:
        if self._saving and self._saving.done():
            saving, self._saving, self._words = self._saving, None, ""
            self._words = saving.result()

    def draw(self, page: Page) -> None:
        page.title("Print the cards")
        motion.fan(page, ("cockroach", "fly", "bean", "bird_red", "lion"), Box(0, 130, 1600, 220), 0.8)
        paper, backs = Box(350, 380, 900, 180).rows(2, 16)
        papers, inks = [("a4", "A4"), ("letter", "Letter")], [("plain", "Plain: little ink"), ("colour", "Full colour")]
        page.choice("Paper", paper, papers, self._paper, partial(setattr, self, "_paper"))
        page.choice("Backs", backs, inks, self._backs, partial(setattr, self, "_backs"))
        page.text(self._words, Box(100, 585, 1400, 170), 36, palette.ACCENT)
        done, save = FOOT.centred_row(2, 460, 24)
        page.button("Done", done, self.app.pop)
        if not self._saving:
            page.button("Save as a PDF", save, self._save, primary=True)

    def _save(self) -> None:
        pool = ProcessPoolExecutor(1, get_context("spawn"))
        path = platformdirs.user_documents_path() / f"Flipper cards, {self._paper.capitalize()}, {self._backs}.pdf"
        self._saving, self._words = pool.submit(_save_deck, path, self._paper, self._backs), "Drawing the cards…"
        pool.shutdown(wait=False)


def _save_deck(path: Path, paper: str, backs: str) -> str:
    from flipper.ui.own_cards.deck import save_deck

    return save_deck(path, paper, backs)


def _title(recording: Path) -> str:
    """Its day and time, unless somebody has given it a name."""
    with suppress(ValueError):
        began = datetime.strptime(recording.name[:19], "%Y-%m-%d_%H-%M-%S")
        return f"{began:%A} {began.day} {began:%B %Y, %H:%M}"
    return recording.name
