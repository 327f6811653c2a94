"""Before a game with real cards: which deck, at what pace, and whether the camera can read a card where it lies."""

from collections.abc import Callable
from dataclasses import replace

from flipper.rules.cards import BIRDS_DECK
from flipper.runtime.commands import CheckCards
from flipper.runtime.snapshot import CardsView
from flipper.settings.settings import GameName
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.widgets.box import BODY, FOOT, Box
from flipper.ui.widgets.canvas import SHADOW
from flipper.ui.widgets.controls import Page

DECKS: tuple[tuple[GameName, str], ...] = (("any-deck", "Any deck"), ("printed-deck", "Flipper's printed deck"))
PACES_S = (3.0, 4.0, 5.0, 7.0, 10.0)
EASY_CELL_PX = 2.2  # a card 120 px long, seen from 40° above the table


class SetUpScreen(Screen):
    def __init__(self, app: App, play: Callable[[], object]) -> None:
        super().__init__(app)
        self._play = play

    def enter(self) -> None:
        self.app.runtime.send(CheckCards())

    def draw(self, page: Page) -> None:
        evening = self.app.evening
        settings = evening.options.now.settings
        page.title("Your own cards")
        choices, shown = BODY.rows((1, 6.5), 20)
        deck, pace = choices.columns(2, 20)
        page.choice("Deck", deck, DECKS, settings.game, lambda game: evening.options.choose(game=game))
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
            page.text("Just play! I watch and listen, and say what the cards asked for and who was first.", said, 44)
        back, play = FOOT.centred_row(2, 560, 30)
        page.button("Back", back, self.app.pop)
        page.button("Play", play, self._start, primary=True, size=48)

    def _start(self) -> None:
        self.app.pop()
        self._play()

    def _pace(self, pace_s: float) -> None:
        evening = self.app.evening
        durations = evening.options.now.settings.durations
        evening.options.choose(stays_quiet=not pace_s, durations=replace(durations, pace_s=pace_s or durations.pace_s))

    def _draw_check(self, page: Page, box: Box) -> None:
        frame, view = self.app.runtime.table_frame or self.app.runtime.frame, self.app.snapshot.view
        picture, side = box.columns((3, 2), 20)
        page.panel(side, SHADOW)
        read = view.cards if isinstance(view, CardsView) else ()
        if frame:
            taken = page.picture(frame, picture, mirrored=False)
            for each in read:
                page.icon("tick", Box.around(taken.at(*each.centre), 48, 48))
        card, said = side.inset(24).rows((1, 1), 10)
        page.card(BIRDS_DECK[read[0].card] if read else "back", card)
        if frame is None:
            words, icon = "I need a camera that sees the middle of the table.", "warning"
        elif not read:
            words, icon = (
                "Lay a card face up in the middle. If I can't read it, move the camera nearer or higher.",
                "camera",
            )
        elif min(each.cell_px for each in read) < EASY_CELL_PX:
            words, icon = "I can only just read it. Move the camera nearer or higher.", "warning"
        else:
            words, icon = "I can read a card there!", "tick"
        page.label(words, said, 36, palette.PAPER, icon)
