"""Fits the scorer that says who made a sound. See models/seats.md."""

import argparse
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from flipper.hearing import seats
from flipper.hearing.seats.scorer import KINDS, VOICE_CUES, WEIGHTS_FILE, Clue, network
from training.seats.scenes import Scene, load_rough
from training.seats.whistlers import whistlers

SEATS = 4  # the bench's largest table. The scorer itself takes any number
BATCH = 64
HELD_OUT_EVERY = 7  # tables
WHISTLING_TABLES = 84
HEADS = 3  # ways of weighing the cells
UNNAMED = 0.1  # the share of sounds whose action is withheld, which teaches the scorer for calls and stand-ins


@dataclass(frozen=True)
class Recipe:
    width: int
    epochs: int
    decay: float


# The voice cues have only a few dozen people to learn from, so they are kept small and stiff.
RECIPES = {
    "pitch": Recipe(16, 12, 0.1),
    "timbre": Recipe(12, 8, 0.3),
    "direction": Recipe(32, 16, 0.1),
    "nearness": Recipe(24, 16, 0.1),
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
    held_out: torch.Tensor


def gather(scenes: Iterable[Scene]) -> dict[str, Examples]:
    rows = defaultdict(list)
    sound = 0
    for table, scene in enumerate(scenes):
        for finder, question in scene.asked():
            for clue in finder.clues(question.t, [question.action], question.others_s).get(question.action, []):
                row = _row(clue, KINDS.index(question.action), sound, question.seat)
                rows[clue.cue].append((*row, table % HELD_OUT_EVERY == 0))
            sound += 1
    return {
        cue: Examples(*(torch.from_numpy(np.array(column)) for column in zip(*own, strict=True)))
        for cue, own in rows.items()
    }


def fit(examples: Examples, recipe: Recipe, known: torch.Tensor) -> dict[str, torch.Tensor]:
    """`known` holds the scores that other cues have given, so that nothing is counted twice."""
    weights = _fresh_weights(examples, recipe.width)
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=recipe.decay)
    taught = torch.nonzero(~examples.held_out)[:, 0]
    batches = len(taught) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 0.012, total_steps=recipe.epochs * batches, pct_start=0.15
    )
    for _ in range(recipe.epochs):
        for batch in taught[torch.randperm(len(taught))].tensor_split(batches):
            kinds = torch.where(torch.rand(len(batch)) < UNNAMED, KINDS.index("other"), examples.kinds[batch])
            guess = scores(weights, examples, batch, kinds) + known[batch] + examples.absent[batch]
            loss = cross_entropy(guess, examples.seats[batch])
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimiser.step()
            schedule.step()
    return {name: weight.detach() for name, weight in weights.items()}


def scores(weights: dict, examples: Examples, batch: torch.Tensor, kinds: torch.Tensor) -> torch.Tensor:
    inputs = (examples.traits[batch].float(), examples.matches[batch].float(), examples.context[batch])
    return network(torch, weights, *inputs, torch.eye(len(KINDS))[kinds])


def fit_all(examples: dict[str, Examples]) -> dict[str, np.ndarray]:
    voice = torch.zeros(max(int(own.sounds.max()) for own in examples.values()) + 1, SEATS)
    fitted = {}
    for cue, recipe in RECIPES.items():
        own, is_voice = examples[cue], cue in VOICE_CUES
        # Pitch and timbre measure one thing twice, so the second learns only what the first left out.
        weights = fit(own, recipe, voice[own.sounds] * is_voice)
        parts = torch.arange(len(own.seats)).split(512)
        own_scores = torch.cat([scores(weights, own, part, own.kinds[part]) for part in parts])
        trust, loss = held_out_trust(own, own_scores, voice[own.sounds])
        print(f"{cue}: {len(own.seats)} sounds, trusted {trust:.2f}, held-out log loss {loss:.3f}", flush=True)
        weights |= {name: weights[name] * trust for name in ("belief2", "belief2_bias")}
        voice[own.sounds] += own_scores * trust * is_voice
        fitted |= {f"{cue}.{name}": weight.numpy() for name, weight in weights.items()}
    return fitted


def held_out_trust(examples: Examples, own_scores: torch.Tensor, known: torch.Tensor) -> tuple[float, float]:
    """The factor on the scores that is most honest about tables that the fit never saw, and its log loss."""
    held = examples.held_out
    losses = {
        trust: cross_entropy((own_scores * trust + known + examples.absent)[held], examples.seats[held]).item()
        for trust in np.linspace(0.4, 1, 13).tolist()
    }
    return min(losses.items(), key=lambda entry: entry[1])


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
    rng = np.random.default_rng(options.seed)
    scenes = chain((load_rough(folder, rng) for folder in folders), (whistlers(rng) for _ in range(WHISTLING_TABLES)))
    np.savez(options.out, **fit_all(gather(scenes)))


if __name__ == "__main__":
    main()
