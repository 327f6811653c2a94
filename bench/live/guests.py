"""The family in front of the real window: they do what it asks, and note what it does to them."""

import time
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean, median
from typing import Any

import numpy as np
import pygame

from bench.live.clips import SEATS
from bench.live.habits import Habits
from bench.live.moves import BEFORE_S
from bench.live.racers import Racers
from bench.live.room import BETWEEN_ACTS_S, LivingRoom
from flipper.events import RAISE_HAND
from flipper.screenshots.warm_up_tour import answer_screens
from flipper.simulator.acts import Act
from flipper.simulator.family import Family
from flipper.table.happenings import Awarded, Flipped, GameOver, Paused
from flipper.table.view import TableView
from flipper.ui.app import App
from flipper.ui.warmup.sitting import SittingScreen

# From the left of the screen, each with the key for their age.
NAMES = {"Jill": "1", "Jack": "2", "Mum": "3", "Dad": "3"}
READ_S = 2.5  # before they answer a screen, and for typing each name
HOLD_S, TRY_AGAIN_S = 2.6, 4.0
IN_TIME_S = 3.0  # from a hand being up to the game having stopped
LATEST_S = 9.0  # a pause that comes later than this was not that hand's
CURTAIN_S = 14.0  # of cheering the champion
GIVE_UP_S = 900


class RemoteFamily(Family):
    """Passes each act on to the living room."""

    def __init__(self, room: LivingRoom) -> None:
        super().__init__(SEATS, size=None, rig=None)
        self._room = room

    def do(self, t: float, seat: int, action: str, lasts_s: float | None = None) -> Act:
        act = super().do(t, seat, action, lasts_s)
        self._room.order(seat, act.action, time.monotonic() + t - self.reached_s + BEFORE_S / 4, act.lasts_s)
        return act


@dataclass
class Wait:
    """A hand that meant "Wait!"."""

    up_s: float
    stopped_s: float | None = None


