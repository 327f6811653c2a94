"""Leads the simulated family through every screen of the warm-up, for `flipper demo --screenshots`."""

from collections.abc import Callable
from dataclasses import replace

import pygame

from flipper.devices.status import DeviceStatus, Status
from flipper.events import CLAP, RASPBERRY, SLAP, WHISTLE
from flipper.flaws import Flaw
from flipper.profile import AGES, Age, Profile
from flipper.runtime.snapshot import DeviceList
from flipper.screenshots import tuning_tour
from flipper.screenshots.stepping import SteppedApp
from flipper.simulator.family import Family
from flipper.simulator.players import NOTICE_S, play_along
from flipper.table.view import TableView
from flipper.ui.warmup import flow
from flipper.ui.warmup.common import Onward
from flipper.ui.warmup.devices import DevicesScreen
from flipper.ui.warmup.names import NamesScreen
from flipper.ui.warmup.playing import WarmUpScreen
from flipper.ui.warmup.report import ReportScreen
from flipper.warmup.live_host import WarmUpView
from flipper.warmup.report import LIPS, ReportCard

Shoot = Callable[[str], object]

NAMES = ("Jill", "Jack")
CROWD = ("Grandma", "Dad", "Alexander", "Jill", "Zoë", "Mary Ann")
STEP_S = 0.08
NAME_S = 0.5
FAMILY_SEED = 0
SIMULATED = Status(
    DeviceStatus("fine", "Simulated camera"), (DeviceStatus("fine", "Simulated microphone", level=0.02),)
)


def tour(app: SteppedApp, shoot: Shoot, size: tuple[int, int] | None = (640, 360)) -> Family:
    """Jack whistles once when he should clap, and says "tweet" for a whistle. Leaves their profile in the app.

    The app must have a screen to come back to. With no `size` the family is only heard.
    """
    family = Family(len(NAMES), FAMILY_SEED, size=size, at_home=True)
    app.runtime.use(family)
    app.evening.players.change(Profile.plain(len(NAMES)))
    _sit_down(app, shoot)
    answer_screens(app, family)
    _say_names(app, family, shoot)
    _warm_up(app, family, shoot)
    app.click("Tuning")
    tuning_tour.try_each_action(app, family, shoot)
    app.click("Done")
    app.click("Done")
    _come_back(app, shoot)
    family.on_read = None
    flow.begin(app, "teaching")
    shoot("teaching")
    app.click("Done")
    return family


def crowd(app: SteppedApp, shoot: Shoot) -> None:
    """Six sit down, under a long notice, and have the dials tuned."""
    app.runtime.use(family := Family(len(CROWD), FAMILY_SEED, size=None, rate=16_000))
    flow.begin_evening(app, None)
    for name in CROWD:
        type_name(app, name, "big")
    app.run_for(1.2)
    app.runtime.snapshot = replace(app.snapshot, status=SIMULATED)  # until the next step
    app.say(Flaw.SAME_SIDES.words)
    shoot("sitting-down-six")
    app.click("One less")
    shoot("who-of-six-has-left")
    flow.begin(app, "tuning")
    tuning_tour.have_it_tuned(app, family, shoot)


def answer_screens(app: SteppedApp, family: Family) -> None:
    """From now on the family does what the screens ask, but for pressing buttons."""
    play_along(family, lambda: view if isinstance(view := app.snapshot.view, TableView | WarmUpView) else None)
    playing_along, answered = family.on_read, set()
    assert playing_along is not None

    def answer() -> None:
        playing_along()
        screen = app.screen
        if isinstance(screen, NamesScreen) and screen.listening and screen.listens_from_s not in answered:
            answered.add(screen.listens_from_s)
            family.do(family.reached_s + NOTICE_S, screen.seat, app.profile.players[screen.seat].name, NAME_S)

    family.on_read = answer


def type_name(app: SteppedApp, name: str, age: Age | None = None) -> None:
    """The name, Enter, and the key for their age."""
    pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=name))
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_RETURN, mod=0))
    if age:
        pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=str(AGES.index(age) + 1)))
    app.step(draw=False)


