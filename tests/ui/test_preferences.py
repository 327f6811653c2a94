import json
from dataclasses import replace
from pathlib import Path

import pygame
import pytest
from support.evening import family
from support.window import says, tap

from flipper.errors import BadInput
from flipper.table.settings import Settings
from flipper.ui.preferences import Preferences, load_preferences, preferences_path
from flipper.ui.screenshots.director import Director

SAMPLE = Path(__file__).parents[1] / "samples" / "options-1.json"


def test_the_first_version_opens():
    preferences = load_preferences(SAMPLE)
    assert (preferences.settings.ending, preferences.settings.durations.race_s) == ("regular", 5)
    assert (preferences.handicaps_s, preferences.key_players, preferences.recording) == ({"Dad": 0.25}, {"Женя"}, True)


def test_the_options_are_there_at_the_next_start(app):
    app.evening.remember()
    Director(app, 3, Settings())
    for label in ("Options", "How the game ends", "Gentle", "Wild cards", "cobra is wild", "Handicaps", "Dad"):
        app.click(label)
    tap(app, "right", "right")
    app.click("Keys")
    app.click("Y")
    tap(app, "q")
    tap(app, pygame.K_ESCAPE)
    kept = load_preferences(preferences_path())
    assert kept == app.evening.preferences
    assert (kept.settings.ending, kept.settings.gentle, kept.settings.wilds) == ("short_cut", True, {"cobra": "hiss"})
    assert kept.handicaps_s["Dad"] > 0
    assert (kept.keys[0][0], kept.keys[1][0]) == ("Q", "Y")  # swapped, so that no key has two uses


def test_a_seat_cannot_take_a_key_that_the_game_needs(app):
    Director(app, 2, Settings())
    for label in ("Options", "Keys", "Y"):
        app.click(label)
    tap(app, "space")
    assert app.evening.preferences.keys[0][0] == "Y" and says(app, "needs that key")


def test_a_handicap_follows_its_player_and_what_cannot_be_played_is_dropped():
    preferences = Preferences(Settings(ending="short_cut", wilds={"cow": "moo"}, practice_seat=4), {"Dad": 0.3})
    assert preferences.settings_for(family(3)).handicaps_s == {2: 0.3}
    two = family(2, ("Dad", "Jill"))
    settings = preferences.settings_for(two)
    assert settings.handicaps_s == {0: 0.3}
    assert settings.problem(two) is None and replace(settings, game="practice").problem(two) is None


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "Update Flipper"),
        ({"keys": [["Q"]]}, "damaged"),
        ({"keys": 3}, "damaged"),
        ({"handicaps_s": {"Dad": 99}}, "damaged"),
        ({"handicaps_s": []}, "damaged"),
        ({"settings": {"ending": "never"}}, "damaged"),
        ({"settings": {"durations": {"race_s": -1}}}, "duration"),
    ],
)
def test_a_bad_file_is_named_and_left_alone(app, change, words):
    path = preferences_path()
    path.parent.mkdir(parents=True)
    path.write_text(text := json.dumps(json.loads(SAMPLE.read_text("utf-8")) | change))
    with pytest.raises(BadInput, match=words):
        load_preferences(path)
    app.evening.remember()
    app.evening.keep()
    assert str(path) in app.notice and path.read_text() == text
