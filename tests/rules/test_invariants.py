"""What holds for both games, over random play by equal players."""

import random
from collections import Counter

import pytest

from flipper.events import CALLS
from flipper.rules.birds import Birds
from flipper.rules.flip_flap_flop import FlipFlapFlop

MOST_MOVES = 20_000


def move_at_birds(game, luck):
    if game.ending == "party" and luck.random() < 0.03:
        return game.call_time()
    if not game.needs:
        return game.flip()
    return game.ride() if luck.random() < 0.1 else game.award(luck.choice(game.racers))


def move_at_faces(game, luck):
    if not game.is_open:
        return game.flip()
    if not game.racers or luck.random() < 0.3:
        return game.close()
    call = luck.choice(CALLS)
    shown = game.oldest_match(call) if luck.random() < 0.9 else (1, 2)
    return game.call(luck.choice(game.racers), call, shown) if shown else game


def moments(kind, seats, seed):
    luck = random.Random(seed)
    game = FlipFlapFlop.new(seats, seed) if kind == "faces" else Birds.new(seats, seed, kind, {"cobra": "hiss"})
    move = move_at_faces if kind == "faces" else move_at_birds
    for _ in range(MOST_MOVES):
        yield game
        if game.outcome:
            return
        game = game.undo() if game.earlier and luck.random() < 0.01 else move(game, luck)
    pytest.fail("The game does not end.")


TABLES = [
    *((kind, seats) for kind in ("party", "regular", "short_cut") for seats in (3, 4, 6)),
    *(("party", 2), ("regular", 2), ("faces", 2), ("faces", 3), ("faces", 4)),
]


@pytest.mark.parametrize(("kind", "seats"), TABLES)
def test_no_card_is_lost_or_doubled_and_the_game_ends(kind, seats):
    for seed in range(8):
        games = list(moments(kind, seats, seed))
        deck = sorted(games[0].all_cards)
        for game in games:
            assert sorted(game.all_cards) == deck and game.is_sound()
            assert game.earlier is None or game.earlier.earlier is None
        last = games[-1]
        best = {last.counts[seat] for seat in last.outcome.winners}
        assert best == {max(last.counts)} or last.outcome.reason == "tie_break"


@pytest.mark.parametrize("kind", ["party", "faces"])
def test_the_same_seed_gives_the_same_game(kind):
    assert list(moments(kind, 3, 5)) == list(moments(kind, 3, 5)) != list(moments(kind, 3, 6))


@pytest.mark.parametrize("kind", ["party", "short_cut", "faces"])
def test_no_seat_is_favoured(kind):
    wins, games = Counter(), 450
    for seed in range(games):
        *_, last = moments(kind, 3, seed)
        for seat in last.outcome.winners:
            wins[seat] += 1 / len(last.outcome.winners)
    assert all(abs(wins[seat] - games / 3) < 30 for seat in range(3)), wins  # three standard deviations
