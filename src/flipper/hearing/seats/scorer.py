"""Weighs a clue with a small fitted network: which cells to listen to, and how far to believe them.

The network never sees which seat is which. It only weighs physical matches between the sound and each seat, so seats
that match alike always get the same chance. `training/seats` fits it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from flipper.events import ACTIONS
from flipper.hearing.measurements import Floats

WEIGHTS_FILE = "scorer.npz"
KINDS = (*ACTIONS, "other")
VOICE_CUES = ("pitch", "timbre")

# Both are assumptions, since no recording that we have can show them.
VOICE_DOUBT = 0.12  # the chance that a player in a hurry sounds nothing like their warm-up
DOUBT = 0.01  # the chance that every cue misleads, as when somebody claps over a neighbour's place


@dataclass(frozen=True, eq=False)
class Clue:
    """What one cue says about one sound."""

    cue: str
    traits: Floats  # shape (cells, traits)
    matches: Floats  # shape (seats, measures, cells): how well each cell fits each seat
    context: Floats  # shape (facts,)


def weigh(clues: Sequence[Clue], action: str) -> Floats:
    """Each seat's chance, from an even start."""
    which = np.eye(len(KINDS), dtype=np.float32)[KINDS.index(action if action in KINDS else "other")]
    voice, place = np.zeros((2, len(clues[0].matches)))
    for clue in clues:
        scores = voice if clue.cue in VOICE_CUES else place
        scores += network(np, shipped_weights()[clue.cue], clue.traits, clue.matches, clue.context, which)
    return _chances(place + np.log(_chances(voice, VOICE_DOUBT)), DOUBT)


def network(xp: Any, weights: Any, traits: Any, matches: Any, context: Any, which: Any) -> Any:
    """Runs on `xp`, which is numpy in play and torch in training, where arrays have a first axis for the batch."""

    def layer(name: str, inputs: Any) -> Any:
        return inputs @ weights[name] + weights[f"{name}_bias"]

    hidden = (layer("cell1", traits) + (which @ weights["kind"])[..., None, :]).clip(0)
    worth = xp.exp(layer("cell3", layer("cell2", hidden).clip(0)).clip(-20, 20))
    total = worth.sum(-2)
    pooled = matches @ (worth / total[..., None, :])[..., None, :, :]
    pooled = pooled.reshape(*pooled.shape[:-2], -1)
    facts = xp.concatenate([xp.log(total) / 4, xp.amax(pooled, -2), context, which], -1)
    belief = layer("belief2", layer("belief1", facts).clip(0))
    return (pooled * belief[..., None, :]).sum(-1)


def _chances(scores: Floats, doubt: float) -> Floats:
    odds = np.exp(scores - scores.max())
    return np.asarray((1 - doubt) * odds / odds.sum() + doubt / len(odds))


@cache
def shipped_weights() -> dict[str, dict[str, Floats]]:
    by_cue: dict[str, dict[str, Floats]] = {}
    with (files(__package__) / WEIGHTS_FILE).open("rb") as file, np.load(file) as stored:
        for key in stored.files:
            cue, name = key.split(".")
            by_cue.setdefault(cue, {})[name] = stored[key].astype(np.float32)
    return by_cue
