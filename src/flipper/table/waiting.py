"""The flows in which the table waits: on a result, for the word to go on, and through a pause."""

import math
from typing import Any

from flipper.table.announcements import LEAD_S, Announcer
from flipper.table.commands import Start
from flipper.table.happenings import Paused, PauseReason, Resumed
from flipper.table.pause import PauseState
from flipper.table.races import Races
from flipper.table.stage import Flow, Stage
from flipper.voice.timing import SPEAKER_LATE_S

GET_READY_S = 1.5
GLIMPSE_S = 0.5  # of a result, when somebody has said "Wait!" during its race

_PAUSE_WORDS: dict[PauseReason, str] = {
    "asked": "Paused",
    "absent": "Has {name} left?",
    "alone": "Waiting for another player",
    "unanswered": "Is anybody there?",
    "busy": "The computer is busy. Close other programs",
    "saved_game": "Your game is just as you left it",
}


class Waiting:
    def __init__(self, stage: Stage, announcer: Announcer, pause: PauseState, races: Races) -> None:
        self._stage, self._announcer, self._pause = stage, announcer, pause
        self._races = races

    def show_result(
        self, headline: str, span_s: float | None = None, *, then_call: bool = False, **details: Any
    ) -> Flow[None]:
        """Leaves the flip and the seats' results on show for a while, under these words, and lets the dealer finish.

        With `then_call` it returns while they are still on show, in time for the next flip to be called over them.
        """
        stage, durations = self._stage, self._stage.settings.durations
        overlap_s = durations.overlap_s if then_call else 0.0
        span_s = span_s or durations.result_s + durations.overlap_s - overlap_s
        spoken_s = self._announcer.quiet_s - SPEAKER_LATE_S
        until_s = max(stage.now_s + span_s, spoken_s + overlap_s)
        if self._pause.is_urgent:
            until_s = stage.now_s + GLIMPSE_S
        stage.show("result", headline, until_s=until_s, **{"flip": stage.scene.flip, **details})
        already_asked = self._pause.reason is not None
        while not self._pause.interrupts(already_asked=already_asked):
            leave_s = until_s - overlap_s - LEAD_S if then_call and not self._pause.wanted else until_s
            if stage.now_s >= leave_s:
                return
            yield leave_s

    def let_it_be_seen(self) -> Flow[None]:
        """Waits out a flip with no race, where no call is to follow it."""
        stage = self._stage
        while (until_s := stage.scene.until_s or 0.0) > stage.now_s and self._pause.fault is None:
            yield until_s

    def wait_for_go(self, *, or_fault: bool = False) -> Flow[None]:
        """Waits for Start. With `or_fault`, a device's fault also ends the wait."""
        while not isinstance((yield math.inf), Start):
            if or_fault and self._pause.fault is not None:
                return
        self._pause.lift()

    def pause_if_wanted(self) -> Flow[None]:
        stage, pause = self._stage, self._pause
        while pause.wanted:
            self._races.clear()
            pause.begin()
            stage.emit(Paused(stage.now_s, pause.reason or "device"))
            while pause.wanted:
                if pause.fault is not None:
                    yield from self._wait_for_device(pause.fault)
                elif pause.reason is not None:
                    self._show_pause(pause.reason, pause.seat)
                    yield from self.wait_for_go(or_fault=True)
            pause.reset_unanswered()
            stage.emit(Resumed(stage.now_s))
            yield from self.show_result("Get ready!", GET_READY_S)

    def _show_pause(self, reason: PauseReason, seat: int | None) -> None:
        if seat is None:
            self._stage.show("paused", _PAUSE_WORDS[reason])
            return
        words = _PAUSE_WORDS[reason] if reason == "absent" else "{name} says: Wait!"
        self._stage.show("paused", words.replace("{name}", self._stage.names[seat]))
        self._announcer.sound("pause", line="still_there" if reason == "absent" else "wait", seats=(seat,))

    def _wait_for_device(self, fault: str) -> Flow[None]:
        """Start means to play on without the device."""
        self._stage.show("paused", fault, hint="The game is safe, and goes on when the device is back")
        while self._pause.fault is not None:
            if isinstance((yield math.inf), Start):
                self._pause.lift()
                self._pause.set_fault(None)
