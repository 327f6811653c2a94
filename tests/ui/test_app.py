import multiprocessing
from contextlib import closing
from unittest.mock import patch

import numpy as np
import pygame
import pytest
from support.fake_devices import SoundCard, Webcams, wait_until
from support.window import click_at, labels, says, tap

from flipper.cli import main
from flipper.devices.speaker import Speaker
from flipper.errors import FlipperError
from flipper.events import Frame
from flipper.journal.journal import journal_path
from flipper.runtime.commands import LoadModels, OpenDevices
from flipper.screenshots.director import Director
from flipper.screenshots.stepping import SteppedApp, SteppedLink
from flipper.settings.settings import Settings
from flipper.simulator.family import Family
from flipper.ui import art
from flipper.ui.app import App
from flipper.ui.game.screen import GameScreen
from flipper.ui.launch import open_menu
from flipper.ui.menus.menu import MenuScreen
from flipper.ui.menus.start import StartScreen
from flipper.ui.warmup.sitting import SittingScreen
from flipper.ui.widgets.box import STAGE, Box
from flipper.ui.widgets.canvas import Canvas
from flipper.ui.window import Window
from flipper.voice.lines import LINES


def no_models(progress):
    raise FlipperError("The models could not be fetched.")


def start(app):
    with patch("flipper.runtime.loading.fetch_models", no_models):
        app.runtime.send(LoadModels())
        app.push(StartScreen(app, lambda: open_menu(app, first_run=False, check_seats=False), lambda: None))
        wait_until(lambda: not app.runtime.inner.loader.state.loading)
    app.step(0)


def test_without_the_models_it_says_so_and_plays_by_ear(app):
    app.runtime.use(Family(2, fps=1))
    start(app)
    assert isinstance(app.screen, MenuScreen)
    assert says(app, "could not be fetched. I will play by ear") and says(app, "I can't see you")


def test_a_known_family_checks_its_seats_unless_a_saved_game_waits(app):
    app.evening.remember()
    director = Director(app, 2, Settings(), Family(2, size=None, rate=16_000))
    app.click("Play")
    app.click("Start!")
    director.win(0)
    app.quit()
    open_menu(app, first_run=False)
    assert "Go on with Birds, Bugs and Beans" in labels(app)
    app.click("New game")
    assert isinstance(app.screen, SittingScreen)
    app.quit()
    journal_path().unlink()
    open_menu(app, first_run=False)
    assert isinstance(app.screen, SittingScreen)


def test_with_no_devices_it_offers_keys_or_the_demo(app):
    start(app)
    assert labels(app)[:2] == ["Play with keys", "Watch the demo"]
    tap(app, pygame.K_RETURN)
    assert says(app, "everybody plays by keys")


@pytest.mark.fault(15)
def test_the_window_lives_and_says_so_while_the_camera_is_slow_to_open(app, monkeypatch):
    webcam = Webcams(monkeypatch).plug("Slow camera", asleep=True)
    app.runtime.send(OpenDevices(None, ("none",)))
    start(app)
    App.step(app, 12)
    assert says(app, "Starting the camera") and labels(app) == ["Don't wait"]
    webcam.awake.set()
    wait_until(lambda: app.step(0.01) or says(app, "Slow camera"))


def test_no_device_is_called_turned_off_before_the_runtime_has_looked(app, monkeypatch):
    monkeypatch.setattr(app.runtime, "_deliver", lambda command: None)
    app.runtime.send(OpenDevices())
    app.push(StartScreen(app, app.quit))
    app.step()
    assert says(app, "Looking for the camera") and not says(app, "turned off")


@pytest.mark.fault(22)
@pytest.mark.parametrize("size", [(1024, 600), (1920, 1080), (3840, 2160), (3440, 1440)])
def test_the_whole_stage_is_drawn_at_the_displays_own_pixels(size):
    canvas = Canvas(pygame.Surface(size))
    stage = canvas.rect_px(STAGE)
    assert canvas.surface.get_rect().contains(stage) and (stage.w == size[0] or stage.h == size[1])
    box = Box(100, 100, 500, 700)
    canvas.card("lion", box)
    rect = canvas.rect_px(box)
    drawn = pygame.surfarray.array3d(canvas.surface.subsurface(rect))[50:-50, 50:-50]
    fresh = pygame.surfarray.array3d(art.card("lion", rect.h))[50:-50, 50:-50]
    assert np.abs(drawn.astype(int) - fresh).max() <= 2  # rendered for this size, and not enlarged


