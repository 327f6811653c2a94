"""The demo with no window: the warm-up and the game, as fast as the processor allows."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from flipper.engine import open_engine
from flipper.errors import FlipperError
from flipper.events import Tick
from flipper.profile import Profile
from flipper.recording.table import RecordingTable
from flipper.sight.models import Models
from flipper.simulator.cast import Demo
from flipper.simulator.family import Family
from flipper.simulator.players import play_along
from flipper.table.commands import Command, Start
from flipper.table.happenings import GameEvent
from flipper.warmup.live_host import LiveHost
from flipper.warmup.plans import Plan
from flipper.warmup.warmup import WarmUp

LONGEST_GAME_S = 900.0


def warm_up(profile: Profile, plan: Plan, family: Family, models: Models | None) -> Profile:
    host = LiveHost(plan)
    play_along(family, lambda: host.view)
    with closing(WarmUp(profile, host, sound=family.has_sound, models=models)) as session:
        while session.outcome is None:
            for item in family.read() or ():
                session.push(item)
        return session.outcome.profile


def play(
    demo: Demo, family: Family, profile: Profile, models: Models | None, record: Path | None = None
) -> Iterator[GameEvent]:
    """One game, to its champion."""
    new_engine = partial(open_engine, sound=family.has_sound, models=models)
    with closing(RecordingTable(profile, demo.settings(profile), new_engine, seed=demo.seed)) as table:
        table.record(record, patient=True)
        table.push(Tick(family.reached_s))
        commands: list[Command] = [Start()]
        play_along(family, lambda: table.view, commands.append)
        give_up_s = family.reached_s + LONGEST_GAME_S
        while table.view.phase != "over":
            while commands:
                yield from table.command(commands.pop(0))
            for item in family.read() or ():
                yield from table.push(item)
            if family.reached_s > give_up_s:
                raise FlipperError("The simulated family could not finish their game. Run `flipper doctor`.")
        yield from table.finish()
