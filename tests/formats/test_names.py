import pytest

from flipper.errors import BadInput
from flipper.profile import same_name, usable_name


@pytest.mark.parametrize("mark", ["\ufe0f", "\u200b", "\u200f", "\u3164", " ", "\u0301"])
def test_a_name_begins_with_something_that_shows(mark):
    assert usable_name(f"{mark}Jack ") == "Jack"
    with pytest.raises(BadInput, match="letters"):
        usable_name(mark)


@pytest.mark.parametrize("name", ["Женя", "李明", "दीपक", "Zoe\u0308", "\u2764\ufe0f", "علی\u200cرضا"])
def test_real_names_are_left_as_they_are(name):
    assert usable_name(name) == name


def test_names_are_the_same_only_if_they_read_the_same():
    assert same_name("Zoë  B", "zoe\u0308 b\u200f")
    assert not same_name("Zoë", "Zoe")
