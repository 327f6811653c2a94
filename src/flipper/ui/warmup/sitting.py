"""Sitting down: everybody finds their place in the picture, and says who they are."""

from collections.abc import Callable
from functools import partial

import pygame

from flipper.errors import BadInput
from flipper.events import ACTIONS, HAND_ACTIONS, MOST_SEATS
from flipper.people import seating
from flipper.ui.app import App
from flipper.ui.art import palette
from flipper.ui.warmup import common
from flipper.ui.warmup.devices import DevicesScreen
from flipper.ui.warmup.introduction import IntroductionScreen, steps_for_newcomers
from flipper.ui.warmup.person import PersonScreen
from flipper.ui.warmup.playing import WarmUpScreen
from flipper.ui.widgets.box import FOOT, Box
from flipper.ui.widgets.canvas import colour_of, ink_on
from flipper.ui.widgets.controls import Controls, Page
from flipper.ui.widgets.words import counted
from flipper.warmup import notices
from flipper.warmup.measurements import shown_actions
from flipper.warmup.plans import Plan, catch_up_plan, warm_up_plan
from flipper.words import listed

MIRROR = Box(60, 128, 872, 490)
SIDE = Box(960, 128, 580, 490)
NAME = Box(982, 520, 536, 80)
SEATS = Box(60, 640, 1480, 116)
TYPING_S = 2.0  # after a key, in which its click is not taken for a clap
SETTLED_S = 8.0  # before the dealer says whose hands it cannot see
STEADY_S = 1.5  # the faces must stay the same for this long before they are counted


