from contextlib import closing
from dataclasses import replace

import pygame
import pytest
from support.window import says, tap, written

from flipper.events import HAND_ACTIONS, RAISE_HAND, Deed
from flipper.runtime.headless import warm_up
from flipper.screenshots.director import Director
from flipper.screenshots.stepping import SteppedApp
from flipper.settings.settings import Settings
from flipper.sight.models import fetch_models
from flipper.simulator.acts import GATHER, SQUARE, TOSS
from flipper.simulator.cast import Demo
from flipper.simulator.family import Family
from flipper.ui.own_cards.time_line import firsts


def flip(app, family, *deeds):
    """Each deed is (seconds after the cards land, seat, action)."""
    landed_s = family.reached_s + 0.6
    for seat in range(family.seats):
        family.do(landed_s - 0.07 * seat, seat, TOSS)
    for after_s, seat, action in deeds:
        family.do(landed_s + after_s, seat, action)
    app.run_for(2)


def choose(app, family, mark=None):
    app.run_until(lambda: app.runtime.now_s > app.screen.view.cue.end_s)
    if mark:
        family.do(family.reached_s + 0.8, 0, mark)
    family.do(family.reached_s + 0.5 + bool(mark), 1, RAISE_HAND)
    app.run_for(3.8)


@pytest.mark.slow
def test_a_family_plays_a_whole_game_by_sight_and_sound_with_no_key_after_the_start():
    with closing(SteppedApp((1024, 600), fetch_models())) as app:
        family = Family(2, seed=4, fps=30)
        director, captions = Director(app, 2, Settings("any-deck"), family), []
        for label in ("Play", "Play", "Start!"):
            app.click(label)
        director.wait(lambda view: view.phase == "flip")
        for deeds in (
            [(0.6, 0, "slap"), (0.7, 1, "clap"), (1.05, 1, "slap"), (1.2, 0, "clap")],
            [(0.6, 0, "clap"), (0.8, 1, "clap"), (1.04, 1, "clap")],
        ):
            flip(app, family)
            flip(app, family, *deeds)
            app.run_until(lambda: director.view.award, 1.2)
            family.do(family.reached_s + 0.8, director.view.award.seat, GATHER)
            family.do(family.reached_s + 2.2, director.view.award.seat, SQUARE)
            app.run_for(0.9)
            captions.append(app.caption)
            app.run_for(2)
        assert captions == ["Clap and slap: Jill!", "Clap: Dad!"]

        flip(app, family, (0.6, 0, "clap"), (0.72, 1, "clap"), (1.08, 1, "slap"))
        app.run_until(lambda: director.view.readings, 1.2)
        assert says(app, "Which cards were they?")
        choose(app, family, "slap")
        assert [seat.cards for seat in director.view.seats] == [1, 2]
        director.wait(lambda view: view.phase == "flip", 0.5)
        choose(app, family)
        assert director.view.phase == "paused"
        choose(app, family, "slap")
        assert director.view.over.champions == (1,)


def test_the_specials_are_entered_after_the_race(app):
    director = Director(app, 3, Settings(stays_quiet=True))
    app.click("Your own cards")
    app.click("Play")
    app.click("Play")
    tap(app, pygame.K_RETURN)
    director.wait(lambda view: view.phase == "flip", 0.3)
    for seat, action in ((0, "clap"), (1, "slap"), (1, "clap"), (0, "slap")):
        director.press(seat, action)
        app.run_for(0.15)
    assert {"First clap: Dad", "First slap: Jill"} <= {text for text, _ in written(app)}
    app.click("Fly")
    tap(app, pygame.K_1)
    director.wait(lambda view: view.award)
    assert [seat.cards for seat in director.view.seats] == [0, 1, 0]
    director.wait(lambda view: view.phase == "flip", 0.1)
    app.click("End the game")
    director.wait(lambda view: view.over)
    assert director.view.over.champions == (1,)


def test_cards_tossed_on_the_table_are_not_slaps(app):
    demo = Demo("flip-flap-flop", sight=False)
    plan = replace(demo.plan, turns=tuple(turn for turn in demo.plan.turns if turn.action in HAND_ACTIONS))
    warmed_up = warm_up(demo.profile, plan, Family(3, size=None), None)
    family = Family(3, size=None)
    director = Director(app, 3, Settings("any-deck", stays_quiet=True), family)
    app.evening.players.change(warmed_up)
    app.click("Play")
    app.click("Play")
    tap(app, pygame.K_RETURN)
    director.wait(lambda view: view.phase == "flip", 0.3)
    for turn in range(9):
        family.do(family.reached_s + 0.5 + turn // 3 + 0.07 * (turn % 3), turn % 3, "toss")
    family.do(family.reached_s + 3.5, 1, "slap")
    app.run_for(4.2)
    assert [deed.action for deed in director.view.own.deeds] == ["slap"]


def test_the_first_to_act_is_named_only_when_the_order_is_plain():
    deeds = [Deed(1.0, 0, "clap"), Deed(1.01, 1, "clap"), Deed(1.2, 2, "slap"), Deed(1.3, 0, "slap")]
    assert firsts(deeds) == {"clap": None, "slap": 2}
