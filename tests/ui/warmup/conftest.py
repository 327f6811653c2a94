import pytest

from flipper.screenshots.stepping import SteppedApp
from flipper.ui.menus.menu import MenuScreen


@pytest.fixture
def app(monkeypatch, tmp_path):
    """The menu of a first run, with no devices, which keeps its files in a folder of its own."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("FLIPPER_HOME", str(tmp_path))
    app = SteppedApp((1024, 600))
    app.evening.players.load()
    app.push(MenuScreen(app))
    yield app
    app.close()
