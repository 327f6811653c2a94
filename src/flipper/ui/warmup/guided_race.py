"""The end of a first warm-up: three real races, each explained first, with no piles at stake."""

from dataclasses import dataclass
from typing import Literal

from flipper.events import HAND_ACTIONS, Race, Verdict
from flipper.rules.cards import SPECIALS, needs_of
from flipper.runtime.commands import TryRace
from flipper.ui import art
from flipper.ui.app import App
from flipper.ui.art import palette
from flipper.ui.warmup import common
from flipper.ui.widgets import motion
from flipper.ui.widgets.box import STAGE, Box
from flipper.ui.widgets.controls import Page
from flipper.ui.widgets.words import action_icon, action_name
from flipper.voice.timing import CALL_S
from flipper.words import action_words, listed


@dataclass(frozen=True)
class GuidedFlip:
    faces: tuple[str, ...]
    headline: str
    rule: str
    line: str  # spoken


FLIPS = (
    GuidedFlip(("lion", "fly"), "Now a real race!", "When you see the fly, be the first to clap.", "guided_one"),
    GuidedFlip(("cockroach", "fly"), "Two at once?", "Slap and clap, in any order, as fast as you can.", "guided_two"),
    GuidedFlip(("panda", "bean_bird"), "Careful!", "A bean in costume is still a bean. Toot!", "guided_bean"),
)
HEADLINE = Box(60, 36, 1480, 104)
REMARK = Box(60, 138, 1480, 70)
CARDS = Box(60, 226, 1480, 440)
HINTS = Box(60, 680, 1480, 110)
SKIP = Box(600, 816, 400, 64)
EXPLAIN_S, WAIT_S, RACE_S, RESULT_S = 3.5, 1.5, 7.0, 3.0
MOST_TRIES = 2  # of a flip that nobody finished


class GuidedRaceScreen(common.SensingScreen):
    takes_signals = False
    caption_box = None

    def __init__(self, app: App) -> None:
        super().__init__(app)
        hands_only = app.evening.settings.hands_only or not app.snapshot.has_sound
        self._flips = [flip for flip in FLIPS if not hands_only or {*needs_of(flip.faces, {})} <= {*HAND_ACTIONS}]
        self.phase: Literal["explain", "wait", "race", "result"] = "explain"
        self.reveal_s = 0.0
        self.verdict: Verdict | None = None
        self._until_s = 0.0
        self._tries = 0

    @property
    def needs(self) -> tuple[str, ...]:
        return needs_of(self._flips[0].faces, {})

    def enter(self) -> None:
        super().enter()
        self._explain()

    def on_event(self, event: object) -> None:
        if isinstance(event, Verdict) and self.phase == "race":
            self.phase, self.verdict, self._until_s = "result", event, self.app.clock_s + RESULT_S
            if event.winner is None:
                self.app.speak("too_close" if event.why == "photo_finish" else "nobody")
            else:
                self.app.speak("winner", event.winner)

    def update(self) -> None:
        super().update()
        app = self.app
        if app.clock_s < self._until_s:
            return
        if self.phase == "explain":
            self.phase, self._until_s = "wait", app.clock_s + WAIT_S
            app.sound.call(CALL_S)
        elif self.phase == "wait":
            self.phase, self.reveal_s, self._tries = "race", app.runtime.now_s, self._tries + 1
            self._until_s = app.clock_s + 2 * RACE_S  # in case the devices go, and no verdict comes
            racers = tuple(range(app.profile.seats))
            app.runtime.send(TryRace(Race(0, self.reveal_s, self.reveal_s + RACE_S, self.needs, racers, gentle=True)))
        elif self._goes_again:
            self._explain()
        elif len(self._flips) > 1:
            self._flips, self._tries = self._flips[1:], 0
            self._explain()
        else:
            app.pop()

    def draw(self, page: Page) -> None:
        flip, winner = self._flips[0], self.verdict.winner if self.verdict else None
        if winner is not None:
            motion.confetti(page, STAGE, self.app.clock_s - self._until_s + RESULT_S + 1)
        headline, remark = self._words()
        page.text(headline, HEADLINE, 84, palette.ACCENT)
        page.text(remark, REMARK, 54)
        cards, hints = (row.centred_row(len(flip.faces), 380, 40) for row in (CARDS, HINTS))
        for face, card, hint in zip(flip.faces, cards, hints, strict=True):
            page.card(face if self.phase in ("race", "result") else "back", card.fit(art.CARD_ASPECT))
            if self.phase in ("race", "result") and (action := SPECIALS.get(face)):
                page.label(f"{action_name(action)}!", hint, 66, icon=action_icon(action))
        if self.phase == "explain":
            for action, box in zip(self.needs, HINTS.centred_row(len(self.needs), 380, 40), strict=True):
                page.label(action_name(action), box, 66, icon=action_icon(action))
        if winner is not None:
            page.avatar(self.app.profile.players[winner], Box(110, 300, 290, 290))
            page.icon("trophy", Box(1200, 300, 290, 290))
        page.button("Skip", SKIP, self.back, size=30)

    @property
    def _goes_again(self) -> bool:
        return (self.verdict is None or self.verdict.why == "nobody") and self._tries < MOST_TRIES

    def _words(self) -> tuple[str, str]:
        flip, verdict = self._flips[0], self.verdict
        if self.phase == "wait":
            return "FLIPPER!", "Wait for the cards to turn..."
        if verdict is None:
            return "Go!" if self.phase == "race" else flip.headline, flip.rule
        if verdict.winner is not None:
            return f"{self.app.profile.players[verdict.winner].name} was first!", "In the game, that wins the pile."
        if verdict.why == "photo_finish":
            return "Too close to call!", "When I'm not sure, I say so, and you settle it."
        wanted = f"That was a {listed([action_words(action) for action in self.needs])}."
        return "Nobody got it!", f"{wanted} Let's try again." if self._goes_again else wanted

    def _explain(self) -> None:
        speaking_s = self.app.speak(self._flips[0].line)
        self.phase, self.verdict, self._until_s = "explain", None, self.app.clock_s + max(EXPLAIN_S, speaking_s)
