"""Finds the peaks in the network's answers. A peak that is in doubt at one look comes again at the next."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from flipper.events import BLOW, CLAP, HISS, RASPBERRY, SLAP, WHISTLE, Samples
from flipper.hearing.network import KINDS, KNOCK, LOOKS, SWELL, TICK_S


@dataclass(frozen=True)
class OnsetGroup:
    """Kinds of sound that begin alike, so that one onset may be any of them."""

    kinds: tuple[str, ...]
    apart: int  # ticks. Two peaks any closer are one
    reach: int  # ticks to either side of a peak that belong to it


ONSET_GROUPS = (
    OnsetGroup((SLAP, CLAP, KNOCK), 2, 3),
    OnsetGroup((WHISTLE, BLOW), 4, 7),
    OnsetGroup((RASPBERRY, HISS, SWELL), 4, 7),
)
LAST_LOOK = len(LOOKS) - 1
_REACHES = np.array([group.reach for group in ONSET_GROUPS])
_WAIT = int(_REACHES.max())
_EARLIEST = 3  # ticks by which an onset may be put before its peak
SOONEST_S = (LOOKS[0] + _WAIT + _EARLIEST) * TICK_S  # by when the first look has found an onset

_KEPT = 2 * _WAIT  # ticks
_LEAST_PEAK = 0.003  # onsets in a tick
_LEAST_COUNT = 0.02
_MEMBERS = np.array([[kind in group.kinds for group in ONSET_GROUPS] for kind in KINDS], np.float32)


@dataclass(frozen=True, eq=False)
class Peak:
    group: OnsetGroup
    look: int
    tick: int
    shares: Samples  # how much of each tick within the group's reach is this peak's
    quartiles_s: tuple[float, float, float]  # of when it began
    counts: Samples  # the expected number of onsets of each of `KINDS`
    odds: Samples  # the log odds that each of `NAMED` begins near it

    @property
    def found_at(self) -> int:
        """The tick of the network's answer that completed it."""
        return self.tick + LOOKS[self.look] + self.group.reach


class PeakFinder:
    def __init__(self, first_look: int = 0) -> None:
        self._first_look = first_look
        self._rates = np.zeros((_KEPT, len(LOOKS), len(KINDS)), np.float32)
        self._odds: Samples | None = None
        self._answered = 0  # ticks
        self._taken: list[Peak] = []
        self._doubted: list[Peak] = []

    def push(self, rates: Samples, odds: Samples) -> Iterator[Peak]:
        """Takes what `Network` gives. Each peak must be taken or doubted before the next is asked for.

        Times are from the start of the stream.
        """
        first = self._answered - _KEPT
        self._answered += len(rates)
        odds = np.concatenate([odds[:1].repeat(_KEPT, axis=0) if self._odds is None else self._odds, odds])
        rates = np.concatenate([self._rates, rates])
        self._rates, self._odds = rates[-_KEPT:], odds[-_KEPT:]
        totals = rates @ _MEMBERS
        middle = totals[1:-1]
        tops = np.argwhere((middle > _LEAST_PEAK) & (middle > totals[:-2]) & (middle >= totals[2:])) + (1, 0, 0)
        known_at = tops[:, 0] + _REACHES[tops[:, 2]]  # a peak is given as soon as its far side is known
        order = known_at.argsort(kind="stable")
        for row, look, column in tops[order[(known_at[order] >= _KEPT) & (known_at[order] < len(totals))]].tolist():
            group, total = ONSET_GROUPS[column], totals[:, look, column]
            if look < self._first_look or total[row - group.apart : row + group.apart + 1].argmax() != group.apart:
                continue
            tick = first + row - LOOKS[look]
            free = self._free(group, tick)
            if tick >= 0 and free[group.reach] > 0.5:  # it has never been taught what came before a stream
                shares = free * _shares(total, row, group)
                hills = rates[row - group.reach : row + group.reach + 1, look] * shares[:, None]
                if peak := _peak(group, look, tick, shares, hills * _MEMBERS[:, column], odds[row, look]):
                    self._doubted = [one for one in self._doubted if not _is_same(one, peak)]
                    yield peak
        self._doubted = [
            one for one in self._doubted if one.tick + one.group.reach >= self._reached(one.group, one.look + 1)
        ]
        self._taken = [one for one in self._taken if one.tick + 2 * _WAIT >= self._reached(one.group, LAST_LOOK)]

    def take(self, peak: Peak) -> None:
        """No later look will give it again."""
        self._taken.append(peak)

    def doubt(self, peak: Peak) -> None:
        """The next look will give it again, if it is still there."""
        self._doubted.append(peak)

    @property
    def in_doubt(self) -> bool:
        return bool(self._doubted)

    def settled_s(self, group: OnsetGroup) -> float:
        """The earliest that an onset of the group can be which is in doubt, or which the first look has yet to find."""
        # A peak is given only when its far side is known. Where none is forming, there is no need to wait for that.
        latest = self._rates[-group.reach - 1 :, 0] @ _MEMBERS[:, ONSET_GROUPS.index(group)]
        rising = np.append((latest[1:] > _LEAST_PEAK) & (latest[1:] > latest[:-1]), True)
        ticks = [one.tick for one in self._doubted if one.group is group]
        return (min([*ticks, self._reached(group, 0) + int(rising.argmax())]) - _EARLIEST) * TICK_S

    def _reached(self, group: OnsetGroup, look: int) -> int:
        return self._answered - group.reach - LOOKS[look]

    def _free(self, group: OnsetGroup, tick: int) -> Samples:
        """How much of each tick within reach no peak that was taken has."""
        width = 2 * group.reach + 1
        free = np.ones(3 * width, np.float32)
        for one in self._taken:
            if one.group is group and abs(one.tick - tick) < width:
                free[width + one.tick - tick :][:width] -= one.shares
        return np.maximum(free[width:-width], 0)


def _is_same(earlier: Peak, later: Peak) -> bool:
    near = abs(earlier.tick - later.tick) <= later.group.reach
    return near and earlier.group is later.group and earlier.look < later.look


def _peak(group: OnsetGroup, look: int, tick: int, shares: Samples, hills: Samples, odds: Samples) -> Peak | None:
    passed = np.append(0, np.cumsum(hills.sum(axis=1)))
    if passed[-1] < _LEAST_COUNT:
        return None
    places = np.interp([0.25, 0.5, 0.75], passed / passed[-1], np.arange(len(passed)) - group.reach)
    early_s, middle_s, late_s = ((tick + np.maximum(places, -_EARLIEST)) * TICK_S).tolist()
    return Peak(group, look, tick, shares, (early_s, middle_s, late_s), hills.sum(axis=0), odds)


def _shares(total: Samples, row: int, group: OnsetGroup) -> Samples:
    """How much of each tick near a peak is this peak's: all, down to the valley before the next peak."""
    shares = np.ones(2 * group.reach + 1, np.float32)
    for way in (-1, 1):
        side, slope = shares[group.reach :: way], total[row::way][: group.reach + 1]
        valley = int(slope.argmin())
        if valley < group.reach and slope[-1] > 1.2 * slope[valley]:
            side[valley], side[valley + 1 :] = 0.5, 0
    return shares
