"""The window: resizable or full screen, at the display's own pixels."""

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

import pygame

from flipper.errors import FlipperError
from flipper.ui import art
from flipper.ui.widgets.box import Point
from flipper.ui.widgets.easel import Easel, Stroke
from flipper.ui.widgets.waiting import UNNOTICED_S, draw_waiting

SMALLEST_SIZE = (640, 360)
DESKTOP_SHARE = 0.85
WAITING_FRAME_S = 1 / 30

_T = TypeVar("_T")


class Window:
    def __init__(self, size: tuple[int, int] | None = None) -> None:
        os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # or Windows stretches and blurs it
        try:
            pygame.display.init()  # not pygame.init(): its mixer would claim a speaker, and fail where there is none
            if pygame.display.get_driver() == "x11":
                # Else SDL shows each frame through OpenGL, which with no graphics card takes 19 ms and 100 MB more.
                os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
            self._window = pygame.Window("Flipper", size or _roomy_size(), resizable=True, allow_high_dpi=True)
        except pygame.error as error:
            raise FlipperError(
                f"The window could not be opened: {error}. Run Flipper on a desktop, or try `flipper demo --headless`."
            ) from None
        self._window.minimum_size = SMALLEST_SIZE
        self._window.set_icon(art.figure("bean", 64))
        pygame.key.set_repeat()
        self._takes_text = True
        self.full_screen = False
        self.easel = Easel()

    @property
    def surface(self) -> pygame.Surface:
        return self._window.get_surface()

    def resize(self, size: tuple[int, int]) -> None:
        self._window.size = size

    def toggle_full_screen(self) -> None:
        self.full_screen = not self.full_screen
        if self.full_screen:
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()

    def pixel_at(self, pointer: Point) -> Point:
        """The mouse is reported in points, and a HiDPI display has several pixels to each."""
        (width_px, height_px), (width, height) = self.surface.get_size(), self._window.size
        return pointer[0] * width_px / width, pointer[1] * height_px / height

    def take_text(self, wanted: bool) -> None:
        """Only while a name is typed: an input method would swallow the seats' keys."""
        if wanted != self._takes_text:
            self._takes_text = wanted
            (pygame.key.start_text_input if wanted else pygame.key.stop_text_input)()

    def show(self, strokes: Sequence[Stroke], *, pointer: bool) -> None:
        if pointer != pygame.mouse.get_visible():
            pygame.mouse.set_visible(pointer)
        if self.easel.paint(self.surface, strokes):
            self.flip()

    def flip(self) -> None:
        self._window.flip()

    def meanwhile(self, job: Callable[[], _T]) -> _T:
        """Gives what `job` gives. Until then the last picture stays, with the sign of waiting, and input is kept."""
        with ThreadPoolExecutor(1, "flipper-meanwhile") as worker:
            work, began_s = worker.submit(job), time.perf_counter()
            wait([work], UNNOTICED_S)
            while not work.done():
                pygame.event.pump()  # or the system calls the window unresponsive
                self.surface.set_clip(None)
                draw_waiting(self.surface, time.perf_counter() - began_s)
                self.flip()
                self.easel.forget()
                wait([work], WAITING_FRAME_S)
            return work.result()

    def close(self) -> None:
        self._window.destroy()


def _roomy_size() -> tuple[int, int]:
    width, height = pygame.display.get_desktop_sizes()[0]
    width = round(min(width, height * 16 / 9) * DESKTOP_SHARE)
    return width, width * 9 // 16
