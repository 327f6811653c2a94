"""How long the window takes over each frame of the demo's game, with the detectors running beside it.

SDL_VIDEODRIVER=dummy python -m bench.frames [WIDTH HEIGHT]
"""

import sys
import time
from contextlib import closing

import numpy as np

from flipper.demo.cast import Demo
from flipper.sight.models import fetch_models
from flipper.ui.app import App
from flipper.ui.demo import DemoScreen
from flipper.ui.feed import LiveFeed
from flipper.ui.game.screen import GameScreen

TARGET_MS = 25


class TimedApp(App):
    def __init__(self, size: tuple[int, int]) -> None:
        super().__init__(LiveFeed(), size)
        self.times_ms: list[tuple[float, float]] = []

    def step(self, by_s: float = 1 / 30, *, draw: bool = True) -> None:
        playing = isinstance(self.screen, GameScreen) and self.screen.view is not None
        wall_s, processor_s = time.perf_counter(), time.thread_time()
        super().step(by_s, draw=draw)
        if playing and self.screens:
            self.times_ms.append((1000 * (time.perf_counter() - wall_s), 1000 * (time.thread_time() - processor_s)))


def main() -> None:
    width, height = map(int, sys.argv[1:] or ("1920", "1080"))
    with closing(TimedApp((width, height))) as app:
        app.models = fetch_models()
        app.push(DemoScreen(app, Demo()))
        app.run()
    for clock, times_ms in zip(("wall", "processor"), np.array(app.times_ms).T, strict=True):
        median, slow, slowest = np.percentile(times_ms, (50, 99, 100))
        print(
            f"{width}x{height}, {clock}: {len(times_ms)} frames, median {median:.1f} ms, 99th percentile {slow:.1f} ms,"
            f" slowest {slowest:.0f} ms, {np.mean(times_ms <= TARGET_MS):.2%} within {TARGET_MS} ms"
        )


if __name__ == "__main__":
    main()
