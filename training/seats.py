"""Fits the scorer that says who made a sound. See models/seats.md."""

import argparse
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from flipper.hearing import seats
from flipper.hearing.seats.scorer import KINDS, WEIGHTS_FILE, Clue, network
from training.seats_scenes import load_rough

SEATS = 4  # the bench's largest table. The scorer itself takes any number
BATCH = 64
HEADS = 3  # ways of weighing the cells
UNNAMED = 0.1  # the share of sounds whose action is withheld, which teaches the scorer for calls and stand-ins


@dataclass(frozen=True)
class Recipe:
    width: int
    epochs: int
    decay: float


# The voice cues have only a few dozen people to learn from, so they are kept small and stiff.
RECIPES = {
    "direction": Recipe(32, 16, 0.05),
    "nearness": Recipe(24, 14, 0.05),
    "pitch": Recipe(16, 10, 0.1),
    "timbre": Recipe(12, 8, 0.3),
}


@dataclass(frozen=True)
class Examples:
    traits: torch.Tensor
    matches: torch.Tensor
    context: torch.Tensor
    kinds: torch.Tensor
    sounds: torch.Tensor  # which sound each is of
    seats: torch.Tensor  # who made it
    absent: torch.Tensor  # minus infinity for the seats that a small table lacks


def gather(folders: list[Path], rng: np.random.Generator) -> dict[str, Examples]:
    rows = defaultdict(list)
    sound = 0
    for folder in folders:
        for finder, question in load_rough(folder, rng).asked():
            for clue in finder.clues(question.t, [question.action], question.others_s).get(question.action, []):
                rows[clue.cue].append(_row(clue, KINDS.index(question.action), sound, question.seat))
            sound += 1
    return {
        cue: Examples(*(torch.from_numpy(np.array(column)) for column in zip(*own, strict=True)))
        for cue, own in rows.items()
    }


def fit(examples: Examples, recipe: Recipe, known: torch.Tensor) -> dict[str, torch.Tensor]:
    """`known` holds the scores that other cues have given, so that nothing is counted twice."""
    weights = _fresh_weights(examples, recipe.width)
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=recipe.decay)
    batches = -(-len(examples.seats) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.012, total_steps=recipe.epochs * batches, pct_start=0.15)
    for _ in range(recipe.epochs):
        total = 0.0
        for batch in torch.randperm(len(examples.seats)).chunk(batches):
            kinds = torch.where(torch.rand(len(batch)) < UNNAMED, KINDS.index("other"), examples.kinds[batch])
            guess = scores(weights, examples, batch, kinds) + known[batch] + examples.absent[batch]
            loss = torch.nn.functional.cross_entropy(guess, examples.seats[batch])
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimiser.step()
            schedule.step()
            total += loss.item() / batches
    print(f"{len(examples.seats)} sounds, log loss {total:.3f}", flush=True)
    return {name: weight.detach() for name, weight in weights.items()}


def scores(weights: dict, examples: Examples, batch: torch.Tensor, kinds: torch.Tensor) -> torch.Tensor:
    inputs = (examples.traits[batch].float(), examples.matches[batch].float(), examples.context[batch])
    return network(torch, weights, *inputs, torch.eye(len(KINDS))[kinds])


def fit_all(examples: dict[str, Examples]) -> dict[str, np.ndarray]:
    by_pitch = torch.zeros(max(int(own.sounds.max()) for own in examples.values()) + 1, SEATS)
    fitted = {}
    for cue, recipe in RECIPES.items():
        own = examples[cue]
        print(cue, end=": ")
        weights = fit(own, recipe, by_pitch[own.sounds])
        if cue == "pitch":
            by_pitch[own.sounds] = scores(weights, own, torch.arange(len(own.seats)), own.kinds)
        fitted |= {f"{cue}.{name}": weight.numpy() for name, weight in weights.items()}
    return fitted


def _row(clue: Clue, kind: int, sound: int, seat: int) -> tuple:
    present = np.arange(SEATS) < len(clue.matches)
    matches = clue.matches[np.arange(SEATS) * present]
    absent = np.where(present, 0, -np.inf).astype(np.float32)
    return clue.traits.astype(np.float16), matches.astype(np.float16), clue.context, kind, sound, seat, absent


def _fresh_weights(examples: Examples, width: int) -> dict[str, torch.Tensor]:
    pooled = examples.matches.shape[2] * HEADS
    shapes = {
        "cell1": (examples.traits.shape[2], width),
        "cell2": (width, width),
        "cell3": (width, HEADS),
        "belief1": (HEADS + pooled + examples.context.shape[1] + len(KINDS), width),
        "belief2": (width, pooled),
    }
    weights = {name: torch.randn(shape) / shape[0] ** 0.5 for name, shape in shapes.items()}
    weights["belief2"] *= 0.1
    weights |= {f"{name}_bias": torch.zeros(shape[1]) for name, shape in shapes.items()}
    weights["belief2_bias"] += 0.2  # at first, every match counts a little in a seat's favour
    weights["kind"] = torch.zeros(len(KINDS), width)
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tracks", nargs="+", type=Path, help="folders of scenes built from the bench's train split")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(seats.__file__).with_name(WEIGHTS_FILE))
    options = parser.parse_args()
    if not all(track.parent.name.startswith("train-") for track in options.tracks):
        parser.error("fit only on scenes of the train split")
    torch.set_num_threads(1)
    torch.manual_seed(options.seed)
    folders = [truth.parent for track in sorted(options.tracks) for truth in sorted(track.glob("*/truth.json"))]
    np.savez(options.out, **fit_all(gather(folders, np.random.default_rng(options.seed))))


if __name__ == "__main__":
    main()
