"""`flipper deck`: writes the deck, to print."""

import argparse
import os
from pathlib import Path

from flipper.errors import BadInput
from flipper.storage import write_atomically


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DECK.pdf", type=Path, required=True, help="the file to write")
    parser.add_argument("--paper", type=str.lower, choices=("a4", "letter"), default="a4", help="(default: a4)")


def run(options: argparse.Namespace) -> int:
    out = options.out
    if out.suffix.lower() != ".pdf" or os.path.isdir(out):
        raise BadInput(f"{out} is not the name of a PDF file. Give one such as deck.pdf.")
    from flipper.ui.deck import deck_pdf

    write_atomically(out, deck_pdf(options.paper))
    print(f"Wrote {out}. Print it at actual size on matt card, on both sides, turned on the long edge.")
    return 0
