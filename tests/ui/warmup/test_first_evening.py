"""The screens between launch and the first flip, worked from across the room."""

from dataclasses import replace

import pygame
import pytest
from support.warmup import heard_family
from support.window import labels, says, tap

from flipper.events import ACTIONS, CLAP, RAISE_HAND, Deed
from flipper.fusion.reliability import record_of
from flipper.people.family_folder import FamilyFolder
from flipper.profile import Profile, spoken_name
from flipper.screenshots.warm_up_tour import answer_screens, type_name
from flipper.sight.view import SeatSight, SightView
from flipper.ui.app import App
from flipper.ui.game.screen import GameScreen
from flipper.ui.launch import open_menu
from flipper.ui.menus.menu import MenuScreen
from flipper.ui.menus.start import StartScreen
from flipper.ui.warmup import flow
from flipper.ui.warmup.guided_race import GuidedRaceScreen
from flipper.ui.warmup.introduction import IntroductionScreen
from flipper.ui.warmup.playing import WarmUpScreen
from flipper.ui.warmup.report import ReportScreen
from flipper.ui.warmup.sitting import SittingScreen
from flipper.warmup.measurements import shown_actions, with_shown
from flipper.warmup.plans import Plan, Turn, missing_actions

STEP_S = 0.08
NAMES = ["Dad", "Jack", "Ivy"]  # as they are on the screen, from left to right


def on(app, kind):
    return lambda: isinstance(app.screen, kind)


def clap(app, family):
    screen = app.screen
    app.run_for(2.5)
    family.do(family.reached_s + 0.4, 0, CLAP)
    app.run_until(lambda: app.screen is not screen, 3, STEP_S)


@pytest.mark.slow
def test_three_players_get_from_launch_to_their_first_flip_with_no_key_but_for_their_names(app):
    app.quit()
    app.runtime.use(family := heard_family(3, rig="mics"))
    app.push(StartScreen(app, lambda: open_menu(app, first_run=True)))
    answer_screens(app, family)
    app.run_until(on(app, SittingScreen), 1)
    for name in NAMES:
        type_name(app, name)
    clap(app, family)
    app.run_until(on(app, ReportScreen), 180, STEP_S)
    clap(app, family)
    race = app.screen
    assert isinstance(race, GuidedRaceScreen)
    app.run_until(lambda: race.verdict, 20, STEP_S)
    assert says(app, "Ivy was first!")
    app.run_until(on(app, MenuScreen), 60, STEP_S)
    clap(app, family)
    game = app.screen
    assert isinstance(game, GameScreen)
    app.run_until(lambda: game.view and game.view.phase == "flip", 40, STEP_S)
    players = FamilyFolder().load().players
    assert [(one.name, one.age) for one in players] == [("Ivy", "little"), ("Jack", "big"), ("Dad", "grown_up")]
    assert all(spoken_name(one) is not None and not missing_actions(one) for one in players)


def test_the_click_of_a_key_is_not_taken_for_a_clap(app):
    app.runtime.use(family := heard_family())
    flow.begin(app, "sitting")
    app.run_for(2)
    type_name(app, "Ivy")
    family.do(family.reached_s + 0.1, 0, CLAP)
    app.run_for(1.5)
    assert isinstance(app.screen, SittingScreen)
    tap(app, pygame.K_RETURN)
    assert isinstance(app.screen, IntroductionScreen)


def test_a_shy_child_is_not_kept_waiting_and_a_fourth_clap_starts_the_count_again(app):
    app.runtime.use(family := heard_family())
    app.push(screen := IntroductionScreen(app, [(0, "name"), (0, "age")], app.pop))
    app.run_until(lambda: screen.step == "age" and screen.listening, 12, STEP_S)
    for index in range(4):
        family.do(family.reached_s + 0.4 + 0.5 * index, 1, CLAP)
    app.run_until(on(app, MenuScreen), 6, STEP_S)
    assert (app.profile.players[0].age, spoken_name(app.profile.players[0])) == ("little", None)


def test_those_who_have_warmed_up_before_are_asked_for_no_name_or_age(app):
    app.runtime.use(heard_family())
    app.evening.players.change(Profile(tuple(with_shown(player, ACTIONS) for player in app.profile.players)))
    flow.begin(app, "sitting")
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
    type_name(app, "Ivy")
    seats = tuple(SeatSight((0, 1), (0.1, 0.1, 0.2, 0.2), hands_in_view=seen) for seen in hands)
    now = app.snapshot
    working = {"has_sound": True, "has_picture": True, "models": replace(now.models, ready=True)}
    app.runtime.snapshot = replace(now, sight=SightView(0, seats, 2), **working)
    assert says(app, words)


@pytest.mark.slow
@pytest.mark.parametrize("how", ["press", "hand"])
def test_one_press_or_raised_hand_repeats_one_players_one_action(app, monkeypatch, how):
    app.runtime.use(family := heard_family(rig="mics"))
    answer_screens(app, family)
    turns = (Turn(0, "slap", 2), Turn(1, "slap", 2), Turn(0, "clap", 2))
    app.push(WarmUpScreen(app, Plan("warm_up", turns, 90, ("slap", "clap"))))
    app.run_until(on(app, ReportScreen), 40, STEP_S)
    app.run_for(1.5)
    assert says(app, "I don't know Seat 2's clap yet.")
    before = len(family.acts)
    if how == "press":
        app.click("Seat 2's clap")
    else:
        monkeypatch.setattr(App, "signals", (RAISE_HAND, CLAP))
        assert says(app, "Seat 2, hold up a hand to try again.")
        app.screen.on_event(Deed(family.reached_s, 1, RAISE_HAND))
    app.run_until(on(app, ReportScreen), 20, STEP_S)
    assert {(act.seat, act.action) for act in list(family.acts)[before:]} == {(1, "clap")}
    assert all(mark.known and mark.stars for mark in app.screen.card.marks.values()) and "Let's play!" in labels(app)
    for player in FamilyFolder().load().players:
        assert shown_actions(player) == {"slap", "clap"}
        assert 0 < record_of(player, "slap").heard.trials <= 2.01  # the earlier takes have not been counted twice
