"""The warm-up's game: one big card, and whose turn it is."""

from collections import Counter
from collections.abc import Callable

import pygame

from flipper.events import CALLS, HAND_ACTIONS, SLAP
from flipper.runtime.commands import BeginWarmUp, EndWarmUp, Idle, SkipTurn, UseStandIn
from flipper.runtime.snapshot import Failure
from flipper.ui import art
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.warmup import common, lessons
from flipper.ui.warmup.narration import Narrator
from flipper.ui.warmup.report import ReportScreen
from flipper.ui.widgets import motion
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import SHADOW, colour_of, ink_on
from flipper.ui.widgets.controls import Page
from flipper.ui.widgets.words import action_icon
from flipper.warmup.live_host import Answered, WarmUpView
from flipper.warmup.plans import STAND_IN_ACTIONS, Plan, Turn
from flipper.warmup.warmup import WarmUpResult
from flipper.words import action_words

PROGRESS = Box(260, 24, 1080, 14)
HEADLINE = Box(60, 62, 1480, 96)
REMARK = Box(60, 156, 1480, 64)
STAGE = Box(60, 230, 1480, 466)
SEATS = Box(60, 714, 1480, 84)
BUTTONS = Box(60, 818, 1480, 64)
TURN_OVER_S = 0.12
MOST_NOTICES = 2


