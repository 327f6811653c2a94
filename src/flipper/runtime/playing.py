"""A visit to the table as an activity: one game after another, and their recordings."""

from dataclasses import replace

from flipper.engine import Engine
from flipper.events import Input, Press
from flipper.games.table import Table
from flipper.journal.journal import Visit
from flipper.recording.game_recorder import GameRecorder
from flipper.runtime.activity import Activity, Circumstances, Equipment, sight_of
from flipper.runtime.commands import BeginGame, Command, Cover, RecordInto, SpeakerSounds, UseKeys
from flipper.sight.view import SightView
from flipper.table.commands import Busy, DeviceFault
from flipper.table.commands import Command as TableCommand
from flipper.table.happenings import GameEvent
from flipper.table.view import TableView


class Playing(Activity):
    shows_sound = False

    def __init__(self, wanted: BeginGame, equipment: Equipment) -> None:
        sees = equipment.models is not None
        visit = replace(wanted.visit or Visit(), measures_dealer=equipment.sound or sees)
        self.table: Table[Engine] = Table(
            wanted.profile, wanted.settings, equipment.open_engine, seed=wanted.seed, visit=visit, saved=wanted.saved
        )
        self._recorder = GameRecorder(self.table.view, hearing=equipment.sound, sight=sees)
        self._circumstances = Circumstances()
        self._key_seats: frozenset[int] = frozenset()
        self._covered = False

    @property
    def view(self) -> TableView:
        return self.table.view

    @property
    def sight(self) -> SightView:
        return sight_of(self.table.engine)

    @property
    def filming(self) -> bool:
        return self._recorder.filming

    def push(self, item: Input, circumstances: Circumstances) -> list[GameEvent]:
        if self._covered:
            return []
        before, self._circumstances = self._circumstances, circumstances
        events: list[GameEvent] = []
        if circumstances.trouble != before.trouble:
            events += self.obey(DeviceFault(circumstances.trouble))
        if circumstances.busy != before.busy:
            events += self.obey(Busy(circumstances.busy))
        self._recorder.note_input(item)
        conditions = replace(circumstances.conditions, key_seats=self._key_seats)
        return events + self._passed_on(self.table.push(item, conditions))

    def obey(self, command: Command) -> list[GameEvent]:
        match command:
            case Press():
                return self.push(command, self._circumstances)
            case Cover(covered):
                self._covered = covered
            case SpeakerSounds(until_s):
                self.table.note_speaker(until_s)
            case UseKeys(seats):
                self._key_seats = seats
            case RecordInto(folder, patient):
                self._recorder.record(folder, patient=patient)
            case _ if isinstance(command, TableCommand):
                return self._passed_on(self.table.command(command))
        return []

    def finish(self) -> list[GameEvent]:
        return [*self._passed_on(self.table.finish()), *self._recorder.close()]

    def close(self) -> None:
        self._recorder.close()
        self.table.close()

    def _passed_on(self, events: list[GameEvent]) -> list[GameEvent]:
        """Tells the recorder, and adds what it has to say."""
        return [*events, *self._recorder.note_events(events, self.table.view)]
