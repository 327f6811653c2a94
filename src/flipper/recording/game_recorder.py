"""Listens to a table's input and events, and decides what goes into which recording."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from flipper.events import AudioBlock, Frame, Gap, Input, Press
from flipper.recording import lines
from flipper.recording.recorder import Recorder
from flipper.table.happenings import GameEvent, GameStarted, Notice
from flipper.table.view import TableView

CLOSING_S = 1.5  # how long closing waits for the disk
_UNFILMED = ("ready", "paused", "over")


class GameRecorder:
    """Records nothing until `record` is called. Nobody is filmed during a pause, or between games."""

    def __init__(self, view: TableView, *, hearing: bool, sight: bool) -> None:
        self._view, self._hearing, self._sight = view, hearing, sight
        self._folder: Path | None = None
        self._patient = False
        self._game: GameStarted | None = None
        self._recorder: Recorder | None = None
        self._stopping: list[Recorder] = []
        self._cards: tuple[int, ...] = ()

    @property
    def filming(self) -> bool:
        return self._recorder is not None and self._view.phase not in _UNFILMED

    def record(self, folder: Path | None, *, patient: bool = False) -> None:
        """Each game from now on, and the rest of this one, goes into a dated folder in `folder`. None stops it.

        `patient` is for a source that can wait, such as a simulation: no frame is dropped.
        """
        if folder != self._folder:
            self._stop()
            self._folder, self._patient = folder, patient
            if self._view.phase not in ("ready", "over"):
                self._start()

    def note_input(self, item: Input) -> None:
        if self._recorder and self.filming:
            if isinstance(item, AudioBlock | Gap) or (isinstance(item, Frame) and item.camera == "players"):
                self._recorder.add(item)
            elif isinstance(item, Press):
                self._log(item)

    def note_events(self, events: Sequence[GameEvent], view: TableView) -> list[Notice]:
        """`view` is the table's after those events. Gives the reason if recording has had to stop."""
        was_filming, self._view = self.filming, view
        for event in events:
            if isinstance(event, GameStarted):
                self._stop()
                self._game = event
                self._start()
            self._log(event)
        if (recorder := self._recorder) is None:
            return []
        if (cards := tuple(seat.cards for seat in view.seats)) != self._cards and view.phase != "ready":
            self._cards = cards
            recorder.add(lines.ScoreLine(view.now_s, cards))
        if was_filming and not self.filming:
            recorder.cut()
        if recorder.failure:
            self.record(None)
            return [Notice(view.now_s, recorder.failure)]
        return []

    def close(self) -> list[Notice]:
        """Gives the reason if the end could not be written."""
        last, self._folder = self._recorder, None
        self._stop()
        for recorder in self._stopping:
            recorder.wait(None if self._patient else CLOSING_S)
        return [Notice(self._view.now_s, last.failure)] if last and last.failure else []

    def _log(self, event: object) -> None:
        if self._recorder and self._game and (line := lines.line_of(event, self._game.profile.seats)):
            self._recorder.add(line)

    def _start(self) -> None:
        if self._folder is not None and self._game is not None:
            began = datetime.now().astimezone()
            heading = lines.heading(self._game, began, hearing=self._hearing, sight=self._sight)
            self._recorder = Recorder(self._folder, began, heading, self._game.profile, patient=self._patient)
            self._cards = ()

    def _stop(self) -> None:
        if self._recorder:
            self._recorder.stop()
            self._stopping = [*(earlier for earlier in self._stopping if not earlier.wait(0)), self._recorder]
            self._recorder = None
