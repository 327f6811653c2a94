"""`flipper demo --screenshots`: drives the real screens with the simulated family, and saves each at two sizes."""

import os
from contextlib import closing
from functools import partial
from pathlib import Path

import pygame

from flipper.errors import BadInput, FlipperError
from flipper.screenshots.stepping import SteppedApp
from flipper.screenshots.tours import TOURS
from flipper.sight.models import Models

SIZES = ((1024, 600), (1920, 1080))


def write_screenshots(folder: Path, seed: int, models: Models | None) -> None:
    os.environ["SDL_VIDEODRIVER"] = "dummy"  # nothing is shown, so no desktop is needed
    try:
        for width, height in SIZES:
            (folder / f"{width}x{height}").mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise BadInput(f"{folder} cannot hold the screenshots: {reason}. Name another folder.") from None
    for tour in TOURS:
        with closing(SteppedApp(SIZES[0], models)) as app:
            app.evening.seed = seed
            tour(app, partial(_shoot, app, folder))


def _shoot(app: SteppedApp, folder: Path, name: str) -> None:
    for width, height in SIZES:
        surface = pygame.Surface((width, height))
        app.draw(on=surface)
        path = folder / f"{width}x{height}" / f"{name}.png"
        try:
            pygame.image.save(surface, path)
        except pygame.error as error:
            raise FlipperError(f"{path} could not be saved: {error}. Choose another folder.") from None
