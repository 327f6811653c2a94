import pytest

from flipper.errors import BadInput
from flipper.profile import Profile
from flipper.warmup import seating


@pytest.mark.parametrize("mark", ["\ufe0f", "\u200b", "\u200f"])
def test_an_invisible_mark_is_dropped_before_a_name_and_is_no_name_by_itself(mark):
    assert seating.renamed(Profile.plain(2), 0, f"{mark}Ivy", []).players[0].name == "Ivy"
    with pytest.raises(BadInput, match="A name needs"):
        seating.renamed(Profile.plain(2), 0, mark, [])
