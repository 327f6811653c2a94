"""The pace of a game: flips, the speaker, riding piles, pauses and signals."""

from dataclasses import replace
from itertools import pairwise

import pytest
from support.evening import Evening, family

from flipper.events import CLAP, RAISE_HAND, SLAP, LockOut, SeatResult, Tick, Verdict
from flipper.settings.pace import upgraded
from flipper.settings.settings import Durations, Settings
from flipper.table.commands import DeviceFault, Pause, Shown, Start
from flipper.table.happenings import Awarded, Cue, Flipped, GameStarted, Paused, RaceCancelled, RaceOpened
from flipper.voice.timing import CALL_S, SPEAKER_LATE_S


def flips_of(evening, count):
    flips = {}
    while len(flips) < count:
        assert not evening.view.over
        if evening.racing and evening.t > evening.view.flip.reveal_s + 0.5:
            evening.win(len(flips) % 3)
        evening.tick()
        if evening.view.phase == "flip":
            flips.setdefault(evening.view.flip.number, (evening.t, evening.view.flip))
    return list(flips.values())


def test_flips_come_by_themselves_after_a_random_wait_and_are_published_ahead():
    flips = flips_of(Evening(step_s=0.02).start(), 80)
    waits = sorted(flip.reveal_s - flip.call_s for _, flip in flips)
    assert 1.3 <= waits[0] < 1.35 and 2.0 < waits[-1] <= 2.05
    assert max(sum(low <= wait < low + 0.2 for wait in waits) for low in waits) < 0.45 * len(waits)
    assert all(t < flip.reveal_s - 0.57 for t, flip in flips)
    for _, flip in flips:
        assert flip.deadline_s - flip.reveal_s == pytest.approx(2.5 + 1.5 * len(flip.needs) if flip.needs else 1.0)


def plain_flips(evening):
    """For each flip with no special: the time to the next reveal, and how long its cards were on show."""
    flips = flips_of(evening.start(), 80)
    pairs = [(flip, *following) for (_, flip), following in pairwise(flips) if not flip.needs]
    return [after.reveal_s - flip.reveal_s for flip, _, after in pairs], [t - flip.reveal_s for flip, t, _ in pairs]


def test_a_plain_flip_takes_at_most_two_and_a_half_seconds_and_is_on_show_for_one():
    whole_s, on_show_s = plain_flips(Evening())
    assert len(whole_s) > 15 and max(whole_s) <= 2.5 and min(on_show_s) > 1


def test_the_pace_is_calmer_with_a_little_one_unless_the_table_has_its_own():
    children = family(3, ages=("little", "big", "grown_up"))
    assert min(plain_flips(Evening(profile=children))[1]) > 1.5
    for own in ({"by_age": False}, {"durations": Durations(race_s=3)}):
        assert max(plain_flips(Evening(profile=children, **own))[0]) <= 2.5


def test_stored_times_become_the_new_ones_unless_the_table_had_changed_them():
    first = Durations(party_s=120, least_wait_s=0.6, most_wait_s=1.4, plain_flip_s=1.5, result_s=2.5)
    assert upgraded(Settings(durations=first), 1).durations == Durations(party_s=120)
    own = upgraded(Settings(durations=replace(first, plain_flip_s=3)), 1).durations
    assert own == replace(first, plain_flip_s=3, overlap_s=0)
    whole_s, on_show_s = plain_flips(Evening(durations=replace(own, party_s=600)))
    assert min(on_show_s) >= 3 - 1e-6 and 4.35 <= min(whole_s) < max(whole_s) <= 5.2


def test_the_next_flip_is_called_while_the_award_is_still_on_show():
    evening = Evening().start()
    evening.win(1)
    evening.until(lambda: evening.view.cue.effect == "flipper" and evening.t >= evening.view.cue.at_s, 1)
    assert evening.view.award.seat == 1 and sum(evening.cards) == 55


