"""The list of recordings and saved films, and a film on show."""

from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

import numpy as np
import pygame

from flipper.events import AudioBlock, Frame
from flipper.recording import films, shelf
from flipper.ui.app import App, Screen
from flipper.ui.dialogs.question import QuestionScreen
from flipper.ui.widgets.box import FOOT, Box
from flipper.ui.widgets.controls import Page

LIST = Box(150, 150, 1300, 600)
PICTURE = Box(60, 20, 1480, 740)
ON_A_PAGE = 6


class RecordingsScreen(Screen):
    music = "menu"

    def __init__(self, app: App, folder: Path) -> None:
        super().__init__(app)
        self._folder = folder
        self._kept = shelf.listing(self._folder)
        self._first = 0

    def draw(self, page: Page) -> None:
        page.title("Recordings and films")
        if not self._kept:
            page.text("Nothing is recorded yet.\nTurn on “Record our games” in Options, and play.", LIST, 48)
        for stored, row in zip(self._kept[self._first :], LIST.rows(ON_A_PAGE, 18), strict=False):
            watch, delete = row.columns((5.5, 1), 18)
            page.button(_title(stored.path), watch, partial(self._watch, stored.path), size=36)
            page.button("Delete", delete, partial(self._ask_to_delete, stored.path), size=32)
        newer, done, older = FOOT.centred_row(3, 400, 24)
        if self._first:
            page.button("← Newer", newer, partial(self._turn, -1), key=pygame.K_PAGEUP)
        page.button("Done", done, self.app.pop, primary=True)
        if self._first + ON_A_PAGE < len(self._kept):
            page.button("Older →", older, partial(self._turn, 1), key=pygame.K_PAGEDOWN)

    def _turn(self, pages: int) -> None:
        self._first += pages * ON_A_PAGE

    def _watch(self, path: Path) -> None:
        from flipper.ui.menus.replay import ReplayScreen  # slow to import

        self.app.push((FilmScreen if films.is_film(path) else ReplayScreen)(self.app, path))

    def _ask_to_delete(self, path: Path) -> None:
        delete = partial(self._delete, path)
        self.app.push(
            QuestionScreen(
                self.app, "Delete it?", _title(path), yes="Yes, delete", no="No, keep", then=delete, yes_first=True
            )
        )

    def _delete(self, path: Path) -> None:
        shelf.delete(path)
        self._kept = shelf.listing(self._folder)
        if self._first >= len(self._kept):
            self._first = max(0, self._first - ON_A_PAGE)


class FilmScreen(Screen):
    """A film is a few seconds long and small, so the window reads it itself."""

    def __init__(self, app: App, path: Path) -> None:
        from flipper.devices.media import MediaFile  # slow to import

        super().__init__(app)
        with MediaFile(path, picture=False) as film:
            self._sound = [item for item in film if isinstance(item, AudioBlock)]
        self._film = MediaFile(path)
        self._frames = (item for item in self._film if isinstance(item, Frame))
        self._frame: Frame | None = None

    def enter(self) -> None:
        if self.app.speaker and self._sound:
            self.app.speaker(np.concatenate([block.samples for block in self._sound]), self._sound[0].rate)

    def leave(self) -> None:
        self._film.close()
        self.app.hush()

    def update(self) -> None:
        while (self._frame is None or self._frame.t < self.age_s) and (frame := next(self._frames, None)):
            self._frame = frame

    def draw(self, page: Page) -> None:
        if self._frame:
            page.picture(self._frame, PICTURE, mirrored=False)
        page.button("Done", FOOT.centred_row(1, 400)[0], self.app.pop, hands_free=True)


def _title(path: Path) -> str:
    """Its day and time, unless somebody has given it a name."""
    kind, name = ("Best moments", path.stem.removeprefix(films.PREFIX)) if films.is_film(path) else ("Game", path.name)
    with suppress(ValueError):
        began = datetime.strptime(name[:19], "%Y-%m-%d_%H-%M-%S")
        name = f"{began:%A} {began.day} {began:%B %Y, %H:%M}"
    return f"{kind}: {name}"
