"""The game: draws the table's view, sounds its cues, and sends it keys, clicks and the true time of each reveal."""

from collections import Counter
from dataclasses import replace
from functools import partial

import pygame

from flipper.journal.saved import SavedGame
from flipper.people import seating
from flipper.runtime.commands import Cover, Idle, Sense, UseKeys
from flipper.runtime.snapshot import Failure
from flipper.settings.ages import ages_differ
from flipper.settings.settings import Settings
from flipper.table import commands
from flipper.table.happenings import Notice
from flipper.table.view import TableView
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.dialogs.options import OptionsScreen
from flipper.ui.dialogs.question import QuestionScreen
from flipper.ui.dialogs.rules_cards import RulesScreen, draw_rules
from flipper.ui.game import ending, flips, overrule, panels, photo_finish, places, seats
from flipper.ui.game.centre import Centre, NumberPad
from flipper.ui.game.overrule import Overruling
from flipper.ui.game.resting import Offer, draw_offers
from flipper.ui.game.top import AT_REST, draw_recording_light, draw_top, waits_for_device
from flipper.ui.sound.commentary import rules_of
from flipper.ui.warmup import flow
from flipper.ui.widgets import keys, motion
from flipper.ui.widgets.box import STAGE, Box
from flipper.ui.widgets.canvas import SHADOW
from flipper.ui.widgets.controls import PRESS_KEYS, Controls, Page
from flipper.ui.widgets.gamepads import REMOTE_PRESSES, REMOTE_STEPS


