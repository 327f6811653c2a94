"""Sitting down: everybody finds their place in the picture, and says who they are."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pygame

from flipper.errors import BadInput
from flipper.events import ACTIONS, HAND_ACTIONS, MOST_SEATS
from flipper.people import seating
from flipper.profile import AGES, Age, Profile, same_name
from flipper.ui.app import App
from flipper.ui.art import palette
from flipper.ui.warmup import common, names
from flipper.ui.warmup.advice import advice, hidden_hands
from flipper.ui.warmup.arrangement import ROOMS, ArrangementScreen
from flipper.ui.warmup.devices import DevicesScreen
from flipper.ui.warmup.person import AGE_WORDS, YEARS, PersonScreen
from flipper.ui.warmup.playing import WarmUpScreen
from flipper.ui.warmup.who import WhoScreen
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import colour_of, ink_on
from flipper.ui.widgets.controls import Controls, Page
from flipper.warmup import notices
from flipper.warmup.plans import Plan, catch_up_plan, warm_up_plan

MIRROR = Box(60, 132, 864, 486)
SIDE = Box(950, 132, 590, 486)
NAME = Box(972, 526, 546, 76)
SEATS = Box(60, 646, 1480, 112)
BUTTONS = Box(60, 790, 1480, 84)
TYPING_S = 1.0  # after a key, in which its click is not taken for a clap
SETTLED_S = 8.0  # before the dealer says whose hands it cannot see
STEADY_S = 1.5  # the faces must stay the same for this long before they are counted
AGE_KEYS = dict(zip("123", AGES, strict=True))


class SittingScreen(common.SensingScreen):
    """Typing goes straight to the name of the next seat that has none, or of one more player."""

    shows_hands = True
    caption_box = None

    def __init__(self, app: App, *, checks_all: bool = False, onward: common.Onward | None = None) -> None:
        """With `checks_all`, those who were seated last time clap too, since they may have changed places."""
        super().__init__(app)
        self._checks_all, self._onward = checks_all, onward
        self._earlier = {player.name for player in app.profile.players if not seating.is_unnamed(player)}
        # A table that nobody has named or warmed up gets a seat for each face, until somebody chooses.
        self._counts_faces = not self._earlier and not any(player.learned for player in app.profile.players)
        self._faces = (0, app.clock_s)
        self._typed, self._typed_s = "", -TYPING_S
        self._ageless: str | None = None  # whose age is being asked
        self._across: dict[str, float] = {}  # by name: where each face was, before a seat was added
        self._welcomed = False
        self._told_of_hands: set[int] = set()

    def enter(self) -> None:
        super().enter()
        self.controls = Controls()
        self._focus_name()

    def on_key(self, event: pygame.Event) -> bool:
        """Enter, or a remote's start, finishes a name. With none typed, it goes on."""
        self._typed_s, focused = self.app.clock_s, self.controls.focused
        if event.key not in (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_F5) or not (focused and focused.edit):
            return False
        if self._typed.strip():
            self._take_name()
        elif press := next(control.press for control in self.controls.drawn if control.primary):
            press()
        return True

    def count_faces(self) -> None:
        """Only a seat's hand is watched, so a screen that lies over this one calls it too."""
        app, faces = self.app, self.sight.faces
        if faces != self._faces[0]:
            self._faces = (faces, app.clock_s)
        elif self._counts_faces and 2 <= faces <= MOST_SEATS and app.clock_s > self._faces[1] + STEADY_S:
            self._change(seating.with_faces(app.profile, faces))

    def ask_where_to_sit(self) -> None:
        self.app.push(ArrangementScreen(self.app, self.count_faces))

    def update(self) -> None:
        app = self.app
        if not (self._welcomed or self._earlier) and app.snapshot.has_picture:
            self._welcomed = True
            app.speak("sit_down")
        self.count_faces()
        self._place_newcomer()
        self.takes_signals = not self._typed and app.clock_s > self._typed_s + TYPING_S
        for seat in hidden_hands(self.sight, app.profile.seats):
            if seat not in self._told_of_hands and self.age_s > SETTLED_S and not app.sound.busy:
                self._told_of_hands.add(seat)
                app.speak("cure_hands", seat)
        super().update()

    def back(self) -> None:
        self._settle()
        self.app.pop()

    def draw(self, page: Page) -> None:
        page.title("Sit down, everybody!")
        common.draw_mirror(page, common.mirror_of(self.app.runtime, self.app.profile.players), MIRROR)
        self._draw_hands(page)
        page.panel(SIDE)
        above, level, _ = SIDE.inset(22, 14).rows((326, 40, NAME.h + 4), 6)
        common.draw_level(page, self.app.snapshot, level)
        page.entry(self._name_hint(), NAME, self._typed, self._type)
        self._draw_buttons(page)
        self._draw_seats(page)
        if self._ageless:
            self._draw_ages(page, above, self._ageless)
        else:
            self._draw_advice(page, above)

    def _draw_advice(self, page: Page, box: Box) -> None:
        app, (top, words) = self.app, box.rows((150, 170), 6)
        picture, buttons = top.columns((225, 305), 16)
        where, devices = buttons.inset(0, 4).rows(2, 16)
        page.icon(app.evening.options.now.arrangement, picture)
        page.button("Where to sit", where, self.ask_where_to_sit, size=26)
        if app.snapshot.status:
            page.button("Camera and microphone", devices.inset(0, -3), lambda: app.push(DevicesScreen(app)), size=24)
        said, fine = advice(
            app.snapshot, app.profile.players, ROOMS[app.evening.options.now.arrangement], self._changed_devices
        )
        page.text(said, words, 44, palette.GOOD if fine else palette.ACCENT)

    def _draw_ages(self, page: Page, box: Box, name: str) -> None:
        """It is for whoever types the names, so no noise or hand answers it."""
        question, *rows = box.rows((1, 1, 1, 1), 14)
        page.text(f"How old is {name}?", question, 44, palette.ACCENT)
        for (key, age), row in zip(AGE_KEYS.items(), rows, strict=True):
            page.area(AGE_WORDS[age], row, partial(self._set_age, age))
            page.panel(row, palette.BACKGROUND, 18)
            cap, word, years = row.inset(10, 8).columns((56, 240, 220), 10)
            page.pill(key, cap, 32, palette.PAPER)
            page.text(AGE_WORDS[age], word, 38, align="left")
            page.text(YEARS[age], years, 30, palette.MUTED, "right")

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
        more, row, fewer = SEATS.columns((180, 1080, 180), 20)
        if profile.seats < MOST_SEATS:
            page.button("Add a seat", more, self._ask_who_came, from_seats=True, size=28)
        if profile.seats > 1:
            page.button("One less", fewer, self._ask_who_left, from_seats=True, size=28)
        for seat, box in enumerate(row.centred_row(profile.seats, 340, 16)[::-1]):
            player = profile.players[seat]
            page.area(player.name, box, partial(self._edit, seat))
            page.panel(box, colour_of(player), edge=palette.PAPER if seat == seating.next_to_name(profile) else None)
            if box.w > 250:
                portrait, words = box.inset(8).columns((100, box.w - 116), 4)
                name, hint = words.rows((3, 2))
            else:
                name, below = box.inset(8, 6).rows(2)
                portrait, hint = below.columns((1, 2))
            page.avatar(player, portrait)
            page.text(player.name, name, 38, ink_on(colour_of(player)))
            page.text("Who?" if seating.is_unnamed(player) else "Change", hint, 24, ink_on(colour_of(player)))

    def _draw_buttons(self, page: Page) -> None:
        skip, whole, other, start = BUTTONS.columns((1.8, 3.4, 3.8, 6.4), 20)
        plan, onward = self._plan(), self._onward
        if not (any(self.app.evening.senses) and plan.turns):
            page.button("Done", start, self.back, hands_free=True)
        else:
            label = "Warm up!" if plan.kind != "check" else onward.label if onward else "Quick check"
            go_on = partial(self._start, self._plan, onward.play if onward else None)
            page.button(label, start, go_on, hands_free=True, size=32)
            page.button("Skip", skip, self.back, size=30)
        if not any(self.app.evening.senses):
            return
        if plan.turns != self._whole_plan().turns:
            page.button("Whole warm-up", whole, partial(self._start, self._whole_plan), size=30)
        if onward and plan.turns:
            page.button("Another game", other, partial(self._start, self._plan), from_seats=True, size=30)
        elif not plan.turns and self.app.snapshot.sees:
            moved = partial(self._start, partial(self._plan, everybody=True))
            page.button("We changed places", other, moved, from_seats=True, size=30)

    def _plan(self, *, everybody: bool = False) -> Plan:
        if "microphone" in self._changed_devices:
            return self._whole_plan()
        everybody = everybody or self._checks_all or bool(self._changed_devices)
        profile = self.app.profile
        stayed = [player.name in self._earlier or seating.is_unnamed(player) for player in profile.players]
        checked = [seat for seat in range(profile.seats) if everybody or not stayed[seat]]
        return catch_up_plan(profile, self._actions, check=checked)

    def _whole_plan(self) -> Plan:
        return warm_up_plan(self.app.profile, self._actions)

    @property
    def _actions(self) -> tuple[str, ...]:
        return HAND_ACTIONS if self.app.evening.settings.hands_only else ACTIONS

    def _name_hint(self) -> str:
        unnamed = seating.next_to_name(self.app.profile) is not None
        return "Type a name, then Enter" if unnamed else "Type another name"

    def _focus_name(self) -> None:
        self.app.draw(visibly=False)
        self.controls.click(NAME.centre)

    def _change(self, profile: Profile) -> None:
        self.app.evening.players.change(profile)

    def _type(self, text: str) -> None:
        if self._ageless and text in AGE_KEYS:
            self._set_age(AGE_KEYS[text])
        else:
            self._typed = text.lstrip(".")  # a remote's button types a full stop

    def _set_age(self, age: Age) -> None:
        for seat, player in enumerate(self.app.profile.players):
            if player.name == self._ageless:
                self._change(seating.with_player(self.app.profile, seat, replace(player, age=age)))
        self._ageless = None
        self._focus_name()

    def _take_name(self) -> None:
        """A name for which the camera sees no face to spare is more likely to take a seat than to add one."""
        typed, self._typed, players = self._typed.strip(), "", self.app.profile.players
        earlier = [player for player in players[::-1] if player.name in self._earlier]
        full = seating.next_to_name(self.app.profile) is None and 0 < self.sight.faces <= len(players)
        if typed and earlier and full and not any(same_name(typed, player.name) for player in players):

            def take_place(index: int | None) -> None:
                if index is not None:
                    self._change(seating.vacated(self.app.profile, players.index(earlier[index])))
                self._seat(typed)

            self.app.push(WhoScreen(self.app, f"Whose place does {typed} take?", earlier, "Nobody's", take_place))
        elif typed:
            self._seat(typed)

    def _seat(self, name: str) -> None:
        players = self.app.evening.players
        before = players.profile
        try:
            self._note_faces(adding=seating.next_to_name(before) is None)
            players.change(seating.with_name(before, name, players.known()))
        except BadInput as refusal:
            self.app.say(str(refusal))
        else:
            seated = players.profile.players[seating.next_to_name(before) or 0]
            self._ageless = seated.name if seated.age is None else None
        self.app.draw(visibly=False)  # so that keys which are already waiting begin the next name

    def _ask_who_came(self) -> None:
        here = self.app.profile.players
        away = [one for one in self.app.evening.players.known() if not any(same_name(one.name, p.name) for p in here)]

        def came(index: int | None) -> None:
            self._counts_faces = False
            self._note_faces(adding=True)
            self._change(seating.with_seats(self.app.profile, self.app.profile.seats + 1))
            if index is not None:
                self._seat(away[index].name)
            self._focus_name()

        if away:
            self.app.push(WhoScreen(self.app, "Who has come?", away, "Somebody new", came))
        else:
            came(None)

    def _ask_who_left(self) -> None:
        def left(index: int | None) -> None:
            if index is not None:
                self._change(seating.without(self.app.profile, self.app.profile.seats - 1 - index))

        self._counts_faces = False
        if (unnamed := seating.next_to_name(self.app.profile)) is not None:
            self._change(seating.without(self.app.profile, unnamed))
        else:
            self.app.push(WhoScreen(self.app, "Who has left?", self.app.profile.players[::-1], "Nobody", left))

    def _face_places(self) -> dict[str, float]:
        """By name, how far across the picture each face is. Empty unless every seat has one."""
        faces, players = [seat.face for seat in self.sight.seats if seat.face], self.app.profile.players
        pairs = zip(players, faces, strict=True) if len(faces) == len(players) else ()
        return {player.name: (face[0] + face[2]) / 2 for player, face in pairs}

    def _note_faces(self, *, adding: bool) -> None:
        if adding:
            self._across = self._face_places() if self._earlier else {}

    def _place_newcomer(self) -> None:
        """A new seat goes where the new face is, between whichever two that may be."""
        now = self._face_places() if self._across else {}
        new = [seat for seat, name in enumerate(now) if name not in self._across]
        if len(new) == 1 and len(now) == len(self._across) + 1:
            place = seating.gap_among([*self._across.values()], [*now.values()])
            self._change(seating.moved_to(self.app.profile, new[0], place))
            self._across = {}

    @property
    def _changed_devices(self) -> list[str]:
        return notices.changed_devices(self.app.profile.room, *self._device_names())

    def _device_names(self) -> tuple[str, list[str]]:
        if (status := self.app.snapshot.status) is None:
            return "", []
        camera = status.camera.name if status.camera.works else ""
        return camera, [microphone.name for microphone in status.microphones if microphone.works]

    def _edit(self, seat: int) -> None:
        self._counts_faces, self._ageless = False, None
        self.app.push(PersonScreen(self.app, seat))

    def _settle(self) -> None:
        self._take_typed()
        self._change(notices.with_devices(self.app.profile, *self._device_names()))
        self.app.evening.players.save()

    def _take_typed(self) -> None:
        typed, self._typed = self._typed.strip(), ""
        if typed:
            self._seat(typed)

    def _start(self, plan_of: Callable[[], Plan], then: Callable[[], object] | None = None) -> None:
        self._take_typed()
        app, plan = self.app, plan_of()  # while the room still names last time's devices
        self._settle()

        def warm_up() -> None:
            app.replace(WarmUpScreen(app, plan, then))

        if app.snapshot.has_sound and (seats := names.newcomers(app.profile.players)):
            app.replace(names.NamesScreen(app, seats, warm_up))
        else:
            warm_up()
