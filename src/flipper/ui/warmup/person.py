"""One seat's name, colour and animal, or somebody who has played here before."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pygame

from flipper.errors import BadInput
from flipper.people import seating
from flipper.profile import AGES, COLOURS, Age, Player, spoken_name
from flipper.ui import art
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.dialogs import people
from flipper.ui.warmup.names import NamesScreen
from flipper.ui.widgets.box import FOOT, Box
from flipper.ui.widgets.canvas import colour_of
from flipper.ui.widgets.controls import Page

AGE_WORDS: dict[Age, str] = {"little": "Little", "big": "Big", "grown_up": "Grown-up"}
YEARS: dict[Age, str] = {"little": "7 or under", "big": "8 or over", "grown_up": ""}

PORTRAIT = Box(60, 130, 420, 220)
NAME = Box(60, 366, 420, 76)
COLOUR_ROW = Box(60, 462, 420, 62)
SAY_NAME = Box(60, 550, 420, 70)
ANIMAL_GRID = Box(530, 130, 1010, 394)
AGE_ROW = Box(530, 550, 1010, 70)
KNOWN = Box(60, 650, 1480, 96)
ANIMALS_ACROSS = 10
MOST_KNOWN = 5  # at a time


class PersonScreen(Screen):
    def __init__(self, app: App, seat: int) -> None:
        super().__init__(app)
        self._seat = seat
        self._typed = self._name_to_edit()
        self._known = app.evening.players.known()

    @property
    def _player(self) -> Player:
        return self.app.profile.players[self._seat]

    def enter(self) -> None:
        self.app.draw(visibly=False)
        self.controls.click(NAME.centre)  # so that typing goes straight to the name

    def on_key(self, event: pygame.Event) -> bool:
        """Enter after a name finishes it."""
        focused = self.controls.focused
        finished = event.key in (pygame.K_RETURN, pygame.K_KP_ENTER) and focused is not None and bool(focused.edit)
        if finished:
            self._done()
        return finished

    def back(self) -> None:
        try:
            self._done()
        except BadInput as refusal:
            self.app.say(str(refusal))
            self.app.pop()

    def draw(self, page: Page) -> None:
        page.title("Who's sitting here?")
        page.avatar(self._player, PORTRAIT)
        page.entry("Type your name", NAME, self._typed, partial(setattr, self, "_typed"))
        for colour, box in zip(COLOURS, COLOUR_ROW.columns(len(COLOURS), 10), strict=True):
            page.area(colour, box, partial(self._choose, colour, None))
            page.panel(box, palette.SEAT_COLOURS[colour], 16)
            if colour == self._player.colour:
                page.disc(box.centre, 22, palette.PAPER)
                page.icon("tick", box.inset(14))
        rows = ANIMAL_GRID.rows(-(-len(art.ANIMAL_IDS) // ANIMALS_ACROSS), 12)
        boxes = [box for row in rows for box in row.columns(ANIMALS_ACROSS, 12)]
        for animal, box in zip(art.ANIMAL_IDS, boxes, strict=False):
            page.area(animal, box, partial(self._choose, None, animal))
            page.panel(box, colour_of(self._player) if animal == self._player.animal else palette.PANEL, 16)
            page.figure(animal, box.inset(3))
        for age, box in zip(AGES, AGE_ROW.columns(len(AGES), 12), strict=True):
            page.area(AGE_WORDS[age], box, partial(self._choose_age, age))
            chosen = age == self._player.age
            page.panel(box, palette.PAPER if chosen else palette.PANEL, 16)
            page.label(AGE_WORDS[age], box, 38, palette.INK if chosen else palette.PAPER, "tick" if chosen else None)
        if self.app.snapshot.has_sound:
            words = "Say my name" if spoken_name(self._player) is None else "Say my name again"
            page.button(words, SAY_NAME, self._say_name, icon="microphone", size=32)
        self._draw_known(page)
        self._draw_buttons(page)

    def _draw_known(self, page: Page) -> None:
        if not self._known:
            return
        words, *boxes, more = KNOWN.columns((200, *[220] * MOST_KNOWN, 110), 12)
        page.text("Played before?", words, 30, palette.MUTED)
        for person, box in zip(self._known, boxes, strict=False):
            page.area(person.name, box, partial(self._seat_known, person))
            page.panel(box)
            portrait, name = box.inset(8).columns((2, 4), 6)
            page.avatar(person, portrait)
            page.text(person.name, name, 30)
        if len(self._known) > MOST_KNOWN:
            page.button("More", more, self._turn_page, size=26)

    def _draw_buttons(self, page: Page) -> None:
        seats = self.app.profile.seats
        left, right, leave, forget, done = FOOT.columns(5, 20)
        # The picture is a mirror, so the higher seats are to the left.
        if self._seat < seats - 1:
            page.button("◀ Move left", left, partial(self._move, 1), size=32)
        if self._seat > 0:
            page.button("Move right ▶", right, partial(self._move, -1), size=32)
        if seats > 1:
            page.button("Leave the table", leave, self._leave_table, size=32)
        if not seating.is_unnamed(self._player):
            page.button("Forget me", forget, self._ask_to_forget, size=32)
        page.button("Done", done, self._done, primary=True)

    def _name_to_edit(self) -> str:
        return "" if seating.is_unnamed(self._player) else self._player.name

    def _choose(self, colour: str | None, animal: str | None) -> None:
        player = replace(self._player, colour=colour or self._player.colour, animal=animal or self._player.animal)
        self.app.evening.players.change(seating.with_player(self.app.profile, self._seat, player))

    def _choose_age(self, age: Age) -> None:
        def choose() -> None:
            aged = replace(self._player, age=age)
            self.app.evening.players.change(seating.with_player(self.app.profile, self._seat, aged))

        self._take_name(choose)  # first, or somebody new would lose the age with their name

    def _say_name(self) -> None:
        self._take_name(lambda: self.app.push(NamesScreen(self.app, [self._seat], self.app.pop)))

    def _ask_to_forget(self) -> None:
        people.ask_to_forget(self.app, self._player, self.app.pop)

    def _seat_known(self, person: Player) -> None:
        self.app.evening.players.change(seating.with_person(self.app.profile, self._seat, person))
        self.app.pop()

    def _turn_page(self) -> None:
        self._known = self._known[MOST_KNOWN:] + self._known[:MOST_KNOWN]

    def _take_name(self, then: Callable[[], object]) -> None:
        people.ask_who(self.app, self._seat, self._typed, then)

    def _move(self, by: int) -> None:
        def move() -> None:
            self.app.evening.players.change(seating.swapped(self.app.profile, self._seat, self._seat + by))
            self.app.pop()

        self._take_name(move)

    def _leave_table(self) -> None:
        self.app.evening.players.change(seating.without(self.app.profile, self._seat))
        self.app.pop()

    def _done(self) -> None:
        self._take_name(self.app.pop)
