import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flipper.errors import BadInput
from flipper.formats.profile_file import load_profile, save_profile
from flipper.profile import Player, Profile, spoken_name, with_spoken_name

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "tests" / "samples" / "profile-1.toml"
TEXT = SAMPLE.read_text(encoding="utf-8")
FUZZ = settings(max_examples=150, deadline=None, derandomize=True, database=None)


def written(folder, content):
    path = folder / "table.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def line_of(words, text):
    return text[: text.index(words)].count("\n") + 1


def test_a_profile_of_version_1_opens():
    profile = load_profile(SAMPLE)
    jill, jack = profile.players
    assert (jill.name, jill.colour, jill.animal, jill.lips_lead_s) == ("Jill", "red", "rabbit", 0.12)
    assert jill.learned["sample.voice.1"].tolist() == [[1.5, -2], [0, 8]]
    assert jack.stand_ins == {"whistle": "tweet"}
    assert (profile.sensitivity_of("clap", 1), profile.sensitivity_of("whistle", 1), profile.sureness) == (
        0.7,
        0.6,
        0.85,
    )
    room = profile.room
    assert (room.camera_lag_s, room.seats, room.taught) == (0.085, ((0, 0.48), (0.48, 1)), ("moo",))
    assert room.learned["sample.room.1"].tolist() == [0.25]


def test_a_profile_of_version_2_opens():
    ivy, dad = load_profile(SAMPLE.with_name("profile-2.toml")).players
    assert (ivy.age, dad.age) == ("little", "grown_up")
    assert (spoken_name(ivy).tolist(), spoken_name(dad)) == ([0, 0.5, -0.5, 0], None)


def test_a_profile_is_written_as_version_2_with_or_without_an_age(tmp_path):
    profile = load_profile(path := written(tmp_path, TEXT))
    assert [player.age for player in profile.players] == [None, None]
    save_profile(profile, path)
    assert "version = 2" in path.read_text()
    save_profile(replace(profile, players=(replace(profile.players[0], age="big"), profile.players[1])), path)
    assert "version = 2" in path.read_text() and load_profile(path).players[0].age == "big"


@pytest.mark.parametrize(("typed", "age"), [('"Grown-up"', "grown_up"), ('"grown up"', "grown_up"), ("7", None)])
def test_an_age_is_read_as_people_type_it_or_the_choices_are_named(tmp_path, typed, age):
    path = written(tmp_path, TEXT.replace('animal = "rabbit"', f"age = {typed}"))
    if age:
        assert load_profile(path).players[0].age == age
    else:
        with pytest.raises(BadInput, match='"little", "big", "grown_up"'):
            load_profile(path)


@pytest.mark.parametrize("samples", [[], [[0.1]], [np.nan], [40.0]])
def test_a_spoken_name_that_could_not_be_played_is_none(samples):
    assert spoken_name(with_spoken_name(Player("Jill", "red", "fox"), np.float32(samples))) is None


def test_the_example_opens():
    assert load_profile(ROOT / "calibration" / "example.toml").seats == 2


