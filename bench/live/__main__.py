"""Live play with the window open: four simulated players race before a virtual microphone and a 720p camera.

python -m bench.live [RACES] [--pinned]

It needs Linux and PulseAudio, and a display, such as that of `xvfb-run -s "-screen 0 1920x1080x24"`.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import psutil

from bench.live.racers import Racers
from bench.live.room import LivingRoom, living_room, warmed_up
from bench.processes import peak_mb
from flipper.cli import set_up_libraries
from flipper.devices.speaker import Speaker
from flipper.formats.profile_file import load_profile, save_profile
from flipper.runtime.commands import LoadModels, OpenDevices
from flipper.runtime.process_link import ProcessLink
from flipper.settings.settings import Durations
from flipper.table.commands import Start
from flipper.ui.app import App
from flipper.ui.game.screen import GameScreen

SEATS, PICTURE, FPS, WINDOW = 4, (1280, 720), 30, (1920, 1080)
FRAME_TARGET_MS = 25
DURATIONS = Durations(party_s=3600, plain_flip_s=0.5)


class WatchedApp(App):
    """Tells the family what the screen shows, and times each frame from the first race on."""

    def __init__(self, runtime: ProcessLink, room: LivingRoom, races: int) -> None:
        super().__init__(runtime, WINDOW)
        self.racers, self.races = Racers(room), races
        self.frames_ms: list[float] = []
        self.shown_s: list[float] = []
        self.loads: Counter[str] = Counter()
        self.before: dict[str, float] = {}

    def step(self, by_s: float, *, draw: bool = True) -> None:
        began_s = time.monotonic()
        super().step(by_s, draw=draw)
        if not (self.screens and isinstance(screen := self.screen, GameScreen) and (view := screen.view)):
            return
        if self.racers.races:
            self.before = self.before or {"lost_s": self.snapshot.sound_lost_s, **processor_s()}
            self.shown_s.append(time.monotonic())
            self.frames_ms.append(1000 * (self.shown_s[-1] - began_s))
            self.loads[self.snapshot.load.name.lower()] += by_s
        if view.phase in ("ready", "paused", "over") and screen.age_s > 3:
            self.runtime.send(Start())
        self.racers.see(view, self.runtime.now_s)
        if len(self.racers.finished) >= self.races:
            self.quit()

    def _on_news(self, event: object) -> None:
        self.racers.hear(event)
        super()._on_news(event)


def processor_s() -> dict[str, float]:
    """By process id, for this process and those that it started."""
    me = psutil.Process()
    return {str(each.pid): sum(each.cpu_times()[:2]) for each in (me, *me.children(recursive=True))}


@contextmanager
def one_shared_core(room: LivingRoom) -> Iterator[int]:
    """This process, and all that it starts, share one core with a busy loop, whose id is given."""
    core, *others = sorted(os.sched_getaffinity(0))
    for thread in (thread for each in room.process_ids for thread in psutil.Process(each).threads()):
        os.sched_setaffinity(thread.id, others or [core])
    for thread in psutil.Process().threads():
        os.sched_setaffinity(thread.id, [core])
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as loop:
        try:
            yield loop.pid
        finally:
            loop.kill()


def measure(app: WatchedApp, room: LivingRoom, not_the_game: set[str]) -> dict[str, float]:
    played_s, intervals_ms = app.shown_s[-1] - app.shown_s[0], 1000 * np.diff(app.shown_s)
    cores = {each: (used_s - app.before.get(each, 0)) / played_s for each, used_s in processor_s().items()}
    game = cores.keys() - not_the_game
    print(
        "Cores and peak MB of each process:", [(round(cores[each], 2), round(peak_mb(each))) for each in sorted(game)]
    )
    print("Seconds under each load:", {load: round(seconds) for load, seconds in app.loads.items()})
    return {
        **app.racers.figures(),
        "frames_per_s": len(intervals_ms) / played_s,
        "interval_p99_ms": np.percentile(intervals_ms, 99),
        "frame_p50_ms": np.median(app.frames_ms),
        "frame_p99_ms": np.percentile(app.frames_ms, 99),
        "frames_in_time": np.mean(np.array(app.frames_ms) <= FRAME_TARGET_MS),
        "sound_lost_s": app.snapshot.sound_lost_s - app.before["lost_s"],
        "memory_mb": sum(map(peak_mb, game)),
        "cores": sum(cores[each] for each in game),
        "family_cores": sum(cores[str(each)] for each in room.process_ids),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("races", type=int, nargs="?", default=40)
    parser.add_argument("--pinned", action="store_true", help="the whole game on one core, beside a busy loop")
    parser.add_argument("--profile", type=Path, help="keep the family's warm-up in this file, for the next run")
    options = parser.parse_args()
    set_up_libraries()
    if options.profile and options.profile.exists():
        profile = load_profile(options.profile)
    else:
        with get_context("spawn").Pool(1) as pool:
            profile = pool.apply(warmed_up, (SEATS, PICTURE, FPS))
        if options.profile:
            save_profile(profile, options.profile)
    with living_room(SEATS, PICTURE, FPS) as room, ExitStack() as stack:
        os.environ.update(room.environment)
        loop = [stack.enter_context(one_shared_core(room))] if options.pinned else []
        runtime = stack.enter_context(closing(ProcessLink()))
        app = stack.enter_context(closing(WatchedApp(runtime, room, options.races)))
        app.sound.speaker = stack.enter_context(closing(Speaker()))
        runtime.send(LoadModels())
        runtime.send(OpenDevices(room.camera, (room.microphone,)))
        while runtime.poll() or not (runtime.settled and runtime.snapshot.sees and runtime.snapshot.has_sound):
            time.sleep(0.1)
        app.evening.players.change(profile)
        app.evening.seed = 0
        app.evening.options.choose(durations=DURATIONS)
        app.push(GameScreen(app))
        app.run()
        figures = measure(app, room, {str(each) for each in (*room.process_ids, *loop)})
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
