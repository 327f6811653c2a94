"""Choosing a new sound to teach: a wild card's noise, the two calls, or one player's stand-in."""

from collections.abc import Sequence
from functools import partial

from flipper.events import CALLS, HISS, WHISTLE
from flipper.formats.script import OWN_SOUND
from flipper.settings.settings import NOISES
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.warmup.playing import WarmUpScreen
from flipper.ui.widgets.box import FOOT, Box
from flipper.ui.widgets.controls import Page
from flipper.ui.widgets.words import action_name
from flipper.warmup.plans import STAND_IN_ACTIONS, stand_in_plan, teaching_plan

WILDS = Box(60, 130, 900, 630)
STAND_IN = Box(990, 130, 550, 390)
CALLING = Box(990, 540, 550, 220)


class TeachingScreen(Screen):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._seat, self._action = 0, WHISTLE

    def draw(self, page: Page) -> None:
        page.title("Teach me a sound")
        self._draw_wilds(page)
        self._draw_stand_in(page)
        words, button = _headed(page, CALLING, "Flip Flap Flop").rows((2, 3), 8)
        known = set(CALLS) <= set(self.app.profile.room.taught)
        page.text("I know your calls." if known else "I need to hear you all call.", words, 26, palette.MUTED)
        page.button("Teach the calls", button, partial(self._teach, CALLS), size=32)
        page.button("Done", FOOT.centred_row(1, 420)[0], self.back, primary=True)

    def _draw_wilds(self, page: Page) -> None:
        inside = _headed(page, WILDS, "A wild card's noise")
        boxes = [box for row in inside.rows(3, 16) for box in row.columns(4, 16)]
        for (noise, animal), box in zip(NOISES.items(), boxes, strict=False):
            page.area(action_name(noise), box, partial(self._teach, (noise,)))
            page.panel(box, palette.PAPER)
            figure, name = box.inset(6).rows((3, 1))
            page.figure(animal, figure)
            page.text(f"{action_name(noise)}!", name, 30, palette.INK)
            if noise in (HISS, *self.app.profile.room.taught):
                page.icon("tick", Box(box.right - 50, box.y + 6, 44, 44))

    def _draw_stand_in(self, page: Page) -> None:
        words, who, what, button = _headed(page, STAND_IN, "A noise of your own").rows((2, 3, 3, 3.4), 10)
        page.text('Can\'t whistle? Blow, or say "tweet".', words, 26, palette.MUTED)
        names = [(seat, player.name) for seat, player in enumerate(self.app.profile.players)]
        page.choice("", who, names, self._seat, partial(setattr, self, "_seat"))
        actions = [(action, f"instead of a {action_name(action).lower()}") for action in STAND_IN_ACTIONS]
        page.choice("", what, actions, self._action, partial(setattr, self, "_action"))
        plan = stand_in_plan(self._seat, self._action, OWN_SOUND)
        page.button("Teach my noise", button, lambda: self.app.push(WarmUpScreen(self.app, plan)), size=32)

    def _teach(self, actions: Sequence[str]) -> None:
        self.app.push(WarmUpScreen(self.app, teaching_plan(self.app.profile, actions)))


def _headed(page: Page, box: Box, heading: str) -> Box:
    """Draws a panel with a heading, and gives what is left of it."""
    page.panel(box)
    page.text(heading, Box(box.x, box.y + 8, box.w, 56), 38, palette.ACCENT)
    return Box(box.x + 22, box.y + 70, box.w - 44, box.h - 94)
