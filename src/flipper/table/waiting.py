"""The flows in which the table waits: on a result, for a signal to go on, and through a pause."""

import math
from typing import Any

from flipper.events import Deed
from flipper.table.announcements import LEAD_S, Announcer
from flipper.table.commands import Start
from flipper.table.happenings import Paused, PauseReason, Resumed
from flipper.table.pause import PauseState
from flipper.table.races import Races
from flipper.table.signals import HANDS_DOWN_S, Signals
from flipper.table.stage import GO_ON, Flow, Stage
from flipper.voice.timing import SPEAKER_LATE_S

GET_READY_S = 1.5

_PAUSE_WORDS: dict[PauseReason, str] = {
    "asked": "Paused",
    "unanswered": "Is anybody there?",
    "busy": "The computer is busy. Close other programs",
    "saved_game": "Your game is just as you left it",
}


class Waiting:
    def __init__(self, stage: Stage, announcer: Announcer, pause: PauseState, signals: Signals, races: Races) -> None:
        self._stage, self._announcer, self._pause = stage, announcer, pause
        self._signals, self._races = signals, races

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

    def wait_for_go(self, ignore_signals_s: float, *, or_fault: bool = False) -> Flow[None]:
        """Waits for Start, a held-up hand, or one clap. With `or_fault`, a device's fault also ends the wait."""
        stage, signals = self._stage, self._signals
        signals.ignore_for(ignore_signals_s)
        while True:
            armed = stage.now_s >= signals.armed_s
            stage.amend(hands_free=armed)
            if armed and stage.now_s >= signals.clap_due_s:
                break
            message = yield signals.clap_due_s if armed else signals.armed_s
            if isinstance(message, Start) or (isinstance(message, Deed) and signals.is_raised_hand(message)):
                break
            if or_fault and self._pause.fault is not None:
                return
        self._pause.lift()
        signals.ignore_for()

    def pause_if_wanted(self) -> Flow[None]:
        stage, pause = self._stage, self._pause
        while pause.wanted:
            self._races.clear()
            stage.emit(Paused(stage.now_s, pause.reason or "device"))
            while pause.wanted:
                if pause.fault is not None:
                    yield from self._wait_for_device(pause.fault)
                elif pause.reason is not None:
                    stage.show("paused", _PAUSE_WORDS[pause.reason], hint=f"{GO_ON}, to play on")
                    yield from self.wait_for_go(HANDS_DOWN_S, or_fault=True)
            pause.reset_unanswered()
            stage.emit(Resumed(stage.now_s))
            yield from self.show_result("Get ready!", GET_READY_S)

    def _wait_for_device(self, fault: str) -> Flow[None]:
        """Start means to play on without the device. No hand or clap can choose that."""
        self._stage.show("paused", fault, hint="The game is safe, and goes on when the device is back")
        while self._pause.fault is not None:
            if isinstance((yield math.inf), Start):
                self._pause.lift()
                self._pause.set_fault(None)
        self._signals.ignore_for()
