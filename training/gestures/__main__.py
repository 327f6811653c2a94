"""python -m training.gestures CORPUS: fits the model of slaps and claps, and measures it with each person left out."""

import argparse
import hashlib
import json
import tempfile
from pathlib import Path

import numpy as np

from flipper.sight import gestures
from training.gestures.fitting import fit
from training.gestures.folds import Folds
from training.gestures.material import Material
from training.gestures.measure import footage, reliability


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.gestures", description="Fits the gesture model.")
    parser.add_argument("corpus", type=Path, help="a folder with videos.csv")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scale", type=float, default=1, help="does this share of the usual work, or more than it")
    parser.add_argument("--work", type=Path, help="keeps each step in this folder, and takes up what is already there")
    parser.add_argument("--out", type=Path, default=Path(gestures.__file__).with_name("gestures.npz"))
    options = parser.parse_args()
    if not (options.corpus / "videos.csv").is_file():
        parser.error(f"{options.corpus} has no videos.csv. Name the corpus's folder.")
    for folder in (options.out.parent, options.work):
        if folder and not folder.is_dir():
            parser.error(f"{folder} is not a folder. Make it, or choose another.")
    if not 0.01 <= options.scale < 1000:
        parser.error("--scale must be at least 0.01 and below 1000.")
    with tempfile.TemporaryDirectory() as scratch:
        fitted = fit(Folds(Material(options.corpus, options.work or Path(scratch), options.seed, options.scale)))
    with options.out.open("wb") as file:
        np.savez_compressed(file, **{name: value.astype(np.float16) for name, value in fitted.weights.items()})
    print(options.out, hashlib.sha256(options.out.read_bytes()).hexdigest())
    print(json.dumps({"reliability": reliability(fitted.trials, fitted.chances)}))
    for split in ("home", "dev"):
        print(json.dumps({"split": split} | footage(options.corpus, split, fitted.without)))


if __name__ == "__main__":
    main()
