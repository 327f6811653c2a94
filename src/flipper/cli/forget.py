"""`flipper forget`: deletes all that is kept of one person."""

import argparse
import difflib
import sys

from flipper.errors import BadInput


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="as it was typed in the game, in any letter case")
    parser.add_argument(
        "--yes", action="store_true", help="ask nothing. Their recordings and films stay, without the name"
    )
    parser.add_argument("--delete-recordings", action="store_true", help="delete their recordings and films too")


def run(options: argparse.Namespace) -> int:
    from flipper.people.home import Home
    from flipper.profile import same_name, usable_name

    home, typed = Home(), usable_name(options.name)
    names = home.names()
    name = next((known for known in names if same_name(known, typed)), typed)
    person = home.person(name)
    if name not in names and not home.unread_with(person):
        near = difflib.get_close_matches(typed.capitalize(), names, n=1)
        cure = f"Did you mean {near[0]}?" if near else "`flipper records` lists who has played."
        raise BadInput(f"Nothing is kept here of anybody called {typed}. {cure}")
    found, delete = home.appearances(person), options.delete_recordings
    if not options.yes:
        if not _agrees(f"Delete the name, measurements, scores and records of {name}?"):
            print("Nothing was deleted.")
            return 0
        delete = delete or (bool(found.paths) and _agrees(f"{found.words(name)}\nDelete those too?"))
    home.forget(person, delete_appearances=delete)
    print(f"{name} is forgotten.")
    for path in found.paths:
        print(f"{'Deleted' if delete else 'Kept, with its picture and sound'}: {path}")
    return 0


def _agrees(question: str) -> bool:
    print(f"{question} [y/N] ", end="", flush=True)
    if not (answer := sys.stdin.readline() if sys.stdin else ""):
        print()
        raise BadInput("There was no answer, so nothing was deleted. Add --yes to forget without being asked.")
    return answer.strip().lower() in ("y", "yes")
