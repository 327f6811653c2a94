"""The live warm-up, by ear, with the simulated family."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from support.warmup import heard_family, play

from flipper.events import ACTIONS, Gap
from flipper.flaws import Flaw
from flipper.hearing.measurements import Places, voice_levels
from flipper.hearing.seats import survey
from flipper.people import seating
from flipper.profile import Profile, Room
from flipper.sight.view import SeatSight, SightView
from flipper.warmup import notices
from flipper.warmup.measurements import with_shown
from flipper.warmup.plans import Plan, Turn, calls_plan, catch_up_plan, stand_in_plan, teaching_plan, warm_up_plan
from flipper.warmup.report import NOISY


def check(*turns):
    """A few turns, with no report card."""
    return Plan("check", turns)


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


def talk_over(family, turn):
    family.do(family.reached_s + 0.1, 1 - turn.seat, "a la la la la", 1.2)


def test_a_take_that_is_talked_over_is_refused():
    family = heard_family()
    played = play(family, plan=check(Turn(0, "clap")), instead=lambda turn, n: None if n else talk_over(family, turn))
    assert (played.faults(), len(played.asked), played.outcome.takes) == ([(0, "clap", "talked_over")], 2, 1)


def test_talk_that_never_stops_costs_three_tries_of_two_turns_and_the_card_names_it():
    family, plan = heard_family(), warm_up_plan(Profile.plain(2), ["slap", "clap"])
    played = play(family, plan=plan, instead=lambda turn, count: talk_over(family, turn))
    assert [fault for _, _, fault in played.faults()] == ["talked_over"] * 4
    assert played.outcome.takes >= 4 and played.outcome.card.cure == NOISY


def test_with_no_camera_the_microphones_tell_that_another_tooted():
    def big_brother_toots_first(turn, count):
        return [(1, "raspberry")] if (turn.seat, turn.action, count) == (0, "raspberry", 0) else None

    plan = warm_up_plan(Profile.plain(2), ["clap", "raspberry"])
    played = play(heard_family(rig="mics"), plan=plan, instead=big_brother_toots_first)
    assert [(one.turn.seat, one.fault, one.by) for one in played.answers if one.fault] == [(0, "somebody_else", 1)]


def test_a_whole_warm_up_replaces_what_was_known_and_a_check_adds_to_it():
    def claps(profile):
        return len(voice_levels("clap").read(profile.players[0].learned))

    family, plan = heard_family(), warm_up_plan(Profile.plain(2), ["clap"])
    checked = play(family, play(family, plan=plan).outcome.profile, check(Turn(0, "clap"))).outcome.profile
    assert (claps(checked), claps(play(family, checked, plan).outcome.profile)) == (2, 1)


@pytest.mark.parametrize(("sits_at", "asked"), [(0, {0}), (1, {0, 1, 2})], ids=["in a free chair", "all move up"])
def test_the_others_clap_again_only_if_the_microphones_find_the_newcomer_in_ones_place(sits_at, asked):
    family, actions = heard_family(4, rig="stereo"), ["clap"]
    two = play(family, Profile.plain(2), warm_up_plan(Profile.plain(2), actions), instead=moved(1)).outcome.profile
    three = seating.with_new_seat(two, 0)
    assert set(Places.read(three.room.learned).seats) == {1, 2}
    played = play(family, three, catch_up_plan(three, actions), instead=moved(sits_at))
    assert {turn.seat for turn in played.asked} == asked
    found = survey(played.outcome.profile)
    assert "direction" in found.cues and not found.crowded


def moved(by):
    return lambda turn, count: [(turn.seat + by, turn.action)]


def test_only_a_newcomer_is_asked_for_the_calls_that_the_others_have_taught():
    taught = play(heard_family(), plan=calls_plan(Profile.plain(2))).outcome.profile
    assert not calls_plan(taught).turns
    table = seating.with_seats(replace(taught, players=tuple(with_shown(one, ACTIONS) for one in taught.players)), 3)
    asked = [(turn.seat, turn.action) for turn in catch_up_plan(table).turns]
    assert asked == [(2, action) for action in (*ACTIONS, "flip_flap", "flip_flap_flop")]


def test_a_clap_that_falls_in_lost_sound_is_asked_for_again_without_blame():
    def lose_the_first_clap(block):
        return Gap(block.start_s, block.end_s) if 1.5 < block.start_s < 2.3 else block

    played = play(heard_family(), plan=check(Turn(0, "clap", 1)), through=lose_the_first_clap)
    assert (len(played.asked), played.faults(), played.outcome.takes) == (2, [], 1)


def test_plans_views_and_results_can_be_sent_to_another_process():
    plan, views = Plan("warm_up", (Turn(0, "clap", 2),), ("clap",)), []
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
    played = play(family, plan=Plan("warm_up", turns), instead=lambda turn, n: None if turn.pitch else [(0, "whistle")])
    assert {turn.pitch for turn in played.asked} == {None, "high", "low"}
    assert survey(played.outcome.profile).whistle_alike == ()


def test_a_wild_noise_is_taught():
    played = play(heard_family(), plan=teaching_plan(Profile.plain(2), ["moo"]))
    assert played.outcome.profile.room.taught == ("moo",)


def test_a_stand_in_that_is_too_like_another_action_is_refused_with_the_reason():
    played = play(heard_family(stand_ins={(0, "whistle"): "clap"}), plan=stand_in_plan(0, "whistle", "pop"))
    assert not played.outcome.profile.players[0].stand_ins
    assert "like a clap" in played.outcome.notices[0]


def gated(samples):
    return samples * (np.abs(samples).max() > 0.01)


@pytest.mark.fault(9)
def test_noise_suppression_is_noticed_and_the_setting_named():
    played = play(heard_family(), plan=check(Turn(0, "clap", 2)), through=altered(gated))
    assert played.outcome.notices == (Flaw.SUPPRESSION.words,)


@pytest.mark.fault(27)
def test_two_microphones_with_one_signal_are_noticed():
    profile = replace(Profile.plain(2), room=Room(microphones=("Left", "Right")))
    plan = check(Turn(0, "clap", 1), Turn(1, "clap", 1))
    played = play(heard_family(), profile, plan, through=altered(lambda samples: np.hstack([samples, samples * 0.8])))
    assert "Two microphones carry the same sound" in played.outcome.notices[0]


def test_that_both_sides_are_the_same_is_said_once_with_a_cure_and_again_for_another_microphone():
    def checked(profile):
        plan, doubled = check(Turn(0, "clap"), Turn(1, "clap")), altered(lambda samples: np.hstack([samples] * 2))
        return play(heard_family(), profile, plan, through=doubled).outcome

    first = checked(replace(Profile.plain(2), room=Room(microphones=("Built-in",))))
    assert first.notices == (Flaw.SAME_SIDES.words,) and "second microphone" in Flaw.SAME_SIDES.words
    assert checked(notices.with_devices(first.profile, "", ["Built-in"])).notices == ()
    assert checked(notices.with_devices(first.profile, "", ["USB"])).notices == (Flaw.SAME_SIDES.words,)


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
