import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from flipper.errors import BadInput
from flipper.people import seating
from flipper.people.family_folder import FamilyFolder
from flipper.profile import COLOURS, Player, Profile

SAMPLE = Path(__file__).parents[1] / "samples" / "calibration-1"


@pytest.fixture
def home(tmp_path):
    return FamilyFolder(shutil.copytree(SAMPLE, tmp_path / "calibration"))


def names(profile):
    return [player.name for player in profile.players]


def test_a_folder_of_version_1_opens():
    profile = FamilyFolder(SAMPLE).load()
    assert names(profile) == ["Jill", "Jack"]
    assert profile.players[0].learned["sample.voice.1"].shape == (2, 2)
    assert (profile.room.camera, profile.sureness, profile.players[1].stand_ins["whistle"]) == (
        "Built-in Camera",
        0.85,
        "tweet",
    )


def test_a_first_run_finds_nobody(tmp_path):
    assert FamilyFolder(tmp_path).load() is None
    assert FamilyFolder(tmp_path).people() == []


def test_people_are_remembered_in_any_order_and_while_they_are_away(home):
    home.save(seating.without(home.load(), 0))
    table = seating.with_seats(home.load(), 2)
    home.save(seating.renamed(table, 1, " jill", home.people()))
    assert names(home.load()) == ["Jack", "Jill"]
    assert "sample.voice.1" in home.load().players[1].learned


def test_names_that_share_a_file_stem_keep_their_own_files(tmp_path):
    people = ["Jo!", "Jo?", "../Jo", "jo 2", "CON", "???"]
    players = tuple(
        Player(name, COLOURS[seat], "fox", learned={"n.1": np.float32([seat])}) for seat, name in enumerate(people)
    )
    home = FamilyFolder(tmp_path / "calibration")
    for order in (players, players[::-1]):
        home.save(Profile(order))
    assert {player.name: player.learned["n.1"][0] for player in home.load().players} == {
        name: seat for seat, name in enumerate(people)
    }
    assert len(list(tmp_path.rglob("*.toml"))) == len(list(home.folder.glob("people/*.toml"))) + 1 == 7


def spoil(path, old, new):
    healthy = path.read_text()
    assert old in healthy
    path.write_text(healthy.replace(old, new))
    return healthy


def contents(home):
    return {path.name: path.read_bytes() for path in home.folder.rglob("*.toml")}


def test_a_broken_person_costs_neither_the_room_nor_anybody_else(home):
    spoil(home.folder / "people" / "jack.toml", '"blue"', '"pink"')
    before, profile = contents(home), home.load()
    assert names(profile) == ["Jill", "Jack"] and profile.sureness == 0.85
    assert profile.players[0].learned and profile.room.learned
    assert [person.name for person in home.people()] == ["Jill"]
    (mistake,) = home.mistakes()
    assert "jack.toml, line" in mistake and "pink" in mistake
    home.save(profile)
    assert contents(home) == before

    jill, jack = profile.players
    with pytest.raises(BadInput, match="jack.toml, line.*left as it is"):
        home.save(replace(profile, sureness=0.6, players=(jill, replace(jack, animal="fox"))))
    assert contents(home)["jack.toml"] == before["jack.toml"]
    assert home.load().sureness == 0.6 and home.load().room.learned


def test_a_broken_room_costs_nobody_their_file(home):
    profile = home.load()
    jill = replace(profile.players[0], sensitivity={"moo": 0.7})
    home.save(replace(profile, players=(jill, replace(jill, name="Seat 2"))))
    spoil(home.folder / "room.toml", "sureness", "surenes")
    before = contents(home)
    assert home.load() is None and len(home.mistakes()) == 1
    jill = next(person for person in home.people() if person.name == "Jill")
    assert jill.sensitivity == {"moo": 0.7}
    with pytest.raises(BadInput, match="room.toml, line"):
        home.save(seating.with_player(Profile.plain(2), 0, jill))
    assert contents(home) == before


@pytest.mark.parametrize("file", ["room.toml", "people/jack.toml"])
def test_a_file_that_is_mended_during_the_evening_is_not_replaced_by_its_stand_in(home, file):
    healthy = spoil(home.folder / file, "version", "verison")
    home.load()
    (home.folder / file).write_text(healthy)
    with pytest.raises(BadInput, match="Start Flipper again"):
        home.save(Profile((Player("Jack", "green", "fox"),)))
    assert (home.folder / file).read_text() == healthy


def test_a_second_flipper_that_changed_nothing_undoes_nothing(home):
    second = FamilyFolder(home.folder)
    idle, profile = second.load(), home.load()
    home.save(seating.with_player(replace(profile, sureness=0.6), 1, replace(profile.players[1], animal="fox")))
    before = contents(home)
    second.save(idle)
    assert contents(home) == before


@pytest.mark.parametrize("twin", ["jack", " JACK ", "Ja\\u200bck"])
def test_one_person_seated_twice_is_a_mistake(home, twin):
    spoil(home.folder / "room.toml", '"Jill", "Jack"', f'"Jack", "{twin}"')
    assert home.load() is None
    assert "seated twice" in home.mistakes()[0]


@pytest.mark.parametrize("slip", ["clapp", "toot"])
def test_a_slip_for_an_action_is_not_taken_for_a_taught_sound(home, slip):
    spoil(home.folder / "people" / "jill.toml", "own_sensitivity = {}", f"own_sensitivity = {{ {slip} = 0.7 }}")
    assert slip in home.mistakes()[0]


def test_a_guest_does_not_inherit_the_sounds_of_whoever_sat_there(home):
    guest = seating.renamed(home.load(), 0, "Gran", home.people()).players[0]
    assert (guest.name, guest.learned, guest.colour) == ("Gran", {}, "red")


def test_nobody_sits_twice(home):
    profile = home.load()
    with pytest.raises(BadInput, match="at the table already"):
        seating.renamed(profile, 0, "JACK", [])
    assert names(seating.with_person(profile, 0, profile.players[1])) == ["Jack", "Jill"]


def test_newcomers_get_a_name_and_a_colour_of_their_own():
    profile = seating.with_seats(seating.without(Profile.plain(4), 0), 6)
    profile = seating.with_player(profile, 0, replace(profile.players[0], colour=profile.players[3].colour))
    assert len(set(names(profile))) == len({player.colour for player in profile.players}) == 6
