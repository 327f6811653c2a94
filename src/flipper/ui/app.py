"""The window's loop: input, the feed's events, then one frame of the top screen."""

import logging
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from flipper.errors import FlipperError
from flipper.events import CLAP, RAISE_HAND, Deed, Samples
from flipper.profile import Profile
from flipper.ui.art import palette, sounds
from flipper.ui.box import Box
from flipper.ui.controls import Page
from flipper.ui.evening import Evening
from flipper.ui.feed import Failure, Feed
from flipper.ui.screen import Screen
from flipper.ui.window import Window

if TYPE_CHECKING:
    from flipper.devices.live import LiveDevices
    from flipper.sight.models import Models

FRAME_S, LONGEST_FRAME_S = 1 / 60, 1 / 15
CAPTION_S = 1.4
NOTICE_S = 8.0
DEAF_S = 1.2  # a new screen ignores hands and claps for this long, so that one cheer does not press two buttons
POINTER_S = 3.0  # a pointer that lies still for this long is hidden, so that it covers no card
SURE_SIGNAL = 0.6

log = logging.getLogger(__name__)


class App:
    """`run` plays in real time. With a plain Feed, `step` and `run_until` play the same way every time."""

    def __init__(self, feed: Feed | None = None, size: tuple[int, int] | None = None, *, full_screen: bool = False):
        self.window = Window(size, full_screen=full_screen)
        self.feed = feed or Feed()
        self.profile = Profile.plain(2)
        self.profile_path: Path | None = None  # None: keep nothing, as in the demo
        self.models: Models | None = None  # None: no sight
        self.devices: LiveDevices | None = None  # the feed's source, in live play
        self.speaker: Callable[[Samples, int], object] | None = None
        self.clock_s = 0.0  # for animation; it runs on when the source changes
        self.evening = Evening(self)
        self.screens: list[Screen] = []
        self._caption = ("", 0.0)
        self._notice = ("", 0.0)
        self._pointed_s = 0.0

    @property
    def screen(self) -> Screen:
        return self.screens[-1]

    def push(self, screen: Screen) -> None:
        self.screens.append(screen)
        self._enter()

    def pop(self) -> None:
        self.screens.pop().leave()
        self._enter()

    def replace(self, screen: Screen) -> None:
        self.screens.pop().leave()
        self.push(screen)

    def quit(self) -> None:
        while self.screens:
            self.screens.pop().leave()

    def play(self, effect: str) -> float:
        """Sounds one of `sounds.EFFECT_NAMES` and captions it. Returns its length, which the engine must ignore."""
        samples = sounds.effect(effect)
        self._caption = (sounds.caption(effect), self.clock_s + CAPTION_S)
        if self.speaker:
            self.speaker(samples, sounds.RATE_HZ)
        return len(samples) / sounds.RATE_HZ

    def say(self, words: str) -> None:
        """Shows a notice at the top for a few seconds, whatever the screen."""
        self._notice = (words, self.clock_s + NOTICE_S)

    @property
    def caption(self) -> str:
        return self._caption[0] if self.clock_s < self._caption[1] else ""

    @property
    def notice(self) -> str:
        if self.clock_s < self._notice[1]:
            return self._notice[0]
        return self.screen.device_notice() if self.screens else ""

    @property
    def signals(self) -> tuple[str, ...]:
        """The ways to press a button from across the room that work now."""
        ways = {RAISE_HAND: self.feed.has_picture and self.models is not None, CLAP: self.feed.has_sound}
        return tuple(way for way, works in ways.items() if works and self.feed.consumer is not None)

    def run(self) -> None:
        """Until the last screen closes."""
        sys.setswitchinterval(0.001)  # or each return from a drawing call may wait 5 ms for a detector's thread
        last = time.monotonic()
        while self.screens:
            now = time.monotonic()
            self.step(now - last)
            last = now
            time.sleep(max(0.001, now + FRAME_S - time.monotonic()))
            # Drawing holds Python's lock, which slows the detectors several times over. So they go first.
            self.feed.wait_until_idle(max(0.0, now + LONGEST_FRAME_S - time.monotonic()))

    def step(self, by_s: float = 1 / 30, *, draw: bool = True) -> None:
        self.clock_s += by_s
        self.feed.advance(by_s)
        for event in pygame.event.get():
            if self.screens:
                self._guarded(self._on_input, event)
        for result in self.feed.events():
            if self.screens:
                self._guarded(self._on_result, result)
        if self.screens:
            self._guarded(self.screen.update)
        if self.screens:
            self.draw(visibly=draw)
            self.screen.shown()

    def run_until(self, done: Callable[[], object], most_s: float = 30, by_s: float = 1 / 30) -> None:
        """Steps, with no pixels drawn on the way, until `done()` is true."""
        deadline_s = self.clock_s + most_s
        while not done():
            if self.clock_s > deadline_s:
                raise TimeoutError(f"{type(self.screen).__name__} is still waiting after {most_s} s. {self.notice}")
            self.step(by_s, draw=False)

    def run_for(self, seconds: float) -> None:
        end_s = self.clock_s + seconds
        self.run_until(lambda: self.clock_s >= end_s, seconds + 1)

    def click(self, label: str) -> None:
        """Clicks the control that has this label, as the mouse would, and steps."""
        self.draw(visibly=False)
        self._guarded(self.screen.controls.click, self.screen.controls.find(label).box.centre)
        self.step(draw=False)

    def draw(self, *, visibly: bool = True, on: pygame.Surface | None = None) -> None:
        """Draws the top screen, in the window unless another surface is given. Unseen, it only lays out controls."""
        surface = on or self.window.surface
        surface.set_clip(None if visibly else (0, 0, 0, 0))
        self.screen.controls.drawn = []
        page = Page(surface, self.screen.controls, self.signals)
        page.clear()
        self.screen.draw(page)
        if notice := self.notice:
            page.pill(notice, Box(250, 6, 1100, 76), 28, palette.BAD, "warning")
        if caption := self.caption:
            page.text(f"♪ {caption}", Box(1280, 8, 304, 44), 28, palette.MUTED, "right")
        if visibly and on is None:
            self.window.show(pointer=self.clock_s < self._pointed_s + POINTER_S)

    def close(self) -> None:
        self.quit()
        self.feed.close()
        self.window.close()

    def _enter(self) -> None:
        if self.screens:
            self.screen.entered_s = self.clock_s
            self.screen.enter()

    def _guarded(self, action: Callable[..., object], *arguments: object) -> None:
        try:
            action(*arguments)
        except FlipperError as error:
            self.say(str(error))

    def _on_result(self, result: object) -> None:
        if isinstance(result, Failure):
            known = isinstance(result.error, FlipperError)
            if not known:
                log.error("Flipper met a fault of its own.", exc_info=result.error)
            self.say(str(result.error) if known else f"Something went wrong inside Flipper: {result.error!r}")
        screen = self.screen
        screen.on_event(result)
        signal = isinstance(result, Deed) and result.action in (RAISE_HAND, CLAP) and result.confidence >= SURE_SIGNAL
        if signal and screen.takes_signals and screen in self.screens[-1:] and screen.age_s > DEAF_S:
            button = next((control for control in screen.controls.drawn if control.hands_free), None)
            if button and button.press:
                screen.controls.drawn = []  # one press, however many hands went up
                button.press()

    def _on_input(self, event: pygame.Event) -> None:
        screen = self.screen
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.quit()
        elif event.type == pygame.KEYDOWN:
            if event.key == pygame.K_F11 or (event.key == pygame.K_RETURN and event.mod & pygame.KMOD_ALT):
                self.window.toggle_full_screen()
            elif not screen.on_key(event):
                taken = screen.controls.key(event.key, bool(event.mod & pygame.KMOD_SHIFT))
                if not taken and event.key == pygame.K_ESCAPE:
                    screen.back()
        elif event.type == pygame.TEXTINPUT:
            screen.controls.typed(event.text)
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):  # a touch arrives as these too
            self._pointed_s = self.clock_s
            point = Page(self.window.surface, screen.controls).point_at(self.window.pixel_at(event.pos))
            if event.type == pygame.MOUSEMOTION:
                screen.controls.hover(point, held=bool(event.buttons[0]))
            elif event.button == pygame.BUTTON_LEFT:
                screen.controls.click(point)
