"""Refereeing real cards, with the real engine and, for the printed deck, pictures of the real cards."""

import numpy as np
import pytest
from support.evening import Evening

from flipper.events import RAISE_HAND, AudioBlock, Deed, Frame, Press
from flipper.games.own_cards.middle import Middle
from flipper.rules.birds import Birds
from flipper.rules.cards import BIRDS_DECK
from flipper.simulator.tabletop import Tabletop, TabletopCamera
from flipper.table.commands import ClearTaps, Finish, Overrule, Pause, Pick, Tap
from flipper.table.happenings import Awarded, Cue, Flipped
from flipper.ui.own_cards.deck import face_pixels


def any_deck(seats=3, **settings):
    evening = Evening(seats, real=True, game="any-deck", **settings).start()
    evening.until("flip")
    evening.wait(0.5)
    return evening


def act(evening, *deeds, apart_s=0.2):
    for seat, action in deeds:
        evening.push(Press(evening.t, seat, action))
        evening.wait(apart_s)


def rulings_said(evening):
    return [[(one.needs, one.winner) for one in cue.readings] for cue in evening.seen(Cue) if cue.effect != "deal"]


def test_the_dealer_finds_each_race_says_the_needs_and_the_winner_and_nothing_else():
    evening = any_deck()
    evening.wait(9)
    act(evening, (0, "clap"), (1, "slap"), (1, "clap"), (0, "slap"))
    evening.until("result", 1.2)
    assert evening.view.headline == "Clap and slap: Jill!"
    evening.wait(9)
    act(evening, (2, "whistle"), (0, "whistle"))
    evening.wait(20)
    assert evening.cards == [0, 1, 1]
    assert rulings_said(evening) == [[(("clap", "slap"), 1)], [(("whistle",), 2)]]


def asked(**settings):
    """Jack claps first. Jill claps and slaps."""
    evening = any_deck(2, **settings)
    act(evening, (0, "clap"), (1, "clap"))
    evening.wait(0.1)
    act(evening, (1, "slap"))
    evening.until("photo_finish", 2)
    assert rulings_said(evening) == [[(("clap",), 0), (("clap", "slap"), 1)]]
    evening.wait(evening.view.cue.end_s - evening.t)
    return evening


def test_of_two_readings_the_table_may_pick_the_other_and_its_marks_are_no_race():
    evening = asked()
    evening.wait(3.5)
    act(evening, (1, "slap"))
    evening.wait(2)
    evening.events += evening.table._take([Deed(evening.t, 1, RAISE_HAND)])
    evening.do(Pick(1)).wait(10)
    assert (evening.cards, evening.view.phase) == ([0, 1], "flip")
    assert rulings_said(evening)[1:] == [[(("clap", "slap"), 1)]]


def test_after_5_s_the_likelier_reading_stands_as_a_close_call():
    evening = asked()
    evening.wait(4.8)
    assert evening.cards == [0, 0]
    evening.wait(0.4)
    assert [(award.seat, award.how) for award in evening.seen(Awarded)] == [(0, "close_call")]
    assert evening.view.headline == "Clap: Jack, in a close call"
    assert evening.do(Overrule(1)).cards == [0, 1]


@pytest.mark.parametrize("action", ["whistle", "slap"])
def test_at_the_next_race_the_likelier_reading_stands_and_that_race_is_ruled_on(action):
    evening = asked()
    evening.wait(0.5)
    act(evening, (1, action), (0, action))
    evening.wait(2)
    assert [(award.seat, award.how) for award in evening.seen(Awarded)] == [(0, "close_call"), (1, "first")]


def test_taps_settle_two_readings():
    evening = asked().do(Tap("fly"), Tap("cockroach"))
    evening.wait(10)
    assert [(award.seat, award.how) for award in evening.seen(Awarded)] == [(1, "first")]


