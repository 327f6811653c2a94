"""The demo with no window: the runtime takes a simulated family through the warm-up and a game, as fast as it can."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from flipper.errors import FlipperError
from flipper.events import Tick
from flipper.profile import Profile
from flipper.runtime.activity import Circumstances
from flipper.runtime.commands import BeginGame, BeginWarmUp, Idle, RecordInto
from flipper.runtime.runtime import Runtime
from flipper.runtime.snapshot import Event, Failure
from flipper.sight.models import Models
from flipper.simulator.cast import Demo
from flipper.simulator.family import Family
from flipper.table.commands import Start
from flipper.table.view import TableView
from flipper.warmup.plans import Plan
from flipper.warmup.warmup import WarmUpResult

LONGEST_GAME_S = 900.0


def warm_up(profile: Profile, plan: Plan, family: Family, models: Models | None) -> Profile:
    with _seated(family, models) as runtime:
        runtime.obey(BeginWarmUp(profile, plan))
        while True:
            runtime.turn(family.reached_s)
            for event in _events(runtime):
                if isinstance(event, WarmUpResult):
                    return event.profile


def play(
    demo: Demo, family: Family, profile: Profile, models: Models | None, record: Path | None = None
) -> "Iterator[Event]":
    """One game, to its champion."""
    with _seated(family, models) as runtime:
        runtime.obey(BeginGame(profile, demo.settings(profile), seed=demo.seed))
        runtime.obey(RecordInto(record, patient=True))
        runtime.activity.push(Tick(family.reached_s), Circumstances())  # the game begins where the warm-up ended
        runtime.obey(Start())
        give_up_s = family.reached_s + LONGEST_GAME_S
        while isinstance(view := runtime.activity.view, TableView) and view.phase != "over":
            runtime.turn(family.reached_s)
            yield from _events(runtime)
            if view.phase == "paused":  # there is no window to offer the choice
                runtime.obey(Start())
            if family.reached_s > give_up_s:
                raise FlipperError("The simulated family could not finish their game. Run `flipper doctor`.")
        runtime.finish()
        yield from _events(runtime)


@contextmanager
def _seated(family: Family, models: Models | None) -> Iterator[Runtime]:
    """The family stays at the table afterwards."""
    runtime = Runtime(family, models)
    runtime.play_along()
    try:
        yield runtime
    finally:
        runtime.obey(Idle())


def _events(runtime: Runtime) -> "Iterator[Event]":
    for _, event in runtime.take_events():
        if isinstance(event, Failure):
            raise FlipperError(event.words)
        yield event
