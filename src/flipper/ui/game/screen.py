"""The game: draws the table's view, sounds its cues, and sends it keys, clicks and the true time of each reveal."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pygame

from flipper.journal.saved import SavedGame
from flipper.runtime.commands import Cover, Idle, UseKeys
from flipper.runtime.snapshot import Failure
from flipper.settings.settings import Settings
from flipper.table import commands
from flipper.table.happenings import Notice
from flipper.table.view import Report, TableView
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.dialogs.options import OptionsScreen
from flipper.ui.dialogs.rules_cards import RulesScreen, draw_rules
from flipper.ui.game import ending, flips, panels, places, seats
from flipper.ui.game.centre import Centre, NumberPad
from flipper.ui.game.overrule import Overruling
from flipper.ui.game.photo_finish import draw_photo_finish
from flipper.ui.game.top import AT_REST, draw_recording_light, draw_top, waits_for_device
from flipper.ui.sound.commentary import rules_of
from flipper.ui.widgets import keys, motion
from flipper.ui.widgets.box import STAGE, Box
from flipper.ui.widgets.canvas import SHADOW
from flipper.ui.widgets.controls import PRESS_KEYS, Controls, Page


class GameScreen(Screen):
    takes_signals = False

    notice_box = places.NOTICE
    caption_box = None

    def __init__(self, app: App, saved: SavedGame | None = None, *, cup: bool = False, at_once: bool = False) -> None:
        """With `at_once` it deals without asking, if the table knows the rules."""
        super().__init__(app)
        self._at_once = at_once
        self._evening = app.evening
        self._saved = saved
        self._cup = cup or (saved is not None and saved.settings.cup)
        self._told: Settings | None = None  # the settings that the table has; None until it has been laid
        self._key_seats: frozenset[int] = frozenset()
        self._waits_for_devices = False
        self.view: TableView | None = None  # one snapshot for a whole frame; None until the table is laid
        self._now_s = 0.0
        self._revealed: int | None = None  # the flip last reported as shown
        self._overruling: Overruling | None = None
        self._ending = ending.Ending(app)
        self._tops: dict[int, float] = {}
        self._wilds_done: Counter[int] = Counter()
        self._cards, self._centre, self._pad = flips.Flips(), Centre(), NumberPad()

    def enter(self) -> None:
        if not self._waits_for_devices:
            self._tell_options()

    def restarted(self) -> None:
        """The game goes on from its last pile."""
        self._saved = self._evening.game_in_hand()
        self._told, self._key_seats, self._waits_for_devices = None, frozenset(), True
        self._revealed, self._cards = None, flips.Flips()

    def leave(self) -> None:
        self.app.runtime.send(Idle())
        self._ending.close()

    def back(self) -> None:
        if self._overruling:
            self._overrule(None)
        elif self.view is None or self.view.phase in AT_REST:
            self.app.pop()
        else:
            self._send(commands.Pause())

    def on_event(self, event: object) -> None:
        if isinstance(event, Notice):
            self.app.say(event.words)
        elif isinstance(event, Failure) and event.stopped:
            self.app.pop()  # The game was saved after its last pile, and the menu offers to go on with it.

    def on_key(self, event: pygame.Event) -> bool:
        view = self.view
        if view is None:
            return False
        if event.key == pygame.K_BACKSPACE:
            self._send(commands.Undo())
        elif (digit := keys.digit_of(event.key)) and view.choice:
            self._pad.add(digit, self._now_s)
            self._choose_typed(view)
        elif event.key in PRESS_KEYS and self._pad.typed:
            self._choose_typed(view, at_once=True)
        elif digit and view.photo_finish and 0 < int(digit) <= len(view.photo_finish.seats):
            self._send(commands.Pick(sorted(view.photo_finish.seats, reverse=True)[int(digit) - 1]))
        elif event.key == pygame.K_SPACE and view.phase not in AT_REST:
            self._toggle_pause(view)
        else:
            return self._press(event.key, view)
        return True

    def update(self) -> None:
        runtime, view = self.app.runtime, self.app.snapshot.view
        if self._waits_for_devices and runtime.settled:
            self._waits_for_devices = False
            self._tell_options()
        before, self.view, self._now_s = self.view, view if isinstance(view, TableView) else None, runtime.now_s
        if self.view is None:
            return
        self._evening.note(self.view)
        if self._key_seats != self._evening.key_seats:
            self._key_seats = self._evening.key_seats
            runtime.send(UseKeys(self._key_seats))
        if before is None or before.phase != self.view.phase:
            self._overrule(None)
            self._ending.close()
            self._ending = ending.Ending(self.app)
        if self.view.over:
            self._ending.update(self.view, self._now_s - self.view.since_s)
            if self._told and self._told.first_time != self._settings.first_time:
                self._tell_options()
        if self._at_once and self.view.phase == "ready":
            self._at_once = False
            if rules_of(self.view.settings) in self._evening.options.now.rules_heard:
                self._send(commands.Start())
        self._choose_typed(self.view)

    def device_notice(self) -> str:
        return super().device_notice() if self.view is None or self.view.phase in ("ready", "over") else ""

    def shown(self) -> None:
        flip = self.view.flip if self.view and self.view.phase == "flip" else None
        if flip and flip.number != self._revealed and self._now_s >= flip.reveal_s:
            self._revealed = flip.number
            self._wilds_done.clear()
            self._send(commands.Shown(flip.number, self.app.runtime.now_s))

    def draw(self, page: Page) -> None:
        view = self.view
        if view is None:
            page.text("Shuffling the cards…", STAGE, 64, palette.ACCENT)
            return
        portraits = seats.Portraits(self.app.runtime.frame, self.app.profile, self.app.snapshot.sight, self._tops)
        if self._overruling and view.disputables:
            self._overruling.draw(page, view, self._now_s)
            return
        title = ""
        if view.over:
            title = self._draw_ending(page, view, portraits)
        elif view.photo_finish:
            players = [seat.player for seat in view.seats]
            draw_photo_finish(page, view.photo_finish, players, portraits, self._now_s - view.since_s, self._pick)
        else:
            self._draw_seats(page, view, portraits)
            if view.phase in AT_REST:
                self._draw_rest(page, view, portraits)
            else:
                self._draw_play(page, view)
        pause, caption = partial(self._toggle_pause, view), "" if view.photo_finish else self.app.caption
        draw_top(page, view, self._now_s, self.app.signals, pause, title, caption)
        if self.app.snapshot.filming:
            draw_recording_light(page)

    @property
    def _settings(self) -> Settings:
        return replace(self._evening.settings, game="birds", cup=True) if self._cup else self._evening.settings

    def _send(self, command: commands.Command) -> None:
        self.app.runtime.send(command)

    def _tell_options(self) -> None:
        """Lays the table the first time. After that, it takes up any change in the options."""
        runtime, settings = self.app.runtime, self._settings
        if self._told is None:
            runtime.send(self._evening.game_command(settings, self._saved))
        elif self._told != settings:
            runtime.send(commands.Configure(settings))
        self._told = settings
        runtime.send(Cover(False))
        runtime.send(self._evening.record_command())

    def _toggle_pause(self, view: TableView) -> None:
        """A pause waits for the race to end, and can be called off until then."""
        self._send(commands.Start() if view.pause == "asked" else commands.Pause())

    def _pick(self, seat: int) -> None:
        self._send(commands.Pick(seat))

    def _choose(self, number: int) -> None:
        self._send(commands.Choose(number))

    def _choose_typed(self, view: TableView, *, at_once: bool = False) -> None:
        if number := self._pad.take(view, self._now_s, at_once=at_once):
            self._choose(number)

    def _press(self, key: int, view: TableView) -> bool:
        for seat in self._evening.key_seats:
            own, now_s = self._evening.options.now.keys[seat], self.app.runtime.now_s
            if press := keys.press_of(key, seat, own, view, now_s, self._wilds_done[seat]):
                self._wilds_done[seat] += press.action in view.wilds.values()
                self.app.runtime.send(press)
                return True
        return False

    def _visit(self, screen: Screen) -> None:
        self.app.runtime.send(Cover(True))
        self.controls = Controls()  # so that Enter starts the game afterwards, and does not come here again
        self.app.push(screen)

    def _draw_seats(self, page: Page, view: TableView, portraits: seats.Portraits, down: float = 0) -> None:
        in_flight = view.award if view.phase == "result" and flips.flight_share(view, self._now_s) < 1 else None
        for seat, box in places.seats_in_play(view).items():
            seated = view.seats[seat]
            count = seated.cards - (in_flight.cards if in_flight and in_flight.seat == seat else 0)
            shown = "" if view.phase in ("ready", "dealing") or view.settings.game == "practice" else str(max(0, count))
            own = keys.legend(self._evening.options.now.keys[seat], view) if seat in self._evening.key_seats else {}
            seats.draw_seat(page, box.moved(0, down), seat, seated, portraits, count=shown, keys=own)
            if seated.turn and view.phase == "flip":
                page.icon("star", Box.around((box.right - 14, box.y + 4), 52, 52))

    def draw_cards(self, page: Page, view: TableView) -> None:
        now_s, faces = self._now_s, view.settings.game == "flip-flap-flop"
        if view.phase == "dealing":
            flips.draw_deal(page, view, now_s, "back_faces" if faces else "back")
        elif view.phase == "result" and view.cue and view.cue.effect == "slap_off":
            draw_rules(page, places.TABLE.inset(300, 20), Settings(hands_only=True), {})
        elif faces and not (view.flip and view.flip.slap_off):
            self._centre.draw(page, view, now_s, self._choose)
        else:
            self._cards.draw(page, view, now_s)
        if view.phase == "flip":
            flips.draw_call(page, view, now_s)

    def _draw_play(self, page: Page, view: TableView) -> None:
        now_s = self._now_s
        self.draw_cards(page, view)
        for seat, box in places.seats_in_play(view).items():
            seated, award = view.seats[seat], view.award
            report = seated.report or Report()
            if view.judged and view.judged.result != "right":
                continue  # a tick for the call would contradict the cross on the cards
            if view.phase == "result":
                seats.draw_bubble(page, box, report, award if award and award.seat == seat else None)
            elif seated.locked_until_s is not None and now_s < seated.locked_until_s:
                seats.draw_barred(page, box, report.reason or "wait")
            elif seated.silent and view.phase == "flip":
                page.pill("sits out", Box(box.x, box.y - 34, box.w, 44), 28, palette.BAD, "lock")

    def _draw_rest(self, page: Page, view: TableView, portraits: seats.Portraits) -> None:
        others: dict[str, Callable[[], object]] = {"Menu": self.app.pop}
        if view.phase == "ready":
            draw_rules(page, places.PANEL, view.settings, view.settings.wilds)
        elif waits_for_device(view):
            page.panel(places.PANEL, SHADOW)
            page.label(view.headline, places.PANEL.inset(80), 48, icon="warning")
        else:
            panels.draw_standings(page, view, places.PANEL.inset(300, 0))
            others["Rules"] = lambda: self._visit(RulesScreen(self.app, view.settings))
        self._draw_buttons(page, view, others, places.BUTTONS)

    def _draw_ending(self, page: Page, view: TableView, portraits: seats.Portraits) -> str:
        """Gives the title of what is on show."""
        shown, age_s = ending.showing(view, self._now_s - view.since_s)
        if shown is None:
            left, right = places.PANEL.columns(2, 24)
            motion.confetti(page, Box(0, 100, 1600, places.SHOW.h), age_s)
            panels.draw_standings(page, view, right)
            panels.draw_champions(page, view, left, portraits, age_s)
            self._draw_seats(page, view, portraits, places.SHOW.bottom - places.SEATS.bottom)
        else:
            ending.draw_showing(page, view, shown, age_s)
        others: dict[str, Callable[[], object]] = {"Menu": self.app.pop}
        if view.reel:
            share = self._ending.saved_share
            label = "Save the film" if share is None else "Film is saved" if share == 1 else f"Saving… {share:.0%}"
            others[label] = partial(self._ending.save_film, view)
        self._draw_buttons(page, view, others, places.LOW_BUTTONS)
        return ending.title_of(shown)

    def _draw_buttons(self, page: Page, view: TableView, others: dict[str, Callable[[], object]], row: Box) -> None:
        if view.disputables and not waits_for_device(view):
            others["Overrule"] = partial(self._overrule, Overruling(self._send, partial(self._overrule, None)))
        others["Options"] = lambda: self._visit(OptionsScreen(self.app))
        if view.struggling is not None:
            others[f"Give {view.seats[view.struggling].player.name} a head start"] = self._even_up
        *boxes, main = row.columns([*(1.6 if len(label) > 9 else 1 for label in others), 2.4], 18)
        for (label, press), box in zip(others.items(), boxes, strict=True):
            page.button(label, box, press, size=32)
        again = "Play again" if view.cup is None else "Another Cup" if view.cup.is_over else "Next game"
        labels = {"ready": "Start!", "paused": "Play on", "over": again}
        label = "Play on without it" if waits_for_device(view) else labels[view.phase]
        start = partial(self._send, commands.Start())
        page.button(label, main, start, primary=True, hands_free=view.hands_free, size=44)

    def _overrule(self, overruling: Overruling | None) -> None:
        self.controls, self._overruling = Controls(), overruling

    def _even_up(self) -> None:
        self._evening.options.choose(auto_handicaps=True)
        self._evening.options.save()
        self._tell_options()