@pytest.mark.parametrize("after_s", [0.3, 6])
def test_taps_go_first_even_after_the_dealer_has_ruled(after_s):
    evening = any_deck(4)
    act(evening, (0, "clap"), (2, "clap"), (3, "clap"), (1, "clap"), apart_s=0.1)
    evening.wait(0.2)
    act(evening, (1, "slap"))
    evening.until("result", 2)
    assert evening.cards == [1, 0, 0, 0]
    evening.wait(after_s)
    evening.do(Tap("fly"), Tap("cockroach")).wait(12)
    assert evening.cards == [0, 1, 0, 0]
    assert evening.journal.waiting().game.counts == (0, 1, 0, 0)


def test_taps_for_the_next_race_leave_the_last_pile_alone():
    evening = any_deck()
    act(evening, (0, "clap"), (1, "clap"))
    evening.wait(5)
    evening.do(Tap("bird_red"))
    act(evening, (2, "whistle"))
    evening.wait(8)
    assert evening.cards == [1, 0, 1]


def test_a_pause_waits_for_the_race_that_is_on_and_the_game_can_end_in_it():
    evening = any_deck()
    act(evening, (2, "clap"), (1, "clap"))
    evening.do(Pause()).until("paused", 5)
    assert evening.do(Finish()).view.over.champions == (2,)


@pytest.mark.parametrize("before", [True, False])
def test_the_specials_may_be_tapped_before_the_race_or_after_it(before):
    evening, taps = any_deck(stays_quiet=True), (Tap("bean"), Tap("bean"))
    if before:
        evening.do(*taps).wait(2)
    act(evening, (0, "raspberry"), (2, "raspberry"), (2, "raspberry"), (0, "raspberry"))
    if not before:
        evening.wait(6)
        evening.do(*taps)
    evening.wait(8)
    assert evening.cards == [0, 0, 1]


def test_a_race_is_ruled_on_once_and_an_old_one_not_at_all():
    evening = any_deck(stays_quiet=True)
    act(evening, (1, "clap"), (0, "clap"))
    evening.do(Tap("fly")).until("result")
    evening.until("flip")
    evening.do(Tap("fly")).until("result")
    assert evening.view.headline == "Nobody got it"
    evening.until("flip")
    act(evening, (0, "slap"), (2, "slap"), (2, "clap"), (1, "slap"))
    evening.wait(15)
    evening.do(Tap("fly")).until("result")
    assert evening.cards == [1, 1, 0]


@pytest.mark.parametrize("tapped_late", [False, True])
def test_a_photo_finish_has_the_sound_of_its_race(tapped_late):
    evening = any_deck(stays_quiet=True, we_decide=True)
    finish_s = evening.t + 0.5
    for step in range(80):
        evening.push(AudioBlock(evening.t, np.zeros((800, 1), np.float32), 8000))
        evening.tick()
        for seat in (0, 2) if step == 4 else ():
            evening.push(Press(evening.t, seat, "slap"))
        for seat in (1, 0, 2)[step : step + 1] * tapped_late:  # so the dealer rules on a clap
            evening.push(Press(evening.t - 0.09, seat, "clap"))
    if tapped_late:
        evening.do(Tap("cockroach")).until(lambda: evening.view.photo_finish)
    photo = evening.view.photo_finish
    assert photo.seats == (0, 2)
    assert photo.replay.sound.start_s < finish_s < photo.replay.sound.end_s
    assert evening.do(Pick(2)).cards == [0, 0, 1]


def test_a_mistaken_tap_can_be_cleared_and_an_award_overruled_and_the_game_resumed():
    evening = any_deck()
    act(evening, (1, "whistle"))
    evening.do(Tap("fly"), ClearTaps(), Tap("bird_red")).until("result")
    assert evening.do(Overrule(0)).cards == [1, 0, 0]
    assert evening.journal.waiting().game.counts == (1, 0, 0)
    evening.until("flip")
    assert evening.do(Finish()).view.over.champions == (0,)


@pytest.mark.parametrize(("quiet", "calls"), [(False, 5), (True, 0)])
def test_the_dealer_calls_at_the_tables_pace_or_stays_quiet(quiet, calls):
    evening = any_deck(stays_quiet=quiet)
    evening.wait(20)
    assert sum(cue.effect == "flipper" for cue in evening.seen(Cue)) == calls


