"""Tuning: what the dealer hears and sees just now, and the dials that decide what counts."""

from dataclasses import replace
from functools import partial

from flipper.events import ACTIONS, HISS, Deed, Race, Verdict
from flipper.formats.sections import BUILT_IN, SENSITIVITY_RANGE, SURENESS_RANGE
from flipper.people import seating
from flipper.profile import USUAL_SURENESS, Profile
from flipper.runtime.commands import Retune, TryRace
from flipper.runtime.snapshot import SensingView
from flipper.ui.app import App
from flipper.ui.art import palette
from flipper.ui.warmup import common
from flipper.ui.warmup.spectrogram import Spectrogram
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import colour_of, ink_on
from flipper.ui.widgets.controls import Page
from flipper.ui.widgets.words import action_icon, action_name

MIRROR = Box(40, 130, 700, 394)
SEATS = Box(40, 536, 700, 90)
SPECTRUM = Box(40, 638, 700, 138)
DIALS = Box(770, 130, 790, 646)
BUTTONS = Box(40, 798, 1520, 80)
LIT_S = 0.9
METER_FALL_S = 1.5  # from full to empty
SHOWN_AT_ONCE = 4
TRIAL_BEFORE_S, TRIAL_AFTER_S = 0.3, 0.8  # every detection is also judged as a little race, to show the sureness


