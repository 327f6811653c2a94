"""The rules of the warm-up's game. The host is given its answers directly, so no sound is needed."""

import numpy as np
import pytest

from flipper.events import ACTIONS, CALLS, AudioBlock, Gesture
from flipper.profile import Profile
from flipper.warmup.live_host import NOBODY, LiveHost
from flipper.warmup.measurements import with_shown
from flipper.warmup.plans import calls_plan, catch_up_plan, stand_in_plan, teaching_plan, warm_up_plan
from flipper.warmup.responses import Response
from flipper.warmup.seen_takes import SeenTake
from flipper.warmup.takes import CapturedTake, TakeSet

STEP_S = 0.05


def seen_at(seat, action, t=0.0):
    return SeenTake(action, t, [Gesture(t + 0.1, 0.01, seat, {action: 0.9})])


def known(seats, but=()):
    players = Profile.plain(seats).players
    return Profile(tuple(one if seat in but else with_shown(one, ACTIONS) for seat, one in enumerate(players)))


class Classroom(TakeSet):
    """A set of takes whose findings are given, in place of hearing's."""

    def __init__(self, seats, alike=(), objections=(), camera=False):
        super().__init__(Profile.plain(seats), picture=camera)
        self.quiet = AudioBlock(0, np.zeros((1, 1), np.float32), 8000)
        self.alike, self.objections = alike, list(objections)
        self.asked = []

    def whistle_alike(self):
        return self.alike

    def objection(self, examples):
        return self.objections.pop(0) if self.objections else None

    def play(self, plan=None, *, take_s=1.15, fault=lambda turn, count: None, each_step=lambda host, t: t, seen=None):
        """`seen(turn, count)` is the seat in which the camera sees the answer."""
        host, t = LiveHost(plan or warm_up_plan(self.before)), 0.0
        while not host.done:
            t = each_step(host, t + STEP_S)
            if prompt := host.prompt(t, self):
                turn = host.view.turn
                wrong = fault(turn, count := self.asked.count(turn))
                silent = wrong == "silence" or prompt.start_s + take_s - 0.5 > prompt.end_s
                assert t < 2000
                if t >= (prompt.end_s if silent else prompt.start_s + take_s):
                    self.asked.append(turn)
                    response = Response(prompt, t) if silent else Response(prompt, t, wrong, t - 0.5)
                    sign = seen_at(seen(turn, count), turn.action, t) if seen else None
                    host.answer(response, None if silent else CapturedTake.of(response, sign), self)
        self.said, self.lasted_s = host.conclude(self), t
        return self

    def counts(self, action):
        return [len(self.of(seat, action)) for seat in range(self.before.seats)]


def test_a_table_of_four_gives_one_take_of_each_action_from_the_left_of_the_screen():
    room = Classroom(4).play()
    assert [(turn.action, turn.seat) for turn in room.asked] == [(a, seat) for a in ACTIONS for seat in (3, 2, 1, 0)]
    assert [room.counts(action) for action in ACTIONS] == [[1] * 4] * 4 and room.lasted_s < 40


def test_a_slow_table_is_waited_for_however_long_that_takes():
    room = Classroom(4).play(take_s=7.0)
    assert room.lasted_s > 110
    assert [room.counts(action) for action in ACTIONS] == [[1] * 4] * 4


@pytest.mark.parametrize("fault", ["silence", "wrong_action"])
def test_five_early_misses_cost_nobody_a_turn(fault):
    room = Classroom(4).play(
        fault=lambda turn, count: fault if (turn.seat, turn.action) == (0, "clap") and count < 5 else None
    )
    assert [room.counts(action) for action in ACTIONS] == [[1] * 4] * 4


def test_a_take_that_the_camera_saw_another_make_is_refused():
    room = Classroom(2).play(warm_up_plan(Profile.plain(2), ["clap"]), seen=lambda turn, n: turn.seat if n else 1)
    assert [turn.seat for turn in room.asked] == [1, 0, 0]
    assert room.seats_seen() == {0: 0, 1: 1}


