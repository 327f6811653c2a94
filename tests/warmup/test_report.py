"""The report card's words, from rehearsals that are given."""

import pytest

from flipper.events import ACTIONS, Gesture
from flipper.fusion.reliability import Record, Tally
from flipper.profile import Player, Profile
from flipper.warmup.measurements import Score, with_shown
from flipper.warmup.rehearsal import Rehearsal
from flipper.warmup.report import ALL_SET, report_card
from flipper.warmup.seen_takes import SeenTake
from flipper.warmup.takes import CapturedTake, TakeSet

GOOD, POOR = Score(5, 5), Score(5, 0, 1, 4)


def card(*poor, camera=True, hands_seen=True, heard=1.0, shown=ACTIONS):
    """Ivy's `poor` actions went badly, and all else well."""
    dad, ivy = with_shown(Player("Dad", "red", "lion"), ACTIONS), with_shown(Player("Ivy", "blue", "fox"), shown)
    takes = TakeSet(Profile((dad, ivy)), picture=camera)
    for seat in (0, 1):
        gestures = [Gesture(0.1, 0.02, seat, {"clap": 0.9})] * (hands_seen or seat == 0)
        takes.keep(CapturedTake(seat, "clap", 0.0, None, SeenTake("clap", 0.0, gestures) if camera else None))
    scores = {(seat, action): POOR if seat and action in poor else GOOD for seat in (0, 1) for action in ACTIONS}
    seats = tuple(sum((scores[seat, action] for action in ACTIONS), Score()) for seat in (0, 1))
    rehearsal = Rehearsal(seats, scores, {(1, action): Record(heard=Tally(3 * heard, 3)) for action in poor})
    return report_card(ACTIONS, takes, rehearsal, rehearsal.remembered(takes.before))


def test_a_table_that_is_followed_well_is_all_set():
    good = card()
    assert (good.advice, good.spotted) == (ALL_SET, ("nearly always",) * 2)
    assert {mark.stars for mark in good.marks.values()} == {3} and good.worth_repeating(1) is None


@pytest.mark.parametrize(
    ("marked", "words", "again"),
    [
        (card("slap", "clap", hands_seen=False), "I can't see Ivy's hands. Sit on a cushion!", "clap"),
        (card("slap", "clap"), "Ivy, lift your hands high", "clap"),
        (card("whistle", "raspberry"), "Ivy's lips", "raspberry"),
        (card("whistle", "raspberry", heard=0), "hardly hear Ivy's toot", "raspberry"),
        (card(shown=ACTIONS[:3]), "I don't know Ivy's toot yet.", "raspberry"),
    ],
)
def test_the_weakest_player_gets_one_cure_and_can_try_again(marked, words, again):
    assert words in marked.advice
    assert (marked.worth_repeating(0), marked.worth_repeating(1)) == (None, again)


@pytest.mark.parametrize("poor", [("slap", "clap"), ("whistle", "raspberry"), ACTIONS])
def test_a_table_with_no_camera_hears_nothing_of_one(poor):
    advice = card(*poor, camera=False).advice
    assert "microphone" in advice and "camera" not in advice and "see" not in advice