class GameScreen(Screen):
    more_box = places.MORE
    notice_box = places.NOTICE
    caption_box = None

    def __init__(self, app: App, saved: SavedGame | None = None, *, cup: bool = False, at_once: bool = False) -> None:
        """With `at_once` it deals without asking, if the table knows the rules."""
        super().__init__(app)
        self._at_once = at_once
        self._evening = app.evening
        self._saved = saved
        self._reseating = False  # the players are being changed, so the table must be laid again
        self._cup = cup or (saved is not None and saved.settings.cup)
        self._told: Settings | None = None  # the settings that the table has; None until it has been laid
        self._key_seats: frozenset[int] = frozenset()
        self._waits_for_devices = False
        self.view: TableView | None = None  # one snapshot for a whole frame; None until the table is laid
        self._now_s = self._dispute_s = 0.0
        self._revealed: int | None = None  # the flip last reported as shown
        self._overruling: Overruling | None = None
        self._ending = ending.Ending(app.speak, app.say, app.window.meanwhile)
        self._tops: dict[int, float] = {}
        self._wilds_done: Counter[int] = Counter()
        self._cards, self._centre, self._pad = flips.Flips(), Centre(), NumberPad()

    @property
    def waits(self) -> bool:
        """Never in play, where anything that moves may be taken for the flip."""
        return self.view is None or (self.view.phase in AT_REST and (self._ending.is_saving or super().waits))

    def enter(self) -> None:
        if self._reseating:
            self._reseating = False
            self._lay_again()
        elif self._told is None and self._saved is None and self._owes_offer:
            self._offer_head_starts()
        elif not self._waits_for_devices:
            self._tell_options()

    def restarted(self) -> None:
        """The game goes on from its last pile."""
        self._forget_table()
        self._waits_for_devices = True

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
        if isinstance(event, Notice) and event.flaw not in self.app.told_flaws:
            self.app.told_flaws.update([event.flaw] if event.flaw else [])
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
        elif digit and view.picking and view.photo_finish and 0 < int(digit) <= len(view.photo_finish.seats):
            self._send(commands.Pick(sorted(view.photo_finish.seats, reverse=True)[int(digit) - 1]))
        elif event.key == pygame.K_SPACE and view.phase not in AT_REST:
            self._toggle_pause(view)
        elif not self._press(event.key, view):
            if (
                view.phase in AT_REST
                or view.picking
                or view.choice
                or event.key not in (*REMOTE_STEPS, *REMOTE_PRESSES)
            ):
                return False
            self._toggle_pause(view)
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
        if self.app.replugging.owes_check:
            self.app.replugging.owes_check = False
            if flow.check_places(self.app):
                self._reseating = True
                runtime.send(Idle())
                return
        if self._key_seats != self._evening.key_seats:
            self._key_seats = self._evening.key_seats
            runtime.send(UseKeys(self._key_seats))
        if before is None or before.phase != self.view.phase:
            self._overrule(None)
            self._ending.close()
            self._ending = ending.Ending(self.app.speak, self.app.say, self.app.window.meanwhile)
        if self.view.over:
            self._ending.update(self.view, self._now_s)
            if self._told and self._told.first_time != self._settings.first_time:
                self._tell_options()
        if self.view.photo_finish is not (before and before.photo_finish):
            self._dispute_s = self.view.since_s
        self._choose_typed(self.view)
        if self._at_once and self.view.phase == "ready":
            self._at_once = False
            if rules_of(self.view.settings) in self._evening.options.now.rules_heard:
                self._send(commands.Start())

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
        elif view.photo_finish and view.picking:
            players, age_s = [seat.player for seat in view.seats], self._now_s - view.since_s
            photo_finish.draw_picking(page, view.photo_finish, players, portraits, age_s, self._pick)
        else:
            self._draw_seats(page, view, portraits)
            if view.phase in AT_REST:
                self._draw_rest(page, view)
            else:
                self._draw_play(page, view, portraits)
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

    def _forget_table(self) -> None:
        self._saved = self._evening.game_in_hand()
        self.view, self._told, self._key_seats = None, None, frozenset()
        self._revealed, self._cards = None, flips.Flips()

    def _lay_again(self) -> None:
        """For other players. If too few are left for this game, the menu keeps it."""
        self._forget_table()
        if self._saved.fits(self.app.profile) if self._saved else not self._settings.problem(self.app.profile):
            self._tell_options()
        else:
            self.app.pop()

    def _change_players(self) -> None:
        self._reseating, self.controls = True, Controls()
        self.app.runtime.send(Idle())
        flow.begin(self.app, "sitting")

    def _deal_out(self, seat: int) -> None:
        players = self._evening.players
        players.change(seating.without(players.profile, seat))
        players.save()
        self._lay_again()

    @property
    def _owes_offer(self) -> bool:
        settings = self._settings
        evened = settings.head_starts or settings.auto_handicaps or any(settings.handicaps_s.values())
        offered = self._evening.options.now.offered_head_starts
        return ages_differ(self.app.profile) and not (offered or evened or self._practising)

    def _offer_head_starts(self) -> None:
        app, options = self.app, self._evening.options
        options.change(offered_head_starts=True)
        options.save()
        app.runtime.send(Sense(app.profile))
        about = "The older players' times would count a little later. You can change this in the Options."
        yes, no, then = "Yes, a head start", "No, first is first", partial(self._even_up, head_starts=True)
        app.push(QuestionScreen(app, "A head start for the youngest?", about, yes=yes, no=no, then=then))
        app.speak("offer_head_start")

    @property
    def _practising(self) -> bool:
        return self._settings.game == "practice"

    def _toggle_pause(self, view: TableView) -> None:
        """A pause waits for the race to end, and can be called off until then."""
        self._send(commands.Start() if view.pause == "asked" else commands.Pause())

    def _pick(self, seat: int | None) -> None:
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
        elif view.photo_finish and view.flip is None:
            draw_rules(page, photo_finish.MIDDLE.inset(0, 70), Settings(hands_only=True), {})
        elif faces and not (view.flip and view.flip.slap_off):
            self._centre.draw(page, view, now_s, self._choose)
        else:
            self._cards.draw(page, view, now_s)
        if view.phase == "flip":
            flips.draw_call(page, view, now_s)

    def _draw_play(self, page: Page, view: TableView, portraits: seats.Portraits) -> None:
        now_s = self._now_s
        self.draw_cards(page, view)
        if view.photo_finish:
            players, age_s = [seat.player for seat in view.seats], now_s - self._dispute_s
            if view.flip:  # nothing else moves once the card has turned
                age_s = min(age_s, view.flip.reveal_s - self._dispute_s)
            photo_finish.draw_beside_slap_off(page, view.photo_finish, players, portraits, age_s)
        seats.draw_news(page, view, now_s)

    def _draw_rest(self, page: Page, view: TableView) -> None:
        start = partial(self._send, commands.Start())
        main, others = Offer("Play on", start), self._other_offers(view)
        if view.phase == "ready":
            main = Offer("Start!", start)
            draw_rules(page, places.PANEL, view.settings, view.settings.wilds)
        elif waits_for_device(view):
            main = Offer("Play on without it", start)
            page.panel(places.PANEL, SHADOW)
            page.label(view.headline, places.PANEL.inset(80), 48, icon="warning")
        else:
            panels.draw_standings(page, view, places.PANEL.inset(300, 0))
            others.append(Offer("Rules", lambda: self._visit(RulesScreen(self.app, view.settings)), from_seats=False))
        if view.pause == "absent" and view.pause_seat is not None:
            main = Offer("No, play on", start)
            others = [Offer("Yes, deal their cards to the rest", partial(self._deal_out, view.pause_seat))]
        draw_offers(page, places.BUTTONS, main, others)

    def _draw_ending(self, page: Page, view: TableView, portraits: seats.Portraits) -> str:
        """Gives the title of what is on show."""
        show, now_s = self._ending, self._now_s
        shown, age_s = ending.showing(view, show.age_s(view, now_s))
        if shown is None:
            left, right = places.PANEL.columns(2, 24)
            motion.confetti(page, Box(0, 100, 1600, places.SHOW.h), age_s)
            panels.draw_standings(page, view, right)
            panels.draw_champions(page, view, left, portraits, age_s)
            self._draw_seats(page, view, portraits, places.SHOW.bottom - places.SEATS.bottom)
        else:
            ending.draw_showing(page, view, shown, age_s)
        again = "Play again" if view.cup is None else "Another Cup" if view.cup.is_over else "Next game"
        main, others = Offer(again, partial(self._send, commands.Start())), self._other_offers(view)
        if not show.has_shown_awards(view, now_s):
            main = Offer("The awards", partial(show.skip_to_awards, view, now_s))
        if view.reel:
            share = show.saved_share
            label = "Save the film" if share is None else "Film is saved" if share == 1 else f"Saving… {share:4.0%} "
            others.insert(0, Offer(label, partial(show.save_film, view)))
        draw_offers(page, places.LOW_BUTTONS, main, others)
        return ending.title_of(shown)

    def _other_offers(self, view: TableView) -> list[Offer]:
        offers = []
        if view.disputables and not waits_for_device(view):
            overruling = Overruling(self._send, partial(self._overrule, None))
            offers.append(Offer("Last pile", partial(self._overrule, overruling)))
        if not (self._practising or waits_for_device(view)):
            offers.append(Offer("Players", self._change_players))
        offers.append(Offer("Menu", self.app.pop))
        if view.struggling is not None:
            name = view.seats[view.struggling].player.name
            offers.append(Offer(f"Give {name} a head start", partial(self._even_up, auto_handicaps=True)))
        return [*offers, Offer("Options", lambda: self._visit(OptionsScreen(self.app)), from_seats=False)]

    def _overrule(self, overruling: Overruling | None) -> None:
        self.controls, self._overruling = Controls(), overruling
        self.notice_box = overrule.NOTICE if overruling else places.NOTICE

    def _even_up(self, **how: bool) -> None:
        self._evening.options.choose(**how)
        self._evening.options.save()
        self._tell_options()
