"""The rehearsal, from the takes of simulated families. Its accuracy is measured by the bench."""

from dataclasses import replace

import numpy as np
import pytest
from support.warmup import heard_family

from flipper.events import ACTIONS, AudioBlock, Gesture
from flipper.fusion.reliability import record_of
from flipper.profile import Profile
from flipper.recent_sound import cut
from flipper.warmup.measurements import rehearsed
from flipper.warmup.rehearsal import rehearse
from flipper.warmup.seen_takes import SeenTake
from flipper.warmup.staged_races import script_races
from flipper.warmup.takes import CapturedTake, TakeSet


def slaps(rig, seen=None):
    """Everybody slaps one table, so one microphone cannot tell who did. `seen` are the seats that a camera sees."""
    family, turns = heard_family(rig=rig), [(2.0 + 1.2 * index, index // 3) for index in range(6)]
    for t, seat in turns:
        family.do(t, seat, "slap")
    tape = AudioBlock(0.0, np.concatenate([block.samples for block in family.until(10)]), 16_000)
    takes = TakeSet(Profile.plain(2), picture=seen is not None)
    takes.quiet = cut(tape, 0, 1.5)
    for t, seat in turns:
        gestures = [Gesture(t + 0.08, 0.02, seat, {"slap": 0.95})] * (seat in (seen or ()))
        picture = None if seen is None else SeenTake("slap", t, gestures)
        takes.keep(CapturedTake(seat, "slap", t, cut(tape, t - 0.5, t + 0.7), picture))
    return takes


def test_staged_races_are_shared_out_and_never_use_a_take_that_the_dealer_was_fitted_on():
    takes = [CapturedTake(seat, action, 0, None, None) for seat in range(3) for action in ACTIONS for _ in range(3)]
    folds = script_races(takes, 3, 60, np.random.default_rng(0))
    races = [race for fold in folds for race in fold.races]
    assert np.bincount([race.winner for race in races]).tolist() == [20] * 3
    assert all(deed.take in fold.held_out for fold in folds for race in fold.races for deed in race.deeds)
    for race in races:
        for seat in range(3):
            done = [deed.take.action for deed in race.deeds if deed.take.seat == seat and deed.t <= race.finish_s]
            assert all(done.count(need) >= race.needs.count(need) for need in race.needs) == (seat == race.winner)


@pytest.mark.slow
def test_it_knows_a_table_that_it_cannot_judge_from_one_that_it_can():
    poor, good = (rehearse(slaps(rig)).table for rig in ("mono", "mics"))
    assert poor.right_share < 0.6 and good.right_share > 0.75


@pytest.mark.slow
def test_a_player_whom_the_camera_misses_is_known_for_it_afterwards():
    takes = slaps("mono", seen={0})
    rehearsal = rehearse(takes)
    seen, hidden = rehearsal.remembered(takes.learn(takes.kept)).players
    assert record_of(seen, "slap").seen.hits == pytest.approx(3, abs=0.3)
    assert record_of(hidden, "slap").seen.hits == 0 < record_of(hidden, "slap").seen.trials
    assert rehearsed(hidden) == rehearsal.seats[1] and rehearsal.seats[1].wrong <= 1


@pytest.mark.slow
def test_takes_from_before_a_change_of_microphone_are_left_out():
    takes = slaps("stereo")
    takes.kept[0] = replace(first := takes.kept[0], clip=replace(first.clip, samples=first.clip.samples[:, :1]))
    assert rehearse(takes).table.races == 25
