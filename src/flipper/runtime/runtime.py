"""The runtime: it reads one source, feeds one activity, and obeys commands between two inputs.

It is synchronous. Live play runs it in a process of its own (`process.py`). Tests, screenshots and the headless demo
turn the same runtime by hand. Whatever raises an error becomes a Failure, and the loop goes on.
"""

import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from flipper import logs
from flipper.devices.camera_backends import list_cameras
from flipper.devices.live import LiveDevices
from flipper.devices.microphone import list_microphones
from flipper.devices.status import Status
from flipper.engine import Conditions
from flipper.errors import BadInput, FlipperError
from flipper.events import AudioBlock, Effort, Frame, Gap, Input, Source, Tick, end_of
from flipper.recent_sound import RecentSound
from flipper.runtime import commands
from flipper.runtime.activity import Activity, Circumstances, Equipment
from flipper.runtime.commands import Command
from flipper.runtime.load import BACKLOG_S, Governor
from flipper.runtime.loading import ModelLoader
from flipper.runtime.playing import Playing
from flipper.runtime.sensing import CheckingCards, Sensing
from flipper.runtime.snapshot import DeviceList, Event, Failure, Snapshot, Update
from flipper.runtime.warming_up import WarmingUp
from flipper.sight.models import Models
from flipper.table.view import TableView
from flipper.warmup.live_host import WarmUpView

METERED_S = 0.25  # of sound in a snapshot

log = logging.getLogger(__name__)


