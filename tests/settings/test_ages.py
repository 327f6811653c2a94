import pytest
from support.evening import Evening, family

from flipper.events import Press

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


def test_a_little_one_is_not_locked_out_where_a_grown_up_is():
    evening = Evening(profile=family(3, ages=MIXED), real=True, step_s=0.05, handicaps_s={1: 0.01}).start()
    assert race(evening, (0, -0.1), (2, -0.1), (2, 0.4), (0, 0.5)) == 0
    assert evening.view.seats[2].report.cause == "too_early"


def test_a_little_one_beats_a_grown_up_who_was_only_a_little_quicker():
    presses = ((2, 0.6), (0, 0.85))
    evenings = [
        Evening(profile=family(3, ages=MIXED), real=True, step_s=0.05, by_age=on).start() for on in (True, False)
    ]
    assert [race(evening, *presses) for evening in evenings] == [0, 2]
    assert [evening.view.hints for evening in evenings] == [True, False]


def test_a_little_one_who_keeps_winning_loses_the_head_start():
    evening = Evening(profile=family(3, ages=MIXED)).start()
    assert [seat.handicap_s for seat in evening.view.seats] == pytest.approx([0, 0.2, 0.35])
    for _ in range(6):
        evening.win(0)
    assert evening.view.seats[0].handicap_s > 0


@pytest.mark.parametrize("ages", [("grown_up", None, "grown_up"), ("little",) * 3, (None,) * 3])
def test_equals_and_grown_ups_race_on_equal_terms(ages):
    evening = Evening(profile=family(3, ages=ages)).start()
    evening.win(0)
    assert not any(seat.handicap_s for seat in evening.view.seats)
