"""`flipper deck`: writes the deck, to print."""

import argparse
import os
from pathlib import Path

from flipper.errors import BadInput


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DECK.pdf", type=Path, required=True, help="the file to write")
    parser.add_argument("--paper", type=str.lower, choices=("a4", "letter"), default="a4", help="(default: a4)")
    parser.add_argument("--backs", choices=("colour", "plain"), default="colour", help="plain ones take little ink")


def run(options: argparse.Namespace) -> int:
    out = options.out
    if out.suffix.lower() != ".pdf" or os.path.isdir(out):
        raise BadInput(f"{out} is not the name of a PDF file. Give one such as deck.pdf.")
    from flipper.ui.own_cards.deck import save_deck

    print(save_deck(out, options.paper, options.backs))
    return 0
