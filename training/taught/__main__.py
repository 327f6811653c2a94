"""Fits the network of taught sounds and calls: `python -m training.taught CORPUS`. See `models/taught.md`."""

import argparse
import pickle
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from flipper.events import Samples
from flipper.hearing.taught import network
from training.onsets import material
from training.taught import material as taught_material
from training.taught.material import Wet
from training.taught.model import Model
from training.taught.scenes import Mixer

WORDS, NOISES, STOCK_SIZE = 450, 150, 100
ROOMS = {"call": 6, "recorded breath": 60, "piece": 5, "talk": 12, "household": 6}  # for each take
USUAL_ROOMS = 2
BATCH = 24
POLISHES = 4  # passes over the GRU's own scenes

Kept = TypeVar("Kept")


def _cached(path: Path, make: Callable[[], Kept]) -> Kept:
    if not path.exists():
        path.write_bytes(pickle.dumps(make()))
    kept: Kept = pickle.loads(path.read_bytes())
    return kept


def _spectra(corpus: Path, cache: Path) -> tuple[dict[str, list[Wet]], list[Samples]]:
    takes = _cached(cache / "spoken.pickle", lambda: taught_material.spoken(np.random.default_rng(0), WORDS))
    rng = np.random.default_rng(1)
    gathered, pools = material.gather(corpus, rng, STOCK_SIZE), defaultdict(list)
    for dry in takes + taught_material.unspoken(gathered, rng, NOISES):
        for _ in range(ROOMS.get(dry.pool, USUAL_ROOMS)):
            wet = taught_material.in_a_room(dry, gathered, rng)
            pools[dry.pool].append(replace(wet, levels=wet.levels.astype(np.float16)))
    return pools, taught_material.noise_powers(gathered)


def _orthogonal_step(matrices: Sequence[torch.Tensor], speeds: Sequence[torch.Tensor], rate: float) -> None:
    """Muon: it gets much further than Adam in a few minutes. Torch's own is slow on a processor without bfloat16."""
    with torch.no_grad():
        for matrix, speed in zip(matrices, speeds, strict=True):
            step = matrix.grad + 0.93 * speed.mul_(0.93).add_(matrix.grad)
            step /= step.norm() + 1e-9
            for _ in range(4):
                square = step @ step.T
                step = 3.4445 * step + (2.0315 * square @ square - 4.775 * square) @ step
            matrix.mul_(1 - 0.02 * rate).sub_(step, alpha=rate)
            matrix.grad = None


def fit(model: Model, mixer: Mixer, steps: int) -> None:
    matrices = [layer.weight for layer in (model.first, *model.look, *model.mix)]
    speeds = [torch.zeros_like(matrix) for matrix in matrices]
    adam = torch.optim.AdamW(
        [value for value in model.parameters() if all(value is not m for m in matrices)], fused=True
    )
    recent = defaultdict(list)
    for step in range(1, steps + 1):
        share = min(step / 50, 1, 1.5 * (1 - step / steps) + 0.01)
        inputs, scenes = zip(*(mixer.scene() for _ in range(BATCH)), strict=True)
        losses = model.losses(torch.from_numpy(np.stack(inputs)), scenes)
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 5)
        _orthogonal_step(matrices, speeds, 0.015 * share)
        adam.param_groups[0]["lr"] = 0.004 * share
        adam.step()
        adam.zero_grad()
        for name, loss in losses.items():
            recent[name].append(loss.item())
        if step % 250 == 0:
            print(step, {name: round(float(np.mean(values[-250:])), 3) for name, values in recent.items()}, flush=True)


def polish(model: Model, mixer: Mixer, batches: int) -> None:
    """The GRU learns far more from a trunk that has stopped moving, and most from the end of each utterance."""
    parts = []
    with torch.no_grad():
        for _ in range(batches):
            inputs, scenes = zip(*(mixer.scene(calls=0.75) for _ in range(BATCH)), strict=True)
            parts.append(model.followed(model(torch.from_numpy(np.stack(inputs))), scenes))
    read, counts, calls = (torch.cat(column) for column in zip(*parts, strict=True))
    counts = counts * torch.linspace(0.2, 1.8, counts.shape[1])
    adam = torch.optim.AdamW([*model.gru.parameters(), *model.call.parameters()], weight_decay=0.05)
    draws = [rows for _ in range(POLISHES) for rows in torch.randperm(len(calls)).split(96)]
    for step, rows in enumerate(draws):
        adam.param_groups[0]["lr"] = 0.003 * (1 - step / len(draws))
        model.call_loss(read[rows] + 0.2 * torch.randn_like(read[rows]), counts[rows], calls[rows]).backward()
        adam.step()
        adam.zero_grad()


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.taught", description=__doc__)
    parser.add_argument("corpus", type=Path, help="only its train split is read")
    parser.add_argument("--steps", type=int, default=4500)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the voices and spectra for another run")
    parser.add_argument("--out", type=Path, default=Path(network.__file__).with_name(network.WEIGHTS_FILE))
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    with tempfile.TemporaryDirectory() as scratch:
        cache = options.cache or Path(scratch)
        cache.mkdir(parents=True, exist_ok=True)
        pools, noises = _cached(cache / "spectra.pickle", lambda: _spectra(options.corpus, cache))
    takes = [wet for pool in pools.values() for wet in pool]
    model = Model(sorted({wet.sound for wet in takes if wet.sound}), sorted({wet.voice for wet in takes if wet.voice}))
    print({name: len(pool) for name, pool in pools.items()}, flush=True)
    fit(model, Mixer(pools, noises, np.random.default_rng(2)), options.steps)
    polish(model, Mixer(pools, noises, np.random.default_rng(3)), options.steps // 7 + 1)
    np.savez_compressed(options.out, **model.weights())


if __name__ == "__main__":
    main()
