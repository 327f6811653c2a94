from dataclasses import replace

import pygame
from support.window import tap, written

from flipper.events import HAND_ACTIONS, Deed
from flipper.runtime.headless import warm_up
from flipper.screenshots.director import Director
from flipper.settings.settings import Settings
from flipper.simulator.cast import Demo
from flipper.simulator.family import Family
from flipper.ui.own_cards.time_line import firsts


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
