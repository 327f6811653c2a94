"""The live warm-up, by ear, with the simulated family."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from support.warmup import heard_family, play

from flipper.events import Gap
from flipper.hearing.seats import survey
from flipper.profile import Profile, Room
from flipper.sight.view import SeatSight, SightView
from flipper.warmup import notices
from flipper.warmup.plans import Plan, Turn, stand_in_plan, teaching_plan


def check(*turns):
    """A few turns, with no report card."""
    return Plan("check", turns, math.inf)


def altered(change):
    return lambda block: replace(block, samples=change(block.samples))


def test_it_moves_on_as_soon_as_it_has_heard_a_take():
    quick, slow = (play(heard_family(), plan=check(Turn(0, "clap", 2)), reaction_s=s) for s in (0.4, 1.4))
    assert quick.outcome.takes == slow.outcome.takes == 2
    assert slow.lasted_s - quick.lasted_s == pytest.approx(2, abs=0.2)
    assert quick.outcome.notices == ()


@pytest.mark.parametrize(
    ("acts", "fault"),
    [([], "silence"), ([(0, "whistle")], "wrong_action"), ([(0, "clap"), (1, "clap")], "two_at_once")],
)
def test_a_bad_take_is_thrown_out(acts, fault):
    played = play(heard_family(), plan=check(Turn(0, "clap", 1)), instead=lambda turn, count: None if count else acts)
    assert played.faults() == [(0, "clap", fault)]
    assert played.outcome.takes == 1


def test_a_clap_that_falls_in_lost_sound_is_asked_for_again_without_blame():
    def lose_the_first_clap(block):
        return Gap(block.start_s, block.end_s) if 3.1 < block.start_s < 3.9 else block

    played = play(heard_family(), plan=check(Turn(0, "clap", 1)), through=lose_the_first_clap)
    assert (len(played.asked), played.faults(), played.outcome.takes) == (2, [], 1)


def test_plans_views_and_results_can_be_sent_to_another_process():
    plan, views = Plan("warm_up", (Turn(0, "clap", 2),), 90), []
    outcome = play(heard_family(), plan=plan, on_event=lambda event, host: views.append(host.view)).outcome
    assert pickle.loads(pickle.dumps((plan, views, outcome.card))) == (plan, views, outcome.card)
    assert (
        pickle.loads(pickle.dumps(outcome)).profile.players[0].learned.keys()
        == outcome.profile.players[0].learned.keys()
    )


@pytest.mark.parametrize("hushed", [False, True])
def test_the_speaker_is_never_taken_for_a_take(hushed):
    """The worst speaker makes the very sound that the next player is asked for."""
    family = heard_family()

    def sound_the_speaker(event, host):
        if getattr(event, "turn_over", False) and event.turn.seat == 0:
            family.do(family.reached_s + 1.0, 0, "clap")
            if hushed:
                host.hush(family.reached_s + 1.1)

    plan = check(Turn(0, "clap", 1), Turn(1, "clap", 1))
    played = play(family, plan=plan, instead=lambda turn, count: [] if turn.seat else None, on_event=sound_the_speaker)
    assert played.outcome.takes == (1 if hushed else 2)


def test_two_who_whistle_alike_end_up_apart():
    family, turns = heard_family(), (Turn(0, "whistle", 2), Turn(1, "whistle", 2))
    played = play(
        family, plan=Plan("warm_up", turns, 90), instead=lambda turn, n: None if turn.pitch else [(0, "whistle")]
    )
    assert {turn.pitch for turn in played.asked} == {None, "high", "low"}
    assert survey(played.outcome.profile).whistle_alike == ()


def test_a_wild_noise_is_taught_and_marked():
    played = play(heard_family(), plan=teaching_plan(Profile.plain(2), ["moo"]))
    assert played.outcome.profile.room.taught == ("moo",)
    assert all(mark.known and mark.stars for mark in played.outcome.card.marks.values())


def test_a_stand_in_that_is_too_like_another_action_is_refused_with_the_reason():
    played = play(heard_family(stand_ins={(0, "whistle"): "clap"}), plan=stand_in_plan(0, "whistle", "pop"))
    assert not played.outcome.profile.players[0].stand_ins
    assert "like a clap" in played.outcome.notices[0]


def gated(samples):
    return samples * (np.abs(samples).max() > 0.01)


@pytest.mark.fault(9)
def test_noise_suppression_is_noticed_and_the_setting_named():
    played = play(heard_family(), plan=check(Turn(0, "clap", 2)), through=altered(gated))
    assert played.outcome.notices == (notices.SUPPRESSION,)


@pytest.mark.fault(27)
def test_two_microphones_with_one_signal_are_noticed():
    profile = replace(Profile.plain(2), room=Room(microphones=("Left", "Right")))
    plan = check(Turn(0, "clap", 1), Turn(1, "clap", 1))
    played = play(heard_family(), profile, plan, through=altered(lambda samples: np.hstack([samples, samples * 0.8])))
    assert "Two microphones carry the same sound" in played.outcome.notices[0]


def test_another_device_is_noticed_and_the_lag_is_measured_again():
    profile = replace(Profile.plain(1), room=Room("Built-in", ("Built-in",), 0.1, ((0, 1),)))
    assert notices.changed_devices(profile.room, "Built-in", ["Built-in"]) == []
    assert notices.changed_devices(profile.room, "", ["USB"]) == ["microphone"]
    room = notices.with_devices(profile, "Webcam", ["Built-in"]).room
    assert (room.camera, room.camera_lag_s, room.seats) == ("Webcam", None, ())


@pytest.mark.parametrize(
    ("face", "changed"), [((0.1, 0.22, 0.2, 0.43), False), ((0.1, 0.5, 0.2, 0.7), True), ((0.1, 0.25, 0.2, 0.35), True)]
)
def test_a_tilted_or_moved_camera_is_noticed(face, changed):
    then, now = notices.Framing(), notices.Framing()
    then.note(SightView(seats=(SeatSight((0, 1), (0.6, 0.2, 0.7, 0.4)),)))
    now.note(SightView(seats=(SeatSight((0, 1), face),)))
    assert now.changes(then.remembered(Profile.plain(1)).room) == [notices.REFRAMED] * changed
