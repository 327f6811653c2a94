"""The real window, with the simulated family heard through the real pipeline."""

from dataclasses import replace

import pygame
import pytest
from support.window import says, tap

from flipper import screenshots
from flipper.events import CLAP
from flipper.people.family_folder import FamilyFolder
from flipper.screenshots.warm_up_tour import answer_screens
from flipper.simulator.cast import BRISK, Demo
from flipper.simulator.family import Family
from flipper.table.happenings import Awarded, GameOver
from flipper.ui.game.screen import GameScreen
from flipper.ui.launch import open_menu
from flipper.ui.menus.demo import DemoScreen
from flipper.ui.menus.menu import MenuScreen
from flipper.ui.menus.replay import ReplayScreen
from flipper.ui.menus.start import StartScreen
from flipper.ui.warmup.report import ReportScreen
from flipper.ui.warmup.sitting import SittingScreen

STEP_S = 0.08


@pytest.mark.slow
def test_from_the_first_screen_through_a_game_and_a_rematch_with_no_key(app):
    family = Family(2, size=None, rig="mics", rate=16_000)
    answer_screens(app, family)
    app.runtime.use(family)
    app.evening.players.load()
    app.evening.options.choose(durations=replace(BRISK, party_s=20))

    def clap_until(done):
        for _ in range(4):
            app.run_for(2)
            family.do(family.reached_s + 0.4, 0, CLAP)
            end_s = app.clock_s + 3
            app.run_until(lambda end_s=end_s: done() or app.clock_s > end_s, by_s=STEP_S)
            if done():
                return
        raise AssertionError(f"{type(app.screen).__name__} did not answer a clap")

    def phase():
        return app.screen.view.phase if isinstance(app.screen, GameScreen) and app.screen.view else None

    app.push(StartScreen(app, lambda: open_menu(app, first_run=True)))
    app.step()
    app.step()
    assert isinstance(app.screen, SittingScreen)
    clap_until(lambda: not isinstance(app.screen, SittingScreen))
    app.run_until(lambda: isinstance(app.screen, ReportScreen), 150, STEP_S)
    clap_until(lambda: not isinstance(app.screen, ReportScreen))
    app.run_until(lambda: isinstance(app.screen, MenuScreen), 60, STEP_S)
    clap_until(lambda: phase() == "ready")
    app.run_until(lambda: phase() == "over", 180, STEP_S)
    view = app.screen.view
    (champion,) = view.over.champions
    assert says(app, f"{app.profile.players[champion].name} is the Champion!") and sum(view.over.cards) == 55
    app.run_for(4)
    clap_until(lambda: phase() != "over")
    piles = sum(score.piles for score in view.scoreboard)
    app.run_until(lambda: sum(score.piles for score in app.screen.view.scoreboard) > piles, 90, STEP_S)
    assert app.screen.view.scoreboard[champion].games == 1
    assert FamilyFolder().load().seats == 2


class ShortDemo(Demo):
    def settings(self, warmed_up):
        return replace(super().settings(warmed_up), durations=replace(BRISK, party_s=12))


@pytest.mark.slow
def test_the_demo_gives_the_window_back_and_its_recording_can_be_watched(app, tmp_path):
    app.push(menu := MenuScreen(app))
    own, events, played = (app.profile, app.evening), [], []
    app.push(DemoScreen(app, ShortDemo(sight=False), tmp_path / "films", events.append))
    app.run_until(lambda: app.screen is menu, 300, STEP_S)
    assert any(isinstance(event, GameOver) for event in events)
    assert (app.profile, app.evening) == own and not (tmp_path / "home").exists()

    first = next(event for event in events if isinstance(event, Awarded))
    app.speaker = lambda samples, rate: played.append(len(samples) / rate)
    app.push(replay := ReplayScreen(app, tmp_path / "films"))
    started_s = app.clock_s
    app.run_until(lambda: "takes" in replay.view.headline, 60, STEP_S)
    assert says(app, f"{ShortDemo().profile.players[first.seat].name} takes {first.cards} cards")
    assert abs(sum(played) - (app.clock_s - started_s)) < 1
    race = replay.view.race
    tap(app, pygame.K_RIGHT)
    assert says(app, f"race {race + 2} of")


def test_screenshots_are_written_at_both_sizes(tmp_path, monkeypatch):
    monkeypatch.setattr(screenshots, "TOURS", screenshots.TOURS[:1])
    screenshots.write_screenshots(tmp_path, 0, None)
    for width, height in screenshots.SIZES:
        picture = pygame.image.load(tmp_path / f"{width}x{height}" / "start.png")
        assert picture.get_size() == (width, height) and pygame.surfarray.array3d(picture).std() > 30
