import pytest

from flipper.errors import BadInput
from flipper.people import seating
from flipper.profile import Player, Profile


@pytest.mark.parametrize("mark", ["\ufe0f", "\u200b", "\u200f"])
def test_an_invisible_mark_is_dropped_before_a_name_and_is_no_name_by_itself(mark):
    assert seating.renamed(Profile.plain(2), 0, f"{mark}Ivy", []).players[0].name == "Ivy"
    with pytest.raises(BadInput, match="A name needs"):
        seating.renamed(Profile.plain(2), 0, mark, [])


def test_a_parent_who_leaves_the_picture_to_type_costs_no_named_player_their_seat():
    table = seating.with_name(seating.with_name(Profile.plain(3), "Ivy", []), "Dad", [])
    assert [player.name for player in seating.with_faces(table, 1).players] == ["Dad", "Ivy"]
    assert [player.name for player in seating.with_faces(table, 4).players][2:] == ["Dad", "Ivy"]


def test_nobody_new_takes_the_animal_of_somebody_who_is_away():
    gran = Player("Gran", "red", "panda")
    table = seating.with_name(seating.with_name(Profile.plain(2), "Ivy", [gran]), "Dad", [gran])
    table = seating.with_name(table, "Gran", [gran])
    assert [player.animal for player in table.players] == ["panda", "lion", "frog"]


def test_somebody_who_returns_keeps_their_animal_and_no_two_have_the_same():
    table = seating.with_name(Profile.plain(2), "Gran", [Player("Gran", "green", "lion")])
    assert [(player.name, player.animal) for player in table.players] == [("Seat 1", "panda"), ("Gran", "lion")]


@pytest.mark.parametrize(("now", "seat"), [((0.1, 0.3, 0.7), 0), ((0.25, 0.5, 0.75), 1), ((0.2, 0.6, 0.9), 2)])
def test_a_new_face_is_the_one_that_leaves_the_others_nearest_to_where_they_were(now, seat):
    assert seating.gap_among((0.3, 0.7), now) == seat
