"""Before a game with real cards: which deck, at what pace, and whether the camera can read a card where it lies."""

import math
from collections.abc import Callable
from dataclasses import replace

from flipper.events import Frame, Input
from flipper.rules.cards import BIRDS_DECK
from flipper.table.settings import GameName
from flipper.ui.app import App
from flipper.ui.art import palette
from flipper.ui.box import BODY, FOOT, Box
from flipper.ui.canvas import SHADOW
from flipper.ui.controls import Page
from flipper.ui.screen import Screen

DECKS: tuple[tuple[GameName, str], ...] = (("any-deck", "Any deck"), ("printed-deck", "Flipper's printed deck"))
PACES_S = (3.0, 4.0, 5.0, 7.0, 10.0)
READ_EVERY_S = 0.25
EASY_CELL_PX = 2.2  # a card 120 px long, seen from 40° above the table


class CardCheck:
    """The feed's consumer while the screen is open. It prefers the table's camera, as the game does."""

    def __init__(self) -> None:
        from flipper.sight.cards import CardReader, Sighting  # slow to import, and this runs on the worker

        self._reader = CardReader()
        self._read_s = -math.inf
        self._has_table_camera = False
        self.view: list[Sighting] = []

    def push(self, item: Input) -> list[object]:
        if isinstance(item, Frame):
            self._has_table_camera |= item.camera == "table"
            if (item.camera == "table") == self._has_table_camera and item.t - self._read_s >= READ_EVERY_S:
                self._read_s, self.view = item.t, self._reader.read(item.pixels)
        return []


class SetUpScreen(Screen):
    def __init__(self, app: App, play: Callable[[], object]) -> None:
        super().__init__(app)
        self._play = play

    def enter(self) -> None:
        self.app.feed.use(CardCheck)

    def draw(self, page: Page) -> None:
        evening = self.app.evening
        settings = evening.preferences.settings
        page.title("Your own cards")
        choices, shown = BODY.rows((1, 6.5), 20)
        deck, pace = choices.columns(2, 20)
        page.choice("Deck", deck, DECKS, settings.game, lambda game: evening.choose(game=game))
        paces = [(0.0, "Never"), *((pace_s, f"Every {pace_s:g} s") for pace_s in PACES_S)]
        page.choice(
            "Call “FLIPPER!”", pace, paces, 0.0 if settings.stays_quiet else settings.durations.pace_s, self._pace
        )
        if settings.game == "printed-deck":
            self._draw_check(page, shown)
        else:
            page.panel(shown, SHADOW)
            cards, said = shown.inset(40, 24).rows((3, 2), 10)
            for face, place in zip(
                ("cockroach", "fly", "bird_red", "bean"), cards.centred_row(4, 220, 20), strict=True
            ):
                page.card(face, place)
            page.text(
                "You flip, and I watch and listen. Tap the special cards that show, and I say who was first.", said, 44
            )
        back, play = FOOT.centred_row(2, 560, 30)
        page.button("Back", back, self.app.pop)
        page.button("Play", play, self._start, primary=True, size=48)

    def _start(self) -> None:
        self.app.pop()
        self._play()

    def _pace(self, pace_s: float) -> None:
        evening = self.app.evening
        durations = evening.preferences.settings.durations
        evening.choose(stays_quiet=not pace_s, durations=replace(durations, pace_s=pace_s or durations.pace_s))

    def _draw_check(self, page: Page, box: Box) -> None:
        feed = self.app.feed
        frame, check = feed.table_frame or feed.frame, feed.consumer
        picture, side = box.columns((3, 2), 20)
        page.panel(side, SHADOW)
        sightings = check.view if isinstance(check, CardCheck) else []
        if frame:
            taken = page.picture(frame, picture, mirrored=False)
            for sighting in sightings:
                page.icon("tick", Box.around(taken.at(*sighting.centre), 48, 48))
        card, said = side.inset(24).rows((1, 1), 10)
        page.card(BIRDS_DECK[sightings[0].card] if sightings else "back", card)
        if frame is None:
            words, icon = "I need a camera that sees the middle of the table.", "warning"
        elif not sightings:
            words, icon = (
                "Lay a card face up in the middle. If I can't read it, move the camera nearer or higher.",
                "camera",
            )
        elif min(sighting.cell_px for sighting in sightings) < EASY_CELL_PX:
            words, icon = "I can only just read it. Move the camera nearer or higher.", "warning"
        else:
            words, icon = "I can read a card there!", "tick"
        page.label(words, said, 36, palette.PAPER, icon)
