"""`flipper detect`: lists the actions in a file."""

import argparse
import json

from flipper.cli.common import add_equal_columns, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("media", metavar="MEDIA", help="a sound or video file")
    parser.add_argument("--seats", type=int, metavar="N", help="how many seats (default: one for each face)")
    parser.add_argument("--profile", metavar="P.toml", help="a profile from `flipper calibrate`")
    add_equal_columns(parser)
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each action")


def run(options: argparse.Namespace) -> int:
    from flipper.offline import deeds_in

    found = False
    for deed in deeds_in(options.media, options.seats, options.profile, warn, equal_columns=options.equal_columns):
        found = True
        seat = "?" if deed.seat is None else deed.seat
        words = f"{deed.t:8.3f} s  seat {seat}  {deed.action:10} {deed.confidence:4.0%}"
        print(json.dumps(deed.as_json()) if options.json else words, flush=True)
    if not found and not options.json:
        print("No actions found.")
    return 0
