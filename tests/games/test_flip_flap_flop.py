import random

import pytest
from support.evening import Evening

from flipper.events import (
    CALLS,
    CLAP,
    FLIP_FLAP,
    FLIP_FLAP_FLOP,
    SLAP,
    CallRace,
    Deed,
    Press,
    SeatResult,
    Sound,
    Verdict,
)
from flipper.rules.common import Chance
from flipper.rules.flip_flap_flop import FlipFlapFlop
from flipper.table.commands import Choose, DeviceFault, Overrule, Pause, Pick, Undo
from flipper.table.happenings import CallJudged


@pytest.fixture
def dealt(monkeypatch):
    def deal(*stacks, **settings):
        faces, seats = tuple(tuple(f"face_{digit}" for digit in stack) for stack in stacks), len(stacks)
        game = FlipFlapFlop(stacks=faces, chance=Chance(0), turn=0, sets=((),) * seats, silent_through=(0,) * seats)
        monkeypatch.setattr(FlipFlapFlop, "new", lambda *_: game)
        return Evening(seats, game="flip-flap-flop", **settings).start()

    return deal


def results(evening):
    return [(judged.seat, judged.result) for judged in evening.seen(CallJudged)]


def test_at_a_call_the_faces_stay_in_view_and_the_dealer_takes_the_oldest_match(dealt):
    evening = dealt("04", "15", "06", "17")
    evening.win(1, call=FLIP_FLAP)
    assert evening.cards == [0, 2, 0, 0] and evening.view.judged.numbers == (1, 3)
    while len(evening.view.centre) == 4:
        assert all(card.face and not card.fresh for card in evening.view.centre)
        evening.tick()


def test_a_new_card_in_the_place_of_a_set_is_face_down_until_the_turn(dealt):
    evening = dealt("01", "02", "03")
    evening.win(1, call=FLIP_FLAP_FLOP)
    evening.until(lambda: evening.view.centre)
    assert evening.view.phase == "flip" and all(card.fresh for card in evening.view.centre)


def call_at(evening, after_s, seat, call):
    flip = evening.next_race(after_s)
    evening.push(Press(flip.reveal_s + after_s, seat, call))


@pytest.mark.parametrize("gentle", [False, True])
def test_a_call_too_soon_to_have_looked_loses_to_a_later_one_and_says_so(dealt, gentle):
    evening = dealt("01", "02", real=True, step_s=0.05, gentle=gentle)
    call_at(evening, 0.35, 0, FLIP_FLAP)
    call_at(evening, 1.5, 1, FLIP_FLAP)
    evening.until("result")
    assert evening.cards == [0, 2] and evening.view.seats[0].report.reason == "too soon: look first"


def test_cards_that_have_been_in_view_can_be_called_at_once(dealt):
    evening = dealt("04", "05", "16", "17", real=True, step_s=0.05)
    call_at(evening, 1, 0, FLIP_FLAP)
    evening.until("result")
    call_at(evening, 0.1, 1, FLIP_FLAP)
    evening.until("result")
    assert evening.cards == [2, 2, 0, 0]


def say(evening, *calls):
    """Each call is a seat, its time from now, what was heard, and how surely it was not the other call."""
    evening.until(lambda: evening.racing and calls[0][0] in evening.view.flip.racers)
    evening.next_race(after_s=1.5)
    seats = {}
    for seat, after_s, call, surely in calls:
        t = evening.t - 1 + after_s
        evening.engine.found.append(Sound(t, 0.01, {one: surely if one == call else 1 - surely for one in CALLS}))
        seats[seat] = SeatResult((Deed(t, seat, call),))
    evening.win(calls[0][0], call=calls[0][2], seats=seats)


