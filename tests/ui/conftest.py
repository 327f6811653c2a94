from contextlib import closing

import pygame
import pytest

from flipper.screenshots.stepping import SteppedApp


@pytest.fixture(autouse=True)
def no_desktop_and_no_home(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("FLIPPER_HOME", str(tmp_path / "home"))


@pytest.fixture
def app():
    with closing(SteppedApp((1024, 600))) as app:
        pygame.event.clear()
        app.evening.seed = 0
        yield app
