"""What the visitor does in the window, for each feature."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import pygame

from flipper.runtime.commands import Simulate

if TYPE_CHECKING:
    from bench.features.window import Visitor

PARTY_S = 12.0


@dataclass
class Wait:
    """From `act` until a frame after which `until` holds and the runtime has answered. Unnamed, it is not reported."""

    name: str
    act: Callable[[], object] = lambda: None
    until: Callable[[], object] = lambda: True
    show: bool = False  # the family is watching and not waiting, so the picture may stand still


Visit = Iterator[Wait]


def click(app: "Visitor", label: str, name: str | None = None, until: Callable[[], object] = lambda: True) -> Wait:
    return Wait(label if name is None else name, partial(app.press, label), until)


def launch(app: "Visitor", seed: int) -> Visit:
    yield Wait("devices and models", until=lambda: not app.shows("StartScreen"))
    yield Wait("faces found", until=lambda: app.snapshot.sight.faces)


def screens(app: "Visitor", seed: int) -> Visit:
    yield from _at_the_menu(app, seed)
    yield click(app, "Options")
    for tab in app.screen.tabs:
        yield click(app, tab, f"Options: {tab}")
    yield click(app, "Done", "")
    for screen, way_back in (("Rules", "Got it"), ("Teach noises", "Done"), ("Tuning", "Done")):
        yield click(app, screen)
        yield click(app, way_back, f"back from {screen}")
    yield click(app, "For grown-ups")
    yield click(app, "Recordings and films")
    for kind in ("Game", "Best moments"):
        while not any(one.label.startswith(kind) for one in app.screen.controls.drawn):
            yield click(app, "Older →", "")
        label = next(one.label for one in app.screen.controls.drawn if one.label.startswith(kind))
        yield click(app, label, f"Recordings and films: {kind}")
        yield Wait("", app.screen.back)
    yield click(app, "Done", "")
    yield click(app, "Done", "")
    yield _seat_the_family(app, seed)
    yield click(app, "Players")
    yield click(app, "Where to sit")
    yield Wait("", app.screen.back)
    yield click(app, "Jill", "Players: one of them")
    yield Wait("", app.screen.back)
    yield Wait("back from Players", app.screen.back)
    yield click(app, "Play", until=lambda: app.offers("Start!"))
    yield click(app, "Menu", "back from a game")


def warm_up(app: "Visitor", seed: int) -> Visit:
    from flipper.ui.warmup.playing import WarmUpScreen
    from flipper.warmup.plans import warm_up_plan

    yield from _at_the_menu(app, seed)
    screen = WarmUpScreen(app, warm_up_plan(app.profile))
    yield Wait("its start", partial(app.push, screen), lambda: app.snapshot.view is screen.view)
    yield Wait("", until=lambda: screen.view.phase == "done" or app.screen is not screen)
    yield Wait("its end", until=lambda: app.shows("ReportScreen"))


def reel_and_film(app: "Visitor", seed: int) -> Visit:
    from flipper.table.view import Moment
    from flipper.ui.game.ending import showing

    yield from _at_the_menu(app, seed)
    app.evening.seed = seed
    app.evening.options.choose(durations=replace(app.evening.settings.durations, party_s=PARTY_S))
    yield click(app, "Play", "", lambda: app.offers("Start!"))
    yield click(app, "Start!", "", lambda: app.screen.view.over)
    view = app.screen.view

    def moment_age_s() -> float:
        shown, age_s = showing(view, app.runtime.now_s - view.since_s)
        return age_s if isinstance(shown, Moment) else 0.0

    yield Wait("the champion", until=moment_age_s, show=True)
    yield Wait("two seconds of the reel", until=lambda: moment_age_s() > 2, show=True)
    yield click(app, "Save the film", f"saving a film of {len(view.reel)} moments", lambda: app.offers("Film is saved"))


def records(app: "Visitor", seed: int) -> Visit:
    yield from _at_the_menu(app)
    yield click(app, "Records")
    yield click(app, "Next player")
    yield click(app, "Back")


def replay(app: "Visitor", seed: int) -> Visit:
    yield Wait("first picture", until=lambda: app.runtime.frame)
    app.screen.view = replace(app.screen.view, race=10**6)  # as if the whole game had been watched
    app.draw(visibly=False)
    shown = app.runtime.frame
    yield click(app, "Next race →", "the last race", lambda: app.runtime.frame not in (None, shown))


def rename(app: "Visitor", seed: int) -> Visit:
    yield from _with_jill(app)
    yield Wait("", partial(pygame.event.post, pygame.Event(pygame.TEXTINPUT, text="y")))
    yield click(app, "Done", "the question")
    yield click(app, "The same person", "renaming", lambda: app.shows("SittingScreen"))


def forget(app: "Visitor", seed: int) -> Visit:
    yield from _with_jill(app)
    yield click(app, "Forget me", "")
    yield click(app, "Yes, forget", "finding their recordings", lambda: app.offers("Keep them"))
    yield click(app, "Keep them", "forgetting", lambda: app.shows("SittingScreen"))


def deck(app: "Visitor", seed: int) -> Visit:
    yield from _at_the_menu(app)
    yield click(app, "For grown-ups", "")
    yield click(app, "Print the cards")
    yield click(app, "Save as a PDF", until=lambda: app.offers("Save as a PDF"))


def doctor(app: "Visitor", seed: int) -> Visit:
    yield from _at_the_menu(app)
    yield click(app, "For grown-ups", "")
    yield click(app, "Check-up", until=lambda: app.offers("Bug report"))
    yield click(app, "Bug report")


def _at_the_menu(app: "Visitor", seed: int | None = None) -> Visit:
    """With a seed, a simulated family stands in for the devices."""
    yield Wait("", until=lambda: app.offers("Play with keys"))
    yield click(app, "Play with keys", "the menu")
    if seed is not None:
        yield _seat_the_family(app, seed)
        yield Wait("", app.screen.enter)


def _seat_the_family(app: "Visitor", seed: int) -> Wait:
    from flipper.simulator.cast import Demo

    return Wait("", partial(app.runtime.send, Simulate(Demo(seed=seed))), lambda: app.snapshot.sees)


def _with_jill(app: "Visitor") -> Visit:
    yield from _at_the_menu(app)
    yield click(app, "Players", "")
    yield click(app, "Jill", "")


VISITS = {
    visit.__name__: visit
    for visit in (launch, screens, warm_up, reel_and_film, records, replay, rename, forget, deck, doctor)
}
