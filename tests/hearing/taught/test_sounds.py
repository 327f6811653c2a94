from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from flipper.events import ACTIONS, CALLS, CLAP, HISS, RASPBERRY, WHISTLE, AudioBlock, Sound
from flipper.formats.profile_file import load_profile, save_profile
from flipper.hearing.ear import Ear
from flipper.hearing.measurements import spectrograms
from flipper.hearing.taught import listener, objection
from flipper.hearing.taught.double_counting import Claim, DoubleCountFilter
from flipper.profile import Profile

SAMPLE = Path(__file__).parents[2] / "samples" / "profile-taught-1.toml"


def actions(heard):
    return [action for _, action, _ in heard]


@pytest.mark.parametrize(("sound", "count"), [("tweet", 2), ("tweet", 5), ("blow", 3)])
def test_a_stand_in_counts_once_as_its_action_for_its_player(parlour, sound, count):
    table = parlour()
    table.teach_stand_in(1, WHISTLE, sound, count)
    [(t, action, seats)] = table.hear([(1.0, 1, sound)], ACTIONS)
    assert (action, seats) == (WHISTLE, (0, 1, 0))
    assert t == pytest.approx(1.0, abs=0.06)


def test_a_stand_in_that_is_like_another_action_is_not_counted_as_that_too(parlour):
    table = parlour()
    assert actions(table.hear([(1.0, 1, WHISTLE)], ACTIONS)) == [WHISTLE]
    table.teach_stand_in(1, RASPBERRY, WHISTLE)
    assert WHISTLE not in actions(table.hear([(1.0, 1, WHISTLE)], ACTIONS))


def test_the_others_still_whistle_and_clap_beside_a_stand_in(parlour):
    table = parlour()
    table.teach_stand_in(1, WHISTLE, "tweet")
    heard = table.hear([(1.0, 0, WHISTLE), (2.0, 1, "tweet"), (2.55, 2, CLAP)], ACTIONS)
    assert min(heard)[2] != (0, 1, 0)
    assert actions(sorted(heard)) == [WHISTLE, WHISTLE, CLAP]


@pytest.mark.parametrize("after_s", [-0.15, 0.1, 0.2])
def test_a_stand_in_is_heard_under_a_rivals_clap_and_a_lone_clap_is_none(parlour, after_s):
    table = parlour()
    table.teach_stand_in(1, WHISTLE, "tweet")
    heard = table.hear([(1.0, 1, "tweet"), (1.0 + after_s, 2, CLAP), (3.0, 2, CLAP)], ACTIONS)
    assert sorted((round(t), action) for t, action, _ in heard) == [(1, CLAP), (1, WHISTLE), (3, CLAP)]


def test_a_stand_in_from_another_players_place_does_not_count(parlour):
    table = parlour("mics")
    table.teach_places()
    table.teach_stand_in(0, WHISTLE, "blow")
    assert [round(t) for t, _, _ in table.hear([(1.0, 0, "blow"), (3.0, 2, "blow")], [WHISTLE])] == [1]


def test_a_wild_noise_is_heard_from_a_player_who_did_not_teach_it(parlour):
    table = parlour("mics")
    table.teach_places()
    table.teach([take for seat in (0, 1) for noise in ("moo", "baa") for take in table.takes(seat, noise, 2)])
    heard = table.hear([(1.0, 2, "moo"), (2.5, 2, "talk"), (4.5, 0, "baa")], ["moo", "baa"])
    assert [(action, np.argmax(seats)) for _, action, seats in heard] == [("moo", 2), ("baa", 0)]


def test_the_hiss_needs_no_teaching(parlour):
    heard = parlour().hear([(1.0, 0, HISS), (2.5, 1, "laugh"), (4.5, 1, CLAP)], [HISS])
    assert [(round(t, 1), action) for t, action, _ in heard] == [(1.0, HISS)]


