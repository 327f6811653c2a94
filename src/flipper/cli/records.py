"""`flipper records`: a line for each person who has played under a name."""

import argparse
import json

from flipper.cli.common import warn
from flipper.words import action_words, counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each person")


def run(options: argparse.Namespace) -> int:
    from flipper.journal.journal import Journal, journal_path
    from flipper.journal.migration import migrate

    journal = Journal(journal_path())
    failures = migrate(journal)
    people = journal.records().people
    for person in people:
        totals = person.totals
        best_s = dict(sorted(totals.best_s.items()))
        if options.json:
            counts = {"games": totals.games, "wins": totals.wins, "piles": totals.piles}
            print(json.dumps({"name": person.name, **counts, "best": best_s}))
        else:
            times = ", ".join(f"{action_words(action)} {time_s:.2f} s" for action, time_s in best_s.items())
            played = ", ".join(map(counted, (totals.games, totals.wins, totals.piles), ("game", "win", "pile")))
            print(f"{person.name}: {played}" + (f". Best: {times}" if times else ""))
    if failures:
        raise failures[0]
    if not people:
        warn("Nobody has played here under a name yet.")
    return 0
