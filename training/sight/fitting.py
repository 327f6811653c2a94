"""Trains either network. A run keeps its place in a file, and goes on from there."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from flipper.sight.nets import Array
from training.sight.model import Spotting

Example = dict[str, Array]
Batch = dict[str, Tensor]
SAVE_EVERY = 100


def stacked(examples: list[Example]) -> Batch:
    return {name: torch.from_numpy(np.concatenate([one[name] for one in examples])) for name in examples[0]}


def _orthogonal(step: Tensor) -> Tensor:
    """Newton-Schulz, with the coefficients of the Muon optimiser. Torch's own needs bfloat16, which is slow here."""
    flat = step.reshape(len(step), -1)
    wide = (flat if flat.shape[0] <= flat.shape[1] else flat.T) / (flat.norm() + 1e-7)
    for _ in range(5):
        square = wide @ wide.T
        wide = 3.4445 * wide + (2.0315 * square @ square - 4.775 * square) @ wide
    return (wide if wide.shape == flat.shape else wide.T).reshape(step.shape)


def fit(
    network: Spotting,
    batches: Callable[[np.random.Generator], Iterator[Batch]],
    losses: Callable[[Spotting, Batch], dict[str, Tensor]],
    steps: int,
    rate: float,
    path: Path,
) -> Spotting:
    torch.set_num_threads(1)
    network = network.to(memory_format=torch.channels_last).train()
    matrices = [p for name, p in network.named_parameters() if p.ndim in (2, 4) and len(p) > 12 and "head" not in name]
    adam = torch.optim.Adam([p for p in network.parameters() if not any(p is m for m in matrices)], betas=(0.9, 0.98))
    done, momenta, seen = 0, [torch.zeros_like(matrix) for matrix in matrices], defaultdict(list)
    if path.is_file():
        done, momenta, weights, moments = torch.load(path)
        network.load_state_dict(weights)
        adam.load_state_dict(moments)
    for step, batch in zip(
        range(done, steps), batches(np.random.default_rng([done, *path.stem.encode()])), strict=False
    ):
        now = rate * min((step + 1) / 30, 1, 0.02 + (1 - step / steps) / 0.6)
        network.zero_grad()
        parts = losses(network, batch)
        sum(parts.values()).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        adam.param_groups[0]["lr"] = now / 4
        adam.step()
        with torch.no_grad():
            for matrix, momentum in zip(matrices, momenta, strict=True):
                momentum.lerp_(matrix.grad, 0.08)
                matrix.mul_(1 - 0.03 * now).sub_(_orthogonal(matrix.grad.lerp(momentum, 0.92)), alpha=now)
        for name, part in parts.items():
            seen[name].append(part.item())
        if (step + 1) % SAVE_EVERY == 0 or step + 1 == steps:
            print(path.stem, step + 1, *(f"{name} {np.mean(seen.pop(name)):.3f}" for name in parts), flush=True)
            torch.save((step + 1, momenta, network.state_dict(), adam.state_dict()), draft := path.with_suffix(".new"))
            draft.replace(path)
    return network.eval()