@pytest.mark.fault(22)
def test_a_click_in_points_finds_its_button_on_a_hidpi_display(app, monkeypatch):
    Director(app, 2, Settings())
    monkeypatch.setattr(Window, "surface", pygame.Surface((2048, 1200)))
    centre = app.screen.controls.find("Play").box.centre
    position = Canvas(pygame.Surface((1024, 600))).point_px(centre)
    pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=position, button=pygame.BUTTON_LEFT))
    app.step(draw=False)
    assert isinstance(app.screen, GameScreen)


@pytest.mark.fault(23)
def test_with_no_speaker_the_game_plays_on_with_captions(app, tmp_path, monkeypatch):
    SoundCard(tmp_path, monkeypatch)
    with closing(Speaker()) as speaker:
        app.sound.speaker = speaker
        director = Director(app, 2, Settings())
        app.click("Play")
        app.run_until(lambda: says(app, "When you see a fly, you clap!"))
        app.click("Start!")
        director.win(0)
        app.run_until(lambda: any(says(app, wording.format(name="Dad")) for wording in LINES["winner"]), 2)
        assert not speaker.available and not pygame.mixer.get_init()


def test_a_picture_is_shown_as_in_a_mirror_and_in_its_own_colours():
    pixels = np.zeros((90, 160, 3), np.uint8)
    pixels[:, :80] = (0, 0, 255)
    canvas = Canvas(pygame.Surface((160, 90)))
    canvas.picture(Frame(0, pixels), STAGE)
    assert canvas.surface.get_at((150, 45))[:3] == (255, 0, 0) and canvas.surface.get_at((10, 45))[:3] == (0, 0, 0)


def test_a_fault_in_the_runtime_is_shown_and_the_window_stays(app):
    def push(item, circumstances):
        raise RuntimeError("a slipped gear")

    app.push(MenuScreen(app))
    app.step()
    app.runtime.inner.activity.push = push
    app.step()
    assert says(app, "a slipped gear")
    click_at(app, app.screen.controls.find("Play").box.centre)
    assert says(app, "Start!")


@pytest.mark.slow
def test_the_command_opens_the_first_screen_and_ends_when_it_is_closed(monkeypatch):
    step = App.step

    def step_and_close(app, by_s):
        step(app, by_s)
        if app.screens and "Play with keys" in labels(app):
            assert isinstance(app.screen, StartScreen) and says(app, "The camera is turned off")
            pygame.event.post(pygame.Event(pygame.QUIT))

    monkeypatch.setattr(App, "step", step_and_close)
    assert main(["--camera", "none", "--mic", "none"]) == 0
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("arguments", [["--profile", "missing.toml"], ["--camera", "missing.mp4", "--mic", "none"]])
def test_a_bad_argument_is_one_line_and_status_2(arguments, capsys):
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert arguments[1] in line


@pytest.mark.parametrize(
    ("toggles", "flags", "full"), [(0, [], True), (1, [], False), (1, ["--full-screen"], True), (2, [], True)]
)
def test_the_game_opens_full_screen_until_the_family_chooses_otherwise(toggles, flags, full):
    def launch(flags, keys):
        def run(app):
            seen.append(app.window.full_screen)
            tap(app, *keys)

        seen = []
        with (
            patch("flipper.ui.launch.live_app", lambda: closing(SteppedApp((1024, 600)))),
            patch.object(App, "run", run),
            patch.object(SteppedLink, "send"),
        ):
            assert main(["--camera", "none", "--mic", "none", *flags]) == 0
        return seen[0]

    launch([], [pygame.K_F11] * toggles)
    assert launch(flags, []) == full and launch(["--no-full-screen"], []) is False
