"""Whichever process stops, and whenever, the family finds all as it was."""

import pygame
import pytest
from support.warmup import heard_family
from support.window import labels, says, tap

from flipper.journal.journal import journal_path
from flipper.profile import spoken_name
from flipper.runtime.runtime import Runtime
from flipper.runtime.snapshot import Restarted, Snapshot
from flipper.screenshots.director import Director
from flipper.settings.options import options_path
from flipper.settings.settings import Durations, Settings
from flipper.ui.evening import Evening
from flipper.ui.menus.menu import MenuScreen
from flipper.ui.warmup.names import NamesScreen

ONE_PILE = Settings(hands_only=True, durations=Durations(party_s=0.1))


def kill_runtime(app, source=None):
    """As ProcessLink does it: a new runtime, on a new clock, and the old one is given no chance to close."""
    link = app.runtime
    link.inner, link.snapshot, link._activity = Runtime(), Snapshot(), 0
    link.use(source)
    app._on_news(Restarted())
    app.run_for(0.2)


def open_again(app):
    app.screens.clear()
    app.evening = Evening(app.runtime, app.say)
    app.evening.remember()
    return Director(app, 3, ONE_PILE)


def to_the_champion(app, *choices):
    director = open_again(app)
    for label in (*choices, "Play", "Start!"):
        app.click(label)
    director.win(1)
    director.wait(lambda view: view.over)
    return director


def test_the_runtime_dies_at_the_champions_screen_and_again_after_backspace(app):
    director = to_the_champion(app)
    before = director.view
    kill_runtime(app)
    assert "Your game is safe" in app.notice and director.view.over.champions == (1,)
    assert (director.view.scoreboard, director.view.badges) == (before.scoreboard, before.badges)
    tap(app, pygame.K_BACKSPACE)
    middle = director.view.middle
    kill_runtime(app)
    assert director.view.phase == "paused" and director.view.middle == middle != ()


@pytest.mark.parametrize("mishap", ["escape", "window", "runtime"])
def test_the_cup_keeps_its_points_after_its_first_game(app, mishap):
    director = to_the_champion(app, "The Cup")
    points = director.view.cup.games
    if mishap == "runtime":
        kill_runtime(app)
    else:
        tap(app, pygame.K_ESCAPE) if mishap == "escape" else open_again(app)
        app.click("Go on with the Cup")
    assert director.view.cup.games == points and points[0][1] == 3


def test_tonights_scores_outlast_the_window_until_the_family_quits(app):
    to_the_champion(app)
    open_again(app)
    assert [score.games for score in app.evening.scores] == [0, 1, 0]
    for label in ("Quit", "Yes, quit"):
        app.click(label)
    open_again(app)
    assert "Scores" not in labels(app) and "Records" in labels(app)


def test_a_journal_that_cannot_be_written_is_said_at_the_start_and_no_restart_calls_the_game_safe(app):
    journal_path().parent.parent.mkdir()
    journal_path().parent.write_text("a file, where the folder should be")
    director = open_again(app)
    assert "will not be kept" in app.notice
    for label in ("Play", "Start!"):
        app.click(label)
    assert "not being saved" in director.view.notice.words
    director.win(0)
    kill_runtime(app)
    assert "safe" not in app.notice and "are lost" in app.notice


def test_a_damaged_journal_is_left_alone_and_tonight_is_still_played(app):
    journal_path().parent.mkdir(parents=True)
    journal_path().write_text("damaged " * 100)
    open_again(app)
    assert "will not be kept" in app.notice and "is damaged" in app.notice
    assert to_the_champion(app).view.scoreboard[1].games == 1 and journal_path().read_text() == "damaged " * 100


def test_half_a_letter_in_the_options_is_named(app):
    options_path().parent.mkdir(parents=True)
    options_path().write_text('{"version": 2, "settings": {"game": "\\ud83d"}}')
    open_again(app)
    assert says(app, "only half of a letter")


def test_a_name_is_heard_on_the_new_clock(app):
    app.runtime.use(heard_family())
    app.push(MenuScreen(app))
    app.run_until(lambda: app.runtime.now_s > 8, by_s=0.5)
    app.push(screen := NamesScreen(app, [0], app.pop))
    app.run_for(1)
    kill_runtime(app, family := heard_family())
    app.run_until(lambda: screen.listening, 5)
    family.do(family.reached_s + 0.4, 0, "ivy", 0.5)
    app.run_until(lambda: spoken_name(app.profile.players[0]) is not None, 3)
