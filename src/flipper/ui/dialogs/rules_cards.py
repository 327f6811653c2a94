"""The rules, in pictures."""

from collections.abc import Mapping
from dataclasses import replace

from flipper.events import CLAP, FLIP_FLAP, FLIP_FLAP_FLOP, HAND_ACTIONS, RASPBERRY, SLAP, WHISTLE
from flipper.settings.settings import Settings
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.widgets import motion, words
from flipper.ui.widgets.box import BODY, FOOT, Box
from flipper.ui.widgets.canvas import Canvas
from flipper.ui.widgets.controls import Page

_SPECIALS: dict[str, tuple[str, ...]] = {
    SLAP: ("cockroach",),
    CLAP: ("fly",),
    WHISTLE: ("bird_red", "bird_blue"),
    RASPBERRY: ("bean_fly", "bean"),
}
_BIRDS = (
    "Do what every special card asks, in any order. The first to finish wins the pile.",
    "A bean in costume is still a bean: blow a raspberry! Two beans need two toots.",
    "Too early, or the wrong action? You are locked out for a moment.",
)
_FACES = (
    "Look first, and then call. A call too soon after the turn does not count.",
    "Three go before two, and the third card can take somebody else's pair.",
    "After a wrong call you sit out a round. Six sets end the game, and most cards wins.",
)
_PROVE_IT = "After you call, the faces hide. Show your cards by their numbers, so remember where they are!"


def draw_rules(canvas: Canvas, box: Box, settings: Settings, wilds: Mapping[str, str]) -> None:
    """Which cards ask for what."""
    rules: list[tuple[tuple[str, ...], str, str]]
    if settings.game == "flip-flap-flop":
        short, long = (CLAP, SLAP) if settings.hand_calls else (FLIP_FLAP, FLIP_FLAP_FLOP)
        verb = "{}!" if settings.hand_calls else "“{}!”"
        rules = [
            (("face_0",) * 2, short, "Two the same:\n" + verb.format(words.action_name(short))),
            (("face_5",) * 3, long, "Three the same:\n" + verb.format(words.action_name(long))),
        ]
    else:
        asks = [(_SPECIALS[action], action) for action in (HAND_ACTIONS if settings.hands_only else _SPECIALS)]
        asks += [((animal,), noise) for animal, noise in wilds.items()]
        rules = [(faces, action, f"{words.action_name(action)}!") for faces, action in asks]
    for (faces, action, said), column in zip(rules, box.columns(len(rules), 20), strict=True):
        canvas.panel(column)
        cards, label = column.inset(12).rows((7, 2.6 if len(rules) == 2 else 2), 4)
        spread = 1.0 if settings.game == "flip-flap-flop" else 0.5
        motion.fan(canvas, faces, cards.fit(0.72 * (1 + spread * (len(faces) - 1))), spread * 0.9)
        canvas.label(said, label, 54 if len(rules) <= 4 else 40, palette.ACCENT, words.action_icon(action))


class RulesScreen(Screen):
    def __init__(self, app: App, settings: Settings) -> None:
        super().__init__(app)
        self._settings = replace(settings, game="birds") if settings.game != "flip-flap-flop" else settings

    def draw(self, page: Page) -> None:
        settings = self._settings
        faces = settings.game == "flip-flap-flop"
        page.title(words.GAME_NAMES[settings.game])
        pictures, lines = BODY.rows((2, 1), 16)
        draw_rules(page, pictures, settings, settings.wilds)
        said = (_PROVE_IT, *_FACES[1:]) if settings.prove_it else _FACES
        for line, row in zip(said if faces else _BIRDS, lines.rows(3), strict=True):
            page.text(line, row, 36)
        other = replace(settings, game="birds" if faces else "flip-flap-flop")
        left, right = FOOT.centred_row(2, 560, 30)
        page.button(words.GAME_NAMES[other.game], left, lambda: setattr(self, "_settings", other), from_seats=True)
        page.button("Got it", right, self.app.pop, hands_free=True)
