"""The report card's grades and its cure, from takes that are given."""

import pytest

from flipper.events import ACTIONS, HAND_ACTIONS, Forming, Gesture
from flipper.flaws import Flaw
from flipper.profile import Player, Profile
from flipper.warmup import report
from flipper.warmup.measurements import with_shown
from flipper.warmup.seen_takes import SeenTake
from flipper.warmup.takes import CapturedTake, TakeSet

MOUTHS = ("whistle", "raspberry")


def card(*, unseen=(), of=(1,), camera=True, heard=True, shown=ACTIONS, right=0.8, flaws=()):
    """The camera missed the `unseen` actions `of` these seats."""
    players = with_shown(Player("Dad", "red", "lion"), ACTIONS), with_shown(Player("Ivy", "blue", "fox"), shown)
    takes = TakeSet(Profile(players), picture=camera)
    for seat, action in ((seat, action) for seat in (0, 1) for action in ACTIONS):
        seen = SeenTake(action, 0.0)
        if not (seat in of and action in unseen):
            seen.note(
                Gesture(0.1, 0.02, seat, {action: 0.9}) if action in HAND_ACTIONS else Forming(0, 0.02, seat, 0.9)
            )
        takes.keep(CapturedTake(seat, action, 0.0, None, seen if camera else None, heard_as=action if heard else None))
    return report.report_card(ACTIONS, takes, takes.before, right, flaws)


def test_a_good_set_up_has_three_stars_and_no_cure():
    good = card()
    assert (good.stars, good.cure, good.advice) == (3, None, report.ALL_SET)
    assert {grade for _, grade in good.parts} == {"good"}


@pytest.mark.parametrize(
    ("marked", "poor", "cure"),
    [
        (card(unseen=HAND_ACTIONS), {"hands"}, report.HANDS),
        (card(unseen=MOUTHS, of=(0, 1)), {"lips"}, report.LIPS),
        (card(heard=False), {"sounds"}, report.FAINT),
        (card(unseen=ACTIONS, of=(0, 1), heard=False), {"hands", "lips", "sounds"}, report.HANDS),
        (card(flaws=[Flaw.SUPPRESSION, Flaw.SAME_SIDES]), {"sounds"}, report.Cure(Flaw.SUPPRESSION.words)),
    ],
)
def test_it_grades_the_set_up_with_one_cure_and_names_nobody(marked, poor, cure):
    assert {part for part, grade in marked.parts if grade == "poor"} == poor
    assert marked.cure == cure and "Ivy" not in repr(marked) and "Dad" not in repr(marked)


def test_a_skipped_action_is_named_but_not_who_skipped_it():
    assert card(shown=ACTIONS[:3]).advice == "I have not heard everybody's toot. I will ask next time."


def test_a_table_with_no_camera_is_told_to_add_one_only_if_it_needs_one():
    assert card(camera=False).cure is None
    poor = card(camera=False, right=0.2)
    assert (poor.stars, poor.cure, dict(poor.parts)["hands"]) == (1, report.NO_CAMERA, "off")
