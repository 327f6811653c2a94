"""Sound says when, and sight says who."""

from dataclasses import replace

import pytest
from support.scripted_senses import engine_for, gesture, lips, race, rulings, sound, verdict_on

from flipper.events import Deed, LockOut, Sound, Unseen
from flipper.fusion.timing import learn_timing
from flipper.profile import Profile, Room, Take


def test_one_ear_admits_that_it_cannot_tell_who():
    verdict = verdict_on(race("clap"), [sound(1.6, "clap"), sound(1.7, "clap")])
    assert verdict.why == "photo_finish"
    assert verdict.chances == pytest.approx([1 / 3] * 3, abs=0.06)
    assert verdict.decided_at_s < 1.6 + 1


@pytest.mark.parametrize("first", range(3))
def test_gestures_give_sounds_to_seats(first):
    seen = [gesture(1.605, "clap", first), gesture(1.665, "clap", (first + 1) % 3)]
    verdict = verdict_on(race("clap"), [sound(1.6, "clap"), sound(1.67, "clap")], seen)
    assert verdict.winner == first
    assert verdict.finish_s == pytest.approx(1.6, abs=0.002)


def test_two_gestures_and_one_merged_sound_are_too_close_to_call():
    verdict = verdict_on(race("clap"), [sound(1.6, "clap")], [gesture(1.6, "clap", 0), gesture(1.602, "clap", 2)])
    assert (verdict.why, verdict.in_doubt) == ("photo_finish", (0, 2))


def test_a_silent_feint_does_not_beat_a_clap():
    seen = [gesture(1.55, "clap", 0, chance=0.4), gesture(1.7, "clap", 1)]
    assert verdict_on(race("clap"), [sound(1.7, "clap")], seen).winner == 1


def test_a_camera_alone_judges_hands():
    assert verdict_on(race("slap"), None, [gesture(1.7, "slap", 2), gesture(1.78, "slap", 0)]).winner == 2


def test_a_seat_that_was_out_of_sight_may_have_made_the_first_sound():
    heard, seen = [sound(1.6, "clap"), sound(1.7, "clap")], [gesture(1.7, "clap", 1), Unseen(1.0, 3.0, 0)]
    verdict = verdict_on(race("clap"), heard, seen)
    assert verdict.chances[0] > 0.7


def test_lips_give_a_whistle_to_a_seat():
    seen = [*lips(0), *lips(1, [(1.7, 2.3)]), *lips(2, [(1.45, 2.0)])]
    assert verdict_on(race("whistle"), [sound(1.6, "whistle"), sound(1.85, "whistle")], seen).winner == 2


def test_a_quick_players_second_toot_may_come_before_a_slow_players_first():
    heard = [sound(t, "raspberry") for t in (1.55, 1.95, 2.3, 2.75)]
    seen = [*lips(0, [(2.15, 3.1)]), *lips(1, [(1.4, 2.25)]), *lips(2)]
    verdict = verdict_on(race("raspberry", "raspberry"), heard, seen)
    assert (verdict.winner, verdict.finish_s) == (1, pytest.approx(1.95, abs=0.01))


def test_a_stand_in_needs_no_pursed_lips():
    takes = [Take(seat, "whistle", t, None) for seat in (1, 2) for t in (1.0, 3.0)]
    pursing = [look for seat in (1, 2) for look in lips(seat, [(0.9, 1.5), (2.9, 3.5)])]
    players = learn_timing(Profile.plain(3), takes, pursing).players
    profile = Profile((replace(players[0], stand_ins={"whistle": "tweet"}), *players[1:]), Room(camera_lag_s=0.0))
    seen = [*lips(0), *lips(1), *lips(2)]
    assert verdict_on(race("whistle"), [sound(1.6, "whistle")], seen, profile=profile).winner == 0


def test_the_cards_never_turn_one_action_into_another():
    mostly_a_slap = Sound(
        1.6, 0.001, {"slap": 0.8, "clap": 0.19}, dict.fromkeys(("slap", "clap"), (0.998, 0.001, 0.001))
    )
    assert verdict_on(race("clap", gentle=True), [mostly_a_slap]).winner is None


def test_only_a_sure_fault_locks_out():
    def lock_outs(heard, seen=None):
        return [one.seat for one in rulings(engine_for(heard, seen), race("clap")) if isinstance(one, LockOut)]

    assert lock_outs([sound(1.5, "slap")], [gesture(1.5, "slap", 1)]) == [1]
    assert lock_outs([sound(1.5, "slap", seat=1, sure=0.8)]) == []
    assert lock_outs([sound(1.5, "slap", seat=1, chance=0.5)]) == []


def test_a_quiet_race_is_nobodys():
    assert verdict_on(race("whistle"), []).why == "nobody"


def test_a_clap_that_is_both_heard_and_seen_is_listed_once():
    found = rulings(engine_for([sound(1.6, "clap")], [gesture(1.7, "clap", 2)], lag_s=0.1))
    assert [(deed.t, deed.seat, deed.action) for deed in found if isinstance(deed, Deed)] == [(1.6, 2, "clap")]


@pytest.mark.parametrize(("sensitivity", "listed"), [(0.5, 0), (0.7, 1)])
def test_sensitivity_moves_the_threshold(sensitivity, listed):
    profile = replace(Profile.plain(3), sensitivity={"clap": sensitivity})
    assert len(rulings(engine_for([sound(1.6, "clap", chance=0.4)], profile=profile))) == listed
