"""Whenever the table is kept waiting, something moves."""

import threading
from unittest.mock import patch

import pygame
import pytest
from support.recorded import KeyedGame

from flipper.errors import FlipperError
from flipper.recording.folders import recordings_folder
from flipper.runtime.commands import WatchRecording
from flipper.runtime.link import Link
from flipper.runtime.watching import DELAY_S
from flipper.screenshots.director import Director
from flipper.settings.settings import Settings
from flipper.ui import window
from flipper.ui.art import palette


def top_row(app):
    return [app.window.surface.get_at((x, 1))[:3] for x in range(app.window.surface.width)]


def rows_over(app, *steps_s):
    return [app.step(by_s) or top_row(app) for by_s in steps_s]


def test_a_long_job_runs_under_a_moving_sign_and_a_key_pressed_meanwhile_is_kept(app):
    rows, moved, draw = [], threading.Event(), window.draw_waiting

    def watched(surface, t):
        draw(surface, t)
        rows.append(top_row(app))
        if rows[-1] != rows[0]:
            moved.set()

    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_a, mod=0))
    with patch.object(window, "draw_waiting", watched):
        assert app.window.meanwhile(lambda: moved.wait(30)) is True
    assert palette.ACCENT in rows[0] and [event.key for event in pygame.event.get(pygame.KEYDOWN)] == [pygame.K_a]


def test_a_job_that_fails_raises_its_own_error(app):
    def job():
        raise FlipperError("The disk is full.")

    with pytest.raises(FlipperError, match="The disk is full"):
        app.window.meanwhile(job)


def test_a_runtime_that_is_slow_to_answer_shows_in_a_menu_and_never_in_a_race(app):
    director = Director(app, 2, Settings())
    assert palette.ACCENT not in rows_over(app, 0.1)[0]
    with patch.object(Link, "keeps_waiting", True):
        at_first, soon, later = rows_over(app, 0.02, 0.1, 0.1)
    assert palette.ACCENT not in at_first and palette.ACCENT in soon and later != soon
    app.click("Play")
    app.click("Start!")
    director.next_race()
    with patch.object(Link, "keeps_waiting", True):
        assert not any(palette.ACCENT in row for row in rows_over(app, 0.1, 0.1))


def test_a_recording_has_read_ahead_as_soon_as_it_is_asked_for(app):
    KeyedGame(recordings_folder()).until("over").end()
    app.runtime.send(WatchRecording(recordings_folder(), 0))
    assert app.runtime.inner.reached_s >= DELAY_S