def test_after_three_refusals_the_best_is_kept_which_is_the_players_own():
    room = Classroom(2).play(
        warm_up_plan(Profile.plain(2), ["clap"]),
        fault=lambda turn, count: "two_at_once" if (turn.seat, count) == (0, 1) else None,
        seen=lambda turn, count: 0 if (turn.seat, count) == (0, 1) else 1,
    )
    assert [turn.seat for turn in room.asked] == [1, 0, 0, 0]
    assert room.seats_seen() == {0: 0, 1: 1}


def test_names_that_were_typed_in_the_wrong_order_are_refused_only_for_one_card_and_then_moved():
    room = Classroom(2).play(warm_up_plan(Profile.plain(2), ["slap", "clap"]), seen=lambda turn, count: 1 - turn.seat)
    assert [turn.action for turn in room.asked] == ["slap"] * 6 + ["clap"] * 2
    assert room.follow_players() == ["Seat 1", "Seat 2"]


def test_in_a_check_people_may_have_moved_but_one_who_answers_twice_does_not_stand_for_another():
    plan = catch_up_plan(known(3), check=range(3))
    assert len(Classroom(3).play(plan, seen=lambda turn, count: (turn.seat + 1) % 3).asked) == 3
    room = Classroom(3).play(plan, seen=lambda turn, count: 2 if (turn.seat, count) == (1, 0) else turn.seat)
    assert [turn.seat for turn in room.asked] == [2, 1, 0, 1] and room.seats_seen() == {0: 0, 1: 1, 2: 2}


def test_a_newcomer_warms_up_alone():
    room = Classroom(4).play(catch_up_plan(known(4, but=[1])))
    assert [(turn.seat, turn.action) for turn in room.asked] == [(1, action) for action in ACTIONS]


def test_a_turn_that_keeps_going_wrong_is_asked_for_once_more_at_the_end():
    room = Classroom(2).play(
        fault=lambda turn, count: "wrong_action" if (turn.seat, turn.action) == (0, "clap") and count < 6 else None
    )
    assert (room.asked[-1].seat, room.asked[-1].action) == (0, "clap")
    assert room.counts("clap") == [1, 1]


def test_an_empty_seat_does_not_hold_the_table_up_for_ever():
    room = Classroom(2).play(fault=lambda turn, count: "silence" if turn.seat else None)
    assert sum(turn.seat for turn in room.asked) <= 14
    assert all(room.of(0, action) for action in ACTIONS) and not room.said


def test_a_table_at_which_nobody_answers_is_told_to_check_its_devices():
    assert Classroom(2).play(fault=lambda turn, count: "silence").said == [NOBODY.format(device="microphone")]


def test_a_raised_hand_says_i_cannot_whistle_but_only_for_whoever_is_asked():
    def raise_a_hand(host, t):
        if host.view.phase == "go" and host.view.turn.action != "raspberry":
            host.hand_raised(1)
        return t

    room = Classroom(2).play(each_step=raise_a_hand)
    assert {(take.seat, take.action) for take in room.kept if take.stand_in} == {(1, "whistle")}


@pytest.mark.parametrize("fault", ["silence", "wrong_action", "two_at_once"])
def test_a_bad_take_is_asked_for_again_and_nothing_else_is(fault):
    clean = Classroom(2).play()
    room = Classroom(2).play(fault=lambda turn, n: fault if (turn.seat, turn.action, n) == (1, "clap", 0) else None)
    assert len(room.asked) == len(clean.asked) + 1
    assert room.counts("clap") == [1, 1]


def test_whoever_misses_the_whistle_twice_teaches_a_stand_in():
    room = Classroom(4).play(
        fault=lambda turn, count: (
            "wrong_action" if (turn.seat, turn.action, turn.stand_in) == (2, "whistle", None) else None
        )
    )
    assert [bool(take.stand_in) for take in room.of(2, "whistle")] == [True] * 3
    assert not any(take.stand_in for take in room.kept if take.seat != 2)


def test_two_who_whistle_alike_go_high_and_low_and_only_those_takes_are_kept():
    room = Classroom(3, alike=((2, 0), (2, 1))).play()
    assert list(dict.fromkeys((turn.seat, turn.pitch) for turn in room.asked if turn.pitch)) == [
        (2, "high"),
        (0, "low"),
    ]
    assert room.counts("whistle") == [1, 1, 1]
    assert not any(turn.pitch for turn in Classroom(3, alike=((2, 0),), camera=True).play().asked)


