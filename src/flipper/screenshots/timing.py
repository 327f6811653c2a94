"""How long the game's screen takes to draw, for the doctor."""

import os
import statistics
import time
from contextlib import closing

from flipper.screenshots.director import Director
from flipper.screenshots.stepping import SteppedApp
from flipper.settings.settings import Settings
from flipper.simulator.family import Family
from flipper.table.commands import Start
from flipper.ui.game.screen import GameScreen

SEATS = 4
FRAMES, FRAME_S = 60, 1 / 30


def frame_time_s(size: tuple[int, int]) -> float:
    """The median from a reveal on, with four players and the camera's preview. It is drawn in memory."""
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    times_s = []
    with closing(SteppedApp(size)) as app:
        app.evening.seed = 0
        director = Director(app, SEATS, Settings(), Family(SEATS, rig=None))
        app.push(GameScreen(app))
        app.run_for(0.1)
        director.send(Start())
        director.wait(lambda view: view.flip and view.flip.reveal_s <= app.runtime.now_s)
        for _ in range(FRAMES):
            app.step(FRAME_S, draw=False)
            began_s = time.perf_counter()
            app.draw()
            times_s.append(time.perf_counter() - began_s)
    return statistics.median(times_s)
