"""The menu's back room: watching recordings, saving the deck for printing, and the check-up."""

import json
import multiprocessing
import os
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path

import platformdirs

from flipper.errors import FlipperError
from flipper.recording.folders import recordings_folder
from flipper.runtime.channel import PipeEnd
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.menus.doctor import DoctorScreen
from flipper.ui.menus.recordings import RecordingsScreen
from flipper.ui.widgets import motion
from flipper.ui.widgets.box import FOOT, Box
from flipper.ui.widgets.controls import Page

LIST = Box(250, 150, 1100, 600)


class GrownUpsScreen(Screen):
    music = "menu"

    def draw(self, page: Page) -> None:
        app = self.app
        page.title("For grown-ups")
        ways = {
            "Recordings and films": lambda: app.push(RecordingsScreen(app, recordings_folder())),
            "Print the cards": lambda: app.push(PrintingScreen(app)),
            "Check-up": lambda: app.push(DoctorScreen(app)),
        }
        for (label, press), box in zip(ways.items(), LIST.inset(150, 50).rows(3, 40), strict=False):
            page.button(label, box, press, size=48)
        page.button("Done", FOOT.centred_row(1, 460)[0], app.pop, primary=True)


class PrintingScreen(Screen):
    """The pages are drawn in another process, so that the window keeps its pace and its memory."""

    music = "menu"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._paper, self._backs = "a4", "plain"
        self._saving: PipeEnd | None = None
        self._words, self._share = "", 0.0

    @property
    def waits(self) -> bool:
        return self._saving is not None

    def update(self) -> None:
        if self._saving is None:
            return
        try:
            if not self._saving.poll(0):
                return
            if isinstance(news := json.loads(self._saving.recv_bytes()), float):
                self._share = news
                return
            self._words = news
        except (EOFError, OSError):
            self._words = "Drawing the cards was stopped. Close other programs, and try again."
        self._saving.close()
        self._saving = None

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
        if self._saving:
            page.meter(save.inset(10, 26), self._share)
        else:
            page.button("Save as a PDF", save, self._save, primary=True)

    def _save(self) -> None:
        path = platformdirs.user_documents_path() / f"Flipper cards, {self._paper.capitalize()}, {self._backs}.pdf"
        context = multiprocessing.get_context("spawn")
        answer, answering = context.Pipe(duplex=False)
        worker = context.Process(
            target=_save_deck, args=(answering, path, self._paper, self._backs), name="flipper-deck"
        )
        worker.start()
        answering.close()  # so that this end notices if the worker dies
        self._saving, self._words, self._share = answer, "Drawing the cards…", 0.0


def _save_deck(answering: PipeEnd, path: Path, paper: str, backs: str) -> None:
    threading.Thread(target=_end_with_window, daemon=True).start()
    from flipper.ui.own_cards.deck import save_deck

    def tell(news: float | str) -> None:
        """The share done, and last what came of it."""
        with suppress(OSError):  # the screen has been left
            answering.send_bytes(json.dumps(news).encode())

    try:
        tell(save_deck(path, paper, backs, tell))
    except FlipperError as error:
        tell(str(error))


def _end_with_window() -> None:
    if window := multiprocessing.parent_process():
        window.join()
        os._exit(1)