def test_the_dealer_stops_to_say_why_somebody_lost_but_not_every_time():
    evening, rooms_s = Evening().start(), []
    for _ in range(3):
        flip = evening.next_race()
        early = LockOut(flip.reveal_s, flip.reveal_s + 0.75, 0, CLAP, "too_early")
        evening.win(1, seats={0: SeatResult(lock_out=early)})
        assert evening.view.seats[0].report.cause == "too_early"
        rooms_s.append(evening.view.cue.end_s - evening.view.cue.at_s - SPEAKER_LATE_S)
    assert rooms_s == pytest.approx([3, 0.8, 0.8])


def test_no_race_begins_while_the_rules_are_still_being_read_out():
    evening = Evening()
    evening.table.note_speaker(9.0)
    assert evening.start().next_race().reveal_s > 9.5 and evening.engine.ignored[0] == (0, 9)


def test_durations_can_be_changed():
    for _, flip in flips_of(Evening(durations=Durations(race_s=9, extra_action_s=1, plain_flip_s=3)).start(), 10):
        assert flip.deadline_s - flip.reveal_s == pytest.approx(8 + len(flip.needs) if flip.needs else 3)


@pytest.mark.parametrize("durations", [Durations(), Durations(result_s=0.1, deal_s=0.1, most_wait_s=0.6)])
def test_the_speaker_is_silent_from_the_false_start_window_to_the_verdict(durations):
    evening = Evening(durations=durations).start()
    for seat in range(3):
        evening.win(seat)
        evening.photo_finish(0, 1)
        evening.win(0)
        evening.next_race(after_s=3.9)
        evening.until("result")
    reveals = {opened.race.number: opened.race.reveal_s for opened in evening.seen(RaceOpened)}
    cues = evening.seen(Cue)
    assert {cue.effect for cue in cues} == {"deal", "flipper", "award", "photo_finish", "nobody"}
    for cue in cues:
        assert cue.at_s + 0.049 < cue.latest_s < cue.end_s
        if cue.effect == "flipper":
            assert cue.latest_s + CALL_S + SPEAKER_LATE_S <= cue.end_s + 1e-9
        for verdict in evening.seen(Verdict):
            assert cue.end_s <= reveals[verdict.round] - 0.5 + 1e-9 or cue.at_s >= verdict.decided_at_s - 1e-9
    assert evening.engine.ignored[-1] == (cues[-1].at_s, cues[-1].end_s)


def test_the_drawn_frame_is_the_reveal():
    evening = Evening().start()
    flip = evening.next_race(after_s=-0.2)
    evening.do(Shown(flip.number + 1, flip.reveal_s + 1), Shown(flip.number, float("nan")))
    evening.do(Shown(flip.number, flip.reveal_s + 0.03), Shown(flip.number, flip.reveal_s + 0.06))
    race = evening.engine.race
    assert (race.reveal_s, race.deadline_s) == pytest.approx((flip.reveal_s + 0.03, flip.deadline_s + 0.03))
    assert evening.seen(Flipped)[-1].reveal_s == evening.view.flip.reveal_s == race.reveal_s


def test_an_unanswered_pile_rides_and_three_in_a_row_pause_the_game():
    evening = Evening().start()
    evening.until("paused")
    assert evening.view.pause == "unanswered" and len(evening.seen(Verdict)) == 3
    pile = len(evening.view.middle)
    assert pile == 3 * len(evening.seen(Flipped))
    evening.start().win(1)
    assert evening.view.award.cards > pile


def test_an_answer_starts_the_count_of_unanswered_races_again():
    evening = Evening().start()
    evening.until(lambda: len(evening.seen(Verdict)) == 2)
    evening.win(0)
    evening.until("paused")
    assert len(evening.seen(Verdict)) == 6


def test_a_pause_cannot_spoil_a_race():
    evening = Evening().start()
    evening.next_race()
    evening.do(Pause())
    assert evening.view.phase == "flip" and evening.view.pause == "asked"
    evening.win(2)
    assert evening.view.award.seat == 2
    evening.until("paused", 3)
    left_s = evening.view.time_left_s
    evening.wait(20)
    assert evening.view.time_left_s == left_s


