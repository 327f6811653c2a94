from dataclasses import replace

import pytest

from flipper.events import FLIP_FLAP, FLIP_FLAP_FLOP
from flipper.rules.birds import Birds
from flipper.rules.cards import BIRDS_DECK
from flipper.rules.common import IllegalMove
from flipper.rules.flip_flap_flop import FlipFlapFlop


def holding(*counts, ending="party"):
    cards = iter(BIRDS_DECK)
    stacks = tuple(tuple(next(cards) for _ in range(count)) for count in counts)
    return replace(Birds.new(len(counts), 0, ending), stacks=stacks, middle=tuple(cards))


def test_the_cards_of_a_player_who_left_are_dealt_to_the_rest():
    game = holding(25, 20, 10).reseated([2, 0])
    assert game.counts == (20, 35) and game.is_sound()


def test_a_newcomer_to_a_party_gets_an_equal_share_from_under_the_stacks_and_nobody_loses_their_lead():
    before = holding(32, 16, 0)
    game = before.reseated([0, None, 1, 2])
    assert game.counts == (24, 12, 12, 0) and game.is_sound() and game.racers == (0, 1, 2, 3)
    assert game.stacks[0] == before.stacks[0][:24]


@pytest.mark.parametrize(("ending", "waiting"), [("regular", ()), ("party", (2,))])
def test_any_other_newcomer_waits_for_the_next_game(ending, waiting):
    game = holding(30, 25, ending=ending).reseated([0, 1, None], waiting)
    while not game.needs:
        game = game.flip()
    assert game.award(0).racers == (0, 1) and game.counts[2] == 0


def test_one_player_cannot_play_on_alone():
    with pytest.raises(IllegalMove):
        holding(30, 25, ending="regular").reseated([0, None])


def test_a_shared_pile_is_dealt_to_those_who_share_it():
    game = Birds.new(4, 0)
    while not game.needs:
        game = game.flip()
    gains = [after - before for before, after in zip(game.counts, game.award(1, 3).counts, strict=True)]
    assert gains == [0, len(game.pile) // 2, 0, len(game.pile) // 2]


def test_flip_flap_flop_is_played_to_its_end_after_one_has_left_and_another_has_come():
    game = FlipFlapFlop.new(4, 3)
    for call in (FLIP_FLAP_FLOP, FLIP_FLAP):
        while not (game := game.flip()).oldest_match(call):
            game = game.close()
        game = game.call(1, call, game.oldest_match(call)).close()
    game = game.reseated([0, None, 2, 3])
    assert not game.pairs and game.counts == (0, 0, 0, 0)
    while not game.outcome:
        assert game.is_sound() and 1 not in game.racers
        game = game.flip().close()
    assert len(game.laid) == 45


def test_from_a_second_wrong_call_on_a_player_misses_two_rounds():
    game, missed = FlipFlapFlop.new(2, 0).flip(), []
    for _ in range(3):
        game = game.call(0, FLIP_FLAP, ()).close().flip()
        missed.append(0)
        while 0 not in game.racers:
            game, missed[-1] = game.close().flip(), missed[-1] + 1
    assert missed == [1, 2, 2]
