"""Endings, settings, players, scores and practice."""

import gc
import random
from dataclasses import replace

import pytest
from support.evening import Evening, family

from flipper.errors import BadInput
from flipper.journal.ledger import Ledger
from flipper.profile import Room
from flipper.settings.settings import Durations, Settings, known_wilds
from flipper.table.commands import Configure
from flipper.table.happenings import GameOver, Notice


def play_out(evening, winner):
    while True:
        evening.until(lambda: evening.racing or evening.view.phase == "over")
        if evening.view.phase == "over":
            return evening.view.over
        evening.win(winner(evening.view.flip.racers))


@pytest.mark.parametrize(
    ("ending", "reason"), [("party", "most_cards"), ("regular", "last_with_cards"), ("short_cut", "short_cut")]
)
def test_each_ending_is_played_to_a_champion(ending, reason):
    evening = Evening(ending=ending, step_s=0.25).start()
    over = play_out(evening, lambda racers: 1)
    assert (over.champions, sum(over.cards)) == ((1,), 55) and over.reason in (reason, "last_with_cards")
    assert evening.view.headline == "Jill is the Champion!" and evening.view.cue.effect == "champion"
    assert (300 < evening.t < 330) == (ending == "party")


def test_a_rematch_is_instant_and_keeps_the_scoreboard():
    evening = Evening(durations=Durations(party_s=20)).start()
    engine = evening.engine
    play_out(evening, lambda racers: 0)
    assert evening.start().view.phase == "dealing" and evening.engine is engine and evening.view.time_left_s == 20
    play_out(evening, lambda racers: 0)
    jack, jill, _ = evening.view.scoreboard
    assert (jack.games, jill.games, jill.fastest_s) == (2, 0, None) and 0.6 <= jack.fastest_s < 0.7


def test_players_join_and_leave_between_games_and_their_scores_follow():
    first = Evening(durations=Durations(party_s=1)).start()
    play_out(first, lambda racers: 1)
    second = Evening(profile=family(4, ("Zoë", "Gran", "Dad", "Jack")), after=first)
    assert [(score.name, score.games) for score in second.view.scoreboard][3:] == [("Jack", 0), ("Jill", 1)]
    assert second.start().next_race().racers == (0, 1, 2, 3)


def test_a_new_table_carries_on_the_evening():
    first = Evening().start()
    flip = first.win(1)
    first.table.close()
    second = Evening(profile=family(2, ("Jill", "Gran")), after=first).start()
    assert second.view.scoreboard[0] == first.view.scoreboard[1] and second.next_race().number > flip.number


def test_house_rules_change_at_once_and_the_game_at_the_next_deal():
    evening = Evening().start()
    evening.do(Configure(Settings(game="flip-flap-flop", gentle=True, durations=Durations(party_s=20)))).next_race()
    assert evening.engine.race.gentle and evening.view.settings.game == "birds"
    play_out(evening, lambda racers: 0)
    evening.start().next_race()
    assert "flip_flap" in evening.engine.listen_for and len(evening.view.centre) == 3


@pytest.mark.parametrize(
    "settings",
    [
        {"seats": 1},
        {"seats": 5, "game": "flip-flap-flop"},
        {"seats": 2, "ending": "short_cut"},
        {"game": "practice", "practice_seat": 3},
        {"wilds": {"cow": "moo"}},
        {"wilds": {"fly": "hiss"}},
        {"wilds": {"cobra": "hiss"}, "dealer_wilds": 2},
        {"handicaps_s": {0: float("nan")}},
        {"durations": Durations(race_s=-1)},
        {"durations": Durations(least_wait_s=0.1)},
    ],
)
def test_settings_that_cannot_be_played_are_refused(settings):
    with pytest.raises(BadInput):
        Evening(**settings)


def test_refused_settings_leave_the_table_as_it_was():
    evening = Evening(2).do(Configure(Settings(ending="short_cut")))
    assert evening.seen(Notice) and evening.start().view.settings.ending == "party"


