"""The screens between launch and the first flip, worked from across the room."""

from dataclasses import replace

import pygame
import pytest
from support.warmup import heard_family
from support.window import labels, says, tap

from flipper.events import ACTIONS, CALLS, CLAP, SLAP
from flipper.people.family_folder import FamilyFolder
from flipper.profile import Profile, spoken_name
from flipper.screenshots.warm_up_tour import answer_screens, type_name
from flipper.sight.view import SeatSight, SightView
from flipper.ui.dialogs.question import QuestionScreen
from flipper.ui.game.screen import GameScreen
from flipper.ui.launch import open_menu
from flipper.ui.menus.menu import MenuScreen
from flipper.ui.menus.start import StartScreen
from flipper.ui.warmup import flow
from flipper.ui.warmup.names import NamesScreen
from flipper.ui.warmup.playing import WarmUpScreen
from flipper.ui.warmup.sitting import SittingScreen
from flipper.warmup.measurements import with_shown
from flipper.warmup.plans import missing_actions

STEP_S = 0.08
AGES = {"Dad": "grown_up", "Jack": "big", "Ivy": "little"}  # as they are on the screen, from left to right


def on(app, kind):
    return lambda: isinstance(app.screen, kind)


def go_on_by_ear(app, family):
    """A clap marks the usual option, and a slap takes it."""
    screen = app.screen
    app.run_for(2)
    family.do(family.reached_s + 0.4, 0, CLAP)
    family.do(family.reached_s + 2.0, 0, SLAP)
    app.run_until(lambda: app.screen is not screen, 5, STEP_S)


def launch(app, *, first_run):
    app.quit()
    app.runtime.use(family := heard_family(3, rig="mics"))
    app.evening.players.load()
    app.push(StartScreen(app, lambda: open_menu(app, first_run=first_run)))
    answer_screens(app, family)
    app.run_until(on(app, SittingScreen), 1)
    return family


@pytest.mark.slow
def test_three_players_get_from_launch_into_their_game_with_no_key_but_for_names_and_next_time_with_one_clap_each(app):
    family = launch(app, first_run=True)
    for name, age in AGES.items():
        type_name(app, name, age)
    go_on_by_ear(app, family)
    app.run_until(on(app, QuestionScreen), 90, STEP_S)
    assert says(app, "head start")
    app.run_until(lambda: not app.sound.busy)
    go_on_by_ear(app, family)
    assert isinstance(app.screen, GameScreen)
    players = FamilyFolder().load().players
    assert {one.name: one.age for one in players} == AGES and players[0].name == "Ivy"
    assert all(spoken_name(one) is not None and not missing_actions(one) for one in players)

    app.evening.options.change(rules_heard=frozenset({"rules_birds"}))
    family = launch(app, first_run=False)
    go_on_by_ear(app, family)
    family.acts.clear()
    app.run_until(on(app, GameScreen), 8, STEP_S)
    assert [(act.seat, act.action) for act in family.acts] == [(2, CLAP), (1, CLAP), (0, CLAP)]
    app.run_until(lambda: app.screen.view and app.screen.view.phase == "dealing", 0.5)


@pytest.mark.slow
def test_teaching_the_calls_goes_on_into_flip_flap_flop(app):
    app.runtime.use(family := heard_family(4, rig="mics"))
    app.evening.players.change(Profile.plain(4))
    answer_screens(app, family)
    app.click("Flip Flap Flop")
    app.click("Play")
    app.run_until(on(app, GameScreen), 35, STEP_S)
    assert sorted(act.action for act in family.acts) == sorted(CALLS * 4)
    app.run_until(lambda: app.screen.view)
    assert (app.screen.view.settings.game, app.screen.view.settings.hand_calls) == ("flip-flap-flop", False)


def test_whoever_types_the_names_sets_the_ages_and_no_clap_does(app):
    app.runtime.use(family := heard_family())
    flow.begin(app, "sitting")
    type_name(app, "Jack")
    assert says(app, "How old is Jack?")
    family.do(family.reached_s + 2, 1, CLAP)
    app.run_for(6)
    type_name(app, "Ivy", "little")
    assert [(one.name, one.age) for one in app.profile.players] == [("Ivy", "little"), ("Jack", None)]
    tap(app, pygame.K_RETURN)
    assert isinstance(app.screen, NamesScreen)


