"""Trains the onset network, on scenes that are mixed as it goes."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from flipper.events import ACTIONS
from flipper.hearing.network import KINDS, LOOKS, NAMED, TICK_S, Weights
from flipper.hearing.spectra import Spectra
from training.onsets.devices import hush_before
from training.onsets.material import Material
from training.onsets.model import Model, loss
from training.onsets.others import Others
from training.onsets.scenes import stage

BATCH = 12  # scenes
FRESH = 8  # scenes mixed for each step. The network soon knows a repeated one by heart
FIRST_SCENES, POOL = 100, 1200  # a batch is drawn from the latest scenes
STALE_FLOOR_SHARE = 0.15  # of scenes, in which the noise floor is remembered from a quieter moment
MATRIX_RATE, OTHER_RATE, WEIGHT_DECAY = 0.003, 0.001, 0.03


@dataclass(frozen=True)
class Example:
    arrays: tuple[torch.Tensor, ...]  # the two inputs, the targets and their weights
    played: list[tuple[int, float, float]]  # as in `Scene`, where there is no action to be confused with


class Muon(torch.optim.Optimizer):
    """Momentum, made orthogonal for each matrix. It gets much further than Adam in an hour."""

    def __init__(self, matrices: list[torch.nn.Parameter], lr: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:
        group = self.param_groups[0]
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix)).lerp_(matrix.grad, 0.05)
            update = matrix.grad.lerp(momentum, 0.95).flatten(1)
            update = update / (update.norm() + 1e-12)
            for _ in range(5):
                gram = update @ update.T
                gram = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
                update = torch.addmm(update, gram, update, beta=3.4445)
            matrix.mul_(1 - group["lr"] * group["weight_decay"]).sub_(update.reshape(matrix.shape), alpha=group["lr"])


class Trainer:
    def __init__(self, material: Material, seed: int, start: Weights | None = None) -> None:
        torch.manual_seed(seed)
        torch.set_num_threads(1)  # sums come out the same only in the same order
        torch.set_flush_denormal(True)
        self.model, self.steps = Model(), 0
        self._pool: list[Example] = []
        if start:
            self.model.load(start)
        self._material, self._others, self._seed = material, Others(material), seed
        named = dict(self.model.named_parameters())
        matrices = [named.pop(name) for name in list(named) if name.endswith("weight") and "head" not in name]
        self._optimisers = [
            Muon(matrices, MATRIX_RATE, WEIGHT_DECAY),
            torch.optim.Adam(named.values(), OTHER_RATE, fused=True),
        ]

    def state(self) -> dict[str, Any]:
        """All that another run needs to go on from here."""
        parts = [part.state_dict() for part in (self.model, *self._optimisers)]
        return {"parts": parts, "steps": self.steps, "fooling": torch.from_numpy(self._others.fooling)}

    def restore(self, state: dict[str, Any]) -> None:
        for part, stored in zip((self.model, *self._optimisers), state["parts"], strict=True):
            part.load_state_dict(stored)
        self.steps, self._others.fooling = state["steps"], state["fooling"].numpy()

    def train(self, until: int, steps: int, rate: float = 1.0) -> None:
        """Goes on to step `until`, of `steps` in all. The rate of learning, `rate` of the usual, falls to 0."""
        rng = np.random.default_rng([self._seed, 1, self.steps])
        pool, losses = self._pool or [self._example(rng) for _ in range(min(FIRST_SCENES, BATCH + steps))], []
        while self.steps < until:
            fresh = [self._example(rng) for _ in range(FRESH)]
            batch = fresh + [pool[index] for index in rng.choice(len(pool), BATCH - FRESH, replace=False)]
            self._pool = pool = [*pool, *fresh][-POOL:]
            losses.append(self._step(batch, rate * min((self.steps + 1) / 100, 1, 1.4 * (1 - self.steps / steps))))
            self.steps += 1
            if self.steps % 200 == 0:
                self._others.reweigh()
                mean = np.mean(losses[-200:], axis=0)
                by_look, by_output = mean.sum(axis=1).round(2), mean[-1].round(2)
                print(f"step {self.steps}, {time.process_time():.0f} s: loss", by_look, *by_output, flush=True)

    def _example(self, rng: np.random.Generator) -> Example:
        scene = stage(self._material, self._others, rng)
        heard, spectra = scene.heard(), Spectra()
        if rng.random() < STALE_FLOOR_SHARE:
            spectra.push(hush_before(rng, heard))
        inputs = (torch.from_numpy(part) for part in spectra.push(heard))
        played = [] if any(kind in NAMED for _, kind in scene.onsets) else scene.played
        return Example((*inputs, *map(torch.from_numpy, scene.targets())), played)

    def _step(self, batch: list[Example], pace: float) -> np.ndarray:
        long, short, targets, weights = (torch.stack(part) for part in zip(*(one.arrays for one in batch), strict=True))
        answers = self.model(long, short)
        losses = loss(answers, targets, weights)
        self.model.zero_grad()
        losses.sum().backward()
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 40)
        for optimiser, rate in zip(self._optimisers, (MATRIX_RATE, OTHER_RATE), strict=True):
            optimiser.param_groups[0]["lr"] = rate * pace
            optimiser.step()
        chances = answers[:FRESH, LOOKS[-1] :, -1, len(KINDS) :][..., : len(ACTIONS)].detach().amax(dim=2).sigmoid()
        for example, row in zip(batch, chances.numpy(), strict=False):
            for index, start_s, end_s in example.played:
                if len(heard := row[max(round(start_s / TICK_S), 0) : max(round(end_s / TICK_S), 0)]):
                    self._others.note(index, float(heard.max()))
        return losses.detach().numpy()
