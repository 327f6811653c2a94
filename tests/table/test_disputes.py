import numpy as np
import pytest
from support.evening import Evening

from flipper.events import RAISE_HAND, AudioBlock, Deed, Frame, SeatResult
from flipper.settings.settings import Durations
from flipper.table import replay_buffer
from flipper.table.commands import DeviceFault, Overrule, Pause, Pick, Undo
from flipper.table.happenings import Awarded, Corrected, GameOver


@pytest.fixture
def close():
    evening = Evening().start()
    evening.photo_finish(0, 1)
    return evening


def test_the_table_may_pick_the_winner(close):
    assert close.view.photo_finish.seats == (0, 1)
    close.do(Pick(7), Pick(1))
    assert (close.view.award.seat, close.view.award.how) == (1, "picked") and sum(close.cards) == 55


def test_after_five_seconds_those_in_doubt_have_a_slap_off_for_the_same_pile(close):
    pile = 55 - sum(close.cards)
    close.wait(4.8)
    assert close.view.phase == "photo_finish"
    flip = close.win(1)
    assert flip.slap_off and flip.racers == (0, 1) and flip.call_s is None
    assert [card.face for card in flip.cards] in (["cockroach"], ["fly"])
    assert (close.view.award.how, close.view.award.cards) == ("slap_off", pile) and sum(close.cards) == 55


def test_the_pile_never_rides_from_a_photo_finish(close):
    pile = 55 - sum(close.cards)
    close.until("paused")
    close.start().photo_finish(0, 1)
    close.next_race()
    close.do(DeviceFault("Unplugged"), DeviceFault(None))
    assert close.win(0).slap_off and close.view.award.cards == pile


def test_a_claim_that_nobody_disputes_wins_after_time_to_object(close):
    close.wait(4.5)
    close.deed(RAISE_HAND, 1)
    close.wait(2.5)
    assert close.view.photo_finish.claimant == 1 and "Jill" in close.view.hint
    close.wait(1)
    assert (close.view.award.seat, close.view.award.how) == (1, "picked")


@pytest.mark.parametrize(
    "hands",
    [[(0, 0)], [(2, 0), (2, 1)], [(2, 0), (2, 2)], [(0, 1), (2, 0)], [(2, 2)], [(2, None)]],
    ids=["at once", "both claim", "an onlooker objects", "an early hand objects", "not in doubt", "nobody's"],
)
def test_hands_that_settle_nothing_lead_to_the_slap_off(close, hands):
    for wait_s, seat in hands:
        close.wait(wait_s)
        close.deed(RAISE_HAND, seat)
    assert close.next_race().slap_off and not close.seen(Awarded)


def test_a_photo_finish_outlasts_a_pause(close):
    close.do(Pause()).wait(20)
    close.start().until("photo_finish", 3)
    assert close.do(Pick(0)).view.award.seat == 0


def test_dealer_decides_marks_a_close_call():
    evening = Evening(dealer_decides=True, gentle=True).start()
    evening.next_race()
    assert evening.engine.race.dealer_decides and evening.engine.race.gentle
    evening.win(2, close_call=True)
    assert evening.view.award.how == "close_call" and "close call" in evening.view.hint


def test_the_replay_holds_the_very_frames_and_sound_around_the_finish():
    evening = Evening().start()
    evening.next_race(after_s=0)
    frames = []
    for index in range(20):
        frames.append(Frame(evening.t, np.full((4, 4, 3), 10 * index, np.uint8)))
        evening.push(frames[-1])
        evening.push(AudioBlock(evening.t, np.full((800, 2), 0.25, np.float32), 8000))
        evening.tick()
    t = evening.t - 0.6
    evening.photo_finish(0, 2, seats={seat: SeatResult((Deed(t, seat, "clap"),), (), t) for seat in range(3)})
    replay = evening.view.photo_finish.replay
    assert replay.start_s < t < replay.end_s and [mark.seat for mark in replay.marks] == [0, 2]
    nearest = min(frames, key=lambda frame: abs(frame.t - t))
    assert len(replay.stills) >= 8 and np.array_equal(replay.frame_at(t).pixels, nearest.pixels)
    assert (replay.sound.start_s, replay.sound.end_s) == pytest.approx((replay.start_s, replay.end_s), abs=1e-3)
    assert (replay.sound.samples == 0.25).mean() > 0.99


@pytest.mark.fault(29)
@pytest.mark.parametrize("shape", [(720, 1280, 3), (1080, 1920, 3), (2160, 3840, 3)])
def test_the_replay_buffer_is_bounded_and_still_covers_the_last_second(shape):
    pixels, kept = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8), replay_buffer.ReplayBuffer()
    for index in range(301):
        kept.push(Frame(index / 30, pixels))
    assert sum(len(still.jpeg) for still in kept._stills) <= 48_000_000
    assert sum(still.t >= 9 for still in kept.replay([8.5, 10], [], 10, 0).stills) >= 15


def test_a_pause_shows_the_last_three_piles_and_an_earlier_one_can_change_hands():
    evening, piles = Evening().start(), []
    for seat in (2, 0, 1, 2):
        faces = tuple(card.face for card in evening.win(seat).cards)
        piles.insert(0, (seat, evening.view.award.cards, faces))
    evening.do(Pause())
    assert [(pile.seat, pile.cards, pile.faces) for pile in evening.view.disputables] == piles[:3]
    before, disputed = evening.cards, evening.view.disputables[1]
    evening.do(Overrule(0, disputed.number))
    assert evening.cards == [before[0] + disputed.cards, before[1] - disputed.cards, before[2]]
    assert [score.piles for score in evening.view.scoreboard] == [2, 0, 2]
    evening.until("paused")
    assert [(pile.seat, pile.undoable) for pile in evening.view.disputables] == [(2, False), (0, False), (0, False)]
    assert evening.do(Overrule(1, disputed.number)).cards == before


def test_overruling_moves_the_pile_and_the_score_even_in_the_next_race():
    evening = Evening().start()
    assert not evening.view.can_correct
    flip = evening.win(0)
    cards, pile = evening.cards, evening.view.award.cards
    evening.next_race()
    evening.do(Overrule(0), Overrule(9))
    assert not evening.seen(Corrected)
    evening.do(Overrule(2))
    assert evening.cards == [cards[0] - pile, cards[1], cards[2] + pile]
    assert [(score.piles, score.fastest_s) for score in evening.view.scoreboard] == [(0, None), (0, None), (1, None)]
    assert [(fix.number, fix.seat) for fix in evening.seen(Corrected)] == [(flip.number, 2)]
    assert evening.do(Overrule(0)).cards == cards
    evening.win(1)
    assert sum(evening.cards) == 55


def test_undo_puts_the_pile_back_in_the_middle_once():
    evening = Evening().start()
    evening.win(0)
    pile = evening.view.award.cards
    evening.do(Undo(), Undo())
    assert len(evening.view.middle) == pile and len(evening.seen(Corrected)) == 1 and not evening.view.can_correct


def test_overruling_the_last_pile_changes_the_champion():
    evening = Evening(durations=Durations(party_s=0.1)).start()
    evening.win(0)
    evening.until("over")
    evening.do(Overrule(1)).until("over")
    assert [over.champions for over in evening.seen(GameOver)] == [(0,), (1,)]
    assert [score.games for score in evening.view.scoreboard] == [0, 1, 0]
