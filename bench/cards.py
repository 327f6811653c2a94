"""Measures the card reader on cards cut from the printed deck's PDF and tossed on a simulated table.

It needs poppler's `pdftoppm`.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from flipper.events import Pixels
from flipper.rules.cards import BIRDS_DECK
from flipper.sight.cards import CardReader
from flipper.sight.markers import CARD_MM
from flipper.simulator.tabletop import Tabletop, TabletopCamera
from flipper.ui.own_cards.deck import deck_pdf, places_mm

PX_PER_MM = 5
CARDS_ON_A_TABLE = 10


def cut_from_pdf(pdf: bytes, paper: str) -> list[Pixels]:
    with tempfile.TemporaryDirectory() as scratch:
        dpi = str(round(25.4 * PX_PER_MM))
        subprocess.run(["pdftoppm", "-r", dpi, "-o", "-", f"{scratch}/page"], input=pdf, check=True)
        pages = [cv2.imread(str(path)) for path in sorted(Path(scratch).iterdir())]
    width, height = (round(side * PX_PER_MM) for side in CARD_MM)
    corners = [(round(x * PX_PER_MM), round(y * PX_PER_MM)) for x, y in places_mm(paper)]
    return [page[y : y + height, x : x + width].copy() for page in pages for x, y in corners][: len(BIRDS_DECK)]


def measure(faces: Sequence[Pixels], view: TabletopCamera, tables: int, seed: int) -> dict[str, float]:
    """One frame of each table. A misread is a card that is reported and is not on the table."""
    rng, reader = np.random.default_rng(seed), CardReader()
    uncovered = read = misread = 0
    for _ in range(tables):
        spoiled = replace(view, blur_px=rng.uniform(0.4, 1.0), glare=rng.uniform(0, 0.6), noise=rng.uniform(1, 6))
        table = Tabletop(rng, faces, spoiled)
        tossed = set(map(int, rng.permutation(len(faces))[:CARDS_ON_A_TABLE]))
        for card in rng.permutation(list(tossed)):
            table.toss(int(card))
        found, readable = {sighting.card for sighting in reader.read(table.shoot())}, table.uncovered()
        uncovered, read, misread = (
            uncovered + len(readable),
            read + len(found & readable),
            misread + len(found - tossed),
        )
    return {"uncovered": uncovered, "read": round(read / uncovered, 4), "misread": misread}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lengths", type=float, nargs="+", default=[80, 100, 120, 160], help="of a card, in pixels")
    parser.add_argument("--angles", type=float, nargs="+", default=[25, 30, 40, 60], help="above the table, in degrees")
    parser.add_argument("--tables", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    faces = cut_from_pdf(deck_pdf("a4"), "a4")
    for card_px in options.lengths:
        for degrees in options.angles:
            figures = measure(faces, TabletopCamera(card_px=card_px, degrees=degrees), options.tables, options.seed)
            print(json.dumps({"card_px": card_px, "degrees": degrees, **figures}), flush=True)


if __name__ == "__main__":
    main()
