"""Coming and going within a game."""

import pytest
from support.evening import Evening, family

from flipper.errors import BadInput
from flipper.events import Press
from flipper.settings.settings import Durations
from flipper.table.commands import Pause
from flipper.table.happenings import Paused


def play(evening, span_s, winner=0):
    end_s = evening.t + span_s
    while evening.t < end_s and evening.view.phase != "paused":
        if evening.racing and evening.t > evening.view.flip.reveal_s + 0.6:
            evening.win(winner)
        evening.tick()


def seated(*names):
    return family(len(names), names)


def test_an_absent_players_cards_go_on_flipping_and_after_twenty_seconds_the_dealer_asks_once():
    evening = Evening().show({}, None, {}).start()
    before = evening.cards[1]
    play(evening, 60)
    assert 20 <= evening.t < 24 and evening.view.headline == "Has Jill left?" and evening.cards[1] < before
    play(evening.start(), 60)
    assert len(evening.seen(Paused)) == 1


def test_a_player_who_is_seen_now_and_then_or_plays_by_keys_is_not_asked():
    evening = Evening().start()
    for _ in range(4):
        play(evening.show({}, None, None), 12)
        evening.push(Press(evening.t, 2, "clap"))
        play(evening.show({}, {}, None), 1)
    assert not evening.seen(Paused)


def test_with_fewer_than_two_present_the_game_pauses_but_not_for_a_camera_that_never_saw_anybody():
    alone, unseen = Evening(2).show({}, None).start(), Evening(2).show(None, None).start()
    for evening in (alone, unseen):
        play(evening, 30)
    assert (alone.view.pause, unseen.view.pause) == ("alone", None)


def test_the_game_goes_on_without_one_and_with_another_and_nobody_is_dealt_in_twice():
    evening = Evening().start()
    evening.win(0)
    jack, jill, dad = evening.do(Pause()).cards
    evening = evening.resumed(seated("Dad", "Jack"))
    assert abs(evening.cards[0] - dad - jill / 2) < 1 and abs(evening.cards[1] - jack - jill / 2) < 1
    evening = evening.resumed(seated("Dad", "Gran", "Jack", "Jill"))
    assert (evening.cards[1], evening.cards[3], sum(evening.cards)) == (55 // 3, 0, 55)
    assert evening.start().next_race().racers == (0, 1, 2)
    assert [score.piles for score in evening.view.scoreboard] == [0, 0, 1, 0]


def test_a_fifth_player_watches_flip_flap_flop_and_the_game_after_it_is_refused_with_the_reason():
    evening = Evening(4, game="flip-flap-flop").start().resumed(family(5))
    while not evening.view.over:
        assert evening.view.seats[4].out
        evening.start().wait(5) if evening.view.phase == "paused" else evening.tick()
    assert evening.start().view.over and "2 to 4 players" in evening.view.notice.words


def test_the_cup_goes_on_when_people_change_between_its_games():
    evening = Evening(cup=True, durations=Durations(party_s=0.1)).start()
    evening.win(1)
    evening.until("over")
    points = evening.view.cup.points[1]
    evening = evening.resumed(seated("Jill", "Gran", "Dad"))
    assert evening.view.headline == "The Cup: game 2 of 3" and evening.view.cup.points[:2] == (points, 0)


def test_another_family_cannot_take_the_game_up():
    with pytest.raises(BadInput, match="needs two of Jack, Jill, Dad"):
        Evening().start().resumed(seated("Jack", "Gran", "Zoë"))