def test_a_refused_stand_in_gets_two_more_tries():
    plan = stand_in_plan(0, "whistle", "tweet")
    assert Classroom(2, objections=["Too like a clap."] * 2).play(plan).counts("whistle") == [4, 0]
    room = Classroom(2, objections=["Too like a clap."] * 3).play(plan)
    assert not room.kept and "Too like a clap." in room.said[0]


@pytest.mark.parametrize("seats", range(1, 7))
def test_everybody_helps_to_teach_a_wild_noise(seats):
    counts = Classroom(seats).play(teaching_plan(Profile.plain(seats), ["moo"])).counts("moo")
    assert min(counts) >= 1 and 3 <= sum(counts) <= 6


def test_a_refused_call_is_not_learned_and_the_other_is():
    room = Classroom(2, objections=["Too like a moo."]).play(calls_plan(Profile.plain(2)))
    assert [room.counts(call) for call in CALLS] == [[0, 0], [2, 2]]
    assert room.said == ["I could not learn the Flip Flap. Too like a moo."]


def test_the_check_asks_four_known_people_for_one_clap_each_within_7_seconds():
    room = Classroom(4).play(catch_up_plan(known(4), check=range(4)))
    assert [turn.action for turn in room.asked] == ["clap"] * 4
    assert room.counts("clap") == [1] * 4 and room.lasted_s <= 7


def test_next_time_each_player_is_asked_for_just_what_is_missing_and_a_clap():
    first, second = Profile.plain(2).players
    table = Profile((with_shown(first, ACTIONS), with_shown(second, ["slap", "clap"])))
    asked = {(turn.seat, turn.action) for turn in catch_up_plan(table, check=(0, 1)).turns}
    assert asked == {(0, "clap"), (1, "clap"), (1, "whistle"), (1, "raspberry")}


def test_a_skipped_turn_costs_nobody_else_theirs():
    def skip_first_seat(host, t):
        if host.view.phase == "go" and host.view.turn.seat == 0:
            host.skip()
        return t

    room = Classroom(2).play(each_step=skip_first_seat)
    assert [room.counts(action) for action in ACTIONS] == [[0, 1]] * 4


def test_skipping_the_rest_keeps_what_was_heard():
    def stop_in_mid_turn(host, t):
        if (turn := host.view.turn) and (turn.seat, turn.action) == (0, "clap"):
            host.stop()
        return t

    room = Classroom(2).play(each_step=stop_in_mid_turn)
    assert [room.counts(action) for action in ACTIONS] == [[1, 1], [0, 1], [0, 0], [0, 0]]


def test_time_with_the_microphone_unplugged_does_not_count():
    room = Classroom(2).play(each_step=lambda host, t: t + 300 if 10 < t < 11 else t)
    assert room.counts("raspberry") == [1, 1]


def test_a_busy_computer_asks_for_nothing_and_costs_nobody_a_take():
    views = []

    def busy_for_two_minutes(host, t):
        host.busy = 3.8 < t < 125
        views.extend([host.view] * host.busy)
        return t

    room = Classroom(4).play(each_step=busy_for_two_minutes)
    assert {(view.phase, view.busy, view.last) for view in views} == {("get_ready", True, None)}
    assert [room.counts(action) for action in ACTIONS] == [[1] * 4] * 4


@pytest.mark.parametrize(
    ("clapped_from", "seating"),
    [([1, 2, 0], [3, 1, 2]), ([1, 0, 2], [2, 1, 3]), ([0, 1, 2], [1, 2, 3]), ([1, 1, 2], [1, 2, 3])],
    ids=["all moved", "two swapped", "nobody moved", "one answered for another"],
)
def test_names_follow_those_whom_the_camera_saw_in_other_seats(clapped_from, seating):
    room = Classroom(3)
    for named, seen in enumerate(clapped_from):
        room.keep(CapturedTake(named, "clap", 0, None, seen_at(seen, "clap")))
    room.follow_players()
    assert [player.name for player in room.before.players] == [f"Seat {number}" for number in seating]
    assert [room.before.players[take.seat].name for take in room.kept] == ["Seat 1", "Seat 2", "Seat 3"]