def test_the_dealer_picks_wild_cards_only_from_those_that_it_knows():
    taught = replace(family(3), room=Room(taught=("moo", "zebra", "flip_flap", "boing")))
    assert known_wilds(taught) == {"cobra": "hiss", "cow": "moo", "zebra": "zebra"}
    assert Evening(dealer_wilds=2).start().view.wilds == {"cobra": "hiss"}
    picks = [Evening(profile=taught, wilds={"fox": "boing"}, dealer_wilds=1, seed=n).start() for n in range(20)]
    assert {tuple(evening.view.wilds) for evening in picks} == {("fox", "cobra"), ("fox", "cow"), ("fox", "zebra")}
    assert all(set(evening.view.wilds.values()) <= set(evening.engine.listen_for) for evening in picks)


def test_handicaps_are_offered_when_one_player_keeps_losing_and_then_reach_the_race():
    evening = Evening(2).start()
    for _ in range(8):
        assert evening.view.struggling is None
        evening.win(0)
    assert evening.view.struggling == 1
    evening.do(Configure(Settings(auto_handicaps=True, handicaps_s={0: 0.1}))).win(0)
    evening.next_race()
    assert evening.engine.race.handicaps_s == {0: pytest.approx(0.18)} and evening.view.struggling is None
    assert evening.view.seats[0].handicap_s == pytest.approx(0.18)


def shares(reactions_s, *, handicapped=True, evenings=100, piles=45):
    """Of the piles in fresh games of about five minutes. Reactions spread by 90 ms, with a tail of 120 ms."""
    luck, wins, seats = random.Random(0), [0] * len(reactions_s), range(len(reactions_s))
    for _ in range(evenings):
        ledger = Ledger.new([str(seat) for seat in seats])
        for _ in range(piles):
            times_s = [luck.gauss(mean_s, 0.09) + luck.expovariate(1 / 0.12) for mean_s in reactions_s]
            winner = min(seats, key=lambda seat: times_s[seat] + ledger.handicap_s(seat))
            ledger = ledger.with_pile(winner, seats, handicapped=handicapped)
            wins[winner] += 1
    return [count / (evenings * piles) for count in wins]


def test_automatic_handicaps_give_everybody_piles_and_still_reward_improving():
    assert min(shares([0.6, 0.7, 0.9, 0.9], handicapped=False)) < 0.03
    before, after = shares([0.6, 0.7, 0.9, 0.9]), shares([0.6, 0.7, 0.9, 0.75])
    assert min(before) >= 0.15 and before[0] > before[1] > before[2]
    assert after[3] > before[3] + 0.05
    settled = shares([0.6, 0.7, 0.9, 0.75], evenings=1, piles=4000)
    assert settled[3] > settled[2] + 0.04


def test_practice_is_ten_races_alone_against_the_clock():
    evening = Evening(1, game="practice", handicaps_s={0: 1.0}).start()
    evening.until(lambda: evening.view.practice_s)
    play_out(evening, lambda racers: 0)
    missed, *times_s = evening.view.practice_s
    assert missed is None and len(times_s) == 9 and f"{min(times_s):.2f} s" in evening.view.headline
    assert (evening.view.scoreboard[0].fastest_s, evening.view.scoreboard[0].games) == (min(times_s), 0)


@pytest.mark.fault(29)
def test_an_hour_of_play_leaves_memory_flat():
    evening, luck, counts, games = Evening(step_s=0.5).start(), random.Random(0), [], 0
    while evening.t < 3600:
        play_out(evening, luck.choice)
        games += len(evening.seen(GameOver))
        evening.events.clear()
        evening.start()
        counts.append(len(reachable(evening.table)))
    assert games > 10 and max(counts[2:]) <= counts[1] + 50


def reachable(root):
    """The data that an object holds, leaving out the code that it refers to."""
    found, waiting = {}, [root]
    while waiting:
        item = waiting.pop()
        is_code = callable(item) or isinstance(item, dict) and "__builtins__" in item
        if id(item) not in found and not is_code:
            found[id(item)] = item
            waiting += gc.get_referents(item)
    return found
