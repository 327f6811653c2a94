"""The flows in which the table waits: on a result, for a signal to go on, and through a pause."""

import math
from typing import Any

from flipper.events import Deed
from flipper.table.announcements import LEAD_S
from flipper.table.commands import Start
from flipper.table.happenings import Paused, PauseReason, Resumed
from flipper.table.parts import Parts
from flipper.table.signals import HANDS_DOWN_S
from flipper.table.stage import GO_ON, Flow
from flipper.voice.timing import SPEAKER_LATE_S

GET_READY_S = 1.5

_PAUSE_WORDS: dict[PauseReason, str] = {
    "asked": "Paused",
    "unanswered": "Is anybody there?",
    "busy": "The computer is busy. Close other programs",
    "saved_game": "Your game is just as you left it",
}


def show_result(
    parts: Parts, headline: str, span_s: float | None = None, *, then_call: bool = False, **details: Any
) -> Flow[None]:
    """Leaves the flip and the seats' results on show for a while, under these words, and lets the dealer finish.

    With `then_call` it returns while they are still on show, in time for the next flip to be called over them.
    """
    stage, durations = parts.stage, parts.stage.settings.durations
    overlap_s = durations.overlap_s if then_call else 0.0
    span_s = span_s or durations.result_s + durations.overlap_s - overlap_s
    spoken_s = parts.announcer.quiet_s - SPEAKER_LATE_S
    until_s = max(stage.now_s + span_s, spoken_s + overlap_s)
    stage.show("result", headline, until_s=until_s, **{"flip": stage.scene.flip, **details})
    already_asked = parts.pause.reason is not None
    while not parts.pause.interrupts(already_asked=already_asked):
        leave_s = until_s - overlap_s - LEAD_S if then_call and not parts.pause.wanted else until_s
        if stage.now_s >= leave_s:
            return
        yield leave_s


def let_it_be_seen(parts: Parts) -> Flow[None]:
    """Waits out a flip with no race, where no call is to follow it."""
    stage = parts.stage
    while (until_s := stage.scene.until_s or 0.0) > stage.now_s and parts.pause.fault is None:
        yield until_s


def wait_for_go(parts: Parts, ignore_signals_s: float, *, or_fault: bool = False) -> Flow[None]:
    """Waits for Start, a held-up hand, or one clap. With `or_fault`, a device's fault also ends the wait."""
    stage, signals = parts.stage, parts.signals
    signals.ignore_for(ignore_signals_s)
    while True:
        armed = stage.now_s >= signals.armed_s
        stage.amend(hands_free=armed)
        if armed and stage.now_s >= signals.clap_due_s:
            break
        message = yield signals.clap_due_s if armed else signals.armed_s
        if isinstance(message, Start) or (isinstance(message, Deed) and signals.is_raised_hand(message)):
            break
        if or_fault and parts.pause.fault is not None:
            return
    parts.pause.lift()
    signals.ignore_for()


def pause_if_wanted(parts: Parts) -> Flow[None]:
    stage, pause = parts.stage, parts.pause
    while pause.wanted:
        parts.races.clear()
        stage.emit(Paused(stage.now_s, pause.reason or "device"))
        while pause.wanted:
            if pause.fault is not None:
                yield from _wait_for_device(parts, pause.fault)
            elif pause.reason is not None:
                stage.show("paused", _PAUSE_WORDS[pause.reason], hint=f"{GO_ON}, to play on")
                yield from wait_for_go(parts, HANDS_DOWN_S, or_fault=True)
        pause.reset_unanswered()
        stage.emit(Resumed(stage.now_s))
        yield from show_result(parts, "Get ready!", GET_READY_S)


def _wait_for_device(parts: Parts, fault: str) -> Flow[None]:
    """Start means to play on without the device. No hand or clap can choose that."""
    parts.stage.show("paused", fault, hint="The game is safe, and goes on when the device is back")
    while parts.pause.fault is not None:
        if isinstance((yield math.inf), Start):
            parts.pause.lift()
            parts.pause.set_fault(None)
    parts.signals.ignore_for()
