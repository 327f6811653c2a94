"""Takes a second look at each peak, with a small classifier, and gives it its chances."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from flipper.events import ACTIONS, HAND_ACTIONS
from flipper.hearing.network import Weights
from flipper.hearing.peaks import Peak

ANYTHING, TWICE = "anything", "twice"  # something began, action or not; two of one action began
ANSWERS = (*ACTIONS, ANYTHING, TWICE)
_TOGETHER = 1.3  # the chances of a slap and of a clap add up to this only if there were both
_LEAST_TWICE = 0.1
_SIGMAS_PER_QUARTILES = 0.74


@dataclass(frozen=True)
class Onset:
    t: float
    sigma_s: float
    chances: Mapping[str, float]  # for the actions that begin in this way
    anything: float  # the chance that something began, action or not


def weigh(peak: Peak, weights: Weights) -> list[Onset]:
    """One onset, or two where the peak hides two."""
    clues = (peak.clues - weights["look.mean"]) / weights["look.spread"]
    hidden = np.maximum(clues @ weights["look.hidden.weight"] + weights["look.hidden.bias"], 0)
    odds = hidden @ weights["look.head.weight"] + weights["look.head.bias"]
    odds[: len(ACTIONS)] += peak.clues[: len(ACTIONS)]
    answers = dict(zip(ANSWERS, map(logistic, odds.tolist()), strict=True))
    chances = {kind: answers[kind] for kind in peak.group.kinds if kind in ACTIONS}
    early_s, middle_s, late_s = peak.quartiles_s
    sigma_s, total = max(_SIGMAS_PER_QUARTILES * (late_s - early_s), 0.002), sum(chances.values())
    if total > _TOGETHER:
        return [Onset(middle_s, sigma_s, {action: chance}, chance) for action, chance in chances.items()]
    chances = {action: chance / max(total, 1) for action, chance in chances.items()}
    anything, twice = max(answers[ANYTHING], min(total, 1)), min(answers[TWICE], total)
    if twice < _LEAST_TWICE or not chances.keys().isdisjoint(HAND_ACTIONS):
        return [Onset(middle_s, sigma_s, chances, anything)]
    first = Onset(middle_s + twice * (early_s - middle_s), sigma_s, chances, anything)
    return [first, Onset(late_s, sigma_s, dict.fromkeys(chances, twice), twice)]


def logistic(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def log_odds(chance: float, limit: float) -> float:
    return max(-limit, min(math.log((chance + 1e-9) / (max(1 - chance, 0) + 1e-9)), limit))
