"""Films one flip of the demo's family, through the real screens and the real dealer, for the README.

python -m scripts.animation [--seed N] [--out FILE.gif]
"""

import argparse
import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pygame
from PIL import Image

from flipper.events import CLAP, Pixels
from flipper.screenshots.director import Director
from flipper.screenshots.stepping import SteppedApp
from flipper.screenshots.warm_up_tour import answer_screens
from flipper.settings.settings import Settings
from flipper.sight.models import fetch_models
from flipper.simulator.cast import BRISK, NAMES
from flipper.simulator.family import Family

USUAL_FILE = Path(__file__).parents[1] / "docs" / "images" / "race.gif"
SIZE, FPS = (960, 540), 25
RESULT_S = 2.6  # longer than in a game, for a reader who has not seen it before
GRAIN = 14  # a pixel that flickers by less stays as it was, or the camera's noise would fill the file


def film_a_race(seed: int) -> list[Pixels]:
    """The first that is for a clap, which shows best, and has a clear winner.

    The loop begins with the cards face up, since a viewer that does not play it shows only the first frame.
    """
    with closing(SteppedApp(SIZE, fetch_models())) as app:
        app.evening.seed = seed
        family = Family(len(NAMES), seed, fps=FPS, rig="stereo", at_home=True)
        settings = Settings(durations=replace(BRISK, result_s=RESULT_S, overlap_s=0))
        director = Director(app, len(NAMES), settings, family)
        answer_screens(app, family)
        app.click("Play")
        app.click("Start!")
        while True:
            director.wait(lambda view: view.over or (view.phase == "flip" and view.flip and view.flip.needs == (CLAP,)))
            if (flip := director.view.flip) is None or director.view.over:
                raise SystemExit("That game had no such race. Give another --seed.")
            before: list[Pixels] = []
            after: list[Pixels] = []
            how = None
            while (view := director.view).flip and view.flip.number == flip.number:
                app.draw()
                frames = after if app.runtime.now_s >= flip.reveal_s else before
                frames.append(pygame.surfarray.array3d(app.window.surface).swapaxes(0, 1))
                how = view.award.how if view.award else how
                app.step(1 / FPS, draw=False)
            if how == "first":
                return after + before


def save_gif(frames: Sequence[Pixels], path: Path) -> None:
    """With one palette, so that what stands still is stored once."""
    palette = Image.fromarray(np.vstack(frames[:: FPS // 2])).quantize(255, Image.Quantize.FASTOCTREE)
    shown, images = frames[0], []
    for last, frame in pairwise([frames[0], *frames]):
        grain = (frame != last).any(axis=2) & (np.abs(frame.astype(np.int16) - shown).max(axis=2) < GRAIN)
        shown = np.where(grain[..., None], shown, frame)
        images.append(Image.fromarray(shown).quantize(palette=palette, dither=Image.Dither.NONE))
    images[0].save(path, save_all=True, append_images=images[1:], duration=1000 // FPS, loop=0, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=3)
    parser.add_argument("--out", type=Path, default=USUAL_FILE)
    options = parser.parse_args()
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    save_gif(frames := film_a_race(options.seed), options.out)
    print(f"Wrote {options.out}: {len(frames) / FPS:.1f} s in {options.out.stat().st_size / 1e6:.1f} MB.")


if __name__ == "__main__":
    main()
