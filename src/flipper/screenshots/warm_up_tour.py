"""Leads the simulated family through every screen of the warm-up, for `flipper demo --screenshots`."""

from collections.abc import Callable
from dataclasses import replace

import pygame

from flipper.devices.status import DeviceStatus, Status
from flipper.events import CLAP, RASPBERRY, SLAP, WHISTLE
from flipper.profile import Profile
from flipper.runtime.snapshot import DeviceList
from flipper.screenshots.stepping import SteppedApp
from flipper.simulator.family import Family
from flipper.simulator.players import NOTICE_S, play_along
from flipper.ui.warmup import flow
from flipper.ui.warmup.devices import DevicesScreen
from flipper.ui.warmup.playing import WarmUpScreen
from flipper.ui.warmup.report import ReportScreen
from flipper.warmup.live_host import WarmUpView

Shoot = Callable[[str], object]

NAMES = ("Jill", "Jack")
STEP_S = 0.08
FAMILY_SEED = 0
SIMULATED = Status(
    DeviceStatus("fine", "Simulated camera"), (DeviceStatus("fine", "Simulated microphone", level=0.02),)
)


def tour(app: SteppedApp, shoot: Shoot, size: tuple[int, int] | None = (640, 360)) -> Family:
    """Jack whistles once when he should clap, and says "tweet" for a whistle. Leaves their profile in the app.

    The app must have a screen to come back to. With no `size` the family is only heard.
    """
    family = Family(len(NAMES), FAMILY_SEED, size=size)
    app.runtime.use(family)
    app.evening.players.change(Profile.plain(len(NAMES)))
    _sit_down(app, shoot)
    _warm_up(app, family, shoot)
    _tune(app, family, shoot)
    while isinstance(app.screen, ReportScreen):
        app.screen.back()
    flow.begin(app, "teaching")
    shoot("teaching")
    app.click("Done")
    return family


def _sit_down(app: SteppedApp, shoot: Shoot) -> None:
    flow.begin(app, "sitting")
    for seat, name in enumerate(NAMES):
        app.click(app.profile.players[seat].name)
        pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=name))
        app.step(draw=False)
        if seat == 0:
            app.click("rabbit")
            shoot("who-sits-here")
        app.click("Done")
    app.run_for(1.5)
    shoot("sitting-down")
    app.runtime.snapshot = replace(app.snapshot, status=SIMULATED)  # until the next step
    app.push(devices := DevicesScreen(app))
    devices.on_event(DeviceList((), ("Another simulated microphone",)))
    shoot("camera-and-microphone")
    app.click("Done")


def _warm_up(app: SteppedApp, family: Family, shoot: Shoot) -> None:
    app.click("Warm up!")
    screen = app.screen
    assert isinstance(screen, WarmUpScreen)

    def until(seen: Callable[[WarmUpView], object], then_s: float = 0.0) -> None:
        app.run_until(lambda: seen(screen.view), 90, STEP_S)
        app.run_for(then_s)

    def is_up(view: WarmUpView, seat: int, action: str) -> bool:
        return view.turn is not None and (view.turn.seat, view.turn.action) == (seat, action)

    play_along(family, lambda: screen.view)
    app.run_for(1)
    shoot("warm-up-quiet")
    until(lambda view: is_up(view, 0, CLAP) and view.takes == 1 and view.phase == "go", 0.3)
    shoot("warm-up-clap")

    until(lambda view: is_up(view, 1, CLAP))
    family.stand_ins[1, CLAP] = WHISTLE
    until(lambda view: view.last and view.last.fault)
    del family.stand_ins[1, CLAP]
    shoot("warm-up-bad-take")

    until(lambda view: is_up(view, 1, WHISTLE))
    app.click("I can't whistle")
    shoot("warm-up-stand-in")
    until(lambda view: is_up(view, 0, RASPBERRY), 0.3)
    shoot("warm-up-meet-the-bean")
    app.run_until(lambda: isinstance(app.screen, ReportScreen), 90, STEP_S)
    family.on_read = None
    app.run_for(2)
    shoot("report-card")


def _tune(app: SteppedApp, family: Family, shoot: Shoot) -> None:
    app.click("Tuning")
    start_s = family.reached_s + NOTICE_S
    for after_s, seat, action in ((0.3, 1, SLAP), (1.3, 0, RASPBERRY), (2.4, 0, WHISTLE), (3.6, 1, CLAP)):
        family.do(start_s + after_s, seat, action)
    app.run_until(lambda: family.reached_s > start_s + 4.2, by_s=STEP_S)
    shoot("tuning")
    app.click("Done")
