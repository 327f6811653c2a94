"""Channels that are not what they seem, and profiles that no longer fit."""

from dataclasses import replace

import numpy as np
import pytest
from support.seated_table import ONSET_S, SeatedTable, ask

from flipper.events import ACTIONS, AudioBlock
from flipper.hearing.seats import learn, survey
from flipper.profile import Profile, Take


def wiring(*channels):
    """Makes each channel from the first microphone."""

    def wired(clip):
        return replace(clip, samples=np.stack([make(clip.samples[:, 0]) for make in channels], axis=1, dtype="f4"))

    return wired


def live(x):
    return x


def hiss(x):
    return np.random.default_rng(0).normal(0, 1e-4, len(x))


def assert_same_as_mono(wired):
    mono, profile = SeatedTable("mono").warm_up(), SeatedTable("mono").warm_up(wired=wired)
    table = SeatedTable("mono", rng=np.random.default_rng(1))
    for action in ACTIONS:
        clip = table.record((1, action, 0))
        assert ask(profile, wired(clip), action) == pytest.approx(ask(mono, clip, action), abs=0.01)
    assert survey(profile).cues == survey(mono).cues
    return survey(profile)


@pytest.mark.fault(27)
@pytest.mark.parametrize(
    "copy", [live, lambda x: -0.3 * x, lambda x: np.roll(x, 300) + hiss(x)], ids=["exact", "inverted", "late"]
)
def test_the_warm_up_notices_two_channels_with_one_signal(copy):
    found = assert_same_as_mono(wiring(live, copy))
    assert (found.live, found.doubled, found.dead) == ((0,), ((1, 0),), ())


@pytest.mark.fault(28)
@pytest.mark.parametrize("dead", [np.zeros_like, lambda x: np.full_like(x, 0.4), hiss], ids=["silent", "DC", "hiss"])
def test_a_dead_channel_leaves_the_live_one_to_judge_alone(dead):
    found = assert_same_as_mono(wiring(dead, live))
    assert (found.live, found.doubled, found.dead) == ((1,), (), (0,))


@pytest.mark.fault(28)
@pytest.mark.parametrize(
    "wired",
    [wiring(live, live), wiring(live, np.zeros_like), wiring(live, live, live)],
    ids=["doubled", "dead", "three channels"],
)
def test_channels_that_change_after_the_warm_up_fall_back_on_voices(wired):
    table = SeatedTable("stereo")
    profile, clip = table.warm_up(actions=["clap"]), table.record((0, "clap", 0))
    assert ask(profile, wired(clip), "clap") == pytest.approx(ask(profile, wiring(live)(clip), "clap"), abs=0.01)
    assert ask(profile, wired(clip), "slap") is None


def test_a_warm_up_of_silence_or_of_nothing_teaches_nothing():
    silence, plain = AudioBlock(0.0, np.zeros((16_000, 2), np.float32), 16_000), Profile.plain(2)
    assert learn(plain, silence, []) is plain
    found = survey(learn(plain, silence, [Take(seat, "clap", ONSET_S, silence) for seat in (0, 1)]))
    assert (found.cues, found.dead) == (frozenset(), (0, 1))


def test_samples_that_are_not_numbers_are_passed_over():
    def spoiled(clip):
        clip.samples[7000] = np.nan
        return clip

    table = SeatedTable("stereo")
    profile = table.warm_up(actions=["clap"], wired=spoiled)
    assert ask(profile, spoiled(table.record((2, "clap", 0))), "clap")[2] > 0.9


@pytest.mark.parametrize("spoil", [np.ravel, lambda array: array[..., :-1], lambda array: array * np.nan])
def test_measurements_spoiled_in_the_file_are_not_used(spoil):
    def spoiled(owner):
        return replace(owner, learned={name: spoil(array) for name, array in owner.learned.items()})

    table = SeatedTable("stereo")
    profile = table.warm_up(actions=["clap", "whistle"])
    profile = replace(profile, room=spoiled(profile.room), players=tuple(map(spoiled, profile.players)))
    assert survey(profile).cues == frozenset()
    assert ask(profile, table.record((0, "whistle", 0)), "whistle") is None


def test_learning_keeps_what_other_stages_stored():
    other = {"sight.lips.1": np.ones(2, np.float32)}
    plain = Profile.plain(3)
    players = tuple(replace(player, learned=other) for player in plain.players)
    profile = SeatedTable("stereo").warm_up(Profile(players, replace(plain.room, learned=other)), ["clap"], times=1)
    assert all("sight.lips.1" in owner.learned for owner in (profile.room, *profile.players))
