"""Tuning: what the dealer hears and sees just now, and the dials that decide what counts."""

from collections import defaultdict, deque
from dataclasses import replace
from functools import partial

from flipper.dealer.doubt import sureness_of
from flipper.events import ACTIONS, HISS, RAISE_HAND, Deed, Race, Try, Verdict
from flipper.formats.sections import BUILT_IN, SENSITIVITY_RANGE, SURENESS_RANGE
from flipper.fusion.dials import deed_of
from flipper.profile import USUAL_SURENESS, Profile
from flipper.runtime.commands import Retune, TryRace
from flipper.ui.app import App
from flipper.ui.art import palette
from flipper.ui.warmup import common
from flipper.ui.warmup.spectrogram import Spectrogram
from flipper.ui.warmup.try_bars import Bar, Mark, bar_of, draw_bar
from flipper.ui.warmup.tuning_for_me import TuneForMeScreen
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import colour_of, ink_on
from flipper.ui.widgets.controls import Page
from flipper.ui.widgets.words import action_icon, action_name
from flipper.warmup.dial_finding import LEAST_CHANCE, as_theirs, with_dial, with_dials

MIRROR = Box(40, 130, 560, 315)
SEATS = Box(40, 455, 560, 90)
SPECTRUM = Box(40, 555, 560, 104)
HINT = Box(40, 666, 560, 104)
DIALS = Box(624, 130, 936, 640)
BUTTONS = Box(40, 796, 1520, 76)
LIT_S = 0.9
FILLED_S = 2.0  # a bar shows its highest try of so long
KEPT_TRIES = 6  # for each bar
SHOWN_AT_ONCE = 4
SURENESS = "How sure I must be"
TRIAL_BEFORE_S, TRIAL_AFTER_S = 0.3, 0.8  # every try that counts is also judged as a little race, to show the sureness


