"""The real window, with the simulated family heard through the real pipeline."""

from dataclasses import replace

import pygame
import pytest
from support.window import says, tap

from flipper import screenshots
from flipper.simulator.cast import BRISK, Demo
from flipper.table.happenings import Awarded, GameOver
from flipper.ui.menus.demo import DemoScreen
from flipper.ui.menus.menu import MenuScreen
from flipper.ui.menus.replay import ReplayScreen

STEP_S = 0.08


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
