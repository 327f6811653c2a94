"""`flipper` in its real window and processes, with a visitor who clicks and times every wait.

It imports no screen that the game would not, so that a wait for a slow import shows.
"""

import json
import sys
import time
import zlib
from collections.abc import Callable
from functools import partial
from typing import Any

import pygame

from bench.features.visits import VISITS, Visit, Wait
from flipper import cli
from flipper.ui import launch
from flipper.ui.app import App

WINDOW = (1920, 1080)
GIVE_UP_S = 120.0
FIGURES = ("seconds", "still_s", "frame_processor_s")
EVERY_PX = 6  # of the pixels that are compared from one frame to the next


class Visitor(App):
    def __init__(self, *arguments: Any, visit: "Callable[[Visitor], Visit]", launched_s: float) -> None:
        super().__init__(*arguments, WINDOW)
        self.waits: dict[str, dict[str, float]] = {}
        self._visit, self._launched_s = visit(self), launched_s
        self._wait: Wait | None = None
        self._began_s = self._changed_s = self._still_s = self._longest_frame_s = 0.0
        self._picture = 0
        self.window.flip = partial(self._flip, self.window.flip)

    def shows(self, screen: str) -> bool:
        return type(self.screen).__name__ == screen

    def offers(self, label: str) -> bool:
        return any(control.label == label for control in self.screen.controls.drawn)

    def press(self, label: str) -> None:
        self.guarded(self.screen.controls.click, self.screen.controls.find(label).box.centre)

    def run(self) -> None:
        self.waits["first screen"] = {"seconds": round(time.monotonic() - self._launched_s, 2)}
        super().run()

    def step(self, by_s: float, *, draw: bool = True) -> None:
        worked_s = time.thread_time()
        if self._wait is None:
            if (wait := next(self._visit, None)) is None:
                self.quit()
                return
            self._wait, self._still_s, self._longest_frame_s = wait, 0.0, 0.0
            self._began_s = self._changed_s = time.monotonic()
            wait.act()
        super().step(by_s, draw=draw)
        self._longest_frame_s = max(self._longest_frame_s, time.thread_time() - worked_s)
        self._end_if_over(self._wait)

    def _flip(self, flip: Callable[[], None]) -> None:
        flip()
        now_s, picture = time.monotonic(), pygame.surfarray.pixels2d(self.window.surface)[::EVERY_PX, ::EVERY_PX]
        self._still_s = max(self._still_s, now_s - self._changed_s)
        if self._picture != (checksum := zlib.crc32(picture.tobytes("F"))):
            self._picture, self._changed_s = checksum, now_s

    def _end_if_over(self, wait: Wait) -> None:
        now_s = time.monotonic()
        if self.runtime.answered and wait.until():
            self._wait = None
            if wait.name:
                still_s = 0.0 if wait.show else max(self._still_s, now_s - self._changed_s)
                figures = (now_s - self._began_s, still_s, self._longest_frame_s)
                self.waits[wait.name] = {name: round(each, 2) for name, each in zip(FIGURES, figures, strict=True)}
        elif now_s > self._began_s + GIVE_UP_S:
            raise TimeoutError(f"{type(self.screen).__name__} never finished {wait.name or 'a wait'}. {self.notice}")


def main(feature: str, seed: int, launched_s: float, arguments: list[str]) -> int:
    visitors: list[Visitor] = []

    def visitor(*given: Any) -> Visitor:
        visitors.append(Visitor(*given, visit=partial(VISITS[feature], seed=seed), launched_s=launched_s))
        return visitors[0]

    launch.App = visitor
    status = cli.main(arguments if feature == "replay" else [*arguments, "--no-full-screen"])
    waits = visitors[0].waits if visitors else {}
    longest = {name: max((wait.get(name, 0) for wait in waits.values()), default=0) for name in FIGURES[1:]}
    print(json.dumps({**longest, "waits": waits}))
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]), sys.argv[4:]))
