"""Two whole evenings, live: `flipper` in its real window, from launch through the warm-up to a champion, and again.

python -m bench.evening --corpus DIR [--party-s SECONDS]

It needs what `bench.live` needs. The sounds are the corpus's real ones, and the players type nothing but their names.
"""

import argparse
import json
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pygame

from bench.live.racers import Racers
from bench.live.room import LivingRoom, living_room
from flipper import cli
from flipper.events import CLAP, RAISE_HAND
from flipper.screenshots.warm_up_tour import answer_screens
from flipper.simulator.acts import Act
from flipper.simulator.family import Family
from flipper.table.happenings import Awarded, GameOver
from flipper.table.view import TableView
from flipper.ui import launch
from flipper.ui.app import App
from flipper.ui.warmup.sitting import SittingScreen

NAMES = ("Dad", "Jill", "Jack")  # from the left of the screen
PICTURE, FPS = (1280, 720), 30
READ_S, TRY_AGAIN_S = 2.5, 4.0  # before they press a screen's button from their seats, and before they try again
GIVE_UP_S = 900


class RemoteFamily(Family):
    """Passes each act on to the living room."""

    def __init__(self, room: LivingRoom) -> None:
        super().__init__(len(NAMES), size=None, rig=None)
        self._room = room

    def do(self, t: float, seat: int, action: str, lasts_s: float | None = None) -> Act:
        act = super().do(t, seat, action, lasts_s)
        self._room.order(seat, act.action, time.monotonic() + t - self.reached_s)
        return act


class Guests:
    """They look at each frame that the window has shown, and do what it asks."""

    def __init__(self, app: App, room: LivingRoom, launched_s: float, party_s: float) -> None:
        self.app, self._launched_s, self._party_s = app, launched_s, party_s
        self.racers, self._family = Racers(room), RemoteFamily(room)
        self.figures: dict[str, Any] = {"piles_right": 0, "piles_wrong": 0, "champions": None}
        self._untyped: list[str] | None = None
        self._signals, self._signalled_s, self._claimed = 0, 0.0, None
        answer_screens(app, self._family)

    def hear(self, event: object) -> None:
        self.racers.hear(event)
        if isinstance(event, Awarded):
            self._note("first_pile_s")
            self.figures["piles_right" if event.seat == self.racers.races[-1].first else "piles_wrong"] += 1
        elif isinstance(event, GameOver):
            self._note("champion_s")
            self.figures |= {"champions": event.champions, "sound_lost_s": round(self.app.snapshot.sound_lost_s, 2)}

    def look(self) -> None:
        app, view = self.app, self.app.snapshot.view
        self._note(f"{type(app.screen).__name__}_s")
        self._family.reached_s = app.runtime.now_s
        if self.figures["champions"] is not None or time.monotonic() > self._launched_s + GIVE_UP_S:
            app.quit()
        elif isinstance(view, TableView):
            self._play(view)
        elif isinstance(app.screen, SittingScreen) and self._untyped != []:
            self._sit_down()
        elif any(control.hands_free for control in app.screen.controls.drawn):
            self._signal()
        else:
            self._family.on_read()

    def _sit_down(self) -> None:
        options = self.app.evening.options
        if self._untyped is None:
            self._untyped = [] if self.app.evening.players.known() else list(NAMES)
            options.choose(durations=replace(options.now.settings.durations, party_s=self._party_s))
        elif self.app.screen.age_s > READ_S * (1 + len(NAMES) - len(self._untyped)):
            pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=self._untyped.pop(0)))
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_RETURN, mod=0))

    def _play(self, view: TableView) -> None:
        self.racers.see(view, self._family.reached_s)
        if view.phase == "flip":
            self._note("first_flip_s")
        elif view.photo_finish and view.now_s > view.photo_finish.hands_from_s and self._claimed != view.since_s:
            self._claimed = view.since_s
            if (first := self.racers.races[-1].first) in view.photo_finish.seats:
                self._family.do(self._family.reached_s + 0.5, first, RAISE_HAND)
        elif view.hands_free:
            self._signal()

    def _signal(self) -> None:
        """A clap, and if that goes unheard, a held-up hand."""
        now_s = self._family.reached_s
        if self.app.screen.age_s > READ_S and now_s > self._signalled_s + TRY_AGAIN_S:
            self._signals = self._signals + 1 if now_s < self._signalled_s + TRY_AGAIN_S + 0.5 else 0
            self._signalled_s = now_s
            self._family.do(now_s + 0.5, self._signals % len(NAMES), (CLAP, RAISE_HAND)[self._signals % 2])

    def _note(self, moment: str) -> None:
        if moment not in self.figures:
            self.figures[moment] = round(time.monotonic() - self._launched_s, 1)
            print(moment, self.figures[moment], flush=True)


class WatchedApp(App):
    def __init__(self, *arguments: Any, guests: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self.guests: Guests = guests(self)

    def step(self, by_s: float, *, draw: bool = True) -> None:
        super().step(by_s, draw=draw)
        if self.screens:
            self.guests.look()

    def _on_news(self, event: object) -> None:
        self.guests.hear(event)
        super()._on_news(event)


def one_evening(room: LivingRoom, launched_s: float, party_s: float) -> dict[str, Any]:
    """The seconds from launch to each screen and moment, the piles, and the dealer's own verdicts."""
    seated: list[Guests] = []

    def seat(app: App) -> Guests:
        seated.append(Guests(app, room, launched_s, party_s))
        return seated[0]

    with patch.object(launch, "App", partial(WatchedApp, guests=seat)):
        cli.main(["--camera", room.camera, "--mic", room.microphone])
    return seated[0].figures | {name: round(value) for name, value in seated[0].racers.figures().items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--party-s", type=float, default=120, help="the length of each game")
    options, evenings = parser.parse_args(), {}
    with living_room(len(NAMES), PICTURE, FPS, options.corpus.resolve()) as room, tempfile.TemporaryDirectory() as home:
        os.environ.update(room.environment, FLIPPER_HOME=home)
        for evening in ("first", "second"):
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:  # a new process, as a real launch is
                evenings[evening] = pool.submit(one_evening, room, time.monotonic(), options.party_s).result()
            print(evening, evenings[evening], flush=True)
            if evenings[evening]["champions"] is None:
                raise SystemExit(f"The {evening} evening had no champion after {GIVE_UP_S} s: {evenings}")
    print(json.dumps(evenings))


if __name__ == "__main__":
    main()
