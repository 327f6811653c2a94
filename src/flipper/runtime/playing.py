"""A visit to the table as an activity: one game after another, and their recordings."""

from dataclasses import replace

from flipper.engine import Engine
from flipper.events import Evidence, Input, Press
from flipper.recording import tally
from flipper.recording.game_recorder import GameRecorder
from flipper.runtime.activity import Activity, Circumstances, Equipment, sight_of
from flipper.runtime.commands import BeginGame, Command, Cover, Record, SpeakerSounds, UseKeys
from flipper.sight.view import SightView
from flipper.table.commands import Busy, DeviceFault
from flipper.table.commands import Command as TableCommand
from flipper.table.happenings import GameEvent, LearnedInPlay
from flipper.table.settings import OWN_CARDS
from flipper.table.table import Table
from flipper.table.view import TableView
from flipper.warmup.in_play import PlayLearner

DEALT_PHASES = ("dealing", "flip", "result")  # the dealer opens every race, and only a raised hand matters in between
SLOWER_PLAYERS_S = 0.8  # after a verdict, they are still watched for their times and for the reel


class Playing(Activity):
    shows_sound = False

    def __init__(self, wanted: BeginGame, equipment: Equipment, last: "Playing | None") -> None:
        self.table: Table[Engine] = Table(
            wanted.profile,
            wanted.settings,
            equipment.open_engine,
            seed=wanted.seed,
            save_path=wanted.save_path,
            saved=wanted.saved,
            after=last.table if last and wanted.same_evening else None,
        )
        self._recorder = GameRecorder(self.table.view, hearing=equipment.sound, sight=equipment.models is not None)
        judged = equipment.sound or equipment.models is not None  # races by keys say nothing of the dealer
        self._tally = tally.Tally(wanted.save_path.with_name(tally.NAME) if wanted.save_path and judged else None)
        self._learner = PlayLearner(wanted.profile, self._evidence)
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
        self.table.engine.conditions = replace(circumstances.conditions, key_seats=self._key_seats)
        view = self.table.view
        self.table.engine.rests_between_races = view.phase in DEALT_PHASES and view.settings.game not in OWN_CARDS
        self.table.engine.attends_after_s = SLOWER_PLAYERS_S
        self._recorder.note_input(item)
        self._learner.note_input(item)
        return events + self._passed_on(self.table.push(item))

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
            case Record(folder, patient):
                self._recorder.record(folder, patient=patient)
            case _ if isinstance(command, TableCommand):
                return self._passed_on(self.table.command(command))
        return []

    def finish(self) -> list[GameEvent]:
        return [*self._passed_on(self.table.finish()), *self._recorder.close()]

    def close(self) -> None:
        self._recorder.close()
        self._tally.save()
        self.table.close()

    def _passed_on(self, events: list[GameEvent]) -> list[GameEvent]:
        """Tells the listeners, and adds what they have to say."""
        self._tally.note_events(events)
        learned = [LearnedInPlay(self._learner.profile)] if events and self._learner.note_events(events) else []
        return [*events, *self._recorder.note_events(events, self.table.view), *learned]

    def _evidence(self, start_s: float, end_s: float) -> list[Evidence]:
        return self.table.engine.evidence(start_s, end_s)  # the table may have changed its engine
