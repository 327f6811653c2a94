"""python -m training CORPUS: trains the onset network, and writes its weights into the package."""

import argparse
import hashlib
import shutil
from dataclasses import replace
from math import ceil
from pathlib import Path

import numpy as np

from flipper.hearing import network
from training import second_look
from training.fitting import FIRST, SECOND, train
from training.material import gather, with_booms

VOICES = 2000  # synthesised for each action
SECOND_LOOKS = 6000  # scenes


def make_weights(corpus: Path, seed: int, scale: float) -> network.Weights:
    first, second = (
        replace(how, steps=ceil(scale * how.steps), first_scenes=min(how.first_scenes, 8 + ceil(scale * 200)))
        for how in (FIRST, SECOND)
    )
    material = gather(corpus, np.random.default_rng([seed, 0]), ceil(scale * VOICES))
    weights = train(material, seed, first)
    material = with_booms(material, np.random.default_rng([seed, 4]))
    weights = train(material, seed, second, weights)
    exact = {name: weight.astype(np.float32) for name, weight in weights.items()}
    looks = second_look.harvest(material, exact, seed, range(ceil(scale * SECOND_LOOKS)))
    return {**weights, **second_look.fit(*looks, seed)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description="Trains the onset network.")
    parser.add_argument("corpus", type=Path, help="a folder with sounds.csv; only its train split is read")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scale", type=float, default=1, help="does this share of the usual work, or more than it")
    parser.add_argument("--out", type=Path, default=Path(network.__file__).with_name("onsets.npz"))
    options = parser.parse_args()
    if not (options.corpus / "sounds.csv").is_file():
        parser.error(f"{options.corpus} has no sounds.csv. Name the corpus's folder.")
    if not shutil.which("espeak-ng"):
        parser.error("espeak-ng speaks the training talk, and is not installed. Install it, and try again.")
    if not options.out.parent.is_dir():
        parser.error(f"{options.out.parent} is not a folder. Make it, or choose another --out.")
    if not 0 < options.scale < 1000:
        parser.error("--scale must be above 0 and below 1000.")
    weights = make_weights(options.corpus, options.seed, options.scale)
    with options.out.open("wb") as file:
        np.savez_compressed(file, **weights)
    print(options.out, hashlib.sha256(options.out.read_bytes()).hexdigest())


if __name__ == "__main__":
    main()