def test_from_a_second_wrong_call_on_the_seat_shows_two_rounds_missed_and_no_call_counts_later(dealt):
    evening, sits_out = dealt("01234567", "12345670"), []
    for _ in range(3):
        say(evening, (0, 0, FLIP_FLAP_FLOP, 1.0))
        sits_out.append(evening.view.seats[0].sits_out - 1)
        assert evening.view.seats[0].handicap_s == 0
    assert sits_out == [1, 2, 2]
    while not evening.view.over:
        evening.start().tick()
    assert evening.view.badges[0].title != "Cool head"


@pytest.mark.parametrize(("surely", "result"), [(0.97, "right"), (0.999, "wrong")])
def test_a_call_that_may_have_been_either_counts_as_the_one_that_the_cards_allow(dealt, surely, result):
    evening = dealt("01", "02")
    say(evening, (0, 0, FLIP_FLAP_FLOP, surely))
    assert results(evening) == [(0, result)]


def test_a_second_flip_flap_that_sounds_like_the_long_call_neither_goes_first_nor_is_punished(dealt):
    evening = dealt("01", "02")
    say(evening, (1, 0.3, FLIP_FLAP_FLOP, 0.999), (0, 0, FLIP_FLAP, 0.999))
    evening.next_race()
    assert results(evening) == [(0, "right"), (1, "void")]


def test_a_match_cannot_be_shared_so_it_goes_as_equal_calls_do(dealt):
    evening = dealt("01", "02", "13")
    evening.photo_finish(1, 2, call=FLIP_FLAP)
    evening.photo_finish(1, 2)
    assert evening.cards == [0, 2, 0]


def test_to_prove_it_the_faces_hide_and_the_caller_shows_the_cards(dealt):
    evening = dealt("01", "12", "03", prove_it=True)
    evening.next_race()
    assert isinstance(evening.engine.race, CallRace) and evening.engine.race.needs == CALLS
    evening.win(1, call=FLIP_FLAP)
    assert [(card.number, card.face) for card in evening.view.centre] == [(1, None), (2, None), (3, None)]
    evening.do(Choose(2), Choose(2), Choose(40), Choose(1))
    assert [card.chosen for card in evening.view.centre] == [True, False, False]
    evening.do(Choose(3))
    assert evening.cards == [0, 2, 0] and evening.view.headline == "Jill takes a pair"
    assert [(card.face, card.seat) for card in evening.view.centre] == [("face_0", 1), (None, None), ("face_0", 1)]


def test_a_round_stays_open_until_three_seconds_pass_with_no_call(dealt):
    evening = dealt("04", "05", "16", "17")
    evening.win(0, call=FLIP_FLAP)
    assert evening.win(1, call=FLIP_FLAP).call_s is None and evening.cards == [2, 2, 0, 0]
    flip = evening.next_race()
    assert flip.deadline_s - flip.reveal_s == pytest.approx(3)
    evening.until(lambda: len(evening.view.centre) == 8, 5)
    assert [card.fresh for card in evening.view.centre] == [False] * 4 + [True] * 4
    assert evening.view.flip.racers == (1, 2, 3, 0)


def test_showing_nothing_in_five_seconds_is_a_wrong_call_and_a_pause_buys_no_time(dealt):
    evening = dealt("0123", "0456", prove_it=True)
    evening.win(0, call=FLIP_FLAP)
    evening.do(Pause()).wait(5.1)
    assert results(evening) == [(0, "wrong")] and evening.view.cue.effect == "wrong"
    evening.until("paused")
    assert all(card.face is None for card in evening.view.centre)
    evening.start()
    for cards, racers in ((2, (1,)), (4, (1,)), (6, (0, 1))):
        evening.until(lambda cards=cards: evening.racing and len(evening.view.centre) == cards)
        assert evening.view.flip.racers == racers and (evening.view.seats[0].sits_out > 0) == (0 not in racers)


def test_rounds_go_on_when_everybody_is_silent(dealt):
    evening = dealt("012", "345")
    evening.win(0, call=FLIP_FLAP)
    evening.win(1, call=FLIP_FLAP)
    evening.next_race()
    assert results(evening) == [(0, "wrong"), (1, "wrong")] and len(evening.view.centre) == 6


