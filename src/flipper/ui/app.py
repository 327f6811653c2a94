"""The window's loop, and what it asks of a screen. Each frame: the runtime's news, input, and the top screen."""

import math
import time
from collections.abc import Callable, Sequence

import pygame

from flipper import logs
from flipper.errors import FlipperError
from flipper.events import ACTIONS, CLAP, HAND_ACTIONS, RAISE_HAND, Deed, Samples, Try
from flipper.flaws import Flaw
from flipper.profile import Profile
from flipper.runtime.commands import SpeakerSounds
from flipper.runtime.link import Link
from flipper.runtime.load import Load
from flipper.runtime.snapshot import Failure, Restarted, SensingView, Snapshot
from flipper.table.happenings import Cue
from flipper.table.view import TableView
from flipper.ui.evening import Evening
from flipper.ui.replugging import Replugging
from flipper.ui.sound.commentary import Commentary
from flipper.ui.sound.dealer_sound import DealerSound
from flipper.ui.widgets import keys
from flipper.ui.widgets.banners import Banners
from flipper.ui.widgets.box import NOTICE, Box
from flipper.ui.widgets.choosing import Choosing
from flipper.ui.widgets.controls import Controls, Page
from flipper.ui.widgets.gamepads import Gamepads
from flipper.ui.widgets.marks import draw_marks
from flipper.ui.widgets.shaping import stand_ins
from flipper.ui.widgets.waiting import UNNOTICED_S, band_of, draw_waiting
from flipper.ui.window import Window

FRAME_S, SLOW_FRAME_S = 1 / 60, 1 / 32
POINTER_S = 3.0  # a pointer that lies still for this long is hidden, so that it covers no card
DEAF_AHEAD_S = 1.0  # the runtime is told of a long speech bit by bit, so that it hears again soon after a hush
RESTARTED = "The dealer stopped, and I have started it again."
SAFE, LOST = "Your game is safe.", "The piles that could not be saved are lost."


class Screen:
    """Only the top screen of the app's stack is drawn, and gets keys and events."""

    takes_signals = True  # False while nothing may be chosen from the seats
    more_box = Box(1400, 30, 180, 60)  # a free place for "More", if it has over four options from the seats
    music: str | None = None  # "menu" or "champion". Never where sounds are taught, measured or raced
    notice_box = NOTICE  # clear of its headline, its cards and its buttons
    caption_box: Box | None = NOTICE  # None where the screen itself shows what the dealer says

    def __init__(self, app: "App") -> None:
        self.app = app
        self.controls = Controls()
        self.entered_s = app.clock_s

    @property
    def age_s(self) -> float:
        """How long it has been on top."""
        return self.app.clock_s - self.entered_s

    @property
    def waits(self) -> bool:
        """The table is being kept waiting, so the window shows that work is going on."""
        return self.app.runtime.keeps_waiting

    def enter(self) -> None:
        """It has come to the top: for the first time, or because the screen above it has closed."""

    def leave(self) -> None:
        """It has been taken off the stack, perhaps because the window is closing."""

    def restarted(self) -> None:
        """The runtime has begun afresh, with no activity. Every screen is told, and then the top one enters again."""

    def on_event(self, event: object) -> None:
        """The runtime gave this."""

    def on_key(self, event: pygame.Event) -> bool:
        """Sees a key before the controls do, and returns whether it took it."""
        return False

    def back(self) -> None:
        """Escape was pressed."""
        self.app.pop()

    def device_notice(self) -> str:
        """What the banner at the top says about the devices."""
        status = self.app.snapshot.status
        return next(iter(status.trouble), "") if status else ""

    def update(self) -> None:
        """Runs before each frame. Change screens here or in a control, never in `draw`."""

    def draw(self, page: Page) -> None:
        raise NotImplementedError

    def shown(self) -> None:
        """The frame just drawn is now in the window."""


