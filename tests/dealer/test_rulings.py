"""The rulings of a race, on deeds that leave no doubt: every seat plays by key."""

from collections import Counter

import numpy as np
import pytest
from support.scripted_senses import gesture, race, sound, verdict_on

from flipper.engine import open_engine
from flipper.events import ACTIONS, CALLS, CallRace, LockOut, Masked, Press, Race, Tick, Unseen, Verdict
from flipper.profile import Profile

SHORT, LONG = CALLS


def play(the_race, deeds, seats=3):
    engine = open_engine(Profile.plain(seats), sound=False, models=None)
    engine.open(the_race)
    items = [Tick(0), *(Press(*deed) for deed in sorted(deeds)), Tick(the_race.deadline_s + 1)]
    return [ruling for item in items for ruling in engine.push(item) if isinstance(ruling, LockOut | Verdict)]


@pytest.mark.parametrize("order", [("clap", "slap"), ("slap", "clap")])
def test_a_cockroach_and_a_fly_may_be_done_in_either_order(order):
    verdict = play(race("slap", "clap"), [(1.5, 0, "clap"), (1.6, 1, order[0]), (1.9, 1, order[1])])[-1]
    assert (verdict.winner, verdict.why, verdict.finish_s) == (1, "first", 1.9)
    assert verdict.seats[0].missing == ("slap",)


def test_two_beans_and_a_bird_go_to_whoever_finishes_sooner():
    jack = [(1.5, 0, "raspberry"), (1.9, 0, "raspberry"), (2.41, 0, "whistle")]
    jill = [(1.6, 1, "raspberry"), (2.0, 1, "raspberry"), (2.401, 1, "whistle")]
    verdict = play(race("raspberry", "raspberry", "whistle"), jack + jill)[-1]
    assert verdict.winner == 1
    assert verdict.margin_s == pytest.approx(0.009)


def test_one_toot_is_not_two():
    verdict = play(race("raspberry", "raspberry"), [(1.5, 0, "raspberry"), (1.6, 1, "raspberry")])[-1]
    assert (verdict.winner, verdict.why) == (None, "nobody")
    assert verdict.seats[0].missing == ("raspberry",)


@pytest.mark.parametrize(
    ("first", "fault", "winner"),
    [
        ((0.45, 0, "clap"), None, 0),  # before the window, so it is nothing
        ((0.9, 0, "clap"), "too_early", 1),
        ((1.14, 0, "clap"), "too_early", 1),
        ((1.3, 0, "slap"), "wrong_action", 1),
        ((0.55, 0, "slap"), "too_early", 0),  # served by 1.3 s
    ],
)
def test_a_false_start_or_a_wrong_action_locks_out_for_750_ms(first, fault, winner):
    *lock_outs, verdict = play(race("clap"), [first, (1.6, 0, "clap"), (1.7, 1, "clap")])
    assert [lock_out.fault for lock_out in lock_outs] == ([fault] if fault else [])
    assert verdict.winner == winner


def test_each_new_fault_restarts_the_lock_out():
    deeds = [(1.2, 0, "slap"), (1.8, 0, "whistle"), (2.2, 0, "clap"), (2.6, 0, "clap")]
    *lock_outs, verdict = play(race("clap"), deeds)
    assert [lock_out.until_s for lock_out in lock_outs] == pytest.approx([1.95, 2.55])
    assert verdict.finish_s == 2.6


def test_repeating_a_right_action_is_no_fault():
    (verdict,) = play(race("clap", "slap"), [(1.4, 0, "clap"), (1.6, 0, "clap"), (1.8, 0, "slap")])
    assert verdict.winner == 0


def test_the_gentle_rule_has_no_lock_outs_but_nothing_before_the_reveal_counts():
    (verdict,) = play(race("clap", gentle=True), [(0.9, 1, "clap"), (1.3, 0, "slap"), (1.5, 0, "clap")])
    assert verdict.winner == 0


def test_with_no_known_reveal_there_are_no_false_starts():
    (verdict,) = play(race("clap", reveal_known=False), [(1.05, 2, "clap"), (1.5, 0, "clap")])
    assert verdict.winner == 2


@pytest.mark.parametrize(("child_s", "winner"), [(1.79, 1), (1.81, 0)])
def test_a_handicap_delays_a_finish(child_s, winner):
    (verdict,) = play(race("clap", handicaps_s={0: 0.3}), [(1.5, 0, "clap"), (child_s, 1, "clap")])
    assert verdict.winner == winner


def test_an_action_after_the_deadline_or_by_an_onlooker_does_not_count():
    (verdict,) = play(race("clap", racers=(0, 1)), [(1.5, 2, "clap"), (5.1, 0, "clap")])
    assert verdict.why == "nobody"


def test_a_dead_heat_is_a_photo_finish_between_those_in_doubt():
    (verdict,) = play(race("clap"), [(1.5, 0, "clap"), (1.5, 2, "clap")])
    assert (verdict.winner, verdict.why, verdict.in_doubt) == (None, "photo_finish", (0, 2))
    assert verdict.decided_at_s < 2.5


