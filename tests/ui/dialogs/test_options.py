import json
from dataclasses import replace
from pathlib import Path

import pygame
import pytest
from support.evening import family
from support.window import says, tap

from flipper.errors import BadInput
from flipper.screenshots.director import Director
from flipper.settings.options import Options, OptionsKeeper, load_options, options_path
from flipper.settings.settings import Durations, Settings
from flipper.ui.widgets import keys

SAMPLE = Path(__file__).parents[2] / "samples" / "options-1.json"


def test_the_first_version_opens():
    options = load_options(SAMPLE)
    assert (options.settings.ending, options.settings.durations.race_s) == ("regular", 5)
    assert (options.handicaps_s, options.key_players, options.recording) == ({"Dad": 0.25}, {"Женя"}, True)


def test_the_first_version_gets_the_quicker_pace_unless_the_table_had_set_its_own(tmp_path):
    content = json.loads(SAMPLE.read_text("utf-8"))
    assert load_options(SAMPLE).settings.durations.result_s == 2.5  # the sample has a race of its own length
    content["settings"]["durations"]["race_s"] = Durations().race_s
    (path := tmp_path / "options.json").write_text(json.dumps(content), "utf-8")
    assert load_options(path).settings.durations == Durations()


def test_the_second_version_keeps_times_that_were_once_the_usual_ones():
    options = load_options(SAMPLE.with_name("options-2.json"))
    assert (options.settings.durations.result_s, options.settings.prove_it, options.sound.music) == (2.5, True, False)


def test_the_third_version_keeps_a_round_of_five_seconds_and_the_tables_choice_of_head_starts():
    options = load_options(SAMPLE.with_name("options-3.json"))
    assert options.settings.durations.open_round_s == 5
    assert options.settings.head_starts and options.settings.we_decide and options.offered_head_starts


def test_the_options_are_there_at_the_next_start(app):
    app.evening.remember()
    Director(app, 3, Settings())
    for label in ("Options", "How the game ends", "Gentle", "Wild cards", "cobra is wild", "Even it up", "Dad"):
        app.click(label)
    tap(app, "right", "right")
    app.click("Keys")
    app.click("Y")
    tap(app, "q")
    tap(app, pygame.K_ESCAPE)
    kept = load_options(options_path())
    assert kept == app.evening.options.now
    assert (kept.settings.ending, kept.settings.gentle, kept.settings.wilds) == ("short_cut", True, {"cobra": "hiss"})
    assert kept.handicaps_s["Dad"] > 0
    assert [keys.labels(row)[0] for row in kept.keys[:2]] == ["Q", "Y"]  # swapped, so that no key has two uses


def test_a_seat_cannot_take_a_key_that_the_game_needs(app):
    Director(app, 2, Settings())
    for label in ("Options", "Keys", "Y"):
        app.click(label)
    tap(app, "space")
    assert app.evening.options.now.keys[0][0] == "Y" and says(app, "needs that key")


def test_a_handicap_follows_its_player_and_what_cannot_be_played_is_dropped():
    options = Options(Settings(ending="short_cut", wilds={"cow": "moo"}, practice_seat=4), {"Dad": 0.3})
    assert options.settings_for(family(3)).handicaps_s == {2: 0.3}
    two = family(2, ("Dad", "Jill"))
    settings = options.settings_for(two)
    assert settings.handicaps_s == {0: 0.3}
    assert settings.problem(two) is None and replace(settings, game="practice").problem(two) is None


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 4}, "Update Flipper"),
        ({"keys": [["Q"]]}, "damaged"),
        ({"keys": 3}, "damaged"),
        ({"handicaps_s": {"Dad": 99}}, "damaged"),
        ({"handicaps_s": []}, "damaged"),
        ({"settings": {"ending": "never"}}, "damaged"),
        ({"settings": {"durations": {"race_s": -1}}}, "duration"),
        ({"settings": {"gentel": True}}, "Did you mean 'gentle'"),
        ({"sound": {"Volume": 0.2}}, "Did you mean 'volume'"),
    ],
)
def test_a_bad_file_is_named_and_left_alone(app, change, words):
    path = options_path()
    path.parent.mkdir(parents=True)
    path.write_text(text := json.dumps(json.loads(SAMPLE.read_text("utf-8")) | change))
    with pytest.raises(BadInput, match=words):
        load_options(path)
    app.evening.remember()
    app.evening.options.choose(gentle=True)
    app.evening.options.save()
    assert str(path) in app.notice and path.read_text() == text


@pytest.mark.parametrize("change", [{}, {"gentle": True}])
def test_a_second_flipper_writes_only_what_it_changed(change):
    first, second = OptionsKeeper(pytest.fail), OptionsKeeper(pytest.fail)
    first.load()
    first.change(recording=True)
    first.save()
    second.load()
    first.change(recording=False)
    first.choose(ending="regular")
    first.save()
    second.choose(**change)
    second.save()
    assert load_options(options_path()) == Options(Settings(ending="regular", **change), recording=False)
