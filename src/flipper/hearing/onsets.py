"""Picks onsets out of the network's answers."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from flipper.events import ACTIONS, CLAP, HAND_ACTIONS, RASPBERRY, SLAP, WHISTLE, Samples
from flipper.hearing.network import KINDS, KNOCK, LAG_TICKS, SWELL, TICK_S


@dataclass(frozen=True)
class Onset:
    t: float
    sigma_s: float
    chances: Mapping[str, float]  # for the actions that begin in this way
    anything: float  # the chance that something began, action or not


@dataclass(frozen=True)
class _Family:
    """Kinds of sound that begin alike, so that one onset may be any of them."""

    kinds: tuple[str, ...]
    apart: int  # ticks. Two peaks any closer are one
    reach: int  # ticks to either side of a peak that belong to it


_FAMILIES = (_Family((SLAP, CLAP, KNOCK), 2, 3), _Family((WHISTLE,), 4, 7), _Family((RASPBERRY, SWELL), 4, 7))
_WAIT = max(family.reach for family in _FAMILIES)
_EARLIEST = 3  # ticks by which an onset may be put before its peak
LAG_S = (LAG_TICKS + _WAIT + _EARLIEST) * TICK_S

_LEAST_PEAK = 0.003  # onsets in a tick
_LEAST_COUNT = 0.03


class Picker:
    def __init__(self) -> None:
        self._members = np.array([[kind in family.kinds for family in _FAMILIES] for kind in KINDS], np.float32)
        self._rates = np.zeros((2 * _WAIT, len(KINDS)), np.float32)
        self._odds = np.zeros((2 * _WAIT, len(ACTIONS)), np.float32)
        self._first_tick = -LAG_TICKS - 2 * _WAIT

    def push(self, rates: Samples, odds: Samples) -> list[Onset]:
        """Takes what `Network` gives. Times are from the start of the stream."""
        count = len(rates)
        rates, odds = np.concatenate([self._rates, rates]), np.concatenate([self._odds, odds])
        totals, found = rates @ self._members, []
        ticks, columns = (totals[_WAIT:-_WAIT] > _LEAST_PEAK).nonzero()
        for tick, column in zip((ticks + _WAIT).tolist(), columns.tolist(), strict=True):
            family, total = _FAMILIES[column], totals[:, column]
            if total[tick - family.apart : tick + family.apart + 1].argmax() == family.apart:
                found += self._describe(family, tick, _shares(total, tick, family), rates, odds)
        self._rates, self._odds = rates[count:], odds[count:]
        self._first_tick += count
        return sorted(found, key=lambda onset: onset.t)

    def _describe(self, family: _Family, tick: int, shares: Samples, rates: Samples, odds: Samples) -> Iterator[Onset]:
        near = slice(tick - family.reach, tick + family.reach + 1)
        hills = {kind: rates[near, KINDS.index(kind)] * shares for kind in family.kinds}
        whole = np.sum(list(hills.values()), axis=0)
        if whole.sum() < _LEAST_COUNT:
            return

        def onset(hill: Samples, chances: dict[str, float], anything: float, part: float = 0.5) -> Onset:
            """Timed where `part` of the hill has passed."""
            edges = np.arange(len(hill) + 1) - family.reach
            passed = np.append(0, np.cumsum(hill)) / hill.sum()
            early, middle, late = np.interp([0.16, part, 0.84], passed, edges)
            t = (self._first_tick + tick + max(middle, -_EARLIEST)) * TICK_S
            return Onset(float(t), float(late - early) / 2 * TICK_S, chances, max(anything, sum(chances.values())))

        # The odds are read a little after the peak, where the network has heard more.
        later = odds[tick : tick + family.reach // 2 + 1].mean(axis=0)
        counts = {kind: float(hill.sum()) for kind, hill in hills.items() if kind in ACTIONS}
        chances = {a: min(logistic(later[ACTIONS.index(a)]), _at_least_one(count)) for a, count in counts.items()}
        seconds = {a: 0 if a in HAND_ACTIONS else _at_least_one(count - 1.3) for a, count in counts.items()}
        part = 0.5 - 0.25 * max(seconds.values())
        if sum(chances.values()) > 1.2:  # a slap and a clap together
            yield from (onset(hills[action], {action: chance}, 0) for action, chance in chances.items())
        else:
            scale = max(sum(chances.values()), 1)
            yield onset(whole, {a: c / scale for a, c in chances.items()}, _at_least_one(whole.sum()), part)
        for action, chance in seconds.items():
            if chance > _LEAST_COUNT:
                yield onset(hills[action], {action: chance}, 0, 0.75)


def logistic(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def _at_least_one(count: float) -> float:
    """The chance of an onset under a hill of this size. The hill of a sure onset is only roughly 1."""
    return float(1 - np.exp(-max(count, 0) - 2.5 * max(count, 0) ** 3))


def _shares(total: Samples, tick: int, family: _Family) -> Samples:
    """How much of each tick near a peak is this peak's: all, down to the valley before the next peak."""
    shares = np.ones(2 * family.reach + 1, np.float32)
    for way in (-1, 1):
        side, slope = shares[family.reach :: way], total[tick::way][: family.reach + 1]
        valley = int(slope.argmin())
        if valley < family.reach and slope[-1] > 1.2 * slope[valley]:
            side[valley], side[valley + 1 :] = 0.5, 0
    return shares
