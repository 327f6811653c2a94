"""A whole Cup, worked from the seats. The family is heard by the real ear, and what the camera sees is scripted."""

from dataclasses import replace

import pytest
from support.warmup import heard_family
from support.window import says

from flipper.engine import Engine
from flipper.events import CLAP, RAISE_HAND, Deed, end_of
from flipper.profile import Profile
from flipper.screenshots.warm_up_tour import answer_screens, type_name
from flipper.sight.view import SeatSight, SightView
from flipper.simulator.cast import BRISK
from flipper.table.races import Races
from flipper.table.view import TableView
from flipper.ui.app import App
from flipper.ui.game.screen import GameScreen
from flipper.ui.menus.menu import MenuScreen
from flipper.ui.warmup import flow

STEP_S = 0.08


class Sofa:
    def __init__(self, app, monkeypatch):
        self.app, self.empty, self._hands = app, set(), []
        self.family = family = heard_family(3, rig="mics")
        app.runtime.use(family)
        answer_screens(app, family)
        answer, push = family.on_read, Engine.push
        family.on_read = lambda: self.view and self.view.phase in ("ready", "paused") or answer()

        def with_hands(engine, item):
            hands, self._hands = self._hands, []
            return push(engine, item) + [Deed(end_of(item), seat, RAISE_HAND) for seat in hands]

        monkeypatch.setattr(Engine, "push", with_hands)
        monkeypatch.setattr(App, "signals", (RAISE_HAND, CLAP))
        monkeypatch.setattr(Races, "sight", property(lambda _: self._sight()))

    @property
    def view(self):
        return view if isinstance(view := self.app.snapshot.view, TableView) else None

    def _sight(self):
        faces = (None if seat in self.empty else (0, 0, 1, 1) for seat in range(self.app.profile.seats))
        return SightView(seats=tuple(SeatSight((0, 1), face) for face in faces))

    def until(self, done, most_s=200):
        self.app.run_until(done, most_s, STEP_S)

    def wait(self, span_s):
        end_s = self.app.clock_s + span_s
        self.until(lambda: self.app.clock_s > end_s)

    def hold_hands(self, *seats):
        self.wait(1.6)
        self._hands = list(seats)
        self.wait(0.2)

    def choose(self, label, hands=(0,)):
        for _ in range(8):
            self.wait(0.2)
            choosing = self.app.screen.controls.choosing
            actions = {option.label: action for action, option in choosing.shown.items()}
            wanted = label if label in actions else "More"
            assert wanted in actions, f"{label} is not among {list(actions)}"
            if not (choosing.marked and choosing.marked.label == wanted):
                self.until(lambda: not self.app.sound.quiet_in_s)
                self.family.do(self.family.reached_s + 1, 0, actions[wanted])
                self.wait(1.8)
            if choosing.marked and choosing.marked.label == wanted:
                self.hold_hands(*(hands if wanted == label else (0,)))
                if wanted == label:
                    return
        pytest.fail(f"{label} could not be chosen")

    def say_wait(self):
        self.until(lambda: self.view.award and self.view.award.how != "shared")
        self._hands = [1]
        self.until(lambda: self.view.phase == "paused", 0.3)

    def finish_game(self):
        self.until(lambda: self.view.over or self.view.phase == "paused")
        assert self.view.over, self.view.headline
        self.choose("The awards")
        self.wait(4)


@pytest.mark.slow
def test_a_family_plays_the_cup_overrules_loses_one_player_and_gains_another_with_no_key_but_for_a_name(
    app, monkeypatch
):
    plain, names = Profile.plain(3), ("Dad", "Jill", "Jack")
    app.evening.players.change(Profile(tuple(replace(p, name=n) for p, n in zip(plain.players, names, strict=True))))
    app.evening.options.choose(durations=replace(BRISK, party_s=32, open_round_s=2), hand_calls=True)
    sofa = Sofa(app, monkeypatch)
    app.push(menu := MenuScreen(app))
    flow.begin(app, "sitting")
    sofa.choose("Warm up!")
    sofa.until(lambda: app.screen is menu or app.screen.controls.choosing.marked and app.screen.age_s > 60)
    if app.screen is not menu:
        sofa.hold_hands(0)
    for label in ("The Cup", "Play", "Start!"):
        sofa.choose(label)

    sofa.say_wait()
    pile, before = sofa.view.disputables[0], [seat.cards for seat in sofa.view.seats]
    taker = (pile.seat + 1) % 3
    assert says(app, "Jill says: Wait!")
    sofa.choose("Last pile")
    sofa.choose(f"Give them to {names[taker]}")
    assert sofa.view.seats[taker].cards == before[taker]
    sofa.hold_hands(2)
    assert sofa.view.seats[taker].cards == before[taker] + pile.cards
    sofa.until(lambda: sofa.view.phase == "paused")
    sofa.choose("Play on")

    sofa.empty = {2}
    sofa.until(lambda: sofa.view.phase == "paused")
    assert says(app, "Has Jack left?")
    left_s = sofa.view.time_left_s
    sofa.choose("Yes, deal their cards to the rest")
    sofa.empty = set()
    assert [seat.player.name for seat in sofa.view.seats] == ["Dad", "Jill"]
    assert sum(seat.cards for seat in sofa.view.seats) + len(sofa.view.middle) == 55
    assert left_s <= sofa.view.time_left_s < 25

    sofa.choose("Players")
    sofa.choose("Add a seat")
    type_name(app, "Gran")
    sofa.family.acts.clear()
    sofa.wait(1.2)
    sofa.choose("Warm up!")
    sofa.until(
        lambda: isinstance(app.screen, GameScreen) or app.screen.controls.choosing.marked and app.screen.age_s > 40
    )
    if not isinstance(app.screen, GameScreen):
        sofa.hold_hands(0)
    sofa.until(lambda: sofa.view)
    assert {act.seat for act in sofa.family.acts} == {2}
    assert sofa.view.seats[2].cards == (55 - len(sofa.view.middle)) // 3
    sofa.choose("Play on")

    for _ in range(2):
        sofa.finish_game()
        sofa.choose("Next game")
        sofa.choose("Start!")
    sofa.finish_game()
    assert len(sofa.view.cup.games) == 3 and "the Cup!" in sofa.view.headline
    assert [seat.player.name for seat in sofa.view.seats] == ["Dad", "Jill", "Gran"]
    sofa.choose("Menu")
    assert app.screen is menu
