"""Sitting down: everybody finds their place in the picture, and says who they are."""

from functools import partial

from flipper.events import MOST_SEATS
from flipper.ui.app import App
from flipper.ui.art import palette
from flipper.ui.box import FOOT, Box
from flipper.ui.canvas import colour_of, ink_on
from flipper.ui.controls import Controls, Page
from flipper.ui.warmup import common
from flipper.ui.warmup.devices import DevicesScreen
from flipper.ui.warmup.person import PersonScreen
from flipper.ui.warmup.playing import WarmUpScreen
from flipper.ui.words import counted
from flipper.warmup import notices, seating
from flipper.warmup.plans import Plan, newcomers, warm_up_plan
from flipper.words import listed

MIRROR = Box(60, 128, 872, 490)
SIDE = Box(960, 128, 580, 490)
SEATS = Box(60, 640, 1480, 116)
STEADY_S = 1.5  # the faces must stay the same for this long before they are counted


class SittingScreen(common.SensingScreen):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        # A table that nobody has named or warmed up gets a seat for each face, until somebody chooses.
        self._counts_faces = all(seating.is_unnamed(player) and not player.learned for player in app.profile.players)
        self._faces = (0, app.clock_s)

    def enter(self) -> None:
        super().enter()
        self.controls = Controls()  # so that Enter starts the warm-up, whichever seat was last pressed

    def update(self) -> None:
        faces = self.sight.faces
        if faces != self._faces[0]:
            self._faces = (faces, self.app.clock_s)
        elif self._counts_faces and 2 <= faces <= MOST_SEATS and self.app.clock_s > self._faces[1] + STEADY_S:
            self.app.evening.players.change(seating.with_seats(self.app.profile, faces))
        super().update()

    def back(self) -> None:
        self._settle()
        self.app.pop()

    def draw(self, page: Page) -> None:
        page.title("Sit down, everybody!")
        common.draw_mirror(page, self.app, MIRROR, self.sight)
        page.panel(SIDE)
        diagram, advice, level = SIDE.inset(22, 16).rows((250, 150, 50), 6)
        page.icon("seating", diagram)
        words, fine = self._advice()
        page.text(words, advice, 34, palette.GOOD if fine else palette.ACCENT)
        common.draw_level(page, self.app, level)
        self._draw_seats(page)
        self._draw_buttons(page)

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
            page.panel(box, colour_of(player))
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
        everybody = warm_up_plan(self.app.profile)
        if plan != everybody:
            page.button("Whole warm-up", whole, partial(self._start, everybody), size=30)
        label = "Quick check" if plan.kind == "check" else "Warm up!"
        page.button(label, start, partial(self._start, plan), hands_free=True)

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
        for advice in sight.advice:
            named = advice.seat is not None and advice.seat < seats
            return advice.words(app.profile.players[advice.seat or 0].name if named else None), False
        if changed := notices.changed_devices(app.profile.room, *self._device_names()):
            return f"This is not last time's {listed(changed)}, so I will measure again.", False
        if not app.snapshot.has_sound:
            return "With no microphone I can judge slaps and claps, but not whistles and toots.", False
        if not app.snapshot.sees:
            return "With no camera I go by ear, and more races will be too close to call.", False
        if sight.faces == seats:
            return "I can see everybody. Keep your hands in the picture!", True
        return "Sit in a row, with faces and hands in the picture.", True

    def _plan(self) -> Plan:
        profile = self.app.profile
        new_ear = "microphone" in notices.changed_devices(profile.room, *self._device_names())
        return warm_up_plan(profile, None if new_ear else newcomers(profile))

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

    def _edit(self, seat: int) -> None:
        self._counts_faces = False
        self.app.push(PersonScreen(self.app, seat))

    def _settle(self) -> None:
        self.app.evening.players.change(notices.with_devices(self.app.profile, *self._device_names()))
        self.app.evening.players.save()

    def _start(self, plan: Plan) -> None:
        self._settle()
        self.app.replace(WarmUpScreen(self.app, plan))