@pytest.mark.parametrize("shape", [(), (0,), (3, 0), (2, 3, 4)])
def test_measurements_come_back_exactly(tmp_path, shape):
    array = np.asarray(np.random.default_rng(0).normal(size=shape), np.float32)
    player = Player("Jill", "red", "fox", learned={"a.b.1": array, "Odd name": np.float32([np.nan, np.inf])})
    save_profile(Profile((player,)), tmp_path / "p.toml")
    learned = load_profile(tmp_path / "p.toml").players[0].learned
    assert learned["a.b.1"].shape == shape
    for name, saved in player.learned.items():
        np.testing.assert_array_equal(learned[name], saved)


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r\n"),
        re.sub(r"(?m)^(\w+ =|\[.*\]$)", lambda key: key[0].upper(), TEXT).replace('"red"', '" Red"'),
        TEXT.replace("camera_lag_s", "camera-lag-s").replace(" = ", "\t=\xa0 "),
    ],
    ids=["bom", "utf-16", "utf-16 without a mark", "crlf", "capitals", "spacing"],
)
def test_a_profile_as_people_save_it_is_the_same_profile(tmp_path, content):
    assert repr(load_profile(written(tmp_path, content))) == repr(load_profile(SAMPLE))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("sureness = 0.85", "surenes = 0.85", "Did you mean 'sureness'"),
        ("sureness = 0.85", "sureness = 85", "from 0.5 to 0.99"),
        ("sureness = 0.85", "sureness = nan", "from 0.5 to 0.99"),
        ("sureness = 0.85", "sureness = 0,85", "not TOML"),
        ("raspberry = 0.5", "toot = 0.5", "slap, clap, whistle, raspberry"),
        ("raspberry = 0.5", "CLAP = 0.5", "stands twice"),
        ('animal = "panda"', 'pet = "panda"', "'pet' is not a known key"),
        ('colour = "blue"', 'colour = "mauve"', '"purple"'),
        ('name = "Jack"', "name = 7", "double quotes"),
        ('name = "Jack"', 'name = "JILL"', "seated twice"),
        ('name = "Jack"', 'name = "\u200b"', "1 to 40 letters"),
        ("own_sensitivity = { clap = 0.7 }", "own_sensitivity = { clap = -1 }", "from 0.01 to 0.99"),
        ("seats = [[0.0, 0.48]", "seats = [[0.6, 0.48]", "left edge smaller"),
        ("'2x2:", "'4x1:", "damaged"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_the_file_is_never_overwritten(tmp_path, old, new, cause):
    text = TEXT.replace(old, new)
    path = written(tmp_path, text)
    line = line_of("clap = 0.5" if "CLAP" in new else new, text)
    for attempt in (lambda: load_profile(path), lambda: save_profile(Profile.plain(2), path)):
        with pytest.raises(BadInput, match=rf"table.toml, line {line}\b.*{re.escape(cause)}"):
            attempt()
    assert path.read_text(encoding="utf-8") == text


@pytest.mark.parametrize(("name", "code_page"), [("Женя", "cp1251"), ("Zoë", "cp1252"), ("太郎", "shift_jis")])
def test_a_code_page_is_refused_and_left_untouched(tmp_path, name, code_page):
    content = TEXT.replace("Jack", name).encode(code_page)
    path = written(tmp_path, content)
    for attempt in (lambda: load_profile(path), lambda: save_profile(Profile.plain(2), path)):
        with pytest.raises(BadInput, match="save it as UTF-8"):
            attempt()
    assert path.read_bytes() == content


def test_a_newer_version_is_refused_by_name_whatever_its_keys(tmp_path):
    path = written(tmp_path, TEXT.replace("version = 1", "version = 3\nhologram = true"))
    with pytest.raises(BadInput, match="is version 3"):
        save_profile(Profile.plain(2), path)


@pytest.mark.parametrize(
    "text",
    [
        "version = 1",
        "version = 1\n" + '[[player]]\nname = "A"\n' * 7,
        "version = 1\nx = " + "[" * 5000,
        "version = 1\n" + "a." * 50_000 + "a = 1",
        "version = 0x" + "f" * 9000,
        "version = 1\nsureness = " + "9" * 9000,
    ],
    ids=["nobody", "seven seats", "brackets", "dots", "huge version", "huge number"],
)
def test_absurd_files_are_refused(tmp_path, text):
    with pytest.raises(BadInput):
        load_profile(written(tmp_path, text))


def test_saving_keeps_comments_and_spelling_and_a_comment_follows_its_player(tmp_path):
    text = TEXT.replace("whistle = 0.6", "Whistle = 0.6  # the kettle").replace('"Jack"', '"Jack"  # aged 7')
    path = written(tmp_path, text + "# my last word\n")
    profile = load_profile(path)
    for _ in range(2):
        save_profile(replace(profile, players=profile.players[::-1], sensitivity={"whistle": 0.3}), path)
    saved = path.read_text(encoding="utf-8")
    assert "Whistle = 0.3  # the kettle" in saved
    assert saved.index('"Jack"  # aged 7') < saved.index('"Jill"')
    assert saved.count("# my last word") == 1
    assert "sample.voice.1" in load_profile(path).players[1].learned


def test_the_comment_of_a_player_who_left_is_kept(tmp_path):
    path = written(tmp_path, TEXT.replace('"Jack"', '"Jack"  # aged 7'))
    save_profile(Profile.plain(1), path)
    assert "# aged 7" in path.read_text(encoding="utf-8")
    assert load_profile(path).seats == 1


def test_a_file_in_another_layout_can_still_be_saved(tmp_path):
    path = written(tmp_path, 'version = 1\nroom.camera = "A" # mine\nplayer = [{name = "Jo"}, {name = "Al"}]\n')
    save_profile(load_profile(SAMPLE), path)
    assert repr(load_profile(path)) == repr(load_profile(SAMPLE))
    assert "# mine" in path.read_text(encoding="utf-8")


def test_measurements_stay_with_a_player_who_is_renamed_by_hand(tmp_path):
    assert load_profile(written(tmp_path, TEXT.replace('"Jill"', '"Gillian"'))).players[0].learned


@pytest.mark.parametrize("name", ["007", "true", "1e3", 'Jo "J" O\'Neil', "a\\b", "# hash", "[[[", "李明", "a\u2028b"])
def test_names_stay_text(tmp_path, name):
    for colour in ("red", "blue"):  # the second save edits the first
        save_profile(Profile((Player(name, colour, "fox"),)), tmp_path / "p.toml")
    assert load_profile(tmp_path / "p.toml").players[0].name == name


VALUES = ["nan", "-inf", "1e999", "[]", "[[]]", "{}", "[{}]", '""', '"\\u0000"', "true", "1979-05-27", "-1", "{a=1}"]
LINES = TEXT.splitlines()


@FUZZ
@given(st.lists(st.tuples(st.integers(0, len(LINES) - 1), st.sampled_from(VALUES + LINES) | st.text()), max_size=3))
def test_whatever_is_typed_the_file_is_refused_or_can_be_saved_again(tmp_path_factory, edits):
    lines = list(LINES)
    for index, new in edits:
        lines[index] = f"{lines[index].partition('=')[0]}= {new}" if new in VALUES else new
    path = written(tmp_path_factory.getbasetemp(), "\n".join(lines).encode("utf-8", "replace"))
    try:
        profile = load_profile(path)
    except BadInput as refusal:
        assert str(path) in str(refusal) and "\n" not in str(refusal)
    else:
        save_profile(profile, path)
        assert [player.name for player in load_profile(path).players] == [player.name for player in profile.players]


@FUZZ
@given(st.integers(0, len(TEXT)), st.binary(max_size=8), st.integers(0, 200))
def test_damaged_bytes_give_no_traceback(tmp_path_factory, at, noise, lost):
    path = written(tmp_path_factory.getbasetemp(), TEXT.encode()[:at] + noise + TEXT.encode()[at + lost :])
    try:
        assert load_profile(path).seats in (1, 2)
    except BadInput as refusal:
        assert str(path) in str(refusal)
