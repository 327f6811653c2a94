"""python -m training.onsets CORPUS: trains the onset network, and writes its weights into the package."""

import argparse
import hashlib
from pathlib import Path

import numpy as np
import torch

from flipper.hearing import network
from training.onsets.fitting import Trainer
from training.onsets.material import check_options, gather

VOICES = 2000  # synthesised for each action
STEPS = 24_000
STEPS_PER_CHECKPOINT = 1000


def make_weights(
    corpus: Path,
    seed: int,
    steps: int,
    start: network.Weights | None = None,
    checkpoint: Path | None = None,
    rate: float = 1.0,
) -> network.Weights:
    material = gather(corpus, np.random.default_rng([seed, 0]), min(VOICES, steps))
    trainer = Trainer(material, seed, start)
    if checkpoint and checkpoint.exists():
        trainer.restore(torch.load(checkpoint))
    while trainer.steps < steps:
        trainer.train(min(trainer.steps + STEPS_PER_CHECKPOINT, steps), steps, rate)
        if checkpoint:
            torch.save(trainer.state(), checkpoint)
    return trainer.model.export()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.onsets", description="Trains the onset network.")
    parser.add_argument("corpus", type=Path, help="a folder with sounds.csv; only its train split is read")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--start", type=Path, help="weights to go on from, in place of random ones")
    parser.add_argument("--rate", type=float, default=1, help="of learning, against the usual")
    parser.add_argument("--checkpoint", type=Path, help="a file that keeps the run, so that it can be resumed")
    parser.add_argument("--out", type=Path, default=Path(network.__file__).with_name("onsets.npz"))
    options = parser.parse_args()
    check_options(parser, options.corpus, options.out)
    if options.start and not options.start.is_file():
        parser.error(f"{options.start} is not a file. Name weights that this command wrote.")
    if options.steps < 1:
        parser.error("--steps must be 1 or more.")
    start = dict(np.load(options.start)) if options.start else None
    weights = make_weights(options.corpus, options.seed, options.steps, start, options.checkpoint, options.rate)
    with options.out.open("wb") as file:
        np.savez_compressed(file, **weights)
    print(options.out, hashlib.sha256(options.out.read_bytes()).hexdigest())


if __name__ == "__main__":
    main()
