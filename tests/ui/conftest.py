from contextlib import closing

import pygame
import pytest

from flipper.ui.app import App


@pytest.fixture(autouse=True)
def no_desktop_and_no_home(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("FLIPPER_HOME", str(tmp_path / "home"))


@pytest.fixture
def app():
    with closing(App(size=(1024, 600))) as app:
        pygame.event.clear()
        app.evening.seed = 0
        yield app
