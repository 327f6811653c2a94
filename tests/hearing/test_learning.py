import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support.listening import RATE, actions, clip_of, likely, listen, make, record, take_of

from flipper.events import ACTIONS, HAND_ACTIONS, AudioBlock
from flipper.hearing.learning import inspect, learn
from flipper.hearing.measurements import timbres
from flipper.profile import Profile, Room
from flipper.simulator.sounds import at_level
from training.onsets import household

PLAIN = Profile.plain(2)
SAMPLE = Path(__file__).parents[1] / "samples" / "hearing-slaps-1.json"


def quiet():
    return AudioBlock(0.0, record([], 1.0), RATE)


def tin_tray(seed):
    """A slap that rings like a dish, which no network could know for one."""
    rng, t = np.random.default_rng(seed), np.arange(RATE // 2) / RATE
    modes = [
        rng.uniform(0.6, 1) * np.sin(2 * np.pi * hz * t) * np.exp(-t / 0.06) for hz in (910, 1480, 2630, 3900, 5200)
    ]
    return at_level(sum(modes) + 0.5 * rng.standard_normal(len(t)) * np.exp(-t / 0.002), 78 + rng.uniform(-3, 3), RATE)


def taught(slaps):
    takes = [take_of("slap", slap, seed=seed) for seed, slap in enumerate(slaps)]
    takes += [take_of("clap", make("clap", seed, 4), seed=seed) for seed in range(3)]
    return learn(PLAIN, quiet(), takes)


def share_heard(slaps, profile, gain=1):
    samples = np.clip(
        gain * record([(0.5 + 0.7 * i, slap) for i, slap in enumerate(slaps)], 0.7 * len(slaps) + 0.5), -1, 1
    )
    found = likely(listen(samples, profile=profile))
    return np.mean([("slap", pytest.approx(0.5 + 0.7 * i, abs=0.005)) in found for i in range(len(slaps))])


@pytest.mark.parametrize("action", ACTIONS)
def test_a_good_take_is_timed(action):
    found = inspect(clip_of((0.5, make(action, voice=2))), action, 10.2, PLAIN)
    assert (found.fault, found.onset_s) == (None, pytest.approx(10.5, abs=0.015))


@pytest.mark.parametrize("asked", ACTIONS)
@pytest.mark.parametrize("done", ACTIONS)
def test_another_action_is_named(asked, done):
    found = inspect(clip_of((0.5, make(done, voice=1))), asked, 10.2, PLAIN)
    assert (found.fault, found.heard_as) == (None if done == asked else "wrong_action", done)


@pytest.mark.parametrize("asked", ACTIONS)
def test_talk_is_no_take(asked):
    found = inspect(clip_of((0.5, make("talk", lasts_s=0.6))), asked, 10.2, PLAIN)
    assert (found.fault, found.heard_as) == ("wrong_action", None)


@pytest.mark.parametrize("asked", ["clap", "stand_in"])
def test_nothing_and_what_came_before_the_prompt_are_silence(asked):
    nothing = [clip_of(), clip_of((0.2, make("clap"))), AudioBlock(10.0, np.zeros((5, 1), np.float32), RATE)]
    assert {inspect(clip, asked, 10.3, PLAIN).fault for clip in nothing} == {"silence"}


@pytest.mark.parametrize("other", ["clap", "whistle"])
def test_two_players_at_once_are_noticed(other):
    clip = clip_of((0.5, make("clap")), (0.6, make(other, voice=3)))
    assert inspect(clip, "clap", 10.2, PLAIN).fault == "two_at_once"


@pytest.mark.parametrize("sound", ["hiss", "blow", "talk"])
def test_any_clear_sound_is_a_take_of_a_taught_one(sound):
    found = inspect(clip_of((0.5, make(sound, lasts_s=0.6))), "stand_in", 10.2, PLAIN)
    assert (found.fault, found.onset_s) == (None, pytest.approx(10.5, abs=0.05))


@pytest.mark.parametrize(("table", "gain"), [("glass", 1), ("cloth", 1), ("stone", 1), ("laptop", 30)])
@pytest.mark.parametrize("voice", [100, 101])
@pytest.mark.slow
def test_three_slaps_teach_a_table(table, gain, voice):
    # Forty later slaps, because of ten a table that is heard 95% of the time would miss the bar one time in twelve.
    slaps = [make("slap", seed, voice, table=table) for seed in range(43)]
    takes = [take_of("slap", slap, seed=seed) for seed, slap in enumerate(slaps[:3])]
    takes = [replace(t, clip=replace(t.clip, samples=np.clip(gain * t.clip.samples, -1, 1))) for t in takes]
    assert share_heard(slaps[3:], learn(PLAIN, quiet(), takes), gain) >= 0.9


def test_a_slap_that_the_network_does_not_know_is_accepted_and_learnt():
    assert inspect(clip_of((0.5, tin_tray(0))), "slap", 10.2, PLAIN).fault is None
    profile, later = taught([tin_tray(seed) for seed in range(3)]), [tin_tray(seed) for seed in range(3, 13)]
    assert share_heard(later, PLAIN) < 0.5
    assert share_heard(later, profile) >= 0.9
    others = record([(0.5, make("clap", 7, 4)), (1.2, tin_tray(20) / 20), (1.9, make("talk", lasts_s=1))], 3.2)
    assert actions(listen(others, profile=profile)) == ["clap"]


def test_a_tossed_card_is_too_faint_for_this_table_but_a_lower_gain_is_not():
    profile, clap = taught([make("slap", seed) for seed in range(3)]), make("clap", 7, 4)
    assert actions(listen(record([(0.5, clap / 20)], 1.2), profile=profile)) == []
    assert actions(listen(record([(0.5, clap)], 1.2) / 20, profile=profile)) == ["clap"]


def test_a_slap_of_another_colour_counts_only_if_it_is_about_as_loud_as_the_takes():
    profile = taught([make("slap", seed) for seed in range(3)])
    elsewhere = [make("slap", seed, 50 + seed, table="plastic") for seed in range(10)]
    assert share_heard(elsewhere, profile) >= 0.9
    assert share_heard([slap / 12 for slap in elsewhere], profile) <= 0.1


@pytest.mark.parametrize("handling", [household.card, household.gathering, household.squaring])
def test_cards_that_are_tossed_gathered_or_squared_are_seldom_slaps_or_claps(handling):
    rng, profile = np.random.default_rng(23), taught([make("slap", seed) for seed in range(3)])
    parts = [(0.5 + 1.5 * n, at_level(handling(rng), 64, RATE)) for n in range(8)]
    assert sum(action in HAND_ACTIONS for action in actions(listen(record(parts, 12.5), profile=profile))) <= 1


def test_stored_slaps_of_the_first_version_are_still_understood():
    learned = {name: np.array(rows, np.float32) for name, rows in json.loads(SAMPLE.read_text("utf-8")).items()}
    assert share_heard([tin_tray(seed) for seed in range(3, 8)], replace(PLAIN, room=Room(learned=learned))) >= 0.8


def test_stored_slaps_of_the_wrong_shape_are_ignored():
    profile = replace(PLAIN, room=Room(learned={timbres("slap").key: np.ones(7, np.float32)}))
    assert share_heard([make("slap")], profile) == 1


def test_a_short_check_keeps_the_rest_and_a_stand_in_is_not_learnt_as_its_action():
    before = taught([make("slap", seed) for seed in range(3)])
    blower = replace(before.players[1], stand_ins={"whistle": "blow"})
    takes = [take_of("clap", make("clap"), seat=1), take_of("whistle", make("blow"), seat=1)]
    after = learn(replace(before, players=(before.players[0], blower)), quiet(), takes)
    slap, clap, whistle = (timbres(action).key for action in ACTIONS[:3])
    assert np.array_equal(after.room.learned[slap], before.room.learned[slap])
    assert [len(player.learned[clap]) for player in after.players] == [3, 1]
    assert whistle not in after.players[1].learned
