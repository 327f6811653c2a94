"""What is drawn over every screen: a notice, the caption of a sound, and that the computer is busy."""

import math

from flipper.runtime.load import Load
from flipper.ui.art import palette
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import SMALLEST_TEXT, Canvas
from flipper.ui.widgets.text import drawable, wrapped

CAPTION_S, CAPTION_LINGERS_S = 1.4, 0.4
NOTICE_S, PAGE_S, LETTER_S = 8.0, 8.0, 0.05
NOTICE_SIZE = 28
EXPLAIN_BUSY_EVERY_S = 600.0
BUSY = "The computer is busy"


class Banners:
    def __init__(self) -> None:
        self._caption = self._notice = ("", 0.0)  # the words, and until when
        self._said_s = 0.0
        self._busy = False
        self._explained_s = -math.inf

    def say(self, words: str, now_s: float) -> None:
        self._notice, self._said_s = (words, now_s + max(NOTICE_S, LETTER_S * len(words))), now_s

    def caption(self, words: str, now_s: float, sounds_s: float) -> None:
        self._caption = (words, now_s + max(CAPTION_S, sounds_s + CAPTION_LINGERS_S))

    def clear_caption(self) -> None:
        self._caption = ("", 0.0)

    def caption_at(self, now_s: float) -> str:
        return self._caption[0] if now_s < self._caption[1] else ""

    def notice_at(self, now_s: float) -> str:
        return self._notice[0] if now_s < self._notice[1] else ""

    def note_load(self, load: Load, now_s: float) -> None:
        self._busy = load.busy
        if load.busy and now_s > self._explained_s + EXPLAIN_BUSY_EVERY_S:
            self._explained_s = now_s
            self.say(f"{BUSY}, so I see less. Close other programs, and plug it in.", now_s)

    def draw(self, canvas: Canvas, notice: str, notice_box: Box, caption_box: Box | None, now_s: float) -> None:
        """One thing at a time lies in `notice_box`, which the screen keeps clear of its headline."""
        caption = self.caption_at(now_s) if caption_box and not (notice and caption_box == notice_box) else ""
        if caption_box and caption:
            canvas.pill(caption, caption_box, 44, palette.INK)
        if notice:
            pages = _pages(canvas, notice, notice_box)
            since_s = now_s - self._said_s if notice == self._notice[0] else now_s
            canvas.pill(pages[int(since_s / PAGE_S) % len(pages)], notice_box, NOTICE_SIZE, palette.BAD, "warning")
        elif self._busy and not (caption and caption_box == notice_box):
            canvas.pill(BUSY, notice_box._replace(h=32), SMALLEST_TEXT, palette.ACCENT, "clock")


def _pages(canvas: Canvas, notice: str, box: Box) -> list[str]:
    """Two lines at a time, so that no cure is cut off the end of a long notice."""
    lines = wrapped(drawable(notice), canvas.px(SMALLEST_TEXT), canvas.px(box.w - 3 * NOTICE_SIZE))
    return [" ".join(lines[first : first + 2]) for first in range(0, len(lines), 2)]