class App:
    def __init__(self, runtime: Link, size: tuple[int, int] | None = None) -> None:
        self.runtime = runtime
        self.window = Window(size)
        self._gamepads = Gamepads()
        self.clock_s = 0.0  # for animation; it runs on when the source changes
        self.evening = Evening(runtime, self.say, self.window.meanwhile)
        self.screens: list[Screen] = []
        self.told_flaws: set[Flaw] = set()  # a game does not tell of these again
        self.replugging = Replugging()
        self._banners = Banners()
        self.sound = DealerSound(self.evening.options, self._banners)
        self.speaker: Callable[[Samples, int], object] | None = self.sound.play_recorded
        self._commentary = Commentary(self.sound)
        self._deaf_until = (0, 0.0)  # the activity that was last told of the speaker, and the time that it was given
        self._pointed_s = self._unhindered_s = 0.0
        self._fatal: FlipperError | None = None

    @property
    def screen(self) -> Screen:
        return self.screens[-1]

    @property
    def snapshot(self) -> Snapshot:
        return self.runtime.snapshot

    @property
    def profile(self) -> Profile:
        return self.evening.players.profile

    def push(self, screen: Screen) -> None:
        self.screens.append(screen)
        self._enter()

    def pop(self) -> None:
        self.screens.pop().leave()
        self._enter()

    def replace(self, screen: Screen) -> None:
        self.screens.pop().leave()
        self.push(screen)

    def quit(self, error: FlipperError | None = None) -> None:
        """With an error, `run` raises it."""
        self._fatal = self._fatal or error
        while self.screens:
            self.screens.pop().leave()

    def play(self, effect: str) -> float:
        """Sounds one of `clips.EFFECT_CAPTIONS`. Returns the time until the room is quiet again."""
        self.sound.play(effect)
        return self._deafen()

    def speak(self, line: str, seat: int | Sequence[int] | None = None, *, after: bool = False) -> float:
        """Says one of `lines.LINES` or `SPEECHES`, in place of what is being said or `after` it. Returns as `play`."""
        seats = () if seat is None else (seat,) if isinstance(seat, int) else seat
        self.sound.speak(line, [self.profile.players[each] for each in seats], after=after)
        return self._deafen()

    def hush(self) -> None:
        self.sound.hush()
        self._banners.clear_caption()

    def toggle_full_screen(self) -> None:
        self.window.toggle_full_screen()
        self.sound.options.change(full_screen=self.window.full_screen)  # the family's own, also during the demo
        self.sound.options.save()

    def say(self, words: str) -> None:
        """Shows a notice at the top for a few seconds, whatever the screen."""
        self._banners.say(words, self.clock_s)

    @property
    def notice(self) -> str:
        return self._banners.notice_at(self.clock_s) or (self.screen.device_notice() if self.screens else "")

    @property
    def caption(self) -> str:
        return self._banners.caption_at(self.clock_s)

    @property
    def signals(self) -> tuple[str, ...]:
        """RAISE_HAND if a held hand would be seen now, and CLAP if a noise would be heard."""
        hears = self.snapshot.has_sound and not self.sound.quiet_in_s
        ways = {RAISE_HAND: self.snapshot.sees and self.snapshot.load < Load.NO_SIGHT, CLAP: hears}
        return tuple(way for way, works in ways.items() if works and self.snapshot.view is not None)

    def run(self) -> None:
        """In real time, until the last screen closes."""
        last_s = due_s = time.perf_counter()
        while self.screens:
            now_s = time.perf_counter()
            self.step(now_s - last_s)
            frame_s = SLOW_FRAME_S if self.snapshot.load >= Load.FEWER_FRAMES_DRAWN else FRAME_S
            last_s, due_s = now_s, max(min(due_s, now_s) + frame_s, now_s + frame_s / 2)
            self.runtime.rest(max(0.0, due_s - time.perf_counter()))
        if self._fatal:
            raise self._fatal

    def step(self, by_s: float, *, draw: bool = True) -> None:
        self.clock_s += by_s
        self.sound.update(self.clock_s)
        for event in pygame.event.get():
            if self.screens:
                self.guarded(self._on_input, self._gamepads.as_key(event))
        arrived = self.runtime.poll()
        self._commentary.follow(self.snapshot.activity)
        for news in arrived:
            if self.screens:
                self.guarded(self._on_news, news)
        self.replugging.note(self.snapshot.status)
        self._banners.note_load(self.snapshot.load, self.clock_s)
        if self.screens:
            self.guarded(self.screen.controls.choosing.update, self.clock_s)
        if self.screens:
            self.guarded(self.screen.update)
        if self.screens:
            self._update_sound()
            self.draw(visibly=draw)
            self.screen.shown()

    def draw(self, *, visibly: bool = True, on: pygame.Surface | None = None) -> None:
        """Draws the top screen, in the window unless another surface is given. Unseen, it only lays out controls."""
        surface = on or self.window.surface
        surface.set_clip(None if visibly else (0, 0, 0, 0))
        self.screen.controls.drawn = []
        page = Page(surface, self.screen.controls, self.signals)
        page.strokes = [] if visibly and on is None else None
        page.stand_ins = stand_ins(self.profile.players)
        page.clear()
        self.screen.draw(page)
        self._offer_options(page)
        self.window.take_text(bool((focused := self.screen.controls.focused) and focused.edit))
        self._banners.draw(page, self.notice, self.screen.notice_box, self.screen.caption_box, self.clock_s)
        if not self.screen.waits:
            self._unhindered_s = self.clock_s
        elif self.clock_s > self._unhindered_s + UNNOTICED_S:
            page.stroke(band_of(surface), draw_waiting, self.clock_s)
        if page.strokes is not None:
            self.window.show(page.strokes, pointer=self.clock_s < self._pointed_s + POINTER_S)

    def guarded(self, action: Callable[..., object], *arguments: object) -> None:
        """An error that has words for the family becomes a notice."""
        try:
            action(*arguments)
        except FlipperError as error:
            self.say(str(error))

    def close(self) -> None:
        self.quit()
        self.window.close()

    def _offer_options(self, page: Page) -> None:
        screen, sees = self.screen, RAISE_HAND in self.signals
        listening = screen.takes_signals and self.snapshot.view is not None
        actions = ACTIONS if self.snapshot.has_sound else HAND_ACTIONS if sees else ()
        choosing = screen.controls.choosing
        choosing.offer(screen.controls.options if listening else (), actions, screen.more_box, self.clock_s, sees=sees)
        draw_marks(page, choosing, max((seat.raised for seat in self.snapshot.sight.seats), default=0.0))

    def _update_sound(self) -> None:
        view, music = self.snapshot.view, self.screen.music
        if isinstance(view, TableView):
            self._commentary.update(view, self.runtime.now_s, self.evening)
            music = self._commentary.music(view, music)
        self.sound.loop(music)
        self._deafen()

    def _deafen(self) -> float:
        """Tells the runtime's activity not to listen while the speaker sounds."""
        quiet_in_s, activity = self.sound.quiet_in_s, self.snapshot.activity
        told_s = self._deaf_until[1] - self.clock_s if self._deaf_until[0] == activity else 0.0
        if quiet_in_s and told_s < min(quiet_in_s - 0.001, DEAF_AHEAD_S * 0.7):
            ahead_s = min(quiet_in_s, DEAF_AHEAD_S)
            self._deaf_until = (activity, self.clock_s + ahead_s)
            self.runtime.send(SpeakerSounds(self.runtime.now_s + ahead_s))
        return quiet_in_s

    def _is_own_sound(self, event: object) -> bool:
        """In the menus, that is. A game or a warm-up has been told not to listen."""
        if not (isinstance(event, Deed | Try) and isinstance(self.snapshot.view, SensingView)):
            return False
        is_hand = isinstance(event, Deed) and event.action == RAISE_HAND
        return not is_hand and self.sound.was_sounding(self.runtime.now_s - event.t)

    def _enter(self) -> None:
        self.sound.hush(effects=False)
        self.sound.keep_silent_in(math.inf)  # a game on show sets its own limit in every frame
        self._banners.clear_caption()
        if self.screens:
            self.screen.entered_s = self.clock_s
            self.screen.controls.choosing = Choosing()
            self.screen.enter()

    def _on_news(self, event: object) -> None:
        if isinstance(event, Restarted):
            self.say(f"{RESTARTED} {LOST if self.evening.unsaved else SAFE} {logs.where_to_look()}")
            for screen in self.screens[::-1]:
                screen.restarted()
            self._enter()
            return
        if isinstance(event, Failure):
            self.say(event.words)
        elif isinstance(event, Cue):
            self._commentary.note(event)
        elif self._is_own_sound(event):
            return
        screen = self.screen
        screen.on_event(event)
        if isinstance(event, Deed) and screen.takes_signals and screen in self.screens[-1:]:
            screen.controls.choosing.hear(event, self.clock_s)

    def _on_input(self, event: pygame.Event) -> None:
        screen = self.screen
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.quit()
        elif event.type == pygame.KEYDOWN:
            if event.key == pygame.K_F11 or (event.key == pygame.K_RETURN and event.mod & pygame.KMOD_ALT):
                self.toggle_full_screen()
            elif not screen.on_key(event):
                taken = screen.controls.key(event.key, bool(event.mod & pygame.KMOD_SHIFT))
                if not taken and event.key == pygame.K_ESCAPE:
                    screen.back()
        elif event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED, pygame.WINDOWRESTORED):
            self.window.easel.forget()
        elif event.type == pygame.KEYMAPCHANGED:
            keys.layout.cache_clear()
        elif event.type == pygame.TEXTINPUT:
            screen.controls.typed(event.text)
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):  # a touch arrives as these too
            self._pointed_s = self.clock_s
            point = Page(self.window.surface, screen.controls).point_at(self.window.pixel_at(event.pos))
            if event.type == pygame.MOUSEMOTION:
                screen.controls.hover(point, held=bool(event.buttons[0]))
            elif event.button == pygame.BUTTON_LEFT:
                screen.controls.click(point)