class Guests:
    """They look at each frame that the window has shown. All times here are on `time.monotonic`."""

    def __init__(self, app: App, room: LivingRoom, launched_s: float, party_s: float, waits: int) -> None:
        self.app, self._room, self._launched_s, self._party_s = app, room, launched_s, party_s
        self._racers, self._family = Racers(room), RemoteFamily(room)
        self._habits, self._rng = Habits(self._racers), np.random.default_rng(2)
        self._moments: dict[str, Any] = {"champions": None}
        self._untyped: list[str] | None = None
        self._looked_s = self._offered_s = launched_s
        self._offer: object = None
        self._hand_s, self._hands = -TRY_AGAIN_S, 0  # the latest that was meant for a choice
        self._may_choose = False
        self._unasked: list[str] = []
        self._waits: list[Wait] = []
        # In the game's own time. The first is after the first pile, which it would delay.
        self._waits_due_s = [15 + (party_s - 25) * (each + self._rng.random() / 2) / waits for each in range(waits)]
        self._played_s, self._disputes_s = 0.0, dict[object, float]()
        self._reveals_s: list[float] = []
        self._piles = {"piles_right": 0, "piles_wrong": 0}
        self._over_s: float | None = None
        answer_screens(app, self._family)

    def figures(self) -> dict[str, Any]:
        delays_s = [wait.stopped_s and round(wait.stopped_s - wait.up_s, 2) for wait in self._waits]
        disputes_s, flips_s = list(self._disputes_s.values()), [b - a for a, b in pairwise(self._reveals_s)]
        return {
            **self._moments,
            **self._piles,
            "dispute_share": round(sum(disputes_s) / max(self._played_s, 1.0), 3),
            "disputes": len(disputes_s),
            "dispute_median_s": round(median(disputes_s), 2) if disputes_s else None,
            "flip_s": round(fmean(flips_s) - sum(disputes_s) / len(flips_s), 2) if flips_s else None,
            "unasked_signals": len(self._unasked),
            "unasked": self._unasked,
            "held_hands": len(delays_s),
            "held_hands_in_time": sum(delay_s is not None and delay_s <= IN_TIME_S for delay_s in delays_s),
            "held_hand_delays_s": delays_s,
            **{name: round(value) for name, value in self._racers.figures().items()},
        }

    def hear(self, event: object) -> None:
        self._racers.hear(event)
        if isinstance(event, Awarded):
            self._note("first_pile_s")
            if event.how != "shared":
                self._piles["piles_right" if event.seat == self._racers.races[-1].first else "piles_wrong"] += 1
        elif isinstance(event, Flipped) and not event.slap_off:
            self._reveals_s.append(self._played_s)
        elif isinstance(event, Paused):
            wait = self._waits[-1] if self._waits else None
            if event.reason == "asked" and wait and not wait.stopped_s and time.monotonic() < wait.up_s + LATEST_S:
                wait.stopped_s = time.monotonic()
            else:
                self._unasked.append(f"pause: {event.reason}")
        elif isinstance(event, GameOver):
            self._note("champion_s")
            self._over_s = time.monotonic()
            self._moments |= {"champions": event.champions, "sound_lost_s": round(self.app.snapshot.sound_lost_s, 2)}

    def note_choice(self, label: str, *, usual: bool) -> None:
        """An option has been taken from the seats. They only ever mean the usual one."""
        if not (usual and self._may_choose and time.monotonic() < self._hand_s + TRY_AGAIN_S):
            self._unasked.append(f"choice: {label}")
        self._may_choose, self._offered_s = False, time.monotonic()  # it stays on the screen for a frame more

    def look(self) -> None:
        app, view, now_s = self.app, self.app.snapshot.view, time.monotonic()
        step_s, self._looked_s = now_s - self._looked_s, now_s
        self._note(f"{type(app.screen).__name__}_s")
        self._family.reached_s = app.runtime.now_s
        if now_s > min(self._launched_s + GIVE_UP_S, (self._over_s or now_s) + CURTAIN_S):
            app.quit()
            return
        if isinstance(view, TableView):
            self._play(view, step_s)
        else:
            self._family.on_read()
        if isinstance(app.screen, SittingScreen) and self._untyped != []:
            self._sit_down()
        elif self._over_s is None:
            self._choose()

    def _sit_down(self) -> None:
        options = self.app.evening.options
        if self._untyped is None:
            self._untyped = [] if self.app.evening.players.known() else list(NAMES)
            options.choose(durations=replace(options.now.settings.durations, party_s=self._party_s))
        elif self.app.screen.age_s > READ_S * (1 + len(NAMES) - len(self._untyped)):
            pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=(name := self._untyped.pop(0))))
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_RETURN, mod=0))
            pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=NAMES[name]))

    def _play(self, view: TableView, step_s: float) -> None:
        self._racers.see(view, self._family.reached_s)
        self._habits.see(view)
        if view.phase in ("ready", "dealing", "paused", "over") or view.headline == "Get ready!":
            return
        self._note("first_flip_s")
        self._played_s += step_s
        if view.photo_finish:
            dispute = view.photo_finish.replay.start_s
            self._disputes_s[dispute] = self._disputes_s.get(dispute, 0.0) + step_s
        if self._waits_due_s and self._party_s - (view.time_left_s or 0.0) > self._waits_due_s[0]:
            self._say_wait()

    def _say_wait(self) -> None:
        """At any moment of play, as soon as somebody's hands are free."""
        up_s, busy_s = time.monotonic() + BEFORE_S, self._racers.busy_until_s
        free = [seat for seat in range(SEATS) if busy_s.get(seat, 0.0) + BETWEEN_ACTS_S <= up_s]
        last = self._waits[-1] if self._waits else None
        if free and (last is None or up_s > last.up_s + LATEST_S):
            seat = int(self._rng.choice(free))
            self._room.order(seat, RAISE_HAND, up_s, HOLD_S)
            busy_s[seat] = up_s + HOLD_S
            self._waits.append(Wait(up_s))
            del self._waits_due_s[0]

    def _choose(self) -> None:
        """A held hand takes the usual option. If it goes unseen, the next player tries."""
        now_s, screen = time.monotonic(), self.app.screen
        usual = next((option for option in screen.controls.choosing.shown.values() if option.usual), None)
        if (offer := (id(screen), usual and usual.label)) != self._offer:
            self._offer, self._offered_s = offer, now_s
        if usual and screen.controls.choosing.marked is usual and now_s > self._offered_s + READ_S - BEFORE_S:
            tried = self._may_choose and now_s < self._hand_s + TRY_AGAIN_S
            if not tried:
                self._hands += 1
                self._hand_s, self._may_choose = now_s + BEFORE_S, True
                self._room.order(self._hands % SEATS, RAISE_HAND, self._hand_s, HOLD_S)

    def _note(self, moment: str) -> None:
        if moment not in self._moments:
            self._moments[moment] = round(time.monotonic() - self._launched_s, 1)
            print(moment, self._moments[moment], flush=True)
