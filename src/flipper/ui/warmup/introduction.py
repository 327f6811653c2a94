"""A newcomer says their name, and says by clapping whether they are little, big or grown-up."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

import pygame

from flipper.events import HAND_ACTIONS, RAISE_HAND, Deed
from flipper.people import seating
from flipper.profile import AGES, Age, Player, with_spoken_name
from flipper.ui.app import SURE_SIGNAL, App
from flipper.ui.art import palette
from flipper.ui.warmup import common
from flipper.ui.widgets import motion
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import colour_of
from flipper.ui.widgets.controls import Page
from flipper.warmup.measurements import shown_actions
from flipper.warmup.spoken_names import NameListener

Step = Literal["name", "age"]

AGE_WORDS: dict[Age, str] = {"little": "Little", "big": "Big", "grown_up": "Grown-up"}
_YEARS: dict[Age, str] = {"little": "7 or under", "big": "8 or over", "grown_up": ""}
_CLAPS = ("Clap once", "Clap twice", "Clap 3 times")
_FIGURES = (("mouse", 0.55), ("fox", 0.78), ("elephant", 1.0))  # each with its size

HEADLINE = Box(60, 40, 1480, 110)
STAGE = Box(60, 170, 1480, 620)
BUTTONS = Box(60, 812, 1480, 70)
SHY_S = 8.0  # a player who says nothing for this long is called by their animal
COUNTED_AFTER_S = 2.2  # from the last clap until the count is taken
SETTLING_S = 0.8  # the last clap of the screen before is no answer


def steps_for_newcomers(players: Sequence[Player], *, can_hear: bool) -> list[tuple[int, Step]]:
    """From left to right on the screen. Whoever has had a warm-up was promised no more than a short check."""
    new = [seat for seat, player in enumerate(players) if player.age is None and not shown_actions(player)]
    steps: tuple[Step, ...] = ("name", "age") if can_hear else ("age",)
    return [(seat, step) for seat in new[::-1] for step in steps]


class IntroductionScreen(common.SensingScreen):
    """Goes through `steps`, and then calls `then`."""

    listen_for = HAND_ACTIONS
    takes_signals = False
    caption_box = None

    def __init__(self, app: App, steps: Sequence[tuple[int, Step]], then: Callable[[], object]) -> None:
        super().__init__(app)
        self._steps, self._then = list(steps), then
        self._index = self._claps = 0
        self._clapped_s = self.listens_from_s = 0.0  # on the source's clock
        self._names = NameListener()

    @property
    def seat(self) -> int:
        return self._steps[self._index][0]

    @property
    def step(self) -> Step:
        return self._steps[self._index][1]

    @property
    def listening(self) -> bool:
        """False while the dealer is still asking."""
        return self.app.runtime.now_s >= self.listens_from_s

    @property
    def _player(self) -> Player:
        return self.app.profile.players[self.seat]

    def enter(self) -> None:
        super().enter()
        self._ask(self._index)

    def on_event(self, event: object) -> None:
        if not isinstance(event, Deed) or self.step != "age" or event.confidence < SURE_SIGNAL:
            return
        if event.action in HAND_ACTIONS and event.t >= self.listens_from_s:
            self._claps, self._clapped_s = self._claps % len(AGES) + 1, event.t
        elif event.action == RAISE_HAND and event.seat == self.seat and self._named_just_now and not self._claps:
            self._ask(self._index - 1)

    def update(self) -> None:
        super().update()
        now_s = self.app.runtime.now_s
        if sound := self.app.snapshot.sound:
            self._names.note(sound)
        if self.step == "age":
            if self._claps and now_s > self._clapped_s + COUNTED_AFTER_S:
                self._choose(AGES[self._claps - 1])
        elif (said := self._names.name(self.listens_from_s)) is not None:
            self._keep(with_spoken_name(self._player, said))
        elif now_s > self.listens_from_s + SHY_S:
            self._next()

    def draw(self, page: Page) -> None:
        again, skip = BUTTONS.centred_row(2, 640, 30)
        if self.step == "name":
            self._draw_name(page)
        else:
            self._draw_ages(page)
        if self._named_just_now:
            icon = "raised_hand" if RAISE_HAND in page.signals else None
            page.button("Say my name again", again, partial(self._ask, self._index - 1), icon=icon)
        page.button("Skip", skip if self._named_just_now else BUTTONS.centred_row(1, 400)[0], self._next)

    def _draw_name(self, page: Page) -> None:
        who = "You there" if seating.is_unnamed(self._player) else self._player.name
        page.text(f"{who}, say your name!", HEADLINE, 84, palette.ACCENT)
        player, rest = STAGE.inset(140, 10).columns(2, 60)
        common.draw_player(page, self.app, self.seat, player)
        microphone, words, level = rest.rows((5, 2.2, 1), 16)
        page.icon("microphone", microphone.inset(20).moved(0, 8 * motion.bob(self.age_s, 0.8) * self.listening))
        page.text("Then I can call you by it when you win.", words, 48)
        common.draw_level(page, self.app, level)

    def _draw_ages(self, page: Page) -> None:
        page.text(f"{self._player.name}: little, big or grown-up?", HEADLINE, 84, palette.ACCENT)
        for index, (age, tile) in enumerate(zip(AGES, STAGE.columns(len(AGES), 36), strict=True)):
            chosen = index == self._claps - 1
            page.area(AGE_WORDS[age], tile, partial(self._choose, age), pygame.K_1 + index)
            page.panel(
                tile, palette.PAPER if chosen else palette.PANEL, 28, colour_of(self._player) if chosen else None
            )
            ink = palette.INK if chosen else palette.PAPER
            picture, word, years, hands, claps, wait = tile.inset(20, 14).rows((230, 90, 50, 110, 70, 22), 4)
            figure, size = _FIGURES[index]
            page.figure(figure, picture._replace(y=picture.bottom - picture.h * size, h=picture.h * size))
            page.text(AGE_WORDS[age], word, 72, ink)
            page.text(_YEARS[age], years, 40, ink)
            for box in hands.centred_row(index + 1, 110, 10):
                page.icon("clap", box.fit(1))
            page.text(_CLAPS[index], claps, 52, ink)
            if chosen:
                page.meter(wait, (self.app.runtime.now_s - self._clapped_s) / COUNTED_AFTER_S, palette.GOOD)

    @property
    def _named_just_now(self) -> bool:
        return self._index > 0 and self._steps[self._index - 1] == (self.seat, "name")

    def _ask(self, index: int) -> None:
        self._index, self._claps = index, 0
        if self.step == "name":
            asking_s = self.app.speak("say_name", self.seat)
        else:
            self.app.speak("hello", self.seat)
            asking_s = self.app.speak("ask_age", after=True)
        self.listens_from_s = self.app.runtime.now_s + max(asking_s, SETTLING_S)

    def _choose(self, age: Age) -> None:
        self._keep(replace(self._player, age=age))

    def _keep(self, player: Player) -> None:
        self.app.evening.players.change(seating.with_player(self.app.profile, self.seat, player))
        self._next()

    def _next(self) -> None:
        if self._index + 1 < len(self._steps):
            self._ask(self._index + 1)
        else:
            self.app.evening.players.save()
            self._then()
