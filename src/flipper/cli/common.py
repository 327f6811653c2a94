"""What several commands print or load alike."""

import argparse
import json
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from flipper.errors import FlipperError

if TYPE_CHECKING:
    from flipper.events import Verdict
    from flipper.sight.models import Models


def warn(words: str) -> None:
    """Standard output is for results alone."""
    print(f"flipper: {words}", file=sys.stderr, flush=True)


def add_equal_columns(parser: "argparse._ActionsContainer") -> None:
    words = "the seats are equal columns of the picture, wherever the faces are"
    parser.add_argument("--equal-columns", action="store_true", help=words)


def load_models(warn: Callable[[str], None] = warn) -> "Models | None":
    from flipper.sight.models import fetch_models, progress_bar
    from flipper.sight.nets import tried

    try:
        return tried(fetch_models(progress_bar))
    except FlipperError as error:
        warn(f"{error} Going by ear alone.")
        return None


def print_verdict(verdict: "Verdict", as_json: bool) -> None:
    if as_json:
        line = json.dumps(verdict.as_json())
    elif verdict.readings:
        both = (f"seat {one.winner} if it was {' + '.join(one.needs)} ({one.chance:.0%})" for one in verdict.readings)
        line = f"round {verdict.round}: {', or '.join(both)}"
    elif verdict.winner is not None:
        deed = f"called {verdict.call}" if verdict.call else "finished"
        deed += f" {' + '.join(verdict.needs)}" if verdict.needs else ""
        when = "" if verdict.finish_s is None else f", at {verdict.finish_s:.3f} s"
        line = f"round {verdict.round}: seat {verdict.winner} {deed} first{when} ({verdict.confidence:.0%} sure)"
    elif verdict.why == "photo_finish":
        chances = ", ".join(f"seat {seat} {verdict.chances[seat]:.0%}" for seat in verdict.in_doubt)
        line = f"round {verdict.round}: too close to call" + (f" ({chances})" if chances else "")
    else:
        line = f"round {verdict.round}: {'no special card' if verdict.needs == () else 'nobody finished'}"
    print(line, flush=True)
