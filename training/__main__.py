"""python -m training CORPUS: trains the onset network, and writes its weights into the package."""

import argparse
import hashlib
import shutil
import time
from pathlib import Path

import numpy as np
import torch
from torch.optim.lr_scheduler import LambdaLR

from flipper.hearing import network
from flipper.hearing.spectra import Spectra
from training import second_look
from training.model import Model, Muon, loss
from training.scenes import stage
from training.stock import Stock, gather

STEPS = 5600
SECOND_LOOKS = 6000  # scenes
VOICES = 800
BATCH = 8  # scenes
FRESH = 2  # scenes mixed for each step, so that each is learnt from about four times
POOL = 1500  # the latest scenes, from which a batch is drawn
MATRIX_RATE, OTHER_RATE, WEIGHT_DECAY = 0.004, 0.0015, 0.03


def example(stock: Stock, seed: int, number: int) -> tuple[np.ndarray, ...]:
    scene = stage(stock, np.random.default_rng([seed, 1, number]))
    return *Spectra().push(scene.heard()), *scene.targets()


def pace(step: int, steps: int) -> float:
    """The share of the full learning rate: steady, and then down to nothing over the second half."""
    return min((step + 1) / 50, 1, 2 * (1 - step / steps))


def train(stock: Stock, seed: int, steps: int) -> Model:
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # sums come out the same only in the same order
    torch.set_flush_denormal(True)
    rng, model = np.random.default_rng([seed, 2]), Model()
    matrices = {name: p for name, p in model.named_parameters() if name.endswith("weight") and name != "head.weight"}
    optimisers = [
        Muon(list(matrices.values()), MATRIX_RATE, WEIGHT_DECAY),
        torch.optim.Adam([p for name, p in model.named_parameters() if name not in matrices], OTHER_RATE, fused=True),
    ]
    schedules = [LambdaLR(optimiser, lambda step: pace(step, steps)) for optimiser in optimisers]
    pool, losses = [example(stock, seed, number) for number in range(2 * BATCH)], []
    for step in range(steps):
        pool = [*pool, *(example(stock, seed, 2 * BATCH + FRESH * step + i) for i in range(FRESH))][-POOL:]
        batch = [pool[index] for index in rng.choice(len(pool), BATCH, replace=False)]
        long, short, targets, weights = (torch.from_numpy(np.stack(part)) for part in zip(*batch, strict=True))
        by_output = loss(model(long, short), targets, weights)
        model.zero_grad()
        by_output.sum().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 20)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        losses.append(by_output.detach().numpy())
        if (step + 1) % 250 == 0:
            mean = np.mean(losses[-250:], axis=0)
            print(f"step {step + 1}, {time.process_time():.0f} s: loss {mean.sum():.2f}", mean.round(2), flush=True)
    return model


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description="Trains the onset network.")
    parser.add_argument("corpus", type=Path, help="a folder with sounds.csv; only its train split is read")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--looks", type=int, default=SECOND_LOOKS, help="how many scenes train the second look")
    parser.add_argument("--voices", type=int, default=VOICES, help="how many to synthesise for each action")
    parser.add_argument("--out", type=Path, default=Path(network.__file__).with_name("onsets.npz"))
    options = parser.parse_args()
    if not (options.corpus / "sounds.csv").is_file():
        parser.error(f"{options.corpus} has no sounds.csv. Name the corpus's folder.")
    if not shutil.which("espeak-ng"):
        parser.error("espeak-ng speaks the training talk, and is not installed. Install it, and try again.")
    if not options.out.parent.is_dir():
        parser.error(f"{options.out.parent} is not a folder. Make it, or choose another --out.")
    stock = gather(options.corpus, np.random.default_rng([options.seed, 0]), options.voices)
    weights = train(stock, options.seed, options.steps).export()
    exact = {name: weight.astype(np.float32) for name, weight in weights.items()}
    weights |= second_look.fit(*second_look.harvest(stock, exact, options.seed, range(options.looks)), options.seed)
    with options.out.open("wb") as file:
        np.savez_compressed(file, **weights)
    print(options.out, hashlib.sha256(options.out.read_bytes()).hexdigest())


if __name__ == "__main__":
    main()
