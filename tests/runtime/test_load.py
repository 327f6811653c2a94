from itertools import groupby

from flipper.events import Effort
from flipper.runtime.load import Governor, Load


def loads(governor, share_at, start_s, end_s):
    """`share_at(load)` is the share of the time that the work takes."""
    seen = []
    for turn in range(round(start_s * 10), round(end_s * 10)):
        governor.note_work(turn / 10 + 0.1 * (1 - share_at(governor.load)), turn / 10 + 0.1)
        seen.append(governor.load)
    return seen


def steps(seen):
    return [load for load, _ in groupby(seen)]


def test_work_is_shed_in_order_and_taken_up_again():
    governor = Governor()
    assert steps(loads(governor, lambda _: 1.0, 0, 6)) == list(Load)
    assert steps(loads(governor, lambda _: 0.2, 6, 70)) == list(Load)[::-1]


def test_it_sheds_no_more_than_it_must_and_seldom_tries_what_has_failed():
    seen = loads(Governor(), lambda load: 0.5 if load >= Load.FEWER_LOOKS else 0.95, 0, 600)
    assert max(seen) == Load.FEWER_LOOKS and seen.count(Load.FEWER_LOOKS) > 0.97 * len(seen)


def test_one_hard_moment_in_each_race_costs_no_sight():
    governor = Governor()
    for start_s in range(0, 60, 5):
        loads(governor, lambda _: 1.0, start_s, start_s + 0.6)
        assert not any(load.busy for load in loads(governor, lambda _: 0.6, start_s + 0.6, start_s + 5))


def test_a_burst_of_work_in_each_race_leaves_the_window_its_frames():
    governor = Governor()
    for start_s in range(0, 60, 4):
        loads(governor, lambda _: 0.3, start_s, start_s + 3)
        assert max(loads(governor, lambda _: 1.0, start_s + 3, start_s + 4)) == Load.EASY


def test_a_late_frame_gets_less_effort_at_once():
    efforts = [Governor().effort_for(waited_s) for waited_s in (0.05, 0.3, 2)]
    assert efforts == [Effort.FULL, Effort.FEWER_FRAMES, Effort.NO_SIGHT]