def test_a_flip_that_nobody_has_seen_waits_out_a_pause():
    evening = Evening().start()
    flip = evening.next_race(after_s=-5)
    evening.do(Pause())
    assert evening.view.phase == "paused" and evening.view.flip is None and evening.engine.race is None
    again = evening.start().next_race()
    assert again.cards == flip.cards and again.number != flip.number


@pytest.mark.fault(7)
def test_a_device_that_fails_in_a_race_loses_no_card_and_gives_no_award():
    evening = Evening().start()
    flip = evening.next_race()
    evening.do(DeviceFault("The microphone is unplugged"))
    assert (evening.view.phase, evening.view.headline) == ("paused", "The microphone is unplugged")
    assert evening.seen(RaceCancelled)[0].number == flip.number and evening.seen(Paused)[0].reason == "device"
    evening.wait(30)
    assert not evening.seen(Awarded) and sum(evening.cards) + len(evening.view.middle) == 55
    evening.do(DeviceFault(None)).win(0)
    assert sum(evening.cards) == 55


def test_a_returning_device_does_not_end_a_pause_that_was_asked_for():
    evening = Evening().start().do(Pause(), DeviceFault("Unplugged"))
    evening.wait(1)
    evening.do(DeviceFault(None)).wait(10)
    assert (evening.view.phase, evening.view.pause) == ("paused", "asked")


def test_a_device_that_fails_during_a_pause_is_named_and_one_start_plays_on_without_it():
    evening = Evening().start().do(Pause(), DeviceFault("Unplugged"))
    assert evening.view.headline == evening.view.fault == "Unplugged"
    assert evening.start().view.fault is None and evening.next_race()


def test_the_table_may_play_on_without_a_device():
    evening = Evening().start().do(DeviceFault("Unplugged"), Start())
    assert evening.next_race()


def test_no_noise_and_no_hand_starts_a_game_but_through_the_window():
    evening = Evening()
    for action in (CLAP, RAISE_HAND, SLAP):
        evening.wait(4)
        evening.deed(action)
    assert not evening.seen(GameStarted)


def test_a_held_hand_stops_the_game_at_once_after_a_pile_and_says_who_asked():
    evening = Evening().start()
    evening.win(0)
    evening.deed(RAISE_HAND, 1)
    assert (evening.view.phase, evening.view.headline) == ("paused", "Jill says: Wait!")
    assert (evening.view.cue.line, evening.view.cue.seats) == ("wait", (1,))
    assert evening.view.disputables[0].seat == 0 and evening.view.disputables[0].replay


def test_a_held_hand_in_a_race_stops_the_game_as_soon_as_the_race_is_won():
    evening = Evening().start()
    evening.next_race()
    evening.deed(RAISE_HAND, 1)
    evening.win(2)
    evening.until("paused", 0.7)
    assert evening.view.disputables[0].seat == 2


def test_a_second_hand_for_play_on_does_not_stop_the_game_again():
    evening = Evening().start().do(Pause()).start()
    evening.wait(1)
    evening.deed(RAISE_HAND, 1)
    assert evening.next_race() and evening.view.pause is None


def test_no_race_opens_while_a_ring_is_filling_and_half_a_signal_stalls_nothing():
    evening = Evening().start()
    flip = evening.next_race(after_s=-5)
    evening.show({}, {"raised": 0.5}, {}).until(lambda: evening.t > flip.reveal_s)
    assert flip.number not in [flipped.number for flipped in evening.seen(Flipped)] and evening.engine.race is None
    assert evening.next_race().cards == flip.cards and evening.t < flip.reveal_s + 5


def test_a_clock_that_began_long_ago_or_leaps_plays_no_flip_unseen():
    evening = Evening().start()
    evening.push(Tick(5000.0))
    assert not evening.seen(Flipped) and evening.view.time_left_s > 298
