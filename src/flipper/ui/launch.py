"""Opens the window on the live devices."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from flipper.errors import BadInput
from flipper.formats.family_folder import FamilyFolder
from flipper.formats.profile_file import load_profile
from flipper.profile import Profile
from flipper.sight.models import fetch_models
from flipper.ui.app import App
from flipper.ui.feed import LiveFeed
from flipper.ui.start import StartScreen


def launch(
    *,
    camera: str | None,
    microphones: Sequence[str],
    table_camera: str | None,
    profile_path: Path | None,
    full_screen: bool,
    then: Callable[[App], object] | None = None,
) -> None:
    """Returns when the window closes. `then` may put a screen over the menu, in place of sitting down."""
    profile = load_profile(profile_path) if profile_path else None
    with ExitStack() as closing:
        app = App(LiveFeed(), full_screen=full_screen)
        closing.callback(app.close)
        app.profile_path = profile_path or FamilyFolder().folder
        app.evening.remember()
        profile = profile or _last_table(app)
        app.profile = profile or app.profile
        first_run = profile is None
        ready = partial(open_menu, app, first_run=first_run, check_seats=profile_path is None, then=then)
        app.push(StartScreen(app, fetch_models, ready, partial(_watch_demo, app)))
        app.step(0)

        # These take a moment to import, so they come after the first frame.
        from flipper.devices.live import LiveDevices
        from flipper.devices.speaker import Speaker

        app.devices = LiveDevices(camera, microphones, table_camera, remembered=app.profile.room)
        app.feed.switch(app.devices)
        speaker = Speaker()
        closing.callback(speaker.close)
        app.speaker = speaker.play
        app.run()


def open_menu(
    app: App, *, first_run: bool, check_seats: bool = True, then: Callable[[App], object] | None = None
) -> None:
    """A known family sits down again too, since a stale seating order would give piles to the wrong names."""
    from flipper.ui.menu import MenuScreen
    from flipper.ui.warmup import flow

    due = then is None and (first_run or (check_seats and any(app.evening.senses)))
    put_off = due and not first_run and app.evening.saved_game() is not None
    app.push(MenuScreen(app, seats_unchecked=put_off))
    if then:
        then(app)
    elif due and not put_off:
        flow.begin(app, "sitting")


def _watch_demo(app: App) -> None:
    from flipper.simulator.cast import Demo
    from flipper.ui.demo import DemoScreen

    app.push(DemoScreen(app, Demo(sight=app.models is not None)))


def _last_table(app: App) -> Profile | None:
    try:
        return FamilyFolder().load()
    except BadInput as error:
        app.say(str(error))
        return None
