"""What a family gets after a game, through the real screens."""

import av
import numpy as np
import pygame
import pytest
from support.window import labels, says, tap

from flipper.events import AudioBlock, Frame, Tick
from flipper.recording.folders import recordings_folder
from flipper.runtime.loading import ModelLoader
from flipper.screenshots.director import Director
from flipper.settings.settings import Durations, Settings
from flipper.ui.evening import Evening
from flipper.ui.game import reel
from flipper.ui.game.screen import GameScreen
from flipper.ui.menus.records import RecordsScreen

ONE_PILE = Settings(hands_only=True, durations=Durations(party_s=0.1))


class Camera:
    """A picture that grows redder, and a hum, which the dealer is not asked to judge."""

    has_sound = has_picture = False

    def __init__(self):
        self.t = 0.0

    def read(self):
        self.t += 0.1
        pixels = np.full((90, 160, 3), (0, 0, round(100 * self.t) % 256), np.uint8)
        hum = 0.3 * np.sin(np.arange(800, dtype=np.float32) * np.pi / 4)[:, None]
        return [AudioBlock(self.t - 0.1, hum, 8000), Frame(self.t, pixels), Tick(self.t)]

    def close(self):
        pass


def play(director, seat):
    flip = director.next_race()
    director.app.run_for(0.4)
    for action in flip.needs:
        director.press(seat, action)
        director.app.run_for(0.07)
        director.press((seat + 1) % 3, action)
    director.wait(lambda view: view.over)


def see_the_awards(app):
    app.click("The awards")
    app.run_for(4.1)


def test_nothing_starts_a_new_game_before_the_awards_have_been_shown(app):
    director = Director(app, 3, ONE_PILE)
    app.click("Play")
    app.click("Start!")
    play(director, 1)
    for _ in range(6):
        tap(app, pygame.K_RETURN)
        app.run_for(0.5)
    assert says(app, "An award for everybody") and "Play again" not in labels(app)
    app.run_for(1.5)
    tap(app, pygame.K_RETURN)
    assert director.view.phase == "dealing"


@pytest.mark.slow
def test_the_reel_and_the_awards_show_by_themselves_and_are_on_disk_only_as_a_saved_film(app, monkeypatch):
    monkeypatch.setattr(reel, "FILM_FPS", 5)
    app.runtime.inner.loader = ModelLoader()
    director = Director(app, 3, ONE_PILE, Camera())
    app.click("Play")
    app.click("Start!")
    play(director, 1)
    for title in ("The closest finish", "The fastest reaction", "An award for everybody", "is the Champion"):
        app.run_until(lambda title=title: says(app, title), 10, by_s=0.5)
    assert not recordings_folder().exists()
    app.click("Save the film")
    app.click("Menu")
    (path,) = recordings_folder().glob("*.mp4")
    with av.open(path) as film:
        frames = [frame.to_ndarray(format="rgb24") for frame in film.decode(video=0)]
    with av.open(path) as film:
        sound = np.concatenate([block.to_ndarray()[0] for block in film.decode(audio=0)])
    assert path.suffix == ".mp4" and len(frames) == 40 and len({frame[200, 340, 0] // 4 for frame in frames[:20]}) > 5
    assert 200 < np.abs(np.fft.rfft(sound[:48_000])).argmax() < 400  # the hum was at 1,000 Hz


def test_records_last_to_another_evening_and_follow_an_overrule(app):
    app.evening.remember()
    director = Director(app, 3, ONE_PILE)
    app.click("Play")
    app.click("Start!")
    play(director, 1)
    best_s = min(app.evening.records.of("Jack").totals.best_s.values())
    see_the_awards(app)
    app.click("Play again")
    play(director, 0)
    for label in ("Last pile", "Give them to Jack"):
        app.click(label)
    director.wait(lambda view: view.over)
    app.quit()
    app.evening = Evening(app.runtime, app.say)
    app.evening.remember()
    Director(app, 3, ONE_PILE)
    app.push(RecordsScreen(app))
    assert all(says(app, words) for words in ("2 games", "1 win", "1 pile", f"Best {best_s:.2f} s"))
    app.click("Dad")
    assert says(app, "0 wins") and says(app, "0 piles")


def test_a_game_that_is_left_halfway_keeps_its_piles_and_is_not_counted_as_played(app):
    app.evening.remember()
    director = Director(app, 2, Settings())
    app.click("Play")
    app.click("Start!")
    director.win(0)
    app.run_for(1)
    app.quit()
    totals = app.evening.records.of("Dad").totals
    assert (totals.games, totals.piles) == (0, 1)


def test_a_cup_shows_its_points_and_the_rules_of_its_next_game(app):
    director = Director(app, 3, ONE_PILE)
    app.push(GameScreen(app, cup=True))
    app.step()
    app.click("Start!")
    play(director, 1)
    assert says(app, "Points")
    see_the_awards(app)
    app.click("Next game")
    for label in ("Options", "Done"):
        app.click(label)
    assert says(app, "The Cup: game 2 of 3") and says(app, "Three the same")
