"""Turns a peak of the network's answers into onsets with chances."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from flipper.events import ACTIONS, HAND_ACTIONS
from flipper.hearing.network import NAMED
from flipper.hearing.peaks import OnsetGroup, Peak

_TOGETHER = 1.3  # the chances of a slap and of a clap add up to this only if there were both
_TWICE_FROM, _TWICE_FULLY = 1.25, 1.9  # the count of one action in one peak
_LEAST_TWICE = 0.1
_SIGMAS_PER_QUARTILES = 0.74


@dataclass(frozen=True)
class Onset:
    group: OnsetGroup
    t: float
    sigma_s: float
    chances: Mapping[str, float]  # for the actions that begin in this way
    anything: float  # the chance that something began, action or not
    breaths: Mapping[str, float] = field(default_factory=dict)  # the chance of a blow, or of a hiss


def weigh(peak: Peak) -> list[Onset]:
    """One onset, or two where the peak hides two."""
    counts = dict(zip(NAMED, peak.counts.tolist(), strict=False))
    # A kind must both be likely near here and have its share of this peak.
    named = {
        kind: min(logistic(odds), _at_least_one(counts[kind]))
        for kind, odds in zip(NAMED, peak.odds.tolist(), strict=True)
        if kind in peak.group.kinds
    }
    chances = {kind: chance for kind, chance in named.items() if kind in ACTIONS}
    early_s, middle_s, late_s = peak.quartiles_s
    sigma_s, total = max(_SIGMAS_PER_QUARTILES * (late_s - early_s), 0.002), sum(chances.values())
    if total > _TOGETHER:
        return [Onset(peak.group, middle_s, sigma_s, {action: chance}, chance) for action, chance in chances.items()]
    chances = {action: chance / max(total, 1) for action, chance in chances.items()}
    breaths = {kind: min(chance, max(1 - total, 0)) for kind, chance in named.items() if kind not in ACTIONS}
    anything = max(_at_least_one(float(peak.counts.sum())), min(total, 1))
    twice = min((max(counts[action] for action in chances) - _TWICE_FROM) / (_TWICE_FULLY - _TWICE_FROM), total)
    if twice < _LEAST_TWICE or not chances.keys().isdisjoint(HAND_ACTIONS):
        return [Onset(peak.group, middle_s, sigma_s, chances, anything, breaths)]
    first = Onset(peak.group, middle_s + twice * (early_s - middle_s), sigma_s, chances, anything)
    return [first, Onset(peak.group, late_s, sigma_s, dict.fromkeys(chances, twice), twice)]


def _at_least_one(count: float) -> float:
    """The chance of an onset, from their expected number. A small number is the chance, and a sure onset counts 1."""
    return -math.expm1(-count - 4 * count**3)


def logistic(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def log_odds(chance: float, limit: float) -> float:
    return max(-limit, min(math.log((chance + 1e-9) / (max(1 - chance, 0) + 1e-9)), limit))
