"""A slow, clumsy child and her brisk father, from the real warm-up's screens to the piles of a real game."""

import pytest
from support.warmup import heard_family
from support.window import says

from flipper.events import ACTIONS
from flipper.people.family_folder import FamilyFolder
from flipper.runtime.commands import BeginGame
from flipper.settings.settings import Settings
from flipper.table.commands import Start
from flipper.table.happenings import Awarded
from flipper.ui.warmup.playing import WarmUpScreen
from flipper.ui.warmup.report import ReportScreen
from flipper.warmup.measurements import shown_actions
from flipper.warmup.plans import catch_up_plan

CHILD, FATHER = 0, 1
LATE_S = 4.5
# What she does, by action, before she gets it right. She never manages a whistle.
MISSES = {"slap": [[], ["whistle"]], "clap": [[], ["clap", "clap"]], "raspberry": [["clap"]]}


def warm_up(app, family):
    """Gives what the screen told her."""
    app.push(screen := WarmUpScreen(app, catch_up_plan(app.profile)))
    misses, told, was_open = {action: list(acts) for action, acts in MISSES.items()}, set(), False
    while app.screen is screen:
        assert app.clock_s < 300
        app.step(0.08, draw=False)
        turn, is_open = screen.view.turn, screen.view.phase == "go"
        if is_open and not was_open and turn.seat == FATHER:
            family.do(family.reached_s + 0.5, FATHER, turn.action)
        elif is_open and not was_open:
            acts = ["tweet"] if turn.stand_in else [] if turn.action == "whistle" else [turn.action]
            for index, act in enumerate(misses[turn.action].pop(0) if misses.get(turn.action) else acts):
                family.do(family.reached_s + LATE_S + 0.2 * index, CHILD, act)
        if is_open != was_open and app.screen is screen:
            told |= {
                words for words in ("waiting for you", "That was a", "two at once", "No whistle?") if says(app, words)
            }
        was_open = is_open
    assert not any(misses.values())
    return told


def actions_won_by_the_child(app, family, profile):
    """Her father races too, but starts when she has finished."""
    runtime, won, needs = app.runtime.inner, set(), {}
    runtime.obey(BeginGame(profile, Settings(), seed=3))
    runtime.turn(family.reached_s)
    runtime.obey(Start())
    while won != set(ACTIONS) and (view := runtime.activity.view).phase != "over":
        flip = view.flip
        if view.phase == "flip" and flip.needs and family.reached_s >= flip.reveal_s and flip.number not in needs:
            needs[flip.number] = flip.needs
            turns = [(seat, need) for seat in (CHILD, FATHER) for need in flip.needs]
            for index, (seat, need) in enumerate(turns):
                family.do(family.reached_s + 0.9 + 0.6 * index, seat, need)
        runtime.turn(family.reached_s)
        for award in (event for _, event in runtime.take_events() if isinstance(event, Awarded)):
            assert award.seat == CHILD
            won |= set(needs[award.number]) if award.how == "first" else set()
        assert family.reached_s < 900
    return won


@pytest.mark.slow
def test_a_slow_clumsy_child_ends_with_all_four_actions_known_and_wins_a_pile_by_each(app):
    app.runtime.use(family := heard_family(rig="stereo"))
    assert warm_up(app, family) == {"waiting for you", "That was a", "two at once", "No whistle?"}
    assert isinstance(app.screen, ReportScreen) and app.clock_s > 80
    saved = FamilyFolder().load()
    assert all(shown_actions(player) == set(ACTIONS) for player in saved.players)
    assert [list(player.stand_ins) for player in saved.players] == [["whistle"], []]
    family.stand_ins[CHILD, "whistle"] = "tweet"
    assert actions_won_by_the_child(app, family, saved) == set(ACTIONS)
