"""The window of `flipper replay`: a recording's picture and sound, with its cards and verdicts."""

from collections import deque
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pygame

from flipper.devices.speaker import Speaker
from flipper.events import AudioBlock, Frame, Input
from flipper.recording.playback import Playback
from flipper.table.view import SeatView
from flipper.ui import art
from flipper.ui.app import App
from flipper.ui.art import palette
from flipper.ui.box import Box
from flipper.ui.canvas import SHADOW
from flipper.ui.controls import Page
from flipper.ui.feed import LiveFeed
from flipper.ui.game import centre, places, seats
from flipper.ui.screen import Screen

DELAY_S = 0.6  # the show runs this far behind the file, so that its sound can be played in long pieces
PICTURE, CARDS = places.PANEL.columns(2, 24)


def show(path: Path) -> None:
    playback = Playback(path)  # before the window, so that a bad recording is one line in the terminal
    with closing(App(LiveFeed())) as app, closing(Speaker()) as speaker:
        app.speaker = speaker.play
        app.push(ReplayScreen(app, path, playback))
        app.run()


class _Reel:
    """The feed's consumer: it only holds what has been read until its time comes."""

    def __init__(self) -> None:
        self.frames: deque[Frame] = deque()
        self.blocks: deque[AudioBlock] = deque()

    def push(self, item: Input) -> None:
        if isinstance(item, AudioBlock):
            self.blocks.append(item)
        elif isinstance(item, Frame) and item.camera == "players":
            self.frames.append(item)


class ReplayScreen(Screen):
    def __init__(self, app: App, path: Path, playback: Playback) -> None:
        super().__init__(app)
        self._path, self._playback = path, playback
        self._reel: _Reel | None = None  # None while paused
        self._frame: Frame | None = None
        self.view = playback.view_at(0)

    def enter(self) -> None:
        self._start()

    def update(self) -> None:
        reel = self._reel
        if reel is None or self.app.feed.consumer is not reel:
            return
        t = self.app.feed.now_s - DELAY_S
        self.view = self._playback.view_at(max(0, t))
        while reel.frames and reel.frames[0].t <= t:
            self._frame = reel.frames.popleft()
        if reel.blocks and reel.blocks[0].start_s <= t:
            piece = [reel.blocks.popleft()]
            while reel.blocks and _follows(reel.blocks[0], piece[-1]):
                piece.append(reel.blocks.popleft())
            if self.app.speaker:
                self.app.speaker(np.concatenate([block.samples for block in piece]), piece[0].rate)

    def draw(self, page: Page) -> None:
        view, profile = self.view, self._playback.profile
        page.text(view.headline, places.HEADLINE, 56, palette.ACCENT)
        page.text(f"Replay: race {view.race + 1} of {self._playback.races}", places.HINT, 28)
        page.panel(PICTURE, SHADOW)
        if self._frame:
            page.picture(self._frame, PICTURE)
        else:
            page.label("No picture", PICTURE, 40, palette.MUTED, "camera")
        for face, box in zip(view.faces[::-1], centre.grid(len(view.faces), CARDS) if view.faces else (), strict=True):
            if face in art.FIGURE_IDS:
                page.card(face, box)
        portraits = seats.Portraits(None, profile)
        for seat, box in enumerate(places.seat_boxes(profile.seats)):
            count = str(view.cards[seat]) if seat < len(view.cards) else ""
            seats.draw_seat(page, box, seat, SeatView(profile.players[seat]), portraits, count=count, keys={})
            if view.verdict and view.verdict.winner == seat:
                page.icon("tick", Box.around(box.at(1, 0), 72, 72).moved(-20, 4))
        leave, earlier, later, main = places.BUTTONS.columns((1, 1.4, 1.4, 1.6), 18)
        page.button("Close", leave, self.app.pop)
        page.button("← Race before", earlier, partial(self._go_to, view.race - 1), key=pygame.K_LEFT)
        page.button("Next race →", later, partial(self._go_to, view.race + 1), key=pygame.K_RIGHT)
        if self._reel and not self.app.feed.ended:
            page.button("Pause", main, self._pause, primary=True)
        elif self._reel:
            page.button("From the start", main, partial(self._go_to, 0), primary=True)
        else:
            page.button("Play this race", main, partial(self._go_to, view.race), primary=True)

    def _start(self) -> None:
        self._reel = reel = _Reel()
        self.app.feed.switch(self._playback)
        self.app.feed.use(lambda: reel)

    def _pause(self) -> None:
        self._reel = None
        self.app.feed.switch(None)

    def _go_to(self, race: int) -> None:
        self._playback = Playback(self._path, from_race=max(0, min(race, self._playback.races - 1)))
        self._start()


def _follows(block: AudioBlock, earlier: AudioBlock) -> bool:
    alike = (block.rate, block.samples.shape[1]) == (earlier.rate, earlier.samples.shape[1])
    return alike and abs(block.start_s - earlier.end_s) < 0.005
