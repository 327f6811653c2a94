"""Moves a game on to the moment that a screenshot wants."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from flipper.events import Press
from flipper.profile import Age, Profile
from flipper.screenshots.stepping import SteppedApp
from flipper.settings.settings import Settings
from flipper.simulator.family import Family
from flipper.table.commands import Command, Start
from flipper.table.view import FlipView, TableView
from flipper.ui.game.screen import GameScreen
from flipper.ui.menus.menu import MenuScreen

NAMES = ("Dad", "Jill", "Jack", "Zoë", "Ελένη", "Женя")
MOST_WAIT_S = 300


class Director:
    """Seats a simulated family at the menu, and stages the moments that a game might never reach by chance."""

    def __init__(self, app: SteppedApp, seats: int, settings: Settings, family: Family | None = None) -> None:
        self.app, self.family = app, family
        plain = Profile.plain(seats)
        players = tuple(replace(player, name=name) for player, name in zip(plain.players, NAMES, strict=False))
        app.evening.players.change(replace(plain, players=players))
        app.evening.options.change(settings=settings)
        app.runtime.use(family)
        app.push(MenuScreen(app))
        app.run_for(0.3)

    @property
    def view(self) -> TableView:
        screen = self.app.screen
        assert isinstance(screen, GameScreen) and screen.view
        return screen.view

    def set_ages(self, *ages: Age) -> None:
        profile = self.app.profile
        players = (replace(player, age=age) for player, age in zip(profile.players, ages, strict=True))
        self.app.evening.players.change(replace(profile, players=tuple(players)))

    def stage(self, **changes: Any) -> None:
        """Changes the view on show, until the next step."""
        screen = self.app.screen
        assert isinstance(screen, GameScreen)
        screen.view = replace(self.view, **changes)

    def send(self, command: Command) -> None:
        self.app.runtime.send(command)

    def wait(self, done: Callable[[TableView], object], then_s: float = 0) -> None:
        """Plays on through any pause that the family's silence brings."""

        def reached() -> bool:
            if self.view.phase == "paused" and self.view.pause == "unanswered":
                self.send(Start())
            return bool(done(self.view))

        self.app.run_until(reached, MOST_WAIT_S)
        self.app.run_for(then_s)

    def next_race(self) -> FlipView:
        """Returns just after its reveal."""
        self.wait(lambda view: view.phase == "flip" and view.flip and view.flip.reveal_s > self.app.runtime.now_s)
        self.wait(lambda view: view.flip and view.flip.needs and 0 <= self.app.runtime.now_s - view.flip.reveal_s < 0.1)
        assert self.view.flip
        return self.view.flip

    def press(self, seat: int, *actions: str) -> None:
        for action in actions:
            self.app.runtime.send(Press(self.app.runtime.now_s, seat, action))
            self.app.run_for(0.2 if len(actions) > 1 else 0)

    def tie(self, *seats: int) -> None:
        """The next race is a dead heat, by keys."""
        flip = self.next_race()
        self.app.run_for(0.5)
        for action in flip.needs:
            for seat in seats:
                self.press(seat, action)
            self.app.run_for(0.2)
        self.wait(lambda view: view.phase != "flip")

    def win(self, seat: int) -> None:
        """The next race, by keys."""
        flip = self.next_race()
        self.app.run_for(0.5)
        self.press(seat, *flip.needs)
        self.wait(lambda view: view.phase != "flip")
