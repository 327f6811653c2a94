"""The table on the real engine, played with the seats' keys."""

import random

import pytest
from support.evening import Evening

from flipper.events import ACTIONS, CLAP, FLIP_FLAP, FLIP_FLAP_FLOP, RASPBERRY, SLAP, WHISTLE, Press, Verdict
from flipper.rules.birds import Birds
from flipper.rules.common import Chance
from flipper.settings.settings import Durations
from flipper.table.commands import Shown
from flipper.table.happenings import Awarded, Flipped


@pytest.fixture
def dealt(monkeypatch):
    def deal(*stacks, **settings):
        cards = tuple((*stack.split(), "lion") for stack in stacks)
        monkeypatch.setattr(Birds, "new", lambda *_: Birds(stacks=cards, chance=Chance(0), ending="party"))
        return Evening(len(stacks), real=True, step_s=0.02, **settings).start()

    return deal


def race(evening, *presses):
    """Each press is the time after the reveal, the seat and the action."""
    reveal_s = evening.next_race(after_s=-0.6).reveal_s
    for after_s, seat, action in sorted(presses):
        evening.until(lambda at_s=reveal_s + after_s: evening.t + evening.step_s >= at_s)
        evening.push(Press(reveal_s + after_s, seat, action))
    evening.wait(0.2)
    evening.until(lambda: evening.view.phase != "flip" or evening.view.flip.reveal_s != reveal_s)
    return evening.view


@pytest.mark.parametrize("order", [(CLAP, SLAP), (SLAP, CLAP)])
def test_worked_example_clap_then_slap_wins_and_so_does_slap_then_clap(dealt, order):
    view = race(dealt("cockroach", "fly"), (0.5, 1, order[0]), (0.9, 1, order[1]), (0.4, 0, CLAP))
    assert view.award.seat == 1 and view.award.time_s == pytest.approx(0.9, abs=0.01)
    assert view.seats[0].report.ticks == ((SLAP, False), (CLAP, True))
    assert view.seats[0].report.reason == "one slap missing"


def test_worked_example_jill_is_a_little_sooner_and_takes_both_flips(dealt):
    jack = [(0.6, 0, RASPBERRY), (1.0, 0, RASPBERRY), (1.6, 0, WHISTLE)]
    jill = [(0.7, 1, RASPBERRY), (1.1, 1, RASPBERRY), (1.5, 1, WHISTLE)]
    view = race(dealt("cat bean", "dog bean_fly", "cow bird_red"), *jack, *jill)
    assert (view.award.seat, view.award.cards, view.headline) == (1, 6, "Jill takes 6 cards")
    assert [seat.report.reason for seat in view.seats] == ["0.10 s slower", "", "too late"]
    assert view.award.margin_s == pytest.approx(0.1, abs=0.01)


@pytest.mark.parametrize(
    ("presses", "gentle", "reason"),
    [
        ([(-0.2, 0, RASPBERRY)], False, "too early"),
        ([(0.5, 0, CLAP)], False, "that was a bean"),
        ([(0.5, 0, CLAP)], True, "that was a bean"),
        ([(0.5, 0, SLAP)], False, "no slap needed"),
        ([(0.5, 0, RASPBERRY)], False, "one toot missing"),
    ],
)
def test_a_loss_has_its_reason(dealt, presses, gentle, reason):
    view = race(dealt("bean", "bean_fly", gentle=gentle), *presses, (0.6, 1, RASPBERRY), (1.0, 1, RASPBERRY))
    assert view.award.seat == 1 and view.seats[0].report.reason == reason


def test_a_lock_out_shows_on_the_seat_but_not_before_the_reveal(dealt):
    evening = dealt("fly", "cat")
    flip = evening.next_race(after_s=-0.3)
    evening.push(Press(evening.t, 0, CLAP))
    evening.next_race(after_s=-0.03)
    assert evening.view.seats[0].report is None and evening.view.seats[0].locked_until_s is None
    evening.next_race(after_s=0.42)
    assert evening.view.seats[0].locked_until_s > flip.reveal_s and evening.view.seats[0].report.reason == "too early"


def test_a_slower_player_still_gets_a_time_and_a_fastest_reaction(dealt):
    evening = dealt("fly", "cat", handicaps_s={0: 0.3})
    view = race(evening, (0.5, 0, CLAP), (1.6, 1, CLAP))
    assert [seat.report.time_s for seat in view.seats] == pytest.approx([0.5, 1.6], abs=0.01)
    evening.until("flip")
    assert [score.fastest_s for score in evening.view.scoreboard] == pytest.approx([0.5, 1.6], abs=0.01)


def test_a_handicap_lets_the_child_win(dealt):
    assert race(dealt("fly", "cat", handicaps_s={0: 0.3}), (0.5, 0, CLAP), (0.7, 1, CLAP)).award.seat == 1


def test_a_late_frame_moves_the_false_start_window(dealt):
    evening = dealt("fly", "cat")
    flip = evening.next_race(after_s=0)
    evening.do(Shown(flip.number, flip.reveal_s + 0.2))
    view = race(evening, (0.05, 0, CLAP), (0.5, 1, CLAP))
    assert view.award.seat == 1 and view.seats[0].report.reason == "too early"


def test_doing_all_four_actions_blind_does_not_pay():
    evening = Evening(2, real=True, step_s=0.05).start()
    for _ in range(6):
        needs = evening.next_race(after_s=-0.6).needs
        blind = [(0.2 + 0.1 * place, 0, action) for place, action in enumerate(ACTIONS[:: 1 if SLAP in needs else -1])]
        race(evening, *blind, *((0.7 + 0.3 * place, 1, action) for place, action in enumerate(needs)))
    assert sum(award.seat == 1 for award in evening.seen(Awarded)) >= 4


def whole_game(step_s):
    evening, luck = Evening(real=True, step_s=step_s, durations=Durations(party_s=30)).start(), random.Random(2)
    while evening.view.phase != "over":
        if evening.racing:
            needs = enumerate(evening.view.flip.needs)
            race(evening, *((luck.uniform(0.4, 0.7) + n / 2, seat, need) for n, need in needs for seat in range(3)))
        else:
            evening.tick()
    return evening.seen(Flipped), evening.seen(Verdict), evening.view.over


def test_a_whole_game_is_the_same_however_often_the_clock_ticks():
    flips, verdicts, over = whole_game(0.02)
    assert len(verdicts) > 2 and sum(over.cards) == 55
    assert whole_game(0.05) == (flips, verdicts, over)


def test_the_long_call_goes_first_and_equal_calls_go_to_the_turn_player():
    evening = Evening(real=True, step_s=0.02, game="flip-flap-flop", prove_it=True).start()
    assert race(evening, (0.7, 0, FLIP_FLAP), (1.0, 1, FLIP_FLAP_FLOP)).choice.seat == 1
    evening = Evening(real=True, step_s=0.02, game="flip-flap-flop", prove_it=True).start()
    turn, second, _ = evening.next_race(after_s=-0.7).racers
    assert evening.view.seats[turn].turn
    assert race(evening, (0.7, second, FLIP_FLAP), (0.73, turn, FLIP_FLAP)).choice.seat == turn


def test_the_keys_for_the_calls_work_where_hands_stand_in_for_them():
    evening = Evening(real=True, step_s=0.02, game="flip-flap-flop", hand_calls=True, prove_it=True).start()
    choice = race(evening, (0.7, 2, FLIP_FLAP_FLOP)).choice
    assert (choice.seat, choice.call) == (2, FLIP_FLAP_FLOP)