def until_the_call_is(evening, ahead_s):
    evening.step_s = 0.01
    evening.until(lambda: evening.view.cue.effect == "flipper" and evening.t >= evening.view.cue.at_s - ahead_s)


@pytest.mark.parametrize("ahead_s", [0.02, 0.13, 0.28])
def test_a_clap_just_before_the_dealers_call_wins_the_pile(ahead_s):
    evening = any_deck(stays_quiet=False)
    until_the_call_is(evening, ahead_s)
    act(evening, (1, "clap"))
    evening.wait(0.5)
    act(evening, (0, "clap"))
    evening.do(Tap("fly")).wait(5)
    assert evening.cards == [0, 1, 0]


def test_a_race_that_the_dealer_called_over_is_a_photo_finish():
    evening = any_deck(stays_quiet=False, we_decide=True)
    until_the_call_is(evening, 0.13)
    act(evening, (1, "clap"))
    evening.do(Tap("fly")).wait(1)  # seat 1 could have slapped unheard
    act(evening, (0, "clap"), (0, "slap"))
    evening.do(Tap("cockroach")).until("photo_finish")
    assert evening.do(Pick(1)).cards == [0, 1, 0]


def test_swapping_real_faces_in_loses_no_card():
    game = Birds.new(6, seed=3)
    for faces in (["bean", "lion", "fly"], ["cockroach"] * 6):
        shown = game.flip().shown_as([*faces, "cat", "dog", "pig"][:6])
        assert shown.is_sound()
        assert shown.counts == game.flip().counts
    assert shown.needs == ("slap",) * 4


def test_a_won_card_is_not_new_until_the_cards_above_it_have_been_turned():
    middle = Middle()

    def turned(card, t):
        middle.see([card], t), middle.see([card], t + 0.1)
        return card in middle.new

    assert turned(7, 0.0)
    middle.give(seat=1, cards_above=1, t=1.0)
    middle.see([], 5.0)
    assert not turned(7, 6.0)
    middle.settle(flipped_by=[0, 1])
    assert turned(7, 9.0)


@pytest.fixture(scope="module")
def faces():
    return face_pixels()


class Filmed(Evening):
    def __init__(self, faces):
        self.top = Tabletop(np.random.default_rng(0), faces, TabletopCamera(size=(480, 270), card_px=100, degrees=70))
        super().__init__(2, real=True, game="printed-deck", stays_quiet=True, step_s=0.15)
        self.start().until("paused")
        self.start().until("flip")

    def tick(self):
        self.push(Frame(self.t, self.top.shoot(), "table"))
        super().tick()

    def flip(self, *faces):
        for face, across_mm in zip(faces, (-70, 70), strict=False):
            self.top.toss(BIRDS_DECK.index(face), (across_mm, 0))
        self.wait(0.6)


def test_only_newly_turned_cards_count_and_a_hand_over_them_changes_nothing(faces):
    evening = Filmed(faces)
    dealt = evening.cards
    evening.flip("lion", "cat")
    for covered in (True, False):
        evening.top.cover(covered)
        evening.wait(0.6)
    assert evening.cards == [dealt[0] - 1, dealt[1] - 1]
    evening.flip("bean_fly", "dog")
    act(evening, (1, "raspberry"))
    evening.until("result")
    assert "take the pile" in evening.view.headline
    evening.wait(4)  # the pile lies there a while, and is not a new flip
    assert evening.cards == [dealt[0] - 2, dealt[1] + 2]
    assert [set(flip.faces) for flip in evening.seen(Flipped)] == [{"bean_fly", "dog"}]


def test_when_a_card_is_not_seen_the_dealer_says_so_and_a_tap_puts_it_right(faces):
    evening = Filmed(faces)
    evening.flip("fly")
    act(evening, (0, "clap"), (1, "clap"), (1, "slap"), (0, "slap"))
    evening.until(lambda: evening.view.own.unread)
    assert evening.view.headline == "I see 1 of 2 cards"
    evening.do(Tap("cockroach")).until("result")
    assert [(award.seat, award.cards) for award in evening.seen(Awarded)] == [(1, 2)]
