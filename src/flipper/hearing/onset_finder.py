"""From clean samples to onsets: the network, its peaks, their chances, and whether to wait for another look."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from flipper.events import ACTIONS, HAND_ACTIONS, Samples
from flipper.hearing import impacts, timbre
from flipper.hearing.calibrator import Calibrator
from flipper.hearing.network import TICK_S, Network, shipped_weights
from flipper.hearing.peaks import LAST_LOOK, OnsetGroup, Peak, PeakFinder
from flipper.hearing.spectra import BAND_SHARES, LONG_HOP, RATE_HZ, STEP, Spectra
from flipper.hearing.timbre import Timbre, decibels

_KEPT = 10 * STEP
# For each look but the last: an onset whose chance lies between these waits for the next.
# Without a warm-up, an early look is more easily fooled by dice and dishes.
_IN_DOUBT, _IN_DOUBT_UNWARMED = ((0.04, 0.8), (0.08, 0.7)), ((0.04, 0.9), (0.08, 0.88))
_SOMETHING = 0.3
_LEAST_SECOND = 0.04  # the chance of a second onset in one peak, for it to be told of
_SIGMAS_PER_QUARTILES = 0.74  # as in a normal distribution


@dataclass(frozen=True)
class Onset:
    group: OnsetGroup
    t: float
    sigma_s: float
    chances: Mapping[str, float]  # for the actions that begin in this way
    anything: float  # the chance that something began, action or not
    breaths: Mapping[str, float] = field(default_factory=dict)  # the chance of a blow, or of a hiss
    is_second: bool = False  # it hid in the peak of another, so it is not from the seat that was loudest there


@dataclass(frozen=True, eq=False)
class Heard:
    onset: Onset
    timbre: Timbre
    noise_db: float


class OnsetFinder:
    """Its times are from the first sample that it was given."""

    def __init__(self, calibrator: Calibrator, first_look: int = 0) -> None:
        self.spectra, self.peaks = Spectra(), PeakFinder(first_look)
        self._network, self._calibrator = Network(shipped_weights()), calibrator
        self._kept = np.zeros((1, _KEPT), np.float32)
        self._length = 0
        self._in_doubt = _IN_DOUBT if calibrator.is_warmed_up else _IN_DOUBT_UNWARMED

    @property
    def end_s(self) -> float:
        return self._length / RATE_HZ

    def push(self, samples: Samples) -> tuple[list[Heard], float]:
        """Takes whole steps, shape (channels, n). Gives what has become plain, and the room's noise."""
        kept = self._kept if len(self._kept) == len(samples) else self._kept[:1].repeat(len(samples), axis=0)
        self._kept = np.concatenate([kept[:, -_KEPT:], samples], axis=1)
        first_frame, self._length = self._length // LONG_HOP, self._length + samples.shape[1]
        rates, odds = self._network.push(*self.spectra.push(samples))
        noises_db = decibels(self.spectra.floor @ BAND_SHARES).tolist()
        heard = []
        for peak in self.peaks.push(rates, odds):
            frame = round(peak.found_at * TICK_S * RATE_HZ) // LONG_HOP
            heard += self._if_plain(peak, noises_db[frame - first_frame])
        return heard, noises_db[-1]

    def _if_plain(self, peak: Peak, noise_db: float) -> list[Heard]:
        early_s, t, late_s = peak.quartiles_s
        sigma_s = spread_s = _SIGMAS_PER_QUARTILES * max(late_s - early_s, TICK_S / 2)
        if by_hand := peak.group.kinds[0] in HAND_ACTIONS:
            t, sigma_s = impacts.refine(self._around(t, impacts.BEFORE_S, impacts.AFTER_S), t, sigma_s)
        colour = timbre.measure(self._around(t, timbre.BEFORE_S, timbre.AFTER_S))
        first, second = _one_by_one(self._calibrator.chances(peak, t, colour, noise_db))
        anything = min(max(float(peak.counts.sum()), sum(first)), 1)
        if peak.look < LAST_LOOK:
            low, high = self._in_doubt[peak.look]
            if low < max(first) < high:
                self.peaks.doubt(peak)
                return []
            if max(first) <= low and anything < _SOMETHING:
                return []  # a later look may yet make something of it
        self.peaks.take(peak)

        twice = sum(second)
        # Two breaths in one peak lie about its middle. Two impacts are too close for that.
        first_s, second_s = (t, t) if by_hand else (t + twice * (early_s - t), late_s)
        onsets = [_onset(peak.group, first_s, sigma_s, first, anything)]
        if twice > _LEAST_SECOND:
            onsets.append(replace(_onset(peak.group, second_s, spread_s, second, twice), is_second=True))
        if sum(onsets[0].chances.values()) > 0.5:
            self._calibrator.note(peak.group, t, colour)
        return [Heard(onset, colour, noise_db) for onset in onsets]

    def _around(self, t: float, before_s: float, after_s: float) -> Samples:
        start = round((t - before_s) * RATE_HZ) - self._length
        return self._kept[:, start:][:, : round((before_s + after_s) * RATE_HZ)]


def _one_by_one(outcomes: Samples) -> tuple[tuple[float, float], tuple[float, float]]:
    """The chance of each named kind in a first onset, and in a second. Of one of each, the likelier kind is first."""
    _, a, b, two_a, two_b, both = outcomes.tolist()
    if a + two_a >= b + two_b:
        return (a + two_a + both, b + two_b), (two_a, two_b + both)
    return (a + two_a, b + two_b + both), (two_a + both, two_b)


def _onset(group: OnsetGroup, t: float, sigma_s: float, chances: tuple[float, float], anything: float) -> Onset:
    named = dict(zip(group.kinds, chances, strict=False))
    actions = {kind: chance for kind, chance in named.items() if kind in ACTIONS}
    return Onset(group, t, sigma_s, actions, anything, {k: c for k, c in named.items() if k not in actions})
