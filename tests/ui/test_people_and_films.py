"""Mending a name, forgetting, and the saved films, through the real screens."""

import shutil
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
import pygame
import pytest
from support.home import measured, traces_of
from support.window import click_at, labels, says

from flipper.errors import FlipperError
from flipper.events import AudioBlock, Frame
from flipper.profile import Profile
from flipper.recording import films, shelf
from flipper.recording.folders import recordings_folder
from flipper.table.replay import Replay, Still
from flipper.table.view import Moment
from flipper.ui.dialogs.options import OptionsScreen
from flipper.ui.game import reel
from flipper.ui.menus.menu import MenuScreen
from flipper.ui.menus.recordings import RecordingsScreen
from flipper.ui.warmup.person import PersonScreen

RECORDING = Path(__file__).parents[1] / "samples" / "recording-1"


@pytest.fixture
def table(app, monkeypatch):
    monkeypatch.setattr(reel, "FILM_FPS", 2)
    app.evening.remember()
    app.evening.players.load()
    app.evening.players.change(measured(Profile.plain(2), "Dad", "Jill"))
    app.evening.players.save()
    app.push(MenuScreen(app))
    return app.profile.players


def save_film(players):
    """Seat 1 is on the left of its first moment, and not in its second."""
    hum = AudioBlock(0, 0.3 * np.sin(np.arange(8000, dtype=np.float32))[:, None], 8000)
    replay = Replay(0, 1, (Still.of(Frame(0, np.full((90, 160, 3), 128, np.uint8))),), hum, ())
    parts = ((0, 0, 0.5, 1), (0.5, 0, 1, 1))
    moments = (Moment("closest", 0.1, (0, 1), parts, replay), Moment("fastest", 0.5, (0,), parts[:1], replay))
    before = set(films.listing(recordings_folder()))
    list(reel.save_film(moments, players))
    (saved,) = set(films.listing(recordings_folder())) - before
    return saved.path


def pictures(path):
    with av.open(path) as film:
        return np.array([frame.to_ndarray(format="rgb24") for frame in film.decode(video=0)], int)


def retype(app, name):
    app.push(PersonScreen(app, 1))
    app.screen._typed = name
    app.click("Done")


@pytest.mark.parametrize(("answer", "kept"), [("The same person", True), ("Somebody new", False)])
def test_another_name_asks_whether_it_is_the_same_person(app, table, answer, kept):
    retype(app, "Gill")
    assert says(app, "Is Gill somebody new?")
    app.click(answer)
    gill = app.profile.players[1]
    assert isinstance(app.screen, MenuScreen) and gill.name == "Gill" and bool(gill.learned) == kept
    assert ("Jill" in [person.name for person in app.evening.players.known()]) != kept


def test_a_film_that_is_kept_loses_their_name_and_nothing_else(app, table):
    before = pictures(path := save_film(table))
    app.push(PersonScreen(app, 1))
    for label in ("Forget me", "Yes, forget"):
        app.click(label)
    assert says(app, "Jill is in 1 film")
    app.click("Keep them")
    after, plate = pictures(path), np.s_[:8, 470:505, 130:380]
    assert before[plate].std(axis=(1, 2)).min() > 20 and after[plate].std(axis=(1, 2)).max() < 2
    assert np.abs(after - before)[:8, :, 480:].mean() < 2 and np.abs(after - before)[8:].mean() < 2
    with av.open(path) as film:
        assert max(np.abs(block.to_ndarray()).max() for block in film.decode(audio=0)) > 0.2
    assert not traces_of(table[1]) and not app.notice


def test_forgetting_offers_to_delete_what_they_are_in_or_may_be_in(app, table):
    others = save_film(measured(Profile.plain(2), "Dad", "Gran").players)
    for end in (".mp4", ".json"):
        others.with_suffix(end).rename(others.with_name(f"best-moments_with-gran{end}"))
    shutil.copy(save_film(table), recordings_folder() / "best-moments_2026-12-27_19-00-00.mp4")
    shutil.copytree(RECORDING, recordings_folder() / "2027-01-01_19-00-00")
    app.push(PersonScreen(app, 1))
    for label in ("Forget me", "Yes, forget"):
        app.click(label)
    assert says(app, "Jill is in 1 recording and 1 film, and may be in 1 older film")
    app.click("Delete them")
    assert {path.stem for path in recordings_folder().iterdir()} == {"best-moments_with-gran"}


def test_a_double_click_on_forget_deletes_no_film(app, table):
    path = save_film(table)
    app.push(PersonScreen(app, 1))
    app.click("Forget me")
    spot = app.screen.controls.find("Yes, forget").box.centre
    for _ in range(2):
        click_at(app, spot)
    assert path.exists() and not traces_of(table[1])


def test_escape_at_the_second_question_forgets_nothing(app, table):
    save_film(table)
    app.push(PersonScreen(app, 1))
    for label in ("Forget me", "Yes, forget"):
        app.click(label)
    app.screen.back()
    assert app.profile.players[1].learned and isinstance(app.screen, PersonScreen)


def test_a_film_is_listed_can_be_watched_and_is_deleted_with_the_recordings(app, table):
    path, played = save_film(table), []
    path.with_name(f".{path.name}").write_bytes(b"cut off")
    (mine := recordings_folder() / "holiday.mp4").write_bytes(b"not Flipper's")
    app.speaker = lambda samples, rate: played.append(len(samples) / rate)
    app.push(RecordingsScreen(app, recordings_folder()))
    assert labels(app)[0].startswith("Best moments")
    app.click(labels(app)[0])
    app.step(1)
    assert (
        played == [pytest.approx(8, abs=0.1)]
        and (abs(pygame.surfarray.array3d(app.window.surface) - 128.0) < 6).all(axis=2).mean() > 0.1
    )
    app.click("Done")
    app.push(OptionsScreen(app))
    app.click("Recording")
    assert says(app, "0 recordings and 1 film")
    for label in ("Delete them all", "Yes, delete them all"):
        app.click(label)
    assert list(recordings_folder().iterdir()) == [mine]


def test_films_count_towards_the_limit(table, monkeypatch):
    monkeypatch.setattr(shelf, "MOST_BYTES", save_film(table).stat().st_size)
    with pytest.raises(FlipperError, match="Delete some"):
        save_film(table)


def test_a_film_writes_their_animal_for_a_name_that_no_font_has(table):
    dad, jill = table
    odd = pictures(path := save_film((dad, replace(jill, name="\U0010fffd Jill"))))
    films.delete(path)
    assert np.array_equal(odd, pictures(save_film((dad, replace(jill, name=jill.animal.capitalize())))))