def test_the_dealer_who_decides_marks_a_close_call_and_prefers_no_seat():
    winners = Counter()
    for number in range(60):
        close = Race(number, 1.0, 2.5, ("clap",), (0, 1, 2), dealer_decides=True)
        (verdict,) = play(close, [(1.5, 0, "clap"), (1.5, 2, "clap")])
        assert verdict.close_call
        winners[verdict.winner] += 1
    assert set(winners) == {0, 2}
    assert min(winners.values()) >= 20


@pytest.mark.parametrize("seed", range(3))
def test_doing_all_four_actions_blind_does_not_pay(seed):
    rng, wins = np.random.default_rng(seed), Counter()
    for _ in range(25):
        needs = tuple(rng.choice(ACTIONS, rng.integers(1, 3)))
        start_s = rng.uniform(0.8, 1.3)
        blind = [(start_s + 0.1 * turn, 0, action) for turn, action in enumerate(rng.permutation(ACTIONS))]
        honest = [(1.6 + 0.3 * turn, 1, action) for turn, action in enumerate(needs)]
        for gentle in (False, True):
            wins[gentle] += play(race(*needs, gentle=gentle), blind + honest)[-1].winner == 0
    assert wins[False] <= 4
    assert wins[True] >= 10


@pytest.mark.parametrize(
    ("calls", "winner", "call"),
    [
        ([(2.0, 0, SHORT)], 0, SHORT),
        ([(2.0, 0, SHORT), (2.9, 1, LONG)], 1, LONG),  # begun before the short call was final
        ([(2.0, 0, SHORT), (3.0, 1, LONG)], 0, SHORT),
        ([(2.0, 0, LONG), (2.04, 2, LONG)], 2, LONG),  # at the same time, so the turn player's
        ([(2.0, 0, SHORT), (2.06, 2, SHORT)], 0, SHORT),
        ([(2.0, 1, SHORT), (2.01, 0, SHORT)], 0, SHORT),
        ([(1.1, 0, LONG), (1.5, 0, LONG), (2.0, 1, SHORT)], 1, SHORT),  # a false start
        ([(1.5, 0, "clap"), (1.6, 0, LONG)], 0, LONG),
    ],
)
def test_the_long_call_goes_first_and_equal_calls_go_from_the_turn_player(calls, winner, call):
    verdict = play(CallRace(0, 1.0, 6.0, CALLS, racers=(2, 0, 1)), calls)[-1]
    assert (verdict.winner, verdict.call) == (winner, call)


def test_the_table_may_shorten_the_lock_out():
    verdict = play(race("clap", lock_out_s=0.2), [(1.3, 0, "slap"), (1.6, 0, "clap"), (1.7, 1, "clap")])[-1]
    assert verdict.winner == 0


def test_a_gentle_seat_is_not_locked_out_where_the_others_are():
    found = play(
        race("clap", gentle_seats=(0,)), [(1.4, 0, "slap"), (1.4, 1, "slap"), (1.6, 1, "clap"), (1.7, 0, "clap")]
    )
    assert ([lock_out.seat for lock_out in found[:-1]], found[-1].winner) == ([1], 0)


@pytest.mark.parametrize(
    ("wrong_s", "winner", "forgiven"), [((1.45,), 0, (0,)), ((1.35,), 1, ()), ((1.45, 1.55), 1, (0,))]
)
def test_a_little_one_is_forgiven_one_wrong_action_if_they_took_time_to_look(wrong_s, winner, forgiven):
    deeds = [*((t, 0, "slap") for t in wrong_s), (1.7, 0, "clap"), (1.8, 1, "clap")]
    verdict = play(race("clap", forgiven_seats=(0,)), deeds)[-1]
    assert (verdict.winner, verdict.forgiven) == (winner, forgiven)


def test_noise_under_which_anybody_might_have_acted_puts_nobody_in_doubt():
    verdict = verdict_on(race("whistle"), [Masked(1.3, 1.9, {"whistle": 0.9}), sound(1.95, "whistle", 1)])
    assert (verdict.winner, verdict.close_call) == (1, True)


def test_a_faint_sound_that_was_likely_the_winners_keeps_the_pile_from_a_later_one():
    verdict = verdict_on(race("raspberry"), [sound(1.6, "raspberry", 2, chance=0.22), sound(1.8, "raspberry", 0)])
    assert (verdict.winner, verdict.in_doubt) == (None, (0, 2))


def test_a_leader_who_stays_in_doubt_takes_no_pile_from_a_player_whom_the_camera_cannot_see():
    heard, seen = [Masked(1.3, 1.9, {"clap": 0.9}), sound(1.95, "clap", 1)], [gesture(1.95, "clap", 1), Unseen(0, 6, 0)]
    verdict = verdict_on(race("clap"), heard, seen)
    assert (verdict.winner, verdict.in_doubt) == (None, (0, 1))


def test_a_sound_that_may_well_be_anybodys_puts_them_in_doubt():
    assert verdict_on(race("whistle"), [sound(1.7, "whistle")]).in_doubt == (0, 1, 2)


@pytest.mark.parametrize("gentle", [False, True])
def test_nothing_counts_before_there_has_been_time_to_look(gentle):
    assert play(race("clap", look_s=0.6, gentle=gentle), [(1.5, 0, "clap"), (1.7, 1, "clap")])[-1].winner == 1
