import pytest

from flipper.errors import BadInput
from flipper.people import seating
from flipper.profile import Profile


@pytest.mark.parametrize("mark", ["\ufe0f", "\u200b", "\u200f"])
def test_an_invisible_mark_is_dropped_before_a_name_and_is_no_name_by_itself(mark):
    assert seating.renamed(Profile.plain(2), 0, f"{mark}Ivy", []).players[0].name == "Ivy"
    with pytest.raises(BadInput, match="A name needs"):
        seating.renamed(Profile.plain(2), 0, mark, [])


def test_a_parent_who_leaves_the_picture_to_type_costs_no_named_player_their_seat():
    table = seating.with_name(seating.with_name(Profile.plain(3), "Ivy", []), "Dad", [])
    assert [player.name for player in seating.with_faces(table, 1).players] == ["Dad", "Ivy"]
    assert [player.name for player in seating.with_faces(table, 4).players][2:] == ["Dad", "Ivy"]
