import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flipper.errors import BadInput
from flipper.events import CallRace, Race
from flipper.formats.rounds import read_rounds
from flipper.formats.script import Prompt, Script, read_script

SAMPLES = Path(__file__).parents[1] / "samples"
ROUNDS = (SAMPLES / "rounds-1.json").read_text()
SCRIPT = (SAMPLES / "script-1.json").read_text()
READERS = {ROUNDS: read_rounds, SCRIPT: read_script}


def read(folder, sample, text):
    (folder / "typed.json").write_text(text)
    return READERS[sample](folder / "typed.json")


def test_rounds_of_version_1_open():
    seats, races = read_rounds(SAMPLES / "rounds-1.json")
    assert seats == 4
    assert races == [
        Race(0, 1.0, 5.0, ("raspberry", "whistle"), (0, 1, 2, 3), gentle=True),
        Race(1, 6.5, 9.0, ("moo",), (0, 1, 2, 3), gentle=True),
    ]


def test_a_script_of_version_1_opens():
    prompts = (Prompt(0, "clap", 2, 4), Prompt(1, "whistle", 4, 6.5, "tweet"), Prompt(1, "flip_flap", 7, 9))
    assert read_script(SAMPLES / "script-1.json") == Script(2, prompts)


def test_the_rules_are_not_gentle_unless_the_file_says_so(tmp_path):
    assert not read(tmp_path, ROUNDS, ROUNDS.replace('"gentle": true,', ""))[1][0].gentle


def test_rounds_of_version_2_delay_each_seat():
    assert read_rounds(SAMPLES / "rounds-2.json")[1][0].handicaps_s == {0: 0.35, 1: 0}


def test_rounds_of_version_3_may_leave_the_needs_to_the_dealer():
    assert [race.needs for race in read_rounds(SAMPLES / "rounds-3.json")[1]] == [(), ("clap",)]


def test_a_round_that_needs_both_calls_is_a_race_to_call(tmp_path):
    race = read(tmp_path, ROUNDS, ROUNDS.replace('"moo"', '"Flip Flap Flop", "flip-flap"'))[1][1]
    assert isinstance(race, CallRace) and race.needs == ("flip_flap", "flip_flap_flop")


@pytest.mark.parametrize("sample", READERS, ids=["rounds", "script"])
def test_letter_case_spacing_and_other_peoples_fields_change_nothing(tmp_path, sample):
    typed = re.sub(r'"(?!tweet)(\w+)"', lambda word: f'" {word[1].replace("_", " ").title()}"', sample)
    typed = typed.replace("{", '{"note": "by Dad", "round": 3, ')
    assert read(tmp_path, sample, typed) == read(tmp_path, sample, sample)


@pytest.mark.parametrize(
    ("sample", "old", "new", "cause"),
    [
        (ROUNDS, '"gentle"', '"gentel"', "Did you mean 'gentle'"),
        (ROUNDS, '"seats": 4', '"seats": 7', "limit is 6 seats"),
        (ROUNDS, '"seats": 4', '"seats": true', "whole number"),
        (ROUNDS, '"seats": 4', '"seats": 2.5', "whole number"),
        (ROUNDS, '"version": 1', '"version": 4', "is version 4"),
        (ROUNDS, ', "needs": ["moo"]', "", "'needs' is missing"),
        (ROUNDS, '"seats": 4', '"seats": 4, "delays": [0.3]', "each of the 4 seats"),
        (ROUNDS, "6.5", "-6.5", "at rounds[1].reveal"),
        (ROUNDS, "6.5", "NaN", "NaN"),
        (ROUNDS, "9.0", "1e999", "1e999"),
        (ROUNDS, "9.0", "6.5", "after its reveal"),
        (ROUNDS, '["moo"]', "[]", "actions"),
        (ROUNDS, '["moo"]', '"moo"', "square brackets"),
        (SCRIPT, '"seat": 0', '"seat": 2', "seats count from 0"),
        (SCRIPT, '"stand_in"', '"standin"', "Did you mean 'stand_in'"),
        (SCRIPT, '"end": 9.0', '"end": 1', "after its start"),
        (SCRIPT, ', "end": 9.0', "", "'end' is missing"),
        (SCRIPT, '"whistle"', '"moo"', "can have a stand-in"),
    ],
    ids=lambda value: value[:16].strip(),
)
def test_a_mistake_is_refused_with_its_cause(tmp_path, sample, old, new, cause):
    with pytest.raises(BadInput, match=re.escape(cause)):
        read(tmp_path, sample, sample.replace(old, new))


ANY = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=4,
)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.sampled_from(list(READERS)), st.data(), ANY)
def test_any_value_anywhere_is_read_or_refused_in_one_line(tmp_path_factory, sample, data, value):
    holder = root = [json.loads(sample)]
    key = 0
    while isinstance(holder[key], dict | list) and data.draw(st.integers(0, 5)):
        holder = holder[key]
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
    holder[key] = value
    try:
        assert read(tmp_path_factory.getbasetemp(), sample, json.dumps(root[0]))
    except BadInput as refusal:
        assert "typed.json" in str(refusal) and "\n" not in str(refusal)
