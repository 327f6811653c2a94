"""The dealer holds its call for a table that is not ready."""

import pytest
from support.evening import Evening

from flipper.table.happenings import Cue, Flipped
from flipper.voice.timing import CALL_S, SPEAKER_LATE_S


def first_flip(*seats, ready_after_s=9.0, **settings):
    """The flip, the evening, and all whom the dealer said that it was waiting for."""
    evening, named = Evening(step_s=0.05, **settings).show(*seats).start(), {}
    while not evening.view.flip:
        named |= evening.view.unready
        if evening.t > ready_after_s:
            evening.show({}, {}, {})
        evening.tick()
    return evening.view.flip, evening, named


@pytest.mark.parametrize("why", ["turned_away", "pursed"])
def test_the_call_waits_up_to_a_second_and_a_half_and_the_dealer_says_for_whom(why):
    usual, _, nobody = first_flip({}, {}, {})
    held, evening, named = first_flip({}, {"unready": why}, {})
    assert held.call_s - usual.call_s == pytest.approx(1.5) and (nobody, named) == ({}, {1: why})
    assert [cue.seats for cue in evening.seen(Cue) if cue.line == "ready"] == [(1,)]
    assert not evening.view.unready


def test_the_call_comes_as_soon_as_they_are_ready():
    usual, _, _ = first_flip({}, {}, {})
    held, _, _ = first_flip({"unready": "pursed"}, {}, {}, ready_after_s=2.2)
    assert 0.1 < held.call_s - usual.call_s < 0.5


def test_the_wait_is_the_same_whatever_the_cards_and_the_random_wait_follows_the_call():
    flips = [first_flip({}, {"unready": "pursed"}, {}, seed=seed)[0] for seed in range(20)]
    assert {bool(flip.needs) for flip in flips} == {True, False} and len({flip.call_s for flip in flips}) == 1
    waits_s = [flip.reveal_s - flip.call_s - CALL_S - SPEAKER_LATE_S for flip in flips]
    assert 0.55 <= min(waits_s) < max(waits_s) - 0.4 and max(waits_s) <= 1.3


@pytest.mark.parametrize("settings", [{"hands_only": True}, {"game": "flip-flap-flop"}])
def test_pursed_lips_hold_up_no_game_without_whistles(settings):
    assert first_flip({"unready": "pursed"}, {}, {}, **settings)[2] == {}


def test_a_player_who_never_looks_ready_does_not_slow_the_whole_game():
    evening, held = Evening().show({}, {"unready": "turned_away"}, {}).start(), set()
    while len(evening.seen(Flipped)) < 8:
        held |= {len(evening.seen(Flipped))} if evening.view.unready else set()
        if evening.racing and evening.t > evening.view.flip.reveal_s + 0.6:
            evening.win(0)
        evening.tick()
    assert held == {0, 1}
