"""`flipper demo`: a simulated family plays a short, whole game through the real pipeline."""

import argparse
import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from flipper.cli.common import load_models, print_verdict, warn
from flipper.cli.replay import print_result
from flipper.errors import BadInput, FlipperError

if TYPE_CHECKING:
    from flipper.sight.models import Models
    from flipper.simulator.cast import Demo

GAMES = ("birds", "flip-flap-flop")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", type=str.lower, choices=GAMES, default=GAMES[0], help="which game they play")
    parser.add_argument("--own-cards", action="store_true", help="they flip the printed deck, and a camera reads it")
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="the same seed gives the same family and game")
    parser.add_argument("--headless", action="store_true", help="open no window, and play as fast as possible")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each verdict, and the result")
    parser.add_argument("--record", metavar="DIR", type=Path, help="record the game into this folder")
    parser.add_argument("--screenshots", metavar="DIR", type=Path, help="write a picture of every screen there")


def run(options: argparse.Namespace) -> int:
    if options.own_cards and options.game != "birds":
        raise BadInput("The printed deck is for Birds, Bugs and Beans. Leave out --game or --own-cards.")
    for folder in filter(None, (options.record, options.screenshots)):
        _make_folder(folder)
    from flipper.simulator.cast import Demo

    models = load_models()
    demo = Demo(options.game, options.seed, sight=models is not None)
    if options.own_cards:
        from flipper.ui.own_cards.deck import face_pixels

        demo = replace(demo, game="printed-deck", deck=face_pixels())
    if options.screenshots:
        from flipper.screenshots import write_screenshots

        write_screenshots(options.screenshots, demo.seed, models)
        warn(f"The screenshots are in {options.screenshots}.")
        if not (options.json or options.record):
            return 0
    if options.headless or options.screenshots:
        _play_headless(demo, models, options)
    else:
        _show(demo, options)
    return 0


def _show(demo: "Demo", options: argparse.Namespace) -> None:
    from flipper.runtime.commands import LoadModels
    from flipper.ui.launch import live_app
    from flipper.ui.menus.demo import DemoScreen

    with live_app() as app:
        if demo.sight:
            app.runtime.send(LoadModels())
        app.push(DemoScreen(app, demo, options.record, partial(_tell, demo, options.json)))
        app.run()


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        why = "a file has that name" if os.path.isfile(folder) else getattr(error, "strerror", None) or error
        raise BadInput(f"{folder} cannot be made a folder: {why}. Name another.") from None


def _play_headless(demo: "Demo", models: "Models | None", options: argparse.Namespace) -> None:
    from flipper.runtime import headless
    from flipper.table.happenings import Notice

    family = demo.family()
    if not options.json:
        print(f"{', '.join(demo.names)} warm up, in seats 0 to {family.seats - 1}.", flush=True)
    profile = headless.warm_up(demo.profile, demo.plan, family, models)
    troubles: list[str] = []
    for event in headless.play(demo, family, profile, models, options.record):
        _tell(demo, options.json, event)
        if isinstance(event, Notice):
            (warn if event.flaw else troubles.append)(event.words)  # a flaw is advice, and the game is whole
    if troubles:
        raise FlipperError(troubles[0])
    if options.record:
        warn(f"To see it again: flipper replay {options.record}")


def _tell(demo: "Demo", as_json: bool, event: object) -> None:
    from flipper.events import Verdict
    from flipper.table.happenings import Awarded, GameOver

    if isinstance(event, Verdict):
        print_verdict(event, as_json)
    elif isinstance(event, Awarded) and not as_json:
        print(f"  {demo.names[event.seat]} takes {event.cards} card{'s' * (event.cards != 1)}", flush=True)
    elif isinstance(event, GameOver):
        print_result(demo.names, event.as_json(), as_json)
