"""Fits the calibrator's weights to marked peaks."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from flipper.events import ACTIONS
from flipper.hearing.calibrator import HEADS, INPUTS_BY_ACTION, OUTCOMES, scores
from flipper.hearing.network import Weights
from flipper.hearing.peaks import ONSET_GROUPS
from training.calibrator.examples import Example
from training.calibrator.tables import CARDS, HOUSEHOLD, ONE_BY_ONE, RACE, TIES

WIDTH = 24
STEPS, BATCH = 900, 384
RATE, WEIGHT_DECAY = 0.02, 0.1
NO_TAKE = 0.15  # how often the takes of any one action are withheld
# What each peak is worth in the loss, without a warm-up and with one. They balance missed and false actions.
# Without one, the ear is mostly asked about single sounds and not about races.
KIND_WORTH = {RACE: (0.2, 1), TIES: (0, 1), CARDS: (0, 1), ONE_BY_ONE: (3, 1), HOUSEHOLD: (0.45, 0.6)}
SPUTTER_WORTH = (4.5, 2)  # a toot that is counted twice can win a race, and one that is missed only loses it
STRANGER_WORTH = 1.8  # of a stranger's deed, without a warm-up
PAIR_WORTH = 0.3  # of the staged ties, which are rare in play


def fit(examples: Sequence[Example], seed: int, steps: int = STEPS) -> Weights:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    heads, size = len(HEADS), len(examples[0].inputs)
    weights = {
        "hidden": torch.randn(heads, size, WIDTH) / size**0.5,
        "hidden_bias": torch.zeros(heads, WIDTH),
        "out": torch.zeros(heads, WIDTH, len(OUTCOMES)),
        "direct": torch.zeros(heads, size, len(OUTCOMES)),
        "out_bias": torch.zeros(heads, len(OUTCOMES)),
    }
    optimiser = torch.optim.AdamW([one.requires_grad_() for one in weights.values()], weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=steps)
    by_head = [_columns([one for one in examples if ONSET_GROUPS[one.group] is group], w) for w, group in HEADS]
    for _ in range(steps):
        optimiser.zero_grad()
        for head, columns in enumerate(by_head):
            rows = torch.randint(len(columns[0]), (BATCH,))
            inputs, outcomes, worths = (column[rows] for column in columns)
            withheld = torch.rand(BATCH, len(ACTIONS)) < (NO_TAKE if HEADS[head][0] else 1)
            inputs[:, -INPUTS_BY_ACTION * len(ACTIONS) :] *= ~withheld.repeat_interleave(INPUTS_BY_ACTION, dim=1)
            (cross_entropy(scores(weights, head, inputs), outcomes, reduction="none") * worths).mean().backward()
        optimiser.step()
        schedule.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def _columns(examples: Sequence[Example], warmed_up: bool) -> list[torch.Tensor]:
    rows = [(one.inputs, one.outcome, _worth(one, warmed_up)) for one in examples]
    return [torch.from_numpy(np.array(column)) for column in zip(*rows, strict=True)]


def _worth(example: Example, warmed_up: bool) -> float:
    worth = KIND_WORTH[example.kind][warmed_up] * (SPUTTER_WORTH[warmed_up] if example.is_sputter else 1.0)
    worth *= PAIR_WORTH if example.kind == TIES and sum(OUTCOMES[example.outcome]) > 1 else 1
    return worth * (STRANGER_WORTH if example.by_a_stranger and not warmed_up else 1)
