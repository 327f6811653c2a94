"""The ways in. Each pushes a screen, and all is popped again at the end, with the profile changed and saved."""

from collections.abc import Callable
from typing import Literal

from flipper.ui.app import App
from flipper.ui.warmup.common import Onward

Start = Literal["sitting", "teaching", "tuning"]


def begin(app: App, start: Start) -> None:
    """Sitting down asks nothing of those who are at the table already."""
    # Imported here, so that the menu does not wait for hearing's libraries.
    from flipper.ui.warmup.sitting import SittingScreen
    from flipper.ui.warmup.teaching import TeachingScreen
    from flipper.ui.warmup.tuning import TuningScreen

    app.push({"sitting": SittingScreen, "teaching": TeachingScreen, "tuning": TuningScreen}[start](app))


def begin_evening(app: App, onward: Onward | None, *, first_run: bool = False) -> None:
    """Everybody shows where they sit tonight. A first run begins with where to sit."""
    from flipper.ui.warmup.sitting import SittingScreen

    app.push(sitting := SittingScreen(app, checks_all=True, onward=onward))
    if first_run and app.snapshot.has_picture:
        sitting.ask_where_to_sit()


def teach_calls(app: App, then: Callable[[], object]) -> bool:
    """Asks those who never have for the calls of Flip Flap Flop, and then calls `then`. False if all have."""
    from flipper.ui.warmup.playing import WarmUpScreen
    from flipper.warmup.plans import calls_plan

    if (plan := calls_plan(app.profile)).turns:
        app.push(WarmUpScreen(app, plan, then))
    return bool(plan.turns)


def check_places(app: App) -> bool:
    """After a microphone has come back, has everybody clap, unless that would tell nothing new. False if not."""
    from flipper.hearing.seats import survey
    from flipper.ui.warmup.playing import WarmUpScreen
    from flipper.warmup.plans import clap_plan

    plan = clap_plan(app.profile, set(range(app.profile.seats)) - app.evening.key_seats)
    if app.snapshot.sees or not plan.turns or not survey(app.profile).cues - {"voice"}:
        return False
    app.push(WarmUpScreen(app, plan))
    app.say("The microphone is back. Clap once each, so that I can hear where you sit.")
    return True
