from collections import Counter
from dataclasses import replace

import pytest

from flipper.events import FLIP_FLAP, FLIP_FLAP_FLOP
from flipper.rules.common import Chance, IllegalMove, Outcome
from flipper.rules.flip_flap_flop import FlipFlapFlop


def stacked(*stacks, turn=0):
    """A stack is written as the digits of its faces."""
    return FlipFlapFlop(
        stacks=tuple(tuple(f"face_{digit}" for digit in stack) for stack in stacks),
        chance=Chance(0),
        turn=turn,
        sets=((),) * len(stacks),
        silent_through=(0,) * len(stacks),
    )


def numbers(cards):
    return [card.number for card in cards]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_six_each_of_eight_faces_are_all_dealt(seats):
    game = FlipFlapFlop.new(seats, 0)
    assert list(Counter(game.all_cards).values()) == [6] * 8
    assert {len(stack) for stack in game.stacks} == {48 // seats}


@pytest.mark.parametrize("seats", [1, 5])
def test_it_is_for_two_to_four(seats):
    with pytest.raises(IllegalMove):
        FlipFlapFlop.new(seats, 0)


def test_the_first_turn_player_is_random():
    turns = Counter(FlipFlapFlop.new(3, seed).turn for seed in range(600))
    assert all(160 < turns[seat] < 240 for seat in range(3))


def test_cards_and_equal_calls_go_from_the_turn_player_and_the_second_is_next():
    game = stacked("00", "11", "22", turn=2).flip()
    assert [card.face for card in game.laid] == ["face_2", "face_0", "face_1"]
    assert game.racers == (2, 0, 1) and game.close().turn == 0


def test_a_set_is_kept_out_of_play_and_unclaimed_cards_stay():
    game = stacked("00", "10", "00", "03").flip().call(1, FLIP_FLAP_FLOP, (1, 3, 4))
    assert game.counts == (0, 3, 0, 0) and numbers(game.laid) == [2]


def test_cards_keep_their_numbers_and_free_numbers_are_used_again():
    game = stacked("04", "15", "06", "07").flip().call(1, FLIP_FLAP_FLOP, (1, 3, 4)).close().flip()
    assert numbers(game.laid) == [2, 1, 3, 4, 5] and game.laid[0].face == "face_1"


def test_anybody_may_take_a_pair_when_a_third_shows():
    game = stacked("001", "021").flip().call(0, FLIP_FLAP, (1, 2))
    assert game.counts == (2, 0) and not game.centre
    game = game.close().flip().call(1, FLIP_FLAP_FLOP, (1, 2, 4))
    assert game.counts == (0, 3) and not game.pairs


def test_a_pair_is_made_from_the_centre_only():
    game = stacked("00", "00", "00").flip().call(0, FLIP_FLAP, (1, 2))
    assert game.oldest_match(FLIP_FLAP) == ()
    assert game.call(1, FLIP_FLAP, (2, 3)).counts == (2, 0, 0)


def test_a_card_left_over_from_a_pair_returns_to_the_centre():
    game = stacked("00", "00", "00", "00").flip().call(0, FLIP_FLAP, (1, 2)).call(1, FLIP_FLAP, (3, 4))
    game = game.call(2, FLIP_FLAP_FLOP, (1, 2, 3))
    assert game.counts == (0, 0, 3, 0) and numbers(game.centre) == [4]


@pytest.mark.parametrize("shown", [(), (1,), (1, 1), (1, 3), (1, 9), (1, 2, 3)])
def test_wrong_cards_or_none_silence_the_caller_for_this_round_and_the_next(shown):
    game = stacked("0123", "0123", "1123").flip().call(0, FLIP_FLAP, shown)
    assert 0 not in game.racers and game.counts == (0, 0, 0)
    with pytest.raises(IllegalMove):
        game.call(0, FLIP_FLAP, (1, 2))
    game = game.close().flip()
    assert 0 not in game.racers and len(game.laid) == 6
    assert 0 in game.close().flip().racers


def test_the_oldest_match_is_the_first_that_could_have_been_called():
    assert stacked("01", "10").flip().close().flip().oldest_match(FLIP_FLAP) == (1, 3)
    assert stacked("00", "11").flip().close().flip().oldest_match(FLIP_FLAP) == (2, 3)


def test_a_call_is_void_only_if_a_rival_took_the_only_match():
    one, two, none = (stacked(*stacks).flip() for stacks in ("0012", "0011", "0123"))
    assert one.call(0, FLIP_FLAP, (1, 2)).is_void(FLIP_FLAP, one)
    assert not two.call(0, FLIP_FLAP, (1, 2)).is_void(FLIP_FLAP, two)
    assert not none.is_void(FLIP_FLAP, none)


def test_six_sets_end_the_game_and_most_cards_wins():
    game = stacked("011", "011", "011").flip()
    game = replace(game, sets=(("face_7",) * 5, ("face_6",) * 5, ()))
    assert game.call(2, FLIP_FLAP_FLOP, (1, 2, 3)).outcome is None
    won = game.call(0, FLIP_FLAP_FLOP, (1, 2, 3))
    assert won.outcome == Outcome((0,), "six_sets") and won.counts == (18, 15, 0)


def test_pairs_can_beat_the_player_with_six_sets():
    game = stacked("01", "01", "02", "12").flip().close().flip()
    game = replace(game, sets=(("face_7",) * 5, ("face_6",) * 5, (), ()))
    game = game.call(1, FLIP_FLAP, (4, 5)).call(1, FLIP_FLAP, (6, 7)).call(0, FLIP_FLAP_FLOP, (1, 2, 3))
    assert game.outcome == Outcome((1,), "six_sets")


def test_the_game_ends_when_the_last_round_closes_and_equal_scores_share():
    game = stacked("0", "0", "1", "1").flip().call(0, FLIP_FLAP, (1, 2)).call(3, FLIP_FLAP, (3, 4))
    assert game.outcome is None
    assert game.close().outcome == Outcome((0, 3), "out_of_cards")


def test_the_centre_can_hold_all_48_cards():
    game = FlipFlapFlop.new(4, 0)
    while not game.outcome:
        game = game.flip().close()
    assert numbers(game.centre) == list(range(1, 49))


def test_a_call_can_be_taken_back():
    game = stacked("01", "01").flip()
    assert game.call(0, FLIP_FLAP, (1, 2)).undo().counts == (0, 0)
    assert game.call(0, FLIP_FLAP, ()).undo().racers == (0, 1)