class SittingScreen(common.SensingScreen):
    """Typing goes straight to the name of the next seat that has none, or of one more player."""

    shows_hands = True
    caption_box = None

    def __init__(self, app: App) -> None:
        super().__init__(app)
        # A table that nobody has named or warmed up gets a seat for each face, until somebody chooses.
        self._counts_faces = all(seating.is_unnamed(player) and not player.learned for player in app.profile.players)
        self._faces = (0, app.clock_s)
        self._typed, self._typed_s = "", -TYPING_S
        self._welcomed = False
        self._told_of_hands: set[int] = set()

    def enter(self) -> None:
        super().enter()
        self.controls = Controls()
        self._focus_name()
        if not self._welcomed and self.app.snapshot.has_picture:
            self._welcomed = True
            self.app.speak("sit_down")

    def on_key(self, event: pygame.Event) -> bool:
        """Enter finishes a name. With none typed, it goes on."""
        self._typed_s, focused = self.app.clock_s, self.controls.focused
        if event.key not in (pygame.K_RETURN, pygame.K_KP_ENTER) or not (focused and focused.edit):
            return False
        if self._typed.strip():
            self._take_name()
        elif press := next(control.press for control in self.controls.drawn if control.primary):
            press()
        return True

    def update(self) -> None:
        faces = self.sight.faces
        if faces != self._faces[0]:
            self._faces = (faces, self.app.clock_s)
        elif self._counts_faces and 2 <= faces <= MOST_SEATS and self.app.clock_s > self._faces[1] + STEADY_S:
            self.app.evening.players.change(seating.with_faces(self.app.profile, faces))
        self.takes_signals = not self._typed and self.app.clock_s > self._typed_s + TYPING_S
        for seat in self._hidden_hands:
            if seat not in self._told_of_hands and self.age_s > SETTLED_S and not self.app.sound.busy:
                self._told_of_hands.add(seat)
                self.app.speak("cure_hands", seat)
        super().update()

    @property
    def _hidden_hands(self) -> list[int]:
        seats = self.sight.seats[: self.app.profile.seats]
        return [seat for seat, view in enumerate(seats) if view.face and view.hands_in_view is False]

    def back(self) -> None:
        self._settle()
        self.app.pop()

    def draw(self, page: Page) -> None:
        page.title("Sit down, everybody!")
        common.draw_mirror(page, self.app, MIRROR, self.sight)
        self._draw_hands(page)
        page.panel(SIDE)
        diagram, advice, level, _ = SIDE.inset(22, 12).rows((150, 180, 40, NAME.h + 10), 4)
        page.icon("seating", diagram)
        words, fine = self._advice()
        page.text(words, advice, 46, palette.GOOD if fine else palette.ACCENT)
        common.draw_level(page, self.app, level)
        page.entry(self._name_hint(), NAME, self._typed, partial(setattr, self, "_typed"))
        self._draw_seats(page)
        self._draw_buttons(page)

    def _draw_hands(self, page: Page) -> None:
        """Over each seat's name, whether its hands are in view."""
        if self.app.runtime.frame is None:
            return
        rows, columns = self.app.runtime.frame.pixels.shape[:2]
        picture = MIRROR.fit(columns / rows)
        for seat in self.sight.seats:
            if seat.hands_in_view is not None:
                badge = Box.around((picture.at(1 - sum(seat.span) / 2, 0)[0], picture.bottom - 96), 124, 60)
                page.panel(badge, palette.PAPER, 30)
                hands, mark = badge.inset(10, 5).columns(2, 4)
                page.icon("clap", hands)
                page.icon("tick" if seat.hands_in_view else "cross", mark)

    def _draw_seats(self, page: Page) -> None:
        profile = self.app.profile
        more, row, fewer = SEATS.columns((150, 1140, 150), 20)
        if profile.seats < MOST_SEATS:
            page.button("Add a seat", more, partial(self._resize, 1), size=28)
        if profile.seats > 1:
            page.button("One less", fewer, partial(self._resize, -1), size=28)
        for seat, box in enumerate(row.centred_row(profile.seats, 340, 16)[::-1]):
            player = profile.players[seat]
            page.area(player.name, box, partial(self._edit, seat))
            page.panel(box, colour_of(player), edge=palette.PAPER if seat == seating.next_to_name(profile) else None)
            if box.w > 260:
                portrait, words = box.inset(8).columns((100, box.w - 116), 4)
                name, hint = words.rows((3, 2))
            else:
                name, below = box.inset(8, 6).rows(2)
                portrait, hint = below.columns((1, 2))
            page.avatar(player, portrait)
            page.text(player.name, name, 38, ink_on(colour_of(player)))
            page.text("Who's this?" if seating.is_unnamed(player) else "Change", hint, 24, ink_on(colour_of(player)))

    def _draw_buttons(self, page: Page) -> None:
        devices, whole, skip, start = FOOT.columns((4, 3.6, 2.4, 5), 20)
        if self.app.snapshot.status:
            page.button("Camera and microphone", devices, lambda: self.app.push(DevicesScreen(self.app)), size=30)
        if not any(self.app.evening.senses):
            page.button("Done", start, self.back, primary=True)
            return
        page.button("Skip", skip, self.back)
        plan = self._plan()
        if plan.turns != self._whole_plan().turns:
            page.button("Whole warm-up", whole, partial(self._start, self._whole_plan), size=30)
        label = "Quick check" if plan.kind == "check" else "Warm up!"
        page.button(label, start, partial(self._start, self._plan), hands_free=True)

    def _advice(self) -> tuple[str, bool]:
        """The most pressing thing to say, and whether it is that all is well."""
        app, sight = self.app, self.sight
        seats = app.profile.seats
        if common.is_opening(app):
            return "Sit in a row, facing the screen.", True
        if not any(app.evening.senses):
            return "I can't see or hear you, so you will play with keys.", False
        if sight.faces > seats and seats < MOST_SEATS:
            return (
                f"I can see {counted(sight.faces, 'face')} and {counted(seats, 'seat')}. Add a seat to join in.",
                False,
            )
        hidden = self._hidden_hands
        for advice in (advice for advice in sight.advice if advice.problem != "hands_hidden" or not hidden):
            named = advice.seat is not None and advice.seat < seats
            return advice.words(app.profile.players[advice.seat or 0].name if named else None), False
        if len(hidden) == seats > 1:
            return "I can't see your hands. Move back, or tilt the camera down.", False
        if hidden:
            return f"I can't see {app.profile.players[hidden[-1]].name}'s hands. Sit on a cushion!", False
        if changed := notices.changed_devices(app.profile.room, *self._device_names()):
            return f"This is not last time's {listed(changed)}, so I will measure again.", False
        if not app.snapshot.has_sound:
            return "With no microphone I can judge slaps and claps, but not whistles and toots.", False
        if not app.snapshot.sees:
            return "With no camera I go by ear, and more races will be too close to call.", False
        if sight.faces == seats and all(view.hands_in_view for view in sight.seats):
            return "I can see everybody's face and hands!", True
        return "Sit in a row, with faces and hands in the picture.", True

    def _plan(self) -> Plan:
        profile = self.app.profile
        new_ear = "microphone" in notices.changed_devices(profile.room, *self._device_names())
        return self._whole_plan() if new_ear else catch_up_plan(profile, self._actions)

    def _whole_plan(self) -> Plan:
        return warm_up_plan(self.app.profile, self._actions)

    @property
    def _actions(self) -> tuple[str, ...]:
        return HAND_ACTIONS if self.app.evening.settings.hands_only else ACTIONS

    def _name_hint(self) -> str:
        unnamed = seating.next_to_name(self.app.profile) is not None
        return "Type a name, then Enter" if unnamed else "Somebody else? Type their name"

    def _focus_name(self) -> None:
        self.app.draw(visibly=False)
        self.controls.click(NAME.centre)

    def _take_name(self) -> None:
        players, typed, self._typed = self.app.evening.players, self._typed, ""
        if typed.strip():
            try:
                players.change(seating.with_name(players.profile, typed, players.known()))
            except BadInput as refusal:
                self.app.say(str(refusal))
        self.app.draw(visibly=False)  # so that keys which are already waiting begin the next name

    def _device_names(self) -> tuple[str, list[str]]:
        if (status := self.app.snapshot.status) is None:
            return "", []
        camera = status.camera.name if status.camera.works else ""
        return camera, [microphone.name for microphone in status.microphones if microphone.works]

    def _resize(self, by: int) -> None:
        self._counts_faces = False
        self.app.evening.players.change(
            seating.with_seats(self.app.profile, min(MOST_SEATS, max(1, self.app.profile.seats + by)))
        )
        self._focus_name()

    def _edit(self, seat: int) -> None:
        self._counts_faces = False
        self.app.push(PersonScreen(self.app, seat))

    def _settle(self) -> None:
        self._take_name()
        self.app.evening.players.change(notices.with_devices(self.app.profile, *self._device_names()))
        self.app.evening.players.save()

    def _start(self, plan_of: Callable[[], Plan]) -> None:
        self._settle()
        app, plan = self.app, plan_of()
        first_time = not all(map(shown_actions, app.profile.players))

        def warm_up() -> None:
            app.replace(WarmUpScreen(app, plan, guided=first_time))

        if steps := steps_for_newcomers(app.profile.players, can_hear=app.snapshot.has_sound):
            app.replace(IntroductionScreen(app, steps, warm_up))
        else:
            warm_up()
