"""Who made a sound. The tables are simulated, so these prove the workings, and not the accuracy."""

from dataclasses import replace

import numpy as np
import pytest
import soxr
from support.seated_table import ONSET_S, SeatedTable, ask

from flipper.events import ACTIONS, FLIP_FLAP, AudioBlock
from flipper.hearing.seats import SeatFinder, survey
from flipper.profile import Profile

ALIKE = (0, 0, 0)


@pytest.fixture(scope="module")
def stereo():
    return SeatedTable("stereo", ALIKE).warm_up()


@pytest.mark.parametrize("action", ACTIONS)
def test_two_microphones_tell_players_who_sound_alike_by_direction(stereo, action):
    assert SeatedTable("stereo", ALIKE, rng=np.random.default_rng(1)).chances_of_truth(stereo, action).mean() > 0.8


def test_direction_serves_an_action_that_nobody_taught(stereo):
    assert SeatedTable("stereo", ALIKE).chances_of_truth(stereo, "talk", asked=FLIP_FLAP).mean() > 0.7


@pytest.mark.parametrize("first, second", [("clap", "clap"), ("whistle", "slap"), ("raspberry", "clap")])
def test_a_sound_on_top_of_another_goes_to_its_own_seat(stereo, first, second):
    clip = SeatedTable("stereo", ALIKE).record((0, first, 0), (2, second, 0.06))
    assert ask(stereo, clip, first)[0] > 0.6
    assert ask(stereo, clip, second, 0.06, [ONSET_S])[2] > 0.6


@pytest.mark.parametrize(
    "table, cue",
    [
        (SeatedTable("stereo", (0,) * 6), "direction"),
        (SeatedTable("stereo", ALIKE, spacing_m=0.03), "direction"),
        (SeatedTable("stereo", ALIKE, spacing_m=0.2, gains_db=(0, -6)), "direction"),
        (SeatedTable("mics", (0,) * 6, reach_m=0.12), "nearness"),
        (SeatedTable("mics", (0, 0), reach_m=0.1), "nearness"),
    ],
    ids=["six seats", "close pair", "wide uneven pair", "six microphones", "two headsets"],
)
def test_the_warm_up_finds_the_cue_that_a_table_has(table, cue):
    profile = table.warm_up(actions=["clap"])
    assert survey(profile).cues - {"voice"} == {cue}
    assert table.chances_of_truth(profile, "slap", times=2).mean() > 0.7


def test_each_device_may_have_its_own_gain_and_delay():
    table = SeatedTable("mics", ALIKE, delays_s=(0.2, 0, 0.047), gains_db=(-12, 6, 0))
    profile = table.warm_up()
    assert survey(profile).delays_s == pytest.approx(table.delays_s, abs=0.001)
    table.delays_s = (0.201, 0, 0.046)  # their clocks drift
    for action in ACTIONS:
        assert table.chances_of_truth(profile, action).mean() > 0.8, action


def test_one_microphone_knows_a_high_whistler_from_a_low_one():
    table = SeatedTable("mono", pitches_hz=(1000, 1600, 2500))
    profile = table.warm_up(actions=["whistle"])
    assert survey(profile).cues == {"voice"}
    assert survey(profile).whistle_alike == ()
    assert table.chances_of_truth(profile, "whistle").mean() > 0.75
    together = table.record((0, "whistle", 0), (2, "whistle", 0.08))
    assert np.argmax(ask(profile, together, "whistle", 0.08, [ONSET_S])) == 2


def test_of_two_who_whistle_alike_the_higher_is_asked_to_go_high():
    profile = SeatedTable("mono", ALIKE, pitches_hz=(1500, 2600, 1620)).warm_up(actions=["whistle"])
    assert survey(profile).whistle_alike == ((2, 0),)


@pytest.mark.parametrize("action", ACTIONS)
def test_one_microphone_admits_that_it_cannot_tell_players_who_sound_alike(action):
    table = SeatedTable("mono", ALIKE)
    profile = table.warm_up(actions=[action])
    assert max(max(ask(profile, table.record((0, action, 0)), action)) for _ in range(10)) < 0.7


