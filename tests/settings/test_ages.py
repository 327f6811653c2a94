import json

import pytest
from support.evening import Evening, family

from flipper.events import Press
from flipper.settings.options import load_options
from flipper.table.commands import Pause

MIXED = ("little", "big", "grown_up")


def race(evening, *presses):
    """Each press is a seat and its time after the reveal. Gives the winner of a race for one action."""
    while len((flip := evening.next_race(after_s=-0.2)).needs) > 1:
        evening.until("result")
        evening.start()
    for seat, after_s in presses:
        evening.until(lambda after_s=after_s: evening.t >= flip.reveal_s + after_s)
        evening.push(Press(flip.reveal_s + after_s, seat, flip.needs[0]))
    evening.until("result")
    return evening.view.award.seat


def children(**settings):
    return Evening(profile=family(3, ages=MIXED), **settings).start()


def test_a_little_one_is_forgiven_one_wrong_action_in_any_three_flips_but_not_in_a_slap_off():
    evening, forgiven_in = children(), []
    for _ in range(10):
        flip = evening.next_race()
        due = evening.engine.race.forgiven_seats
        assert due == ((0,) if not forgiven_in or flip.number >= forgiven_in[-1] + 3 else ())
        forgiven_in += [flip.number] * len(due)
        evening.win(1, forgiven=due)
    fresh = children()
    fresh.photo_finish(0, 1)
    assert fresh.next_race().slap_off and fresh.engine.race.forgiven_seats == () and len(forgiven_in) > 2


def test_a_little_ones_false_start_locks_them_out_too():
    assert race(children(real=True, step_s=0.05), (0, -0.1), (0, 0.4), (2, 0.5)) == 2


def test_first_is_first_until_the_table_chooses_head_starts():
    evenings = [children(real=True, step_s=0.05, head_starts=on) for on in (False, True)]
    assert [race(evening, (2, 0.6), (0, 0.85)) for evening in evenings] == [2, 0]
    view = evenings[1].view
    assert (view.headline, view.hint) == ("Dad was quicker, but Jack's head start wins it!", "Dad 0.60 s, Jack 0.85 s")
    assert view.award.margin_s is None and "slower" not in view.seats[2].report.reason
    evenings[1].do(Pause())
    jack, _, dad = evenings[1].view.disputables[0].reports
    assert (jack.time_s, jack.head_start_s, dad.time_s, dad.head_start_s) == pytest.approx((0.85, 0.35, 0.6, 0))


def test_a_head_start_that_changed_nothing_is_not_in_the_margin():
    evening = children(real=True, step_s=0.05, head_starts=True)
    assert race(evening, (0, 0.6), (2, 0.62)) == 0 and evening.view.quicker is None
    evening.wait(0.2)
    assert evening.view.seats[2].report.reason == "0.02 s slower"


@pytest.mark.parametrize("grows", [False, True])
def test_a_head_start_changes_only_under_whoever_keeps_winning_waits(grows):
    evening = children(head_starts=True, auto_handicaps=grows)
    for _ in range(6):
        evening.win(2)
    assert ([seat.handicap_s for seat in evening.view.seats] != pytest.approx([0, 0.2, 0.35])) == grows


@pytest.mark.parametrize("ages", [("grown_up", None, "grown_up"), ("little",) * 3, (None,) * 3])
def test_equals_and_grown_ups_race_on_equal_terms(ages):
    evening = Evening(profile=family(3, ages=ages), head_starts=True).start()
    evening.win(0)
    assert not any(seat.handicap_s for seat in evening.view.seats)


def test_hints_come_at_once_in_a_first_game_and_later_only_for_little_ones():
    evenings = children(first_time=("birds",)), children(), children(by_age=False), Evening()
    assert [evening.view.hints_after_s for evening in evenings] == [0, 1.2, None, None]


def test_stored_options_keep_their_calmer_pace_and_hand_set_waits_and_give_no_head_start(tmp_path):
    stored = {"version": 2, "settings": {"by_age": True, "durations": {"pick_s": 5.0, "open_round_s": 5.0}}}
    for by_hand, waits_s in (({}, [0, 0, 0]), ({"Dad": 0.5}, [0, 0, 0.5])):
        (path := tmp_path / "options.json").write_text(json.dumps(stored | {"handicaps_s": by_hand}))
        settings = load_options(path).settings_for(family(3, ages=MIXED))
        view = children(**vars(settings)).view
        assert [seat.handicap_s for seat in view.seats] == waits_s
        assert view.settings.durations.plain_flip_s > 1.5 and settings.durations.open_round_s == 3