class TuningScreen(common.SensingScreen):
    shows_hands = True

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.seat: int | None = None  # whose dials are shown; None is the table's
        self.lit: dict[int | None, tuple[Deed, float]] = {}  # by seat: its latest detection, and when that came
        self.verdict: Verdict | None = None
        self._first_shown = 0
        self._meters: dict[str, float] = {}
        self._metered_s = app.clock_s
        self._trial_until_s = 0.0
        self._spectrogram = Spectrogram()
        self._opened_with = app.profile

    @property
    def _tunable(self) -> tuple[str, ...]:
        """A person's file must make sense in any room, so it has no dials for one room's taught sounds."""
        actions = dict.fromkeys((*ACTIONS, HISS, *self.app.profile.room.taught))
        return tuple(action for action in actions if self.seat is None or action in BUILT_IN)

    @property
    def _shown(self) -> tuple[str, ...]:
        return self._tunable[self._first_shown :][:SHOWN_AT_ONCE]

    def enter(self) -> None:
        super().enter()
        self._trial_until_s = 0.0

    def leave(self) -> None:
        super().leave()
        if self.app.profile is not self._opened_with:
            self.app.evening.players.save()

    def on_event(self, event: object) -> None:
        if isinstance(event, Verdict):
            self.verdict = event
        elif isinstance(event, Deed) and event.action in self.listen_for:
            self.lit[event.seat] = (event, self.app.clock_s)
            self._meters[event.action] = max(self._meters.get(event.action, 0), event.confidence)
            if event.t > self._trial_until_s:
                self._trial_until_s = event.t + TRIAL_AFTER_S
                racers = tuple(range(self.app.profile.seats))
                span_s = (event.t - TRIAL_BEFORE_S, self._trial_until_s)
                race = Race(0, *span_s, (event.action,), racers, gentle=True, reveal_known=False)
                self.app.runtime.send(TryRace(race))

    def update(self) -> None:
        self.listen_for = tuple(dict.fromkeys((*ACTIONS, *self._shown)))
        super().update()
        self._spectrogram.note(self.app.snapshot.sound)
        fall, self._metered_s = (self.app.clock_s - self._metered_s) / METER_FALL_S, self.app.clock_s
        meters = view.meters if isinstance(view := self.app.snapshot.view, SensingView) else {}
        for action in self.listen_for:
            self._meters[action] = max(meters.get(action, 0.0), self._meters.get(action, 0) - fall)

    def draw(self, page: Page) -> None:
        page.title("Tuning")
        lit = {seat: deed for seat, (deed, since_s) in self.lit.items() if self.app.clock_s < since_s + LIT_S}
        common.draw_mirror(
            page,
            common.mirror_of(self.app.runtime, self.app.profile.players),
            MIRROR,
            [seat for seat in lit if seat is not None],
            names=False,
        )
        self._draw_seats(page, lit)
        self._spectrogram.draw(page, SPECTRUM)
        if deed := lit.get(None):
            words = f"{action_name(deed.action)}, but whose?"
            page.pill(words, Box.around(MIRROR.at(0.5, 0.88), 600, 64), 34, palette.PAPER, action_icon(deed.action))
        self._draw_dials(page)
        hint, more, reset, done = BUTTONS.columns((700, 280, 230, 230), 24)
        page.text("Try each action. It counts when its bar passes the white line.", hint, 28, palette.MUTED)
        page.button("Other sounds", more, self._show_others, size=30)
        page.button("Reset", reset, self._reset, size=30)
        page.button("Done", done, self.back, primary=True)

    def _draw_seats(self, page: Page, lit: dict[int | None, Deed]) -> None:
        players = self.app.profile.players
        for seat, box in enumerate(SEATS.columns(len(players), 10)[::-1]):
            colour = colour_of(players[seat]) if seat in lit else palette.PANEL
            page.panel(box, colour)
            picture, name = box.inset(6).columns((1, 2)) if box.w > 200 else box.inset(4).rows((2, 1))
            if seat in lit:
                page.icon(action_icon(lit[seat].action), picture.fit(1))
            else:
                page.avatar(players[seat], picture)
            page.text(players[seat].name, name, 32, ink_on(colour))

    def _draw_dials(self, page: Page) -> None:
        profile = self.app.profile
        whose, *rows, sure = DIALS.rows((66, *[104] * SHOWN_AT_ONCE, 128), 9)
        people = [(None, "The whole table"), *((seat, player.name) for seat, player in enumerate(profile.players))]
        page.choice("Sensitivity for", whose, people, self.seat, self._choose_seat)
        for action, row in zip(self._shown, rows, strict=False):
            value = profile.sensitivity_of(action, self.seat)
            meter = self._dial(page, action_name(action), row, value, SENSITIVITY_RANGE, action)
            level = self._meters.get(action, 0)
            page.meter(meter, round(level, 2), palette.GOOD if level > 1 - value else palette.MUTED, 1 - value)
        dial, words = sure.rows((104, 30))
        meter = self._dial(page, "How sure I must be", dial, profile.sureness, SURENESS_RANGE, None)
        chance = max(self.verdict.chances, default=0) if self.verdict else 0
        page.meter(meter, chance, palette.GOOD if chance >= profile.sureness else palette.MUTED, profile.sureness)
        page.text(self._verdict_words(chance), words.moved(0, 4), 26, palette.PAPER)

    def _dial(
        self, page: Page, label: str, row: Box, value: float, limits: tuple[float, float], action: str | None
    ) -> Box:
        """Draws a slider, and gives the place for its meter."""
        page.panel(row, radius=18)
        icon, rest = row.columns((row.h, row.w - row.h))
        page.icon(action_icon(action) if action else "trophy", icon.inset(12))
        slider, meter = rest.rows((64, 40))
        change = partial(self._set_sensitivity, action) if action else self._set_sureness
        page.slider(label, slider, value, change, low=limits[0], high=limits[1], step=0.01, shown=f"{value:.0%}")
        return meter.inset(18, 11)

    def _verdict_words(self, chance: float) -> str:
        verdict = self.verdict
        if verdict is None or verdict.why == "nobody":
            return "Race each other, and see how sure I am of the winner."
        if verdict.winner is None:
            return f"Too close to call: only {chance:.0%} sure."
        return f"{self.app.profile.players[verdict.winner].name} was first: {chance:.0%} sure."

    def _choose_seat(self, seat: int | None) -> None:
        self.seat, self._first_shown = seat, 0

    def _show_others(self) -> None:
        first = self._first_shown + SHOWN_AT_ONCE
        self._first_shown = first if first < len(self._tunable) else 0

    def _set_sensitivity(self, action: str, value: float) -> None:
        owner = self.app.profile if self.seat is None else self.app.profile.players[self.seat]
        self._retune(self._with_sensitivity({**owner.sensitivity, action: value}))

    def _set_sureness(self, value: float) -> None:
        self._retune(replace(self.app.profile, sureness=value))

    def _reset(self) -> None:
        profile = self._with_sensitivity({})
        self._retune(replace(profile, sureness=USUAL_SURENESS) if self.seat is None else profile)

    def _with_sensitivity(self, sensitivity: dict[str, float]) -> Profile:
        profile = self.app.profile
        if self.seat is None:
            return replace(profile, sensitivity=sensitivity)
        return seating.with_player(profile, self.seat, replace(profile.players[self.seat], sensitivity=sensitivity))

    def _retune(self, profile: Profile) -> None:
        self.app.evening.players.change(profile)
        self.app.runtime.send(Retune(profile))
