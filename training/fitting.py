"""Trains the onset network, on scenes that are mixed as it goes."""

import time
from dataclasses import dataclass

import numpy as np
import torch
from torch.optim.lr_scheduler import LambdaLR

from flipper.hearing.network import Weights
from flipper.hearing.spectra import Spectra
from training.material import Material
from training.model import Model, Muon, loss
from training.scenes import LENGTH_S, Blend, stage

BATCH = 8  # scenes
FRESH = 2  # scenes mixed for each step, so that each is learnt from about four times
POOL = 1500  # the latest scenes, from which a batch is drawn
MATRIX_RATE, OTHER_RATE, WEIGHT_DECAY = 0.004, 0.0015, 0.03


@dataclass(frozen=True)
class Phase:
    stream: int  # of random numbers. The next one is used too
    steps: int
    blend: Blend
    first_scenes: int
    fastest: float  # the share of the full learning rate at which it starts. It falls to nothing
    slowing: float  # the share of the steps that it would take to fall from the full rate

    def pace(self, step: int) -> float:
        return min((step + 1) / 50, self.fastest, (1 - step / self.steps) / self.slowing)


FIRST = Phase(1, 10000, Blend((0.46, 0.17, 0.37), LENGTH_S), 2 * BATCH, fastest=1, slowing=0.5)
SECOND = Phase(11, 6000, Blend((0.44, 0.18, 0.38), 0.9), 200, fastest=0.5, slowing=1.4)


def example(material: Material, seed: int, how: Phase, number: int) -> tuple[np.ndarray, ...]:
    scene = stage(material, np.random.default_rng([seed, how.stream, number]), how.blend)
    return *Spectra().push(scene.heard()), *scene.targets()


def train(material: Material, seed: int, how: Phase, start: Weights | None = None) -> Weights:
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # sums come out the same only in the same order
    torch.set_flush_denormal(True)
    rng, model = np.random.default_rng([seed, how.stream + 1]), Model()
    if start:
        model.load(start)
    matrices = {name: p for name, p in model.named_parameters() if name.endswith("weight") and name != "head.weight"}
    optimisers = [
        Muon(list(matrices.values()), MATRIX_RATE, WEIGHT_DECAY),
        torch.optim.Adam([p for name, p in model.named_parameters() if name not in matrices], OTHER_RATE, fused=True),
    ]
    schedules = [LambdaLR(optimiser, how.pace) for optimiser in optimisers]
    pool, losses = [example(material, seed, how, number) for number in range(how.first_scenes)], []
    for step in range(how.steps):
        pool = [*pool, *(example(material, seed, how, how.first_scenes + FRESH * step + i) for i in range(FRESH))][
            -POOL:
        ]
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
    return model.export()
