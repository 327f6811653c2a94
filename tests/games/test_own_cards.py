"""Refereeing real cards, with the real engine and, for the printed deck, pictures of the real cards."""

import numpy as np
import pytest
from support.evening import Evening

from flipper.events import AudioBlock, Frame, Press
from flipper.games.own_cards.middle import Middle
from flipper.rules.birds import Birds
from flipper.rules.cards import BIRDS_DECK
from flipper.simulator.tabletop import Tabletop, TabletopCamera
from flipper.table.commands import ClearTaps, Finish, Overrule, Pick, Tap
from flipper.table.happenings import Awarded, Cue, Flipped
from flipper.ui.own_cards.deck import face_pixels


def any_deck(**settings):
    evening = Evening(real=True, game="any-deck", **settings).start()
    evening.until("flip")
    evening.wait(0.5)
    return evening


def act(evening, *deeds):
    for seat, action in deeds:
        evening.push(Press(evening.t, seat, action))
        evening.wait(0.2)


@pytest.mark.parametrize("before", [True, False])
def test_the_specials_may_be_tapped_before_the_race_or_after_it(before):
    evening, taps = any_deck(stays_quiet=True), (Tap("bean"), Tap("bean"))
    if before:
        evening.do(*taps).wait(2)
    act(evening, (0, "raspberry"), (2, "raspberry"), (2, "raspberry"), (0, "raspberry"))
    if not before:
        evening.wait(6)
        evening.do(*taps)
    evening.until("result", 3)
    assert evening.cards == [0, 0, 1]


def test_a_race_is_ruled_on_once_and_an_old_one_not_at_all():
    evening = any_deck(stays_quiet=True)
    act(evening, (1, "clap"), (0, "clap"))
    evening.do(Tap("fly")).until("result")
    evening.until("flip")
    evening.do(Tap("fly")).until("result")
    assert evening.view.headline == "Nobody got it"
    evening.until("flip")
    act(evening, (0, "slap"))
    evening.wait(15)
    evening.do(Tap("cockroach")).until("result")
    assert evening.cards == [0, 1, 0]


def test_a_late_tap_still_gets_the_photo_finish_with_its_sound():
    evening = any_deck(stays_quiet=True, we_decide=True)
    finish_s = evening.t + 0.5
    for step in range(80):
        evening.push(AudioBlock(evening.t, np.zeros((800, 1), np.float32), 8000))
        evening.tick()
        for seat in (0, 2) if step == 4 else ():
            evening.push(Press(evening.t, seat, "slap"))
    evening.do(Tap("cockroach")).until("photo_finish")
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
    evening = any_deck()
    until_the_call_is(evening, ahead_s)
    act(evening, (1, "clap"))
    evening.wait(1)
    act(evening, (0, "clap"))
    evening.do(Tap("fly")).until("result")
    assert evening.cards == [0, 1, 0]


def test_a_race_that_the_dealer_called_over_is_a_photo_finish():
    evening = any_deck(we_decide=True)
    until_the_call_is(evening, 0.13)
    act(evening, (1, "clap"))
    evening.wait(1)  # seat 1 could have slapped unheard
    act(evening, (0, "clap"), (0, "slap"))
    evening.do(Tap("fly"), Tap("cockroach")).until("photo_finish")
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