def _sit_down(app: SteppedApp, shoot: Shoot) -> None:
    flow.begin(app, "sitting")
    app.click("Where to sit")
    app.run_for(0.2)
    shoot("where-to-sit")
    app.click("Round a table's end")
    type_name(app, NAMES[1], "big")
    app.run_for(2)
    shoot("sitting-down")
    type_name(app, NAMES[0])
    shoot("how-old")
    app.click("Little")
    app.click(NAMES[0])
    app.click("rabbit")
    shoot("who-sits-here")
    app.click("Done")
    app.step(draw=False)
    app.runtime.snapshot = replace(app.snapshot, status=SIMULATED)  # until the next step
    app.push(devices := DevicesScreen(app))
    devices.on_event(DeviceList((), ("Another simulated microphone",)))
    shoot("camera-and-microphone")
    app.click("Done")


def _say_names(app: SteppedApp, family: Family, shoot: Shoot) -> None:
    app.click("Warm up!")
    screen = app.screen
    assert isinstance(screen, NamesScreen)
    app.run_for(0.5)
    shoot("say-your-name")
    app.run_until(lambda: screen.listening, by_s=STEP_S)
    asked_s = screen.listens_from_s
    family.do(family.reached_s + NOTICE_S + 0.1, 0, "what do I say now", 1.8)
    app.run_until(lambda: screen.listens_from_s != asked_s, by_s=STEP_S)
    shoot("say-your-name-again")
    app.run_until(lambda: app.screen is not screen, by_s=STEP_S)


def _come_back(app: SteppedApp, shoot: Shoot) -> None:
    """The next evening."""
    flow.begin_evening(app, Onward("Play Birds, Bugs and Beans", lambda: None))
    app.run_for(2)
    shoot("sitting-down-again")
    app.click("One less")
    app.run_for(0.2)
    shoot("who-has-left")
    app.click("Nobody")
    app.click("Play Birds, Bugs and Beans")
    screen = app.screen
    assert isinstance(screen, WarmUpScreen)
    app.run_for(0.3)
    shoot("check")
    app.run_until(lambda: screen.view.phase == "go", by_s=STEP_S)
    app.run_for(0.2)
    shoot("check-clap")
    app.run_until(lambda: app.screen is not screen, by_s=STEP_S)


def _warm_up(app: SteppedApp, family: Family, shoot: Shoot) -> None:
    screen = app.screen
    assert isinstance(screen, WarmUpScreen)

    def until(seen: Callable[[WarmUpView], object], then_s: float = 0.0) -> None:
        app.run_until(lambda: seen(screen.view), 90, STEP_S)
        app.run_for(then_s)

    def is_up(view: WarmUpView, seat: int, action: str) -> bool:
        return view.turn is not None and (view.turn.seat, view.turn.action) == (seat, action)

    app.run_for(1)
    shoot("warm-up-quiet")
    until(lambda view: is_up(view, 1, SLAP), 0.3)
    shoot("warm-up-meet-the-cockroach")
    until(lambda view: view.phase == "go", 0.3)
    shoot("warm-up-slap")

    until(lambda view: is_up(view, 1, CLAP))
    family.stand_ins[1, CLAP] = WHISTLE
    until(lambda view: view.last and view.last.fault)
    del family.stand_ins[1, CLAP]
    shoot("warm-up-bad-take")

    until(lambda view: is_up(view, 1, WHISTLE))
    app.run_until(lambda: screen.view.phase == "get_ready", by_s=STEP_S)
    shoot("warm-up-whistle")
    app.click("I can't whistle")
    shoot("warm-up-stand-in")
    until(lambda view: is_up(view, 1, RASPBERRY), 0.3)
    shoot("warm-up-meet-the-bean")
    app.run_until(lambda: isinstance(app.screen, ReportScreen), 90, STEP_S)
    app.run_for(2)
    shoot("report-card")
    report = app.screen
    assert isinstance(report, ReportScreen)
    card = report.card
    report.card = ReportCard((("hands", "good"), ("lips", "poor"), ("sounds", "good")), 0.6, LIPS)
    shoot("report-card-with-a-cure")
    report.card = card
