import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from flipper.errors import BadInput
from flipper.formats.family_folder import FamilyFolder
from flipper.profile import COLOURS, Player, Profile
from flipper.warmup import seating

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


def test_a_broken_file_is_named_and_left_alone_while_the_rest_is_saved(home):
    profile, path = home.load(), home.folder / "people" / "jack.toml"
    path.write_text(broken := path.read_text().replace("colour", "color"))
    assert [person.name for person in home.people()] == ["Jill"]
    assert "Did you mean 'colour'" in home.mistakes()[0]
    with pytest.raises(BadInput, match="jack.toml, line"):
        home.save(replace(profile, sureness=0.6))
    assert path.read_text() == broken
    assert "sureness = 0.6\n" in (home.folder / "room.toml").read_text()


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