def test_no_work_is_done_while_nothing_taught_is_listened_for(parlour, monkeypatch):
    table = parlour()
    table.teach(table.takes(0, "moo"))
    monkeypatch.delattr(listener.Levels, "push")
    monkeypatch.delattr(listener.Starts, "push")
    assert actions(table.hear([(1.0, 0, "moo"), (2.0, 0, CLAP)], ACTIONS)) == [CLAP]


def test_a_doubtful_sound_waits_for_a_taught_one_and_a_sure_one_does_not():
    double_counts, sure, doubtful = (
        DoubleCountFilter(()),
        Sound(1.0, 0.01, {CLAP: 0.99}),
        Sound(1.02, 0.01, {WHISTLE: 0.7}),
    )
    assert double_counts.push([sure, doubtful], [], settled_s=0.8) == [sure]
    assert double_counts.watermark_of(WHISTLE) == doubtful.t
    assert double_counts.push([], [Claim(1.0, 0.99, 0.4, ())], settled_s=1.2) == []
    assert double_counts.watermark_of(WHISTLE) == np.inf


def test_a_distinct_sound_is_accepted(parlour):
    table = parlour()
    assert objection(table.profile, table.takes(0, "moo"), table.takes(1, "tweet")) is None


@pytest.mark.parametrize(("sound", "reason"), [(CLAP, "a clap"), (HISS, "a hiss"), ("moo", "the moo")])
def test_a_sound_too_like_another_is_refused_with_the_reason(parlour, sound, reason):
    table = parlour()
    assert objection(table.profile, table.takes(0, "roar", sound=sound), table.takes(0, "moo")) == (
        f"That sounds too like {reason}."
    )


def test_two_players_may_share_a_stand_in_only_for_the_same_action(parlour):
    table = parlour()
    table.teach_stand_in(0, WHISTLE, "blow")
    assert objection(table.profile, table.takes(1, WHISTLE, sound="blow")) is None
    assert "Seat 1's sound for a whistle" in objection(table.profile, table.takes(1, RASPBERRY, sound="blow"))


def test_examples_that_differ_or_are_silent_are_refused(parlour):
    table = parlour()
    mixed = [take for sound in ("moo", "tweet", "blow") for take in table.takes(0, "roar", 1, sound)]
    assert "each other" in objection(table.profile, mixed)
    assert "louder" in objection(table.profile, [replace(take, clip=table.record([], 1.7)) for take in mixed])


def test_examples_stored_by_the_first_release_are_still_heard(parlour):
    table = parlour()
    table.profile = load_profile(SAMPLE)
    assert actions(table.hear([(1.0, 1, "tweet"), (2.5, 0, "moo")], [WHISTLE, "moo"])) == [WHISTLE, "moo"]


@pytest.mark.parametrize("stored", [np.zeros(0), np.ones((2, 3)), np.full((2, 42, 20), np.nan), np.zeros((2, 42, 20))])
def test_senseless_examples_are_ignored(parlour, stored):
    table = parlour()
    room = replace(table.profile.room, taught=("moo",), learned={spectrograms("moo").key: np.float32(stored)})
    table.profile = replace(table.profile, room=room)
    assert table.hear([(1.0, 0, "moo")], ["moo"]) == []


def test_silence_and_bad_samples_bring_nothing():
    ear, samples = Ear(Profile.plain(2), [HISS, *CALLS]), np.zeros((32_000, 2), np.float32)
    samples[20_000] = np.nan
    assert not any(isinstance(item, Sound) for item in (*ear.push(AudioBlock(0, samples, 16_000)), *ear.finish()))


def test_six_players_with_calls_and_six_wild_noises_need_under_a_megabyte(parlour, tmp_path):
    table = parlour(seats=6)
    takes = [table.takes(0, action, 1)[0] for action in (*CALLS, "moo")]
    table.teach([replace(take, seat=seat) for take in takes[:2] * 3 for seat in range(6)])
    table.teach([replace(takes[2], seat=seat, action=noise) for noise in "abcdef" for seat in range(6)])
    save_profile(table.profile, tmp_path / "profile.toml")
    assert 100_000 < (tmp_path / "profile.toml").stat().st_size < 800_000
