import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from support.evening import Evening

from flipper.events import RAISE_HAND, AudioBlock, Deed, Frame, SeatResult
from flipper.orientation import Orientation
from flipper.settings.settings import Durations
from flipper.table import replay_buffer
from flipper.table.commands import DeviceFault, Overrule, Pause, Pick, Undo
from flipper.table.happenings import Awarded, Corrected, GameOver
from flipper.ui.game.slow_motion import frame_at


@pytest.fixture
def close():
    evening = Evening().start()
    evening.photo_finish(0, 1)
    return evening


def test_those_in_doubt_go_straight_to_a_slap_off_for_the_same_pile_while_the_partys_clock_stops(close):
    pile, began_s, left_s = 55 - sum(close.cards), close.t, close.view.time_left_s
    close.do(Pick(0))
    flip = close.next_race()
    assert close.view.photo_finish.seats == (0, 1) and close.view.time_left_s == left_s
    close.win(1)
    assert flip.slap_off and flip.racers == (0, 1) and flip.call_s is None and close.t - began_s < 4.5
    assert [card.face for card in flip.cards] in (["cockroach"], ["fly"])
    assert (close.view.award.how, close.view.award.cards) == ("slap_off", pile) and sum(close.cards) == 55
    close.wait(1)
    assert close.view.photo_finish is None and close.view.time_left_s < left_s


def test_the_pile_never_rides_from_a_photo_finish(close):
    pile = 55 - sum(close.cards)
    close.until("paused")
    close.start().next_race()
    close.do(DeviceFault("Unplugged"), DeviceFault(None))
    assert close.win(0).slap_off and close.view.award.cards == pile


def test_a_slap_off_that_is_too_close_as_well_shares_the_pile(close):
    before = close.cards
    close.photo_finish(0, 1)
    gains = [now - then for now, then in zip(close.cards, before, strict=True)]
    assert sum(close.cards) == 55 and gains[2] == 0 and abs(gains[0] - gains[1]) <= 1
    assert [(award.seat, award.cards, award.how) for award in close.seen(Awarded)] == [
        (seat, gains[seat], "shared") for seat in (0, 1)
    ]
    assert close.view.headline == "Jill and Jack share the pile"


@pytest.mark.parametrize(("piles_since", "restarted"), [(0, False), (1, False), (0, True), (1, True)])
def test_a_shared_pile_can_be_given_to_one_of_those_who_shared_it(close, piles_since, restarted):
    close.photo_finish(0, 1)
    jack, jill = close.seen(Awarded)
    for _ in range(piles_since):
        close.win(2)
    evening = close.resumed() if restarted else close.do(Pause())
    before = evening.cards
    evening.do(Overrule(0, jack.number))
    assert evening.cards == [before[0] + jill.cards, before[1] - jill.cards, before[2]]
    assert [score.piles for score in evening.view.scoreboard] == [1, 0, piles_since]


def test_a_held_hand_at_a_photo_finish_claims_nothing_and_the_slap_off_outlasts_its_pause(close):
    close.deed(RAISE_HAND, 1)
    assert close.view.phase == "paused"
    close.wait(20)
    assert close.start().next_race().slap_off and not close.seen(Awarded)


def test_a_correction_ends_a_dispute_and_starts_the_clock_again():
    evening = Evening().start()
    evening.win(0)
    evening.photo_finish(0, 1)
    left_s = evening.do(Undo()).view.time_left_s
    assert not evening.next_race().slap_off and evening.view.photo_finish is None and evening.view.time_left_s < left_s


def test_under_we_decide_the_photo_finish_waits_for_a_pick():
    evening = Evening(we_decide=True).start()
    evening.photo_finish(0, 1)
    evening.wait(60)
    evening.do(Pause()).start().until("photo_finish", 3)
    evening.do(Pick(7), Pick(1))
    assert (evening.view.award.seat, evening.view.award.how) == (1, "picked") and sum(evening.cards) == 55
    evening.photo_finish(0, 1)
    assert evening.do(Pick(None)).next_race().slap_off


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
    assert len(replay.stills) >= 8 and np.array_equal(frame_at(replay, t).pixels, nearest.pixels)
    assert (replay.sound.start_s, replay.sound.end_s) == pytest.approx((replay.start_s, replay.end_s), abs=1e-3)
    assert (replay.sound.samples == 0.25).mean() > 0.99


@pytest.mark.fault(41)
@pytest.mark.fault(44)
def test_the_replay_has_a_late_cameras_pictures_of_the_finish_the_right_way_up():
    evening = Evening().start().show({}, {}, {})
    evening.engine.camera_lag_s = 1.5
    evening.engine.eye.view = replace(evening.engine.eye.view, orientation=Orientation(flip_top=True))
    evening.next_race(after_s=0.6)
    t, pixels = evening.t, np.zeros((16, 16, 3), np.uint8)
    pixels[8:] = 200
    while evening.t < t + 2.1:
        evening.push(Frame(evening.t, pixels if abs(evening.t - 1.5 - t) < 0.05 else 0 * pixels))
        evening.tick()
    evening.photo_finish(0, 2, seats={seat: SeatResult((Deed(t, seat, "clap"),), (), t) for seat in range(3)})
    replay = evening.view.photo_finish.replay
    assert replay.stills[0].t < t - 0.3 and replay.stills[-1].t > t + 0.2
    assert frame_at(replay, t).pixels[0, 0, 0] > 150


@pytest.mark.fault(29)
@pytest.mark.parametrize("shape", [(720, 1280, 3), (1080, 1920, 3), (2160, 3840, 3)])
def test_the_replay_buffer_is_bounded_and_still_covers_the_last_second(shape):
    pixels, kept = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8), replay_buffer.ReplayBuffer()
    tracemalloc.start()
    for index in range(301):
        kept.push(Frame(index / 30, pixels.copy()))
    stills = kept.replay([8.5, 10], [], 10, 0).stills
    held_bytes, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held_bytes <= 48_000_000
    assert sum(still.t >= 9 for still in stills) >= 15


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