class TuningScreen(common.SensingScreen):
    shows_hands = wants_tries = True

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.seat: int | None = None  # whose dials are shown; None is the table's
        self.lit: dict[int | None, tuple[Deed, float]] = {}  # by seat: its latest detection, and when that came
        self.bars: dict[str, Bar] = {}  # by action
        self._tries: dict[str, deque[Try]] = defaultdict(lambda: deque(maxlen=KEPT_TRIES))  # by their likeliest action
        self.tries_on: dict[str, list[Try]] = {}  # those of each bar's marks
        self._bars_for: object = None
        self._verdicts: deque[Verdict] = deque(maxlen=KEPT_TRIES)
        self._first_shown = 0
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
        if isinstance(event, Verdict) and event.why != "nobody":
            self._verdicts.append(event)
        elif isinstance(event, Try) and max(event.chances.values()) > LEAST_CHANCE:
            self._tries[event.likeliest].append(event)
            self._bars_for = None
        elif isinstance(event, Deed) and event.action in self.listen_for:
            self.lit[event.seat] = (event, self.app.clock_s)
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
        # With no camera two actions would press a button, and here everybody is trying actions.
        self.takes_signals = RAISE_HAND in self.app.signals
        if (wanted := (self.app.profile, self.seat, self._shown)) != self._bars_for:
            self._bars_for = wanted
            self._lay_bars(self.app.profile)

    @property
    def sureness_bar(self) -> Bar:
        return Bar(self.app.profile.sureness, [self._mark_of(verdict) for verdict in self._verdicts])

    def filled_to(self, action: str) -> Mark | None:
        """The mark as far as which an action's bar is filled just now."""
        marks = zip(self.bars[action].marks, self.tries_on[action], strict=True)
        fresh = (mark for mark, tried in marks if 0 <= self.app.runtime.now_s - tried.t < FILLED_S)
        return max(fresh, key=lambda mark: mark.chance, default=None)

    def _lay_bars(self, profile: Profile) -> None:
        """A try is on one bar: that of the action which it counts as, or else of the one that it is most like."""
        tries = sorted((one for kept in self._tries.values() for one in kept), key=lambda one: one.t)
        self.tries_on = defaultdict(list)
        for tried in as_theirs(tries, self.seat):
            self.tries_on[deed.action if (deed := deed_of(tried, profile)) else tried.likeliest].append(tried)
        self.bars = {action: bar_of(action, profile, self.seat, self.tries_on[action]) for action in self._shown}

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
            page.pill(words, Box.around(MIRROR.at(0.5, 0.86), 540, 64), 34, palette.PAPER, action_icon(deed.action))
        self._draw_dials(page)
        page.text("Try each action. It counts when its mark is past the white line.", HINT, 30, palette.MUTED)
        for_me, more, reset, done = BUTTONS.columns((560, 340, 260, 288), 24)
        page.button("Tune it for me", for_me, partial(self._tune_for_me, *self._shown), hands_free=True)
        page.button("Other sounds", more, self._show_others, size=30)
        page.button("Reset", reset, self._reset, size=30)
        page.button("Done", done, self.back, from_seats=True)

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
        whose, *rows, sure = DIALS.rows((60, *[106] * SHOWN_AT_ONCE, 136), 7)
        people = [(None, "The whole table"), *((seat, player.name) for seat, player in enumerate(profile.players))]
        page.choice("Sensitivity for", whose, people, self.seat, self._choose_seat)
        for (action, bar), row in zip(self.bars.items(), rows, strict=False):
            dial, tune = row.columns((row.w - 108, 100), 8)
            self._dial(page, dial, action, profile.sensitivity_of(action, self.seat), bar, self.filled_to(action))
            page.button("Tune", tune.inset(0, 16), partial(self._tune_for_me, action), size=26)
        dial, words = sure.rows((106, 30))
        bar = self.sureness_bar
        self._dial(page, dial, None, profile.sureness, bar, bar.marks[-1] if bar.marks else None)
        page.text(self._verdict_words(), words.moved(0, 4), 26, palette.PAPER)

    def _dial(self, page: Page, row: Box, action: str | None, value: float, bar: Bar, lit: Mark | None) -> None:
        """An action's sensitivity, or the sureness for None."""
        page.panel(row, radius=18)
        icon, rest = row.columns((row.h, row.w - row.h))
        page.icon(action_icon(action) if action else "trophy", icon.inset(12))
        slider, under = rest.rows((54, 50))
        label, (low, high) = (action_name(action), SENSITIVITY_RANGE) if action else (SURENESS, SURENESS_RANGE)
        change = partial(self._set_sensitivity, action) if action else self._set_sureness
        page.slider(label, slider, value, change, low=low, high=high, step=0.01, shown=f"{value:.0%}")
        track, number = under.columns((under.w - 160, 160))
        draw_bar(page, track.inset(14, 13), bar, lit)
        if lit:
            page.text(f"{lit.chance:.0%} sure", number, 24, palette.GOOD if lit.counts else palette.MUTED)

    def _mark_of(self, verdict: Verdict) -> Mark:
        profile, sure = self.app.profile, sureness_of(verdict.chances, verdict.unseen)
        leader = profile.players[verdict.chances.index(max(verdict.chances))]
        return Mark(sure, sure >= profile.sureness, colour_of(leader) if sure > 0.5 else palette.PAPER)

    def _verdict_words(self) -> str:
        if not self._verdicts:
            return "Race each other, and see how sure I am of the winner."
        verdict = self._verdicts[-1]
        if verdict.winner is None:
            return "That was too close to call."
        name = self.app.profile.players[verdict.winner].name
        return f"{name} had no rival, so it was a close call." if verdict.close_call else f"{name} was first."

    def _tune_for_me(self, *actions: str) -> None:
        self.app.push(TuneForMeScreen(self.app, actions, self.seat))

    def _choose_seat(self, seat: int | None) -> None:
        self.seat, self._first_shown = seat, 0

    def _show_others(self) -> None:
        first = self._first_shown + SHOWN_AT_ONCE
        self._first_shown = first if first < len(self._tunable) else 0

    def _set_sensitivity(self, action: str, value: float) -> None:
        self._retune(with_dial(self.app.profile, self.seat, action, value))

    def _set_sureness(self, value: float) -> None:
        self._retune(replace(self.app.profile, sureness=value))

    def _reset(self) -> None:
        profile = with_dials(self.app.profile, self.seat, {})
        self._retune(replace(profile, sureness=USUAL_SURENESS) if self.seat is None else profile)

    def _retune(self, profile: Profile) -> None:
        self.app.evening.players.change(profile)
        self.app.runtime.send(Retune(profile))