def test_a_shy_child_is_not_kept_waiting(app):
    app.runtime.use(heard_family())
    app.push(NamesScreen(app, [0], app.pop))
    app.run_until(on(app, MenuScreen), 11, STEP_S)
    assert spoken_name(app.profile.players[0]) is None


@pytest.mark.parametrize(("chatters", "kept"), [(1, True), (3, False)])
def test_a_name_that_is_talked_over_is_asked_for_again_but_only_three_times(app, chatters, kept):
    app.runtime.use(family := heard_family())
    app.push(screen := NamesScreen(app, [0], app.pop))
    asked = []
    while app.screen is screen:
        app.run_until(lambda: screen.listening, by_s=STEP_S)
        assert says(app, "Somebody was talking") == bool(asked)
        asked.append(screen.listens_from_s)
        family.do(family.reached_s + 0.4, 0, "ivy", 0.5)
        if len(asked) <= chatters:
            family.do(family.reached_s + 0.5, 1, "she is called ivy", 1.7)
        app.run_until(lambda: app.screen is not screen or screen.listens_from_s != asked[-1], 5, STEP_S)
    assert len(asked) == min(3, chatters + 1) and (spoken_name(app.profile.players[0]) is not None) == kept


def test_the_arrangement_that_is_chosen_is_remembered_and_changes_the_advice(app):
    app.evening.options.load()
    flow.begin(app, "sitting")
    app.click("Where to sit")
    assert labels(app) == ["Along a table", "Round a table's end", "On the sofa"] and says(app, "television")
    app.click("On the sofa")
    app.evening.options.load()
    now = app.snapshot
    seats = (SeatSight((0, 1), (0.1, 0.1, 0.2, 0.2), hands_in_view=False),) * 2
    working = {"has_sound": True, "has_picture": True, "models": replace(now.models, ready=True)}
    app.runtime.snapshot = replace(now, sight=SightView(0, seats, 2), **working)
    assert says(app, "down to the coffee table")


def test_those_who_have_warmed_up_before_are_asked_for_no_name_or_age(app):
    app.runtime.use(heard_family())
    app.evening.players.change(Profile(tuple(with_shown(player, ACTIONS) for player in app.profile.players)))
    flow.begin_evening(app, None)
    app.click("Quick check")
    assert isinstance(app.screen, WarmUpScreen)


@pytest.mark.parametrize(
    ("hands", "words"),
    [
        ((True, True), "I can see everybody's face and hands!"),
        ((True, False), "I can't see Ivy's hands. Sit on a cushion!"),
        ((False, False), "tilt the camera down"),
        ((True, None), "with faces and hands in the picture"),
    ],
)
def test_sitting_down_checks_hands_as_well_as_faces(app, hands, words):
    flow.begin(app, "sitting")
    type_name(app, "Ivy", "little")
    seats = tuple(SeatSight((0, 1), (0.1, 0.1, 0.2, 0.2), hands_in_view=seen) for seen in hands)
    now = app.snapshot
    working = {"has_sound": True, "has_picture": True, "models": replace(now.models, ready=True)}
    app.runtime.snapshot = replace(now, sight=SightView(0, seats, 2), **working)
    assert says(app, words)


@pytest.mark.parametrize("press", [pygame.K_RETURN, pygame.K_F5], ids=["a gamepad's A", "a remote's start"])
def test_a_gamepad_or_a_remote_passes_every_screen_of_a_first_evening(app, press):
    app.runtime.use(heard_family())
    flow.begin_evening(app, None)
    app.screen.ask_where_to_sit()
    passed = []
    while not isinstance(screen := app.screen, MenuScreen):
        passed.append(type(screen).__name__)
        app.run_for(0.2)
        if app.screen.controls.focused is None:
            tap(app, pygame.K_PAGEDOWN)
        tap(app, press)
        app.run_for(0.2)
        assert len(passed) < 9
    assert passed == ["ArrangementScreen", "SittingScreen", "NamesScreen", "NamesScreen", "WarmUpScreen"]
