"""Leads the simulated family through Tuning and "Tune it for me"."""

from collections.abc import Callable

from flipper.events import CLAP, RASPBERRY, SLAP, WHISTLE
from flipper.screenshots.stepping import SteppedApp
from flipper.simulator.acts import TALK
from flipper.simulator.family import Family
from flipper.simulator.players import NOTICE_S
from flipper.ui.warmup.tuning_for_me import NOISE_S, Step, TuneForMeScreen

Shoot = Callable[[str], object]

STEP_S = 0.08
TRIES = ((0.3, 1, SLAP), (1.0, 0, CLAP), (1.7, 0, RASPBERRY), (2.6, 0, WHISTLE), (3.6, 1, CLAP))
USUAL_NOISE = (TALK, "laugh", TALK)


def try_each_action(app: SteppedApp, family: Family, shoot: Shoot) -> None:
    """From the Tuning screen, and back to it."""
    start_s = family.reached_s + NOTICE_S
    for after_s, seat, action in TRIES:
        family.do(start_s + after_s, seat, action)
    app.run_until(lambda: family.reached_s > start_s + TRIES[-1][0] + 0.6, by_s=STEP_S)
    shoot("tuning")
    app.click("Tune it for me")
    answer_until(app, family, lambda screen: len(screen.steps) == 3)
    shoot("tune-it-for-me")
    app.click("Stop")


def have_it_tuned(app: SteppedApp, family: Family, shoot: Shoot) -> None:
    """From the Tuning screen. Somebody whistles during the noise, so that no setting parts the two."""
    app.click("Tune it for me")
    answer_until(app, family, lambda screen: screen.steps[-1].action is None and screen.steps[-1].listens)
    for after_s in (5, 6.5):
        family.do(family.reached_s + after_s, 0, WHISTLE)
    app.run_for(3)
    shoot("tune-it-for-me-noise")
    app.run_until(lambda: isinstance(app.screen, TuneForMeScreen) and app.screen.findings, by_s=STEP_S)
    shoot("tune-it-for-me-done")


def answer_until(app: SteppedApp, family: Family, done: Callable[[TuneForMeScreen], object]) -> None:
    """The family does what "Tune it for me" asks."""
    screen = app.screen
    assert isinstance(screen, TuneForMeScreen)
    answered: Step | None = None

    def answer() -> object:
        nonlocal answered
        if screen.steps and (step := screen.steps[-1]) is not answered and step.listens:
            answered, t = step, family.reached_s + NOTICE_S
            if step.action and step.seat is not None:
                family.do(t, step.seat, step.action)
            for number, noise in enumerate(() if step.action else USUAL_NOISE):
                family.do(t + number * NOISE_S / 8, number % family.seats, noise)
        return screen.steps and done(screen)

    app.run_until(answer, 120, STEP_S)
