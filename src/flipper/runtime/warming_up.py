"""The warm-up as an activity."""

from collections.abc import Sequence
from typing import cast

from flipper.events import Input
from flipper.runtime.activity import Activity, Circumstances, Equipment
from flipper.runtime.commands import BeginWarmUp, Command, EndWarmUp, SkipTurn, SpeakerSounds, UseStandIn
from flipper.runtime.snapshot import Event
from flipper.sight.view import SightView
from flipper.warmup.live_host import LiveHost, WarmUpView
from flipper.warmup.warmup import WarmUp


class WarmingUp(Activity):
    def __init__(self, wanted: BeginWarmUp, equipment: Equipment) -> None:
        self._host = LiveHost(wanted.plan)
        self._warm_up = WarmUp(wanted.profile, self._host, sound=equipment.sound, models=equipment.models)

    @property
    def view(self) -> WarmUpView:
        return self._host.view

    @property
    def sight(self) -> SightView:
        return self._warm_up.sight

    def push(self, item: Input, circumstances: Circumstances) -> "Sequence[Event]":
        self._host.busy = circumstances.backlog
        self._warm_up.effort = circumstances.conditions.effort
        return cast("Sequence[Event]", self._warm_up.push(item))

    def obey(self, command: Command) -> "Sequence[Event]":
        match command:
            case SkipTurn():
                self._host.skip()
            case UseStandIn():
                self._host.use_stand_in()
            case EndWarmUp():
                self._host.stop()
            case SpeakerSounds(until_s):
                self._host.hush(self._warm_up.note_speaker(until_s))
        return ()

    def close(self) -> None:
        self._warm_up.close()
