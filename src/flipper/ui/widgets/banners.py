"""What is drawn over every screen: a notice, the caption of a sound, and that the computer is busy."""

import math

from flipper.runtime.load import Load
from flipper.ui.art import palette
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import Canvas

CAPTION = Box(60, 106, 1480, 72)
CAPTION_S, CAPTION_LINGERS_S = 1.4, 0.4
NOTICE_S = 8.0
EXPLAIN_BUSY_EVERY_S = 600.0
BUSY = "The computer is busy"


class Banners:
    def __init__(self) -> None:
        self._caption = self._notice = ("", 0.0)  # the words, and until when
        self._busy = False
        self._explained_s = -math.inf

    def say(self, words: str, now_s: float) -> None:
        self._notice = (words, now_s + NOTICE_S)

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

    def draw(self, canvas: Canvas, notice: str, caption_box: Box | None, now_s: float) -> None:
        if notice:
            canvas.pill(notice, Box(250, 6, 1100, 76), 28, palette.BAD, "warning")
        if caption_box and (caption := self.caption_at(now_s)):
            canvas.pill(caption, caption_box, 48, palette.INK)
        if self._busy:
            canvas.pill(BUSY, Box(8, 96, 330, 36), 22, palette.ACCENT, "clock")
