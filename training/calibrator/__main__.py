"""python -m training.calibrator CORPUS: fits the calibrator, and writes its weights into the package."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from flipper.hearing import calibrator
from flipper.hearing.known_timbres import KnownTimbres
from flipper.hearing.network import Weights
from training.calibrator.examples import Example, examples
from training.calibrator.fitting import STEPS, fit
from training.calibrator.tables import Table
from training.onsets.material import Material, check_options, gather
from training.onsets.others import Others

TABLES, RECORDINGS = 350, 14  # recordings at each table
VOICES = 700  # synthesised for each action
UNHURRIED = 0.1  # the share of recordings that get only the last look, as the warm-up's takes do


def played(material: Material, tables: int, rng: np.random.Generator) -> Iterator[Example]:
    others = Others(material)
    for _ in range(tables):
        table = Table(material, others, rng)
        known = KnownTimbres(table.warm_up())
        for recording in table.recordings(RECORDINGS):
            yield from examples(recording, known, table.strange, promptly=rng.random() >= UNHURRIED)


def make_weights(corpus: Path, seed: int, tables: int = TABLES) -> Weights:
    rng = np.random.default_rng(seed)
    material = gather(corpus, rng, VOICES * tables // TABLES)
    return fit(list(played(material, tables, rng)), seed, STEPS * tables // TABLES)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.calibrator", description="Fits the ear's calibrator.")
    parser.add_argument("corpus", type=Path, help="a folder with sounds.csv; only its train split is read")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(calibrator.__file__).with_name(calibrator.WEIGHTS_FILE))
    options = parser.parse_args()
    check_options(parser, options.corpus, options.out)
    weights = make_weights(options.corpus, options.seed)
    with options.out.open("wb") as file:
        np.savez_compressed(file, **weights)


if __name__ == "__main__":
    main()
