"""The window of `flipper replay`: a recording's picture and sound, with its cards and verdicts."""

from functools import partial
from pathlib import Path

import pygame

from flipper.events import Frame
from flipper.recording.playback import Playback, ReplayView
from flipper.runtime.commands import CloseSource, WatchRecording
from flipper.runtime.snapshot import RecordedSound
from flipper.table.view import SeatView
from flipper.ui import art
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.game import centre, places, seats
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import SHADOW
from flipper.ui.widgets.controls import Page

PICTURE, CARDS = places.PANEL.columns(2, 24)


class ReplayScreen(Screen):
    notice_box = caption_box = places.NOTICE

    def __init__(self, app: App, path: Path) -> None:
        super().__init__(app)
        self._path = path
        self._playback = Playback(path)  # for its log alone: the runtime reads the films
        self._playing = False
        self._frame: Frame | None = None
        self.view = self._playback.view_at(0)

    def enter(self) -> None:
        self._go_to(self.view.race)

    def leave(self) -> None:
        self.app.runtime.restore_devices()

    def on_event(self, event: object) -> None:
        if isinstance(event, RecordedSound) and self.app.speaker:
            self.app.speaker(event.block.samples, event.block.rate)

    def update(self) -> None:
        if isinstance(view := self.app.snapshot.view, ReplayView):
            self.view, self._frame = view, self.app.runtime.frame or self._frame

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
        if self._playing and not self.app.snapshot.ended:
            page.button("Pause", main, self._pause, primary=True)
        elif self._playing:
            page.button("From the start", main, partial(self._go_to, 0), primary=True)
        else:
            page.button("Play this race", main, partial(self._go_to, view.race), primary=True)

    def _pause(self) -> None:
        self._playing = False
        self.app.runtime.send(CloseSource())

    def _go_to(self, race: int) -> None:
        self._playing = True
        self.app.runtime.send(WatchRecording(self._path, race))
