"""A table that can record its games."""

from datetime import datetime
from pathlib import Path
from typing import Any

from flipper.engine import Engine
from flipper.events import AudioBlock, Frame, Gap, Input, Press
from flipper.recording import lines
from flipper.recording.recorder import Recorder
from flipper.table.commands import Command
from flipper.table.happenings import GameEvent, GameStarted, Notice
from flipper.table.table import Table

CLOSING_S = 1.5  # how long closing waits for the disk
_UNFILMED = ("ready", "paused", "over")


class RecordingTable(Table[Engine]):
    """Records nothing until `record` is called. Nobody is filmed during a pause, or between games."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self._folder: Path | None = None
        self._patient = False
        self._game: GameStarted | None = None
        self._recorder: Recorder | None = None
        self._stopping: list[Recorder] = []
        self._filming = False
        self._cards: tuple[int, ...] = ()

    @property
    def recording(self) -> bool:
        """Any thread may ask."""
        return self._folder is not None

    def record(self, folder: Path | None, *, patient: bool = False) -> None:
        """Each game from now on, and the rest of this one, goes into a dated folder in `folder`. None stops it.

        `patient` is for a source that can wait, such as a simulation: no frame is dropped.
        """
        if folder != self._folder:
            self._stop()
            self._folder, self._patient = folder, patient
            if self.view.phase not in ("ready", "over"):
                self._start()

    def push(self, item: Input) -> list[GameEvent]:
        if self._recorder and self._filming:
            if isinstance(item, AudioBlock | Gap) or (isinstance(item, Frame) and item.camera == "players"):
                self._recorder.add(item)
            elif isinstance(item, Press):
                self._log(item)
        return self._noted(super().push(item))

    def command(self, command: Command) -> list[GameEvent]:
        return self._noted(super().command(command))

    def finish(self) -> list[GameEvent]:
        """Also ends the recording, so that any failure to write its end is told."""
        events = self._noted(super().finish())
        return events + self._wind_up()

    def close(self) -> None:
        self._wind_up()
        super().close()

    def _noted(self, events: list[GameEvent]) -> list[GameEvent]:
        for event in events:
            if isinstance(event, GameStarted):
                self._stop()
                self._game = event
                self._start()
            self._log(event)
        if (recorder := self._recorder) is None:
            return events
        view = self.view
        if (cards := tuple(seat.cards for seat in view.seats)) != self._cards and view.phase != "ready":
            self._cards = cards
            recorder.add(lines.score_line(view.now_s, cards))
        was_filming, self._filming = self._filming, view.phase not in _UNFILMED
        if was_filming and not self._filming:
            recorder.cut()
        if recorder.failure:
            self.record(None)
            return [*events, Notice(view.now_s, recorder.failure)]
        return events

    def _log(self, event: object) -> None:
        if self._recorder and self._game and (line := lines.line_of(event, self._game.profile.seats)):
            self._recorder.add(line)

    def _start(self) -> None:
        if self._folder is not None and self._game is not None:
            engine, began = self.engine, datetime.now().astimezone()
            heading = lines.heading(self._game, began, hearing=engine.ear is not None, sight=engine.eye is not None)
            self._recorder = Recorder(self._folder, began, heading, engine.profile, patient=self._patient)
            self._filming, self._cards = self.view.phase not in _UNFILMED, ()

    def _stop(self) -> None:
        if self._recorder:
            self._recorder.stop()
            self._stopping = [*(earlier for earlier in self._stopping if not earlier.wait(0)), self._recorder]
            self._recorder = None

    def _wind_up(self) -> list[GameEvent]:
        last, self._folder = self._recorder, None
        self._stop()
        for recorder in self._stopping:
            recorder.wait(None if self._patient else CLOSING_S)
        return [Notice(self.view.now_s, last.failure)] if last and last.failure else []