class Runtime:
    def __init__(self, source: Source | None = None, models: Models | None = None) -> None:
        self.loader = ModelLoader(models)
        self.activity = Activity()
        self.source: Source | None = None
        self._activities = 0
        self._events: list[tuple[int | None, Event]] = []
        self.use(source)

    def use(self, source: Source | None, devices: LiveDevices | None = None) -> None:
        """Closes the source, and reads this one. `devices` are for one that cannot wait, and has a clock."""
        if self.source is not None:
            self.source.close()
        self.source, self.devices = source, devices
        self.reached_s = 0.0  # the latest time of any input
        self.ended = False
        self.starved = False  # the last turn had nothing from the source
        self._governor = Governor()
        self._frames: dict[str, Frame] = {}  # the latest of each camera
        self._sound = RecentSound(METERED_S)
        self._sound_lost_s = 0.0
        self._later: list[Command] = []
        self._read_failure = ""

    def play_along(self) -> None:
        """The source, which is a simulated family, now sees the activity's view and has the keyboard."""
        from flipper.simulator.family import Family
        from flipper.simulator.players import play_along

        def look() -> TableView | WarmUpView | None:
            view = self.activity.view
            return view if isinstance(view, TableView | WarmUpView) else None

        assert isinstance(self.source, Family)
        play_along(self.source, look, self._later.append)

    def obey(self, command: Command) -> None:
        if commands.ends_activity(command):
            self._end_activity()
            self._activities += 1
        with self._guard(
            stopped=commands.ends_activity(command), no_source=isinstance(command, commands.SourceCommand)
        ):
            if isinstance(command, commands.LoadModels):
                self.loader.start()
            elif isinstance(command, commands.SourceCommand):
                self._open_source(command)
            elif isinstance(command, commands.DeviceCommand):
                self._change_devices(command)
            elif isinstance(command, commands.ActivityCommand):
                self.activity = self._begin(command)
                self._catch_up()
            else:
                self._report(self.activity.obey(command))

    def turn(self, now_s: float, on_news: Callable[[], object] = lambda: None) -> None:
        """Deals with what the source has next. If it has nothing, the clock goes on to `now_s`.

        `on_news` is called as soon as there are events, which need not wait for the rest of the input.
        """
        while self._later:
            self.obey(self._later.pop(0))
        items = deque(self._read())
        self.starved = not items
        items = items or deque([Tick(now_s)])
        began_s, standing = self._now_s(), self._device_circumstances()
        while items:
            item = items.popleft()  # so that a frame's memory is free for the next
            if isinstance(item, Gap) and not standing.conditions.hearing:
                continue  # an unplugged microphone loses no sound that the dealer counts on
            self._note(item)
            try:
                self._report(self.activity.push(item, self._circumstances(standing)))
            except Exception as error:  # noqa: BLE001 - the window reports it, and stays open
                self._events.append((None, _failure(error, stopped=True)))
                self._end_activity()  # it would only fail again on every input
            if self._events:
                on_news()
        if self.devices:
            self._governor.note_work(began_s, self._now_s())

    def finish(self) -> None:
        """No more input will come."""
        with self._guard():
            self._report(self.activity.finish())

    def take_events(self) -> "list[tuple[int | None, Event]]":
        events, self._events = self._events, []
        return events

    def update(self) -> Update:
        source, activity, sound = self.source, self.activity, self._sound
        snapshot = Snapshot(
            activity=self._activities,
            view=activity.view,
            sight=activity.sight,
            sound=sound.clip(self.reached_s - METERED_S, sound.end_s) if activity.shows_sound else None,
            filming=activity.filming,
            status=self.devices.status if self.devices else None,
            has_sound=source is not None and source.has_sound,
            has_picture=source is not None and source.has_picture,
            ended=self.ended,
            sound_lost_s=self._sound_lost_s,
            models=self.loader.state,
            load=self._governor.load,
        )
        return Update(snapshot, tuple(self.take_events()))

    def previews(self) -> tuple[Frame | None, Frame | None]:
        """Of the players, and of the table."""
        return self.activity.preview(self._frames.get("players")), self._frames.get("table")

    def close(self) -> None:
        self._end_activity()
        self.use(None)
        self.loader.close()

    # Commands.

    def _open_source(self, command: commands.SourceCommand) -> None:
        self.use(None)
        match command:
            case commands.OpenDevices(camera, microphones, table_camera, remembered):
                devices = LiveDevices(camera, microphones, table_camera, remembered=remembered)
                self.use(devices, devices)
            case commands.Simulate(demo):
                self.use(demo.family())
                self.play_along()
            case commands.WatchRecording(path, from_race):
                from flipper.recording.playback import Playback  # slow to import
                from flipper.runtime.watching import DELAY_S, Watching

                self.use(playback := Playback(path, from_race))
                self.activity = Watching(playback)
                while self.reached_s < DELAY_S and not self.ended:  # so that the show begins at once
                    self.turn(self.reached_s)

    def _change_devices(self, command: commands.DeviceCommand) -> None:
        match command:
            case commands.ListDevices() if self.devices:
                cameras, microphones = (
                    tuple(each.name for each in found()) for found in (list_cameras, list_microphones)
                )
                self._report([DeviceList(cameras, microphones)])
            case commands.ChooseCamera(choice) if self.devices:
                self.devices.use_camera(choice)
                self._frames.pop("players", None)
            case commands.ChooseMicrophones(choices) if self.devices:
                self.devices.use_microphones(choices)

    def _begin(self, command: commands.ActivityCommand) -> Activity:
        match command:
            case commands.Sense():
                return Sensing(command, self._equipment)
            case commands.BeginWarmUp():
                return WarmingUp(command, self._equipment())
            case commands.BeginGame():
                return Playing(command, self._equipment())
            case commands.CheckCards():
                return CheckingCards()
        return Activity()

    def _end_activity(self) -> None:
        ended, self.activity = self.activity, Activity()
        with self._guard():
            ended.close()

    def _catch_up(self) -> None:
        """What came while an activity was being built was not meant for it, and is no sign of a slow computer."""
        if self.devices is self.source is not None:
            for item in self._read():
                self._note(item)
            self._governor.begin_at(self._now_s())

    def _equipment(self) -> Equipment:
        source = self.source
        return Equipment(
            bool(source and source.has_sound), self.loader.models if source and source.has_picture else None
        )

    # Input.

    def _now_s(self) -> float:
        return self.devices.now_s() if self.devices else self.reached_s

    def _read(self) -> list[Input]:
        if self.source is None or self.ended:
            return []
        try:
            items = self.source.read()
        except Exception as error:  # noqa: BLE001 - the next read may well succeed
            if repr(error) != self._read_failure:
                self._read_failure = repr(error)
                self._events.append((None, _failure(error)))
            return []
        self.ended = items is None
        return items or []

    def _note(self, item: Input) -> None:
        self.reached_s = max(self.reached_s, end_of(item))
        if isinstance(item, Frame):
            self._frames[item.camera] = item
        elif isinstance(item, AudioBlock):
            self._sound.push(item)
        elif isinstance(item, Gap):
            self._sound_lost_s += item.end_s - item.start_s

    def _device_circumstances(self) -> Circumstances:
        status = self.devices.status if self.devices else Status()
        conditions = Conditions(hearing=status.hears, seeing=status.sees)
        return Circumstances(conditions, next(iter(status.trouble), None))

    def _circumstances(self, standing: Circumstances) -> Circumstances:
        if self.devices is None:
            return standing
        waited_s = self._now_s() - self.reached_s
        effort = self._governor.effort_for(waited_s)
        if not standing.conditions.hearing:  # there is no sound to make room for
            effort = min(effort, Effort.FEWER_FRAMES)
        conditions = replace(standing.conditions, effort=effort)
        backlog = waited_s > BACKLOG_S and standing.trouble is None
        return replace(standing, conditions=conditions, busy=self._governor.load.busy, backlog=backlog)

    def _report(self, events: "Sequence[Event]") -> None:
        self._events += [(self._activities, event) for event in events]

    @contextmanager
    def _guard(self, **kind: bool) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # noqa: BLE001 - the window reports it, and stays open
            self._events.append((None, _failure(error, **kind)))


def _failure(error: Exception, **kind: bool) -> Failure:
    if isinstance(error, FlipperError):
        return Failure(str(error), bad_input=isinstance(error, BadInput), **kind)
    log.error("Flipper met a fault of its own.", exc_info=error)
    return Failure(f"Something went wrong inside Flipper: {error!r}. {logs.where_to_look()}", **kind)
