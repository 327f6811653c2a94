from collections import Counter
from dataclasses import replace

import pytest

from flipper.rules.birds import Birds
from flipper.rules.cards import ANIMALS, BEANS, BIRDS_DECK, SPECIALS, needs_of
from flipper.rules.common import Chance, IllegalMove, Outcome


def stacked(*stacks, ending="regular", **more):
    return Birds(stacks=tuple(tuple(stack.split()) for stack in stacks), chance=Chance(0), ending=ending, **more)


def test_the_deck_has_39_different_animals_and_four_of_each_special():
    assert len(BIRDS_DECK) == 55
    assert len(set(ANIMALS)) == 39 and "cobra" in ANIMALS and not set(ANIMALS) & set(SPECIALS)
    assert Counter(needs_of(BIRDS_DECK, {})) == {"slap": 4, "clap": 4, "whistle": 4, "raspberry": 4}


def test_the_hands_only_deck_asks_for_no_mouths():
    game = Birds.new(3, 0, hands_only=True)
    assert Counter(needs_of(game.all_cards, {})) == {"slap": 8, "clap": 8}
    assert game.is_sound()


def test_a_bean_in_costume_is_a_bean():
    assert needs_of(BEANS, {}) == ("raspberry",) * 4


@pytest.mark.parametrize("seats", range(2, 7))
def test_every_card_is_dealt_and_some_hold_one_more(seats):
    game = Birds.new(seats, 0)
    assert sum(game.counts) == 55 and max(game.counts) - min(game.counts) <= 1 and not game.pile


@pytest.mark.parametrize(
    "options",
    [
        {"seats": 1},
        {"seats": 7},
        {"seats": 2, "ending": "short_cut"},
        {"seats": 3, "wilds": {"fly": "hiss"}},
        {"seats": 3, "wilds": {"cobra": "hiss", "cow": "moo", "dog": "woof"}},
    ],
)
def test_games_that_are_not_offered(options):
    with pytest.raises(IllegalMove):
        Birds.new(seed=0, **options)


def test_the_spare_card_goes_to_a_random_seat():
    spare = Counter(Birds.new(3, seed).counts.index(19) for seed in range(600))
    assert all(160 < spare[seat] < 240 for seat in range(3))


def test_worked_example_a_cockroach_and_a_fly_ask_for_a_slap_and_a_clap():
    assert sorted(stacked("cockroach cat", "fly dog").flip().needs) == ["clap", "slap"]


def test_worked_example_jill_takes_the_cards_of_both_flips():
    game = stacked("cat bean lion", "dog bean_fly fox", "cow bird_red pig").flip()
    assert game.needs == ()
    game = game.flip()
    assert sorted(game.needs) == ["raspberry", "raspberry", "whistle"]
    game = game.award(1)
    assert game.counts == (1, 7, 1) and game.stacks[1][0] == "fox" and not game.pile


def test_a_won_pile_is_shuffled_as_it_goes_under():
    game = stacked("cat fly lion", "dog cow fox").flip().flip()
    assert len({replace(game, chance=Chance(seed)).award(0).stacks[0] for seed in range(30)}) > 10


def test_illegal_moves_are_refused():
    race = stacked("fly cat", "dog cow", "", out=(2,)).flip()
    over = stacked("fly", "dog").flip().award(0)
    for move in (race.flip, lambda: race.award(2), lambda: race.ride().award(0), race.undo, race.call_time, over.flip):
        with pytest.raises(IllegalMove):
            move()


def test_a_wild_animal_asks_for_its_noise():
    assert stacked("cobra", "cow").flip().needs == ()
    assert stacked("cobra", "fly", wilds={"cobra": "hiss"}).flip().needs == ("hiss", "clap")


def test_when_a_pile_rides_only_the_next_flip_counts():
    game = stacked("fly cockroach cat", "bean dog cow").flip().ride().flip()
    assert game.needs == ("slap",)
    assert game.award(0).counts == (5, 1)


def test_a_player_who_flipped_their_last_card_races_until_that_pile_is_awarded():
    game = stacked("cat", "dog fly cow", "pig fox lion").flip().flip()
    assert 0 in game.racers
    assert game.award(0).out == ()
    assert game.award(1).out == (0,) and game.award(1).racers == (1, 2)


def test_the_only_player_with_cards_flips_alone():
    assert stacked("cat", "dog fly cow").flip().flip().showing == ((1, "fly"),)


def test_with_every_stack_empty_a_riding_pile_is_dealt_to_those_still_in():
    game = stacked("cat fly", "", "dog cow", out=(1,)).flip().flip().ride()
    assert game.counts == (2, 0, 2) and not game.pile


def test_the_regular_game_goes_on_until_one_holds_cards():
    game = stacked("fly", "cat fly", "dog cow").flip().award(1)
    assert game.outcome is None
    assert game.flip().award(1).outcome == Outcome((1,), "last_with_cards")


def test_at_the_short_cut_the_one_with_more_cards_wins_at_once():
    game = stacked("fly", "cat", "dog cow pig fox lion", ending="short_cut").flip()
    assert game.award(1).outcome == Outcome((2,), "short_cut")
    assert game.award(2).outcome == Outcome((2,), "last_with_cards")


def test_equal_stacks_at_the_short_cut_play_one_more_pile():
    game = stacked("fly", "cat", "dog fly pig fox", ending="short_cut").flip().award(1)
    assert game.outcome is None and game.tied == (1, 2)
    assert game.flip().award(2).outcome == Outcome((2,), "tie_break")


def test_at_a_party_nobody_is_out_and_a_player_with_no_cards_can_win_a_pile():
    game = stacked("cat", "fly cockroach cow", ending="party").flip().award(1)
    assert game.counts[0] == 0 and game.outcome is None
    assert game.flip().award(0).counts[0] == 1


def test_a_party_ends_with_the_pile_in_play():
    game = stacked("cat fly", "dog cow pig", ending="party")
    assert game.call_time().outcome == Outcome((1,), "most_cards")
    game = game.flip().call_time()
    assert game.outcome is None
    assert game.flip().award(0).outcome == Outcome((0,), "most_cards")


def test_only_those_who_tie_at_a_party_race_for_one_more_pile():
    game = stacked("cat cow", "fly", "dog pig", ending="party").call_time().flip()
    assert game.racers == (0, 2) and game.needs == ("clap",)
    assert game.award(2).outcome == Outcome((2,), "tie_break")


def test_undo_brings_back_the_pile_the_players_who_were_out_and_the_game():
    race = stacked("fly", "cat cow").flip()
    undone = race.award(1).undo()
    assert (undone.outcome, undone.out, undone.pile, undone.counts) == (None, (), race.pile, race.counts)
    assert race.award(1).overrule(0).counts == (2, 1)


def test_undo_after_later_flips_does_not_replay_cards_that_were_seen():
    game = Birds.new(2, 3).flip()
    while not game.needs:
        game = game.flip()
    undone = game.award(0).flip().undo()
    assert sorted(undone.stacks[1]) == sorted(game.stacks[1]) and undone.stacks[1] != game.stacks[1]
