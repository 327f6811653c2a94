"""The ways in. Each pushes a screen, and all is popped again at the end, with the profile changed and saved."""

from collections.abc import Sequence
from typing import Literal

from flipper.ui.app import App

Start = Literal["sitting", "teaching", "tuning"]


def begin(app: App, start: Start) -> None:
    # Imported here, so that the menu does not wait for hearing's libraries.
    from flipper.ui.warmup.sitting import SittingScreen
    from flipper.ui.warmup.teaching import TeachingScreen
    from flipper.ui.warmup.tuning import TuningScreen

    app.push({"sitting": SittingScreen, "teaching": TeachingScreen, "tuning": TuningScreen}[start](app))


def teach(app: App, actions: Sequence[str]) -> None:
    """Asks everybody for these new sounds, such as the two calls."""
    from flipper.ui.warmup.playing import WarmUpScreen
    from flipper.warmup.plans import teaching_plan

    app.push(WarmUpScreen(app, teaching_plan(app.profile, actions)))
