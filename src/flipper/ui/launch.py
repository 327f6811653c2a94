"""Opens the window, with the runtime's process and the speaker behind it."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from flipper import logs
from flipper.devices.camera_backends import ask_permission
from flipper.devices.choosing import is_none
from flipper.devices.speaker import Speaker
from flipper.runtime.commands import LoadModels, OpenDevices
from flipper.runtime.process_link import ProcessLink
from flipper.system import ask_for_full_speed
from flipper.ui.app import App
from flipper.ui.menus.start import StartScreen


@contextmanager
def live_app() -> Iterator[App]:
    ask_for_full_speed()
    with (
        closing(ProcessLink()) as runtime,
        closing(App(runtime)) as app,
        closing(Speaker()) as speaker,
    ):
        app.sound.speaker = speaker
        yield app


def launch(
    *,
    camera: str | None,
    microphones: Sequence[str],
    table_camera: str | None,
    profile_path: Path | None,
    full_screen: bool | None,
    then: Callable[[App], object] | None = None,
) -> None:
    """Returns when the window closes. `then` may put a screen over the menu, in place of sitting down.

    With `full_screen` None, the window is as the family last had it.
    """
    with live_app() as app:
        app.evening.remember()
        if app.evening.options.now.full_screen if full_screen is None else full_screen:
            app.window.toggle_full_screen()
        first_run = not app.evening.players.load(profile_path)
        if not (is_none(camera) and is_none(table_camera or "none")):
            ask_permission()  # macOS asks only from the window's main thread
        app.runtime.send(LoadModels())
        app.runtime.send(OpenDevices(camera, tuple(microphones), table_camera, app.profile.room))
        ready = partial(open_menu, app, first_run=first_run, check_seats=profile_path is None, then=then)
        app.push(StartScreen(app, ready, partial(_watch_demo, app)))
        app.draw()
        logging.getLogger(__name__).info(logs.FIRST_SCREEN)
        threading.Thread(target=_import_screens, name="flipper-importing").start()
        app.run()


def _import_screens() -> None:
    """While the devices open, so that neither the first screen nor a later one waits for them."""
    import flipper.formats.rewriting
    import flipper.people.home
    import flipper.ui.menus.menu
    import flipper.ui.warmup.sitting
    import flipper.ui.warmup.teaching  # noqa: F401


def open_menu(
    app: App, *, first_run: bool, check_seats: bool = True, then: Callable[[App], object] | None = None
) -> None:
    """A known family sits down again too, since a stale seating order would give piles to the wrong names."""
    from flipper.ui.menus.menu import MenuScreen  # the first screen does not wait for the others

    due = then is None and (first_run or (check_seats and any(app.evening.senses)))
    saved = app.evening.saved_game()
    put_off = due and not first_run and saved is not None and saved.fits(app.profile)
    app.push(menu := MenuScreen(app, seats_unchecked=put_off))
    if then:
        then(app)
    elif due and not put_off:
        menu.begin_evening(first_run=first_run)


def _watch_demo(app: App) -> None:
    from flipper.simulator.cast import Demo
    from flipper.ui.menus.demo import DemoScreen

    app.push(DemoScreen(app, Demo(sight=app.snapshot.models.ready)))