@pytest.mark.parametrize(("last", "result"), [("2", "void"), ("1", "right")])
def test_a_later_caller_is_heard_next_unless_beaten_to_the_only_match(dealt, last, result):
    evening = dealt("0", "0", "1", last)
    evening.next_race()
    seats = {seat: SeatResult((Deed(evening.t + seat / 20, seat, FLIP_FLAP),)) for seat in (0, 2)}
    evening.win(0, call=FLIP_FLAP, seats=seats)
    assert 2 in evening.next_race().racers
    assert results(evening) == [(0, "right"), (2, result)]


def test_a_clap_and_a_slap_may_stand_for_the_calls(dealt):
    evening = dealt("01", "01", "01", hand_calls=True)
    assert evening.win(0, call=CLAP).needs == (CLAP, SLAP) and evening.cards == [2, 0, 0]
    evening.win(2, call=SLAP)
    assert evening.cards == [0, 0, 3] and evening.view.seats[2].sets == 1


def test_the_table_picks_an_unknown_caller_with_the_faces_hidden(dealt):
    evening = dealt("01", "02", prove_it=True, we_decide=True)
    evening.photo_finish(0, 1)
    assert all(card.face is None for card in evening.view.centre)
    evening.do(Pick(1))
    assert (evening.view.choice.seat, evening.view.choice.call) == (1, FLIP_FLAP)


def test_a_slap_off_settles_who_called(dealt):
    evening = dealt("01", "02", "03")
    evening.photo_finish(0, 1, call=FLIP_FLAP_FLOP)
    assert evening.next_race().slap_off
    evening.win(1)
    assert evening.cards == [0, 3, 0]


def test_a_call_can_be_overruled_and_a_wrong_one_undone(dealt):
    evening = dealt("01", "02")
    evening.win(0, call=FLIP_FLAP)
    assert evening.do(Overrule(1)).cards == [0, 2]
    evening.win(0, call=FLIP_FLAP)
    assert evening.view.seats[0].sits_out
    assert not evening.do(Undo()).view.seats[0].sits_out and evening.cards == [0, 2]


def test_a_device_fault_neither_closes_the_round_nor_costs_the_caller_time(dealt):
    evening = dealt("01", "02", prove_it=True)
    evening.next_race()
    evening.do(DeviceFault("Unplugged"), DeviceFault(None)).win(0, call=FLIP_FLAP)
    evening.do(DeviceFault("Unplugged")).wait(10)
    evening.do(DeviceFault(None)).until("choosing")
    assert len(evening.view.centre) == 2 and evening.do(Choose(1), Choose(2)).cards == [2, 0]


def test_only_rounds_with_a_match_count_as_unanswered(dealt):
    evening = dealt("0123000", "4567000")
    evening.until(lambda: evening.view.phase in ("paused", "over"))
    assert evening.view.phase == "over" and len(evening.seen(Verdict)) == 7
    evening = dealt("01234", "01234")
    evening.until("paused")
    assert len(evening.seen(Verdict)) == 3


@pytest.mark.parametrize("seats", [2, 4])
def test_a_whole_game_is_played_to_its_end(seats):
    evening, luck = Evening(seats, game="flip-flap-flop", step_s=0.25).start(), random.Random(0)
    while evening.view.phase != "over":
        faces = [card.face for card in evening.view.centre]
        if evening.racing and any(faces.count(face) >= 3 for face in faces):
            evening.win(luck.choice(evening.view.flip.racers), call=FLIP_FLAP_FLOP)
        elif evening.view.phase == "paused":
            evening.start()
        else:
            evening.tick()
    over = evening.view.over
    assert max(over.cards) >= 12 and {over.cards[seat] for seat in over.champions} == {max(over.cards)}
