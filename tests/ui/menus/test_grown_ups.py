import multiprocessing
import subprocess
import sys
import time

import numpy as np
import platformdirs
import pygame
import pytest
from support.recorded import KeyedGame
from support.window import labels, says

from flipper.recording.folders import recordings_folder
from flipper.ui.menus.menu import MenuScreen
from flipper.ui.own_cards import deck


@pytest.fixture
def back_room(app):
    app.push(MenuScreen(app))
    app.click("For grown-ups")
    return app


def test_a_recording_is_watched_from_the_menu(back_room):
    back_room.click("Recordings and films")
    assert says(back_room, "Nothing is recorded yet")
    back_room.click("Done")
    KeyedGame(recordings_folder()).until("over").end()
    back_room.click("Recordings and films")
    back_room.click(labels(back_room)[0])
    back_room.run_until(lambda: says(back_room, "takes"), 60, 0.2)


@pytest.mark.slow
def test_the_deck_is_saved_from_the_menu(back_room, tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_documents_path", lambda: tmp_path / "Documents")
    back_room.click("Print the cards")
    back_room.click("Save as a PDF")
    back_room.run_until(lambda: time.sleep(0.1) or "Save as a PDF" in labels(back_room), 300, 0.1)
    (saved,) = (tmp_path / "Documents").iterdir()
    assert saved.read_bytes().startswith(b"%PDF") and says(back_room, str(saved))


@pytest.mark.slow
def test_a_worker_that_is_killed_while_it_draws_the_cards_leaves_a_message(back_room, tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_documents_path", lambda: tmp_path)
    back_room.click("Print the cards")
    earlier = set(multiprocessing.active_children())  # another test's worker may still be ending
    back_room.click("Save as a PDF")
    (worker,) = set(multiprocessing.active_children()) - earlier
    worker.kill()
    worker.join()
    back_room.step()
    assert says(back_room, "was stopped") and "Save as a PDF" in labels(back_room)


KILLED_WINDOW = """
import os, pathlib, platformdirs, sys
from flipper.screenshots.stepping import SteppedApp
from flipper.ui.menus.grown_ups import PrintingScreen

platformdirs.user_documents_path = lambda: pathlib.Path(sys.argv[1])
app = SteppedApp((640, 360))
app.push(PrintingScreen(app))
app.click("Save as a PDF")
os._exit(0)
"""


@pytest.mark.slow
def test_the_worker_ends_with_a_window_that_is_killed(tmp_path):
    """The worker holds the pipes too, so the run returns only when it has gone."""
    subprocess.run([sys.executable, "-c", KILLED_WINDOW, tmp_path], capture_output=True, timeout=300, check=True)
    assert not list(tmp_path.glob("*.pdf"))


def test_plain_backs_take_a_fortieth_of_the_ink():
    plain, coloured = (255 - pygame.surfarray.array3d(back) for back in (deck._plain_back(), deck._coloured_back()))
    assert 0 < np.mean(plain) < np.mean(coloured) / 40
