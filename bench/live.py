"""Live play with the window open: four simulated players race before a virtual microphone and a 720p camera.

OMP_NUM_THREADS=1 python -m bench.live [RACES]

It needs Linux and PulseAudio, and a display, such as that of `xvfb-run -s "-screen 0 1920x1080x24"`.
The family is drawn and mixed on the same machine, so the game has less of it than at a real table.
"""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
from flipper.simulator.headless import warm_up
from flipper.ui.feed import LiveFeed

from bench.living_room import LivingRoom, living_room
from flipper.devices.live import LiveDevices
from flipper.events import Gap, Input
from flipper.profile import Profile
from flipper.sight.models import fetch_models
from flipper.simulator.acts import act_of, reaction_s, until_next_s
from flipper.simulator.family import Family
from flipper.table.commands import Start
from flipper.table.settings import Durations
from flipper.table.view import TableView
from flipper.ui.app import App
from flipper.ui.game.screen import GameScreen
from flipper.warmup.plans import warm_up_plan

SEATS, PICTURE, FPS, WINDOW = 4, (1280, 720), 30, (1920, 1080)
FRAME_TARGET_MS = 25
DURATIONS = Durations(party_s=3600, plain_flip_s=0.5, pick_s=2)


class WatchedFeed(LiveFeed):
    lost_s = 0.0

    def push(self, item: Input) -> None:
        if isinstance(item, Gap):
            self.lost_s += item.end_s - item.start_s
        super().push(item)


class WatchedApp(App):
    """Tells the family what the screen shows, and times each frame and each verdict."""

    def __init__(self, feed: WatchedFeed, room: LivingRoom, races: int) -> None:
        super().__init__(feed, WINDOW)
        self.room, self.races, self.rng = room, races, np.random.default_rng(0)
        self.frames_ms: list[float] = []
        self.played_s = 0.0
        self.delays_ms: list[float] = []
        self.results: list[str] = []
        self._flip: int | None = None
        self._finishes_s: dict[int, float] = {}

    def step(self, by_s: float = 1 / 30, *, draw: bool = True) -> None:
        began_s = time.monotonic()
        super().step(by_s, draw=draw)
        if self.screens and isinstance(screen := self.screen, GameScreen) and (view := screen.view):
            if self._flip is not None:
                self.frames_ms.append(1000 * (time.monotonic() - began_s))
                self.played_s += by_s
            if view.phase in ("ready", "paused", "over") and screen.age_s > 3:
                screen.sitting.send(Start())
            self._follow(view)
        if len(self.results) >= self.races:
            self.quit()

    def _follow(self, view: TableView) -> None:
        flip = view.flip
        if view.phase == "flip" and flip and flip.number != self._flip and self.feed.now_s >= flip.reveal_s:
            self._flip, self._finishes_s = flip.number, {}
            for seat in flip.racers:
                at_s = time.monotonic() + reaction_s(self.rng)
                for action in flip.needs:
                    self.room.order(seat, action, at_s)
                    self._finishes_s[seat] = at_s
                    at_s += until_next_s(self.rng, act_of(self.rng, at_s, seat, action))
        elif view.phase != "flip" and self._finishes_s:
            first = min(self._finishes_s, key=self._finishes_s.__getitem__)
            winner = view.award.seat if view.award else None
            self.delays_ms.append(1000 * (time.monotonic() - self._finishes_s[first]))
            self.results.append("no_award" if winner is None else "right" if winner == first else "wrong")
            self._finishes_s = {}


def warmed_up() -> Profile:
    """By the same family as the living room's."""
    family, plain = Family(SEATS, size=PICTURE, fps=FPS), Profile.plain(SEATS)
    return warm_up(plain, warm_up_plan(plain), family, fetch_models())


def memory_mb(but: set[int], pid: int) -> float:
    """The peaks of this process and of those that it started, added up."""
    listed = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True, check=False).stdout
    status = Path(f"/proc/{pid}/status").read_text().splitlines()
    peak_kib = sum(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
    return peak_kib * 1024 / 1e6 + sum(memory_mb(but, child) for child in set(map(int, listed.split())) - but)


def main() -> None:
    races = int(sys.argv[1]) if sys.argv[1:] else 40
    models = fetch_models()
    with ProcessPoolExecutor(1) as pool:  # apart, so that drawing the family is not counted as the game's memory
        profile = pool.submit(warmed_up).result()
    with living_room(SEATS, PICTURE, FPS) as room:
        os.environ.update(room.environment)
        devices = LiveDevices(room.camera, [room.microphone])
        with closing(WatchedApp(feed := WatchedFeed(devices), room, races)) as app:
            app.devices, app.models, app.profile = devices, models, profile
            app.evening.seed = 0
            app.evening.choose(durations=DURATIONS)
            while not (devices.has_sound and devices.has_picture):
                time.sleep(0.1)
            app.push(GameScreen(app))
            app.run()
            used_mb = memory_mb({room.family.pid, room.server.pid}, os.getpid())
    figures = {
        **{result: app.results.count(result) for result in ("right", "wrong", "no_award")},
        "verdict_p50_ms": np.median(app.delays_ms),
        "award_p50_ms": np.median(np.array(app.delays_ms)[np.array(app.results) != "no_award"]),
        "frames_per_s": len(app.frames_ms) / app.played_s,
        "frame_p50_ms": np.median(app.frames_ms),
        "frame_p99_ms": np.percentile(app.frames_ms, 99),
        "frames_in_time": np.mean(np.array(app.frames_ms) <= FRAME_TARGET_MS),
        "sound_lost_s": feed.lost_s,
        "memory_mb": used_mb,
    }
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