def test_slaps_that_come_through_the_table_say_nothing_of_direction_even_after_the_next_check():
    table = SeatedTable("stereo", ALIKE, slaps_from_m=(-0.5, 1.0))
    profile = table.warm_up(actions=["clap", "slap"])
    for profile_now in (profile, table.warm_up(profile, ["clap"], times=1)):
        assert max(ask(profile_now, table.record((2, "slap", 0)), "slap")) < 0.6
        assert table.chances_of_truth(profile_now, "clap").mean() > 0.9


def test_next_weekend_one_clap_each_is_enough_in_any_order():
    known = SeatedTable("mono", pitches_hz=(1000, 1600, 2500)).warm_up()
    order = (2, 0, 1)
    table = SeatedTable("stereo", order, pitches_hz=(2500, 1000, 1600))
    profile = table.warm_up(replace(known, players=tuple(known.players[i] for i in order)), ["clap"], times=1)
    assert table.chances_of_truth(profile, "slap").mean() > 0.8
    assert replace(table, rig="mono").chances_of_truth(profile, "whistle").mean() > 0.75


def test_a_smaller_table_forgets_the_seat_that_has_gone(stereo):
    table = SeatedTable("stereo", (0, 0))
    fewer = replace(stereo, players=stereo.players[:2])
    assert "direction" not in survey(fewer).cues
    assert table.chances_of_truth(table.warm_up(fewer, ["clap"], times=1), "slap").mean() > 0.9


def test_a_guest_who_taught_nothing_still_has_a_chance():
    known = SeatedTable("mono", (0, 1), pitches_hz=(1000, 2500)).warm_up(actions=["whistle"])
    profile = replace(known, players=(*known.players, Profile.plain(3).players[2]))
    chances = ask(profile, SeatedTable("mono", pitches_hz=(1000, 2500, 1600)).record((2, "whistle", 0)), "whistle")
    assert chances[2] > 0.2


@pytest.mark.parametrize("action", ACTIONS)
@pytest.mark.parametrize("rate, gain", [(44_100, 1), (48_000, 1), (16_000, 0.1)])
def test_rate_and_gain_change_nothing(stereo, action, rate, gain):
    clip = SeatedTable("stereo", ALIKE).record((0, "clap", -0.1), (1, action, 0))
    changed = AudioBlock(0.0, soxr.resample(clip.samples, clip.rate, rate) * np.float32(gain), rate)
    assert ask(stereo, changed, action) == pytest.approx(ask(stereo, clip, action), abs=0.05)


@pytest.mark.parametrize("block", [37, 640, 5000])
def test_block_size_and_later_sound_change_nothing(stereo, block):
    clip = SeatedTable("stereo", ALIKE).record((0, "clap", -0.1), (1, "raspberry", 0))
    finder = SeatFinder(stereo)
    for start in range(0, round((ONSET_S + 0.12) * clip.rate), block):
        finder.push(AudioBlock(start / clip.rate, clip.samples[start : start + block], clip.rate))
    assert finder.seat_chances(ONSET_S, ["raspberry"])["raspberry"] == ask(stereo, clip, "raspberry")


def test_times_are_right_after_a_gap_and_after_long_play(stereo):
    table = SeatedTable("stereo", ALIKE)
    finder, quiet = SeatFinder(stereo), table.record()
    finder.push(quiet)
    for i in range(10):
        finder.push(replace(quiet, start_s=50 + i * quiet.end_s))
    finder.push(replace(table.record((2, "clap", 0)), start_s=50 + 10 * quiet.end_s))
    assert finder.seat_chances(50 + 10 * quiet.end_s + ONSET_S, ["clap"])["clap"][2] > 0.9
    assert finder.seat_chances(ONSET_S, ["clap"]) == {}


def test_nothing_is_claimed_without_a_warm_up_or_without_sound(stereo):
    clip = SeatedTable("stereo").record((0, "clap", 0))
    assert ask(Profile.plain(3), clip, "clap") is None
    assert ask(stereo, replace(clip, samples=np.zeros_like(clip.samples)), "clap") is None
    assert SeatFinder(stereo).seat_chances(0.0, ["clap"]) == {}
