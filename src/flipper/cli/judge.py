"""`flipper judge`: rules on the races in a file."""

import argparse

from flipper.cli.common import add_equal_columns, print_verdict, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("media", metavar="MEDIA", help="a sound or video file")
    parser.add_argument("--rounds", metavar="R.json", required=True, help="when each race began, and what it needed")
    parser.add_argument("--profile", metavar="P.toml", help="a profile from `flipper calibrate`")
    add_equal_columns(parser)
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each verdict")


def run(options: argparse.Namespace) -> int:
    from flipper.offline import verdicts_on

    for verdict in verdicts_on(
        options.media, options.rounds, options.profile, warn, equal_columns=options.equal_columns
    ):
        print_verdict(verdict, options.json)
    return 0