class WarmUpScreen(Screen):
    caption_box = None

    def __init__(self, app: App, plan: Plan, then: Callable[[], object] | None = None) -> None:
        """`then` is called once it has closed, unless the table backed out with Escape."""
        super().__init__(app)
        self._plan, self._then = plan, then
        self.view = WarmUpView()
        self._started = False
        self._stars: Counter[int] = Counter()
        self._phase = (self.view.phase, app.clock_s)
        self._narrator = Narrator(app, plan)

    def restarted(self) -> None:
        self._started, self.view, self._stars = False, WarmUpView(), Counter()

    def update(self) -> None:
        app = self.app
        if isinstance(view := app.snapshot.view, WarmUpView) and self._started:
            self.view = view
            self._narrator.follow(view)
        if self.view.phase != self._phase[0]:
            self._phase = (self.view.phase, app.clock_s)
        if self._started or not app.runtime.answered or app.snapshot.devices_opening:
            return
        if not (any(app.evening.senses) if self._plan.kind != "teaching" else app.snapshot.has_sound):
            app.say("I need a microphone for that. Plug one in, and choose it under Players.")
            app.pop()
            return
        self._started = True
        app.runtime.send(BeginWarmUp(app.profile, self._plan))

    def leave(self) -> None:
        self.app.runtime.send(Idle())

    def back(self) -> None:
        self._then = None
        self._skip_the_rest()

    def _skip_the_rest(self) -> None:
        if self._started:
            self.app.runtime.send(EndWarmUp())
        else:
            self.app.pop()

    def on_event(self, event: object) -> None:
        if isinstance(event, Answered):
            self._stars[event.turn.seat] += event.fault is None
            if not self._is_done():
                self._narrator.answered(event)
        elif isinstance(event, WarmUpResult):
            self._end(event)
        elif isinstance(event, Failure) and event.stopped:
            self.app.pop()

    def draw(self, page: Page) -> None:
        view = self.view
        page.meter(PROGRESS, view.progress, palette.GOOD)
        if view.phase == "done":
            page.text("Well done!", HEADLINE, 80, palette.ACCENT)
            motion.fan(page, ("cockroach", "fly", "bird_red", "bean"), STAGE.moved(0, 10 * motion.bob(self.age_s)))
        elif view.turn is None:
            self._draw_quiet(page)
        else:
            self._draw_turn(page, view, view.turn)
        self._draw_seats(page, view)
        if view.phase != "done":
            self._draw_buttons(page, view.turn)

    def _draw_quiet(self, page: Page) -> None:
        if self._plan.kind == "check":
            page.text("Who sits where?", HEADLINE, 80, palette.ACCENT)
            page.text("Clap when you see your name and your animal.", REMARK, 50)
            page.icon("clap", STAGE.inset(0, 60))
            return
        page.text("Shhh! Quiet as a mouse...", HEADLINE, 80, palette.ACCENT)
        page.text("I'm listening to your room." if self.app.snapshot.has_sound else "Hands on the table.", REMARK, 44)
        mouse, level = STAGE.rows((6, 1), 10)
        page.figure("mouse", mouse.moved(0, 8 * motion.bob(self.age_s)))
        common.draw_level(page, self.app.snapshot, Box.around(level.centre, 560, 60))

    def _draw_turn(self, page: Page, view: WarmUpView, turn: Turn) -> None:
        player = self.app.profile.players[turn.seat]
        faulted = view.last is not None and view.last.fault is not None
        page.text(lessons.headline(view, turn, player.name), HEADLINE, 80, palette.ACCENT)
        colour = palette.BAD if faulted else palette.GOOD if view.takes else palette.PAPER
        names = [each.name for each in self.app.profile.players]
        page.text(lessons.remark(view, turn, names, sees=self.app.snapshot.sees), REMARK, 50, colour)
        faces = lessons.lesson_of(turn.action).faces
        who, middle, what = STAGE.columns((4, 6, 4), 20)
        if view.phase == "meet_card":
            cards, icon = STAGE.centred_row(1, 700 + 195 * len(faces))[0].columns((300 + 195 * len(faces), 400))
            motion.fan(page, faces, cards.inset(0, 20), 0.75)
            page.icon(_picture_of(turn), icon.inset(0, 60).moved(0, 10 * motion.bob(self.age_s, 0.8)))
            return
        self._draw_cards(page, view, middle, faces if turn.action in CALLS else (faces[view.takes % len(faces)],))
        if self._plan.kind == "check":  # whoever is in their old seat may be somebody else
            page.avatar(player, who.inset(20))
        else:
            common.draw_player(page, common.mirror_of(self.app.runtime, self.app.profile.players), turn.seat, who)
        icon, stars = what.rows((3, 1.2), 10)
        page.icon(_picture_of(turn), icon.inset(0, 10))
        wanted = max(turn.takes, view.takes + 1)
        for take, box in enumerate(stars.centred_row(wanted, 110, 8) if wanted > 1 else ()):
            page.disc(box.centre, min(box.w, box.h) * 0.46, SHADOW)
            if take < view.takes:
                page.icon("star", box.fit(1))

    def _draw_cards(self, page: Page, view: WarmUpView, area: Box, faces: tuple[str, ...]) -> None:
        back = "back_faces" if faces[0].startswith("face_") else "back"
        opened = 0.2 + 0.8 * motion.eased(self.app.clock_s - self._phase[1], TURN_OVER_S)
        for face, column in zip(faces, area.centred_row(len(faces), area.h, 12), strict=True):
            box = column.fit(art.CARD_ASPECT)
            if view.phase == "go":
                motion.stretch(page, art.card(face, page.px(box.h)), Box.around(box.centre, box.w * opened, box.h))
            else:
                page.card(back, box)

    def _draw_seats(self, page: Page, view: WarmUpView) -> None:
        players = self.app.profile.players
        up = view.turn.seat if view.turn and view.phase in ("get_ready", "go") else None
        for seat, box in enumerate(SEATS.centred_row(len(players), 360, 18)[::-1]):
            colour = colour_of(players[seat]) if seat == up else palette.PANEL
            page.panel(box, colour, edge=palette.PAPER if seat == up else None)
            portrait, words = box.inset(6).columns((70, box.w - 82))
            name, stars = words.columns((2, 1)) if box.w > 340 else words.rows(2)
            page.avatar(players[seat], portrait)
            page.text(players[seat].name, name.inset(4, 0), 34, ink_on(colour))
            page.label(str(self._stars[seat]), stars, 26, ink_on(colour), "star")

    def _draw_buttons(self, page: Page, turn: Turn | None) -> None:
        # "Skip the rest" is in the middle, where it stands alone before the first turn.
        cannot, rest, skip = BUTTONS.centred_row(3, 400, 24)
        send = self.app.runtime.send
        if turn and turn.action in STAND_IN_ACTIONS and not turn.stand_in and self.app.snapshot.has_sound:
            words = "Use my own noise" if turn.action in HAND_ACTIONS else f"I can't {action_words(turn.action)}"
            if turn.offers_stand_in and self.app.snapshot.sees:
                page.button(words, cannot, lambda: send(UseStandIn()), icon="raised_hand", size=40)
            else:
                page.button(words, cannot, lambda: send(UseStandIn()), size=40 if turn.offers_stand_in else 28)
        if turn:
            page.button("Skip this turn", skip, lambda: send(SkipTurn()), key=pygame.K_SPACE, size=28)
        page.button("Skip the rest", rest, self._skip_the_rest, size=28)

    def _is_done(self) -> bool:
        return isinstance(view := self.app.snapshot.view, WarmUpView) and view.phase == "done"

    def _end(self, outcome: WarmUpResult) -> None:
        app = self.app
        app.told_flaws.update(outcome.flaws)
        app.replugging.owes_check &= len(self._stars) < outcome.profile.seats
        if outcome.takes:
            app.evening.players.change(outcome.profile)
            app.evening.players.save()
        if outcome.card:
            app.replace(ReportScreen(app, outcome.card, again=self._again, then=self._then))
        else:
            app.pop()
            if outcome.takes and self._plan.kind == "teaching" and not (self._then or outcome.notices):
                app.speak("got_it")
            if self._then and (outcome.takes or not outcome.notices):
                self._then()
        if outcome.notices:
            app.say(" ".join(outcome.notices[:MOST_NOTICES]))

    def _again(self) -> None:
        self.app.replace(WarmUpScreen(self.app, self._plan, self._then))


def _picture_of(turn: Turn) -> str:
    return "microphone" if turn.stand_in else "slap_in_front" if turn.action == SLAP else action_icon(turn.action)
