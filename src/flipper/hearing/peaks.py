"""Finds the peaks in the network's answers, and describes the sound around each."""

from dataclasses import dataclass

import numpy as np

from flipper.events import CLAP, RASPBERRY, SLAP, WHISTLE, Samples
from flipper.hearing.network import KINDS, KNOCK, LAG_TICKS, SWELL, TICK_S
from flipper.hearing.spectra import SHORT_BANDS


@dataclass(frozen=True)
class OnsetGroup:
    """Kinds of sound that begin alike, so that one onset may be any of them."""

    kinds: tuple[str, ...]
    apart: int  # ticks. Two peaks any closer are one
    reach: int  # ticks to either side of a peak that belong to it


ONSET_GROUPS = (
    OnsetGroup((SLAP, CLAP, KNOCK), 2, 3),
    OnsetGroup((WHISTLE,), 4, 7),
    OnsetGroup((RASPBERRY, SWELL), 4, 7),
)
_WAIT = max(group.reach for group in ONSET_GROUPS)
_EARLIEST = 3  # ticks by which an onset may be put before its peak
LAG_S = (LAG_TICKS + _WAIT + _EARLIEST) * TICK_S

_KEPT = 160  # ticks
_TICKS_PER_LONG, _SHORTS_PER_TICK = 4, 2
_LEAST_PEAK = 0.003  # onsets in a tick
_LEAST_COUNT = 0.03
# Spans that are summed up, from the onset: in ticks, in short frames, and in long bands.
_TICK_EDGES = np.array([-140, -40, -8, -2, 3, _WAIT + 1])
_SHORT_EDGES = np.array([-40, -14, -3, 0, 3, 7, 13, 21, 32, 45, 59, 74])
_BAND_EDGES = np.array([0, 3, 6, 9, 13, 18, 24, 31, 40, 50, 62, 76, 88, 100, 110, 119, 128])
_THIRDS = np.array([0, 36, 80, 126])


@dataclass(frozen=True, eq=False)
class Peak:
    group: OnsetGroup
    quartiles_s: tuple[float, float, float]  # of when it began
    clues: Samples  # the first are the network's own log odds of each action


class PeakFinder:
    def __init__(self) -> None:
        self._members = np.array([[kind in group.kinds for group in ONSET_GROUPS] for kind in KINDS], np.float32)
        self._kept: list[Samples] = []
        self._first_tick = -LAG_TICKS - _KEPT

    def push(self, long: Samples, short: Samples, rates: Samples, odds: Samples) -> list[Peak]:
        """Takes what `Spectra` and `Network` give. Times are from the start of the stream."""
        new, count = (long, short, rates, odds), len(rates)
        if not self._kept:
            self._kept = [part[:1].repeat(_KEPT * len(part) // count, axis=0) for part in new]
            self._kept[2] *= 0
        long, short, rates, odds = both = [np.concatenate(pair) for pair in zip(self._kept, new, strict=True)]
        totals, found = rates @ self._members, []
        ticks, columns = (totals[_KEPT - _WAIT : -_WAIT] > _LEAST_PEAK).nonzero()
        for tick, column in zip((ticks + _KEPT - _WAIT).tolist(), columns.tolist(), strict=True):
            group, total = ONSET_GROUPS[column], totals[:, column]
            if total[tick - group.apart : tick + group.apart + 1].argmax() != group.apart:
                continue
            hills = rates[tick - group.reach : tick + group.reach + 1] * _shares(total, tick, group)[:, None]
            passed = np.append(0, np.cumsum(hills @ self._members[:, column]))
            if passed[-1] > _LEAST_COUNT:
                places = np.interp([0.25, 0.5, 0.75], passed / passed[-1], np.arange(len(passed)) - group.reach)
                early, middle, late = ((self._first_tick + tick + np.maximum(places, -_EARLIEST)) * TICK_S).tolist()
                counts = hills.sum(axis=0)
                own = [
                    _odds(counts, odds[tick]),
                    np.arange(len(ONSET_GROUPS)) == column,
                    places,
                    np.log(counts + 0.01),
                    counts,
                ]
                clues = [*own, *_answered(rates, odds, tick), *_sounded(long, short, tick - LAG_TICKS)]
                found.append(Peak(group, (early, middle, late), np.concatenate(clues, axis=None, dtype=np.float32)))
        self._kept = [whole[len(part) :] for whole, part in zip(both, new, strict=True)]
        self._first_tick += count
        return found


def _shares(total: Samples, tick: int, group: OnsetGroup) -> Samples:
    """How much of each tick near a peak is this peak's: all, down to the valley before the next peak."""
    shares = np.ones(2 * group.reach + 1, np.float32)
    for way in (-1, 1):
        side, slope = shares[group.reach :: way], total[tick::way][: group.reach + 1]
        valley = int(slope.argmin())
        if valley < group.reach and slope[-1] > 1.2 * slope[valley]:
            side[valley], side[valley + 1 :] = 0.5, 0
    return shares


def _odds(counts: Samples, nearby: Samples) -> Samples:
    """An action must both be likely near here and have its share of this peak, which for a sure one is about 1."""
    counts = counts[: len(nearby)] + 1e-3
    return np.clip(np.minimum(nearby, np.log(np.expm1(np.minimum(counts + 2.5 * counts**3, 9)))), -7, 7)


def _sums(values: Samples, edges: np.ndarray) -> Samples:
    return np.add.reduceat(values[: edges[-1]], edges[:-1])


def _answered(rates: Samples, odds: Samples, tick: int) -> list[Samples]:
    return [np.log(_sums(rates, tick + _TICK_EDGES) + 0.01), np.maximum(odds[tick + np.array([-4, 0, 3, _WAIT])], -8)]


def _sounded(long: Samples, short: Samples, tick: int) -> list[Samples]:
    """How the sound rose, died, fluttered and rang, lined up on its onset as the network cannot see it."""
    at, frame = _SHORTS_PER_TICK * tick + 1, tick // _TICKS_PER_LONG
    levels = _sums(short[:, :SHORT_BANDS], at + _SHORT_EDGES) / np.diff(_SHORT_EDGES)[:, None]
    flutter = _sums(np.abs(short[:, SHORT_BANDS:]), at + _SHORT_EDGES[[0, 2, 5, 8, -1]])
    around = long[frame - 3 : frame + 9]
    over_floor = around[..., 0]
    colour = _sums(over_floor[4:7].sum(axis=0), _BAND_EDGES)
    # Modes and harmonics make ripples in the spectrum that last from frame to frame. Those of noise do not.
    ripples = 2 * over_floor[:, 1:-1] - over_floor[:, 2:] - over_floor[:, :-2]
    ringing = _sums(_sums(ripples[2:] * ripples[:-2], np.array([0, 2, 6, 10])).T, _THIRDS)
    return [
        levels[3],
        levels - levels[3:].max(axis=0),
        levels[3:].max(axis=0) - levels[3:, :-2].max(),
        flutter,
        colour,
        ringing,
        around[1::2, :, :4].max(axis=1),
        around[1::2, :, 2::2].sum(axis=1),
        _sums(long[:, :, 0].sum(axis=1), frame + np.array([-28, -18, -9, -2])),
    ]
