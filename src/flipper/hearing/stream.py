"""Follows one unbroken stream of sound, from samples to timed and measured onsets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from flipper.events import ACTIONS, HAND_ACTIONS, AudioBlock, Samples
from flipper.hearing import impacts, onsets, timbre
from flipper.hearing.familiar import Familiar
from flipper.hearing.inlet import Inlet, finite
from flipper.hearing.network import Network, shipped_weights
from flipper.hearing.onsets import Onset, Picker
from flipper.hearing.spectra import BANDS_HZ, RATE_HZ, STEP, STEP_S, Spectra
from flipper.hearing.timbre import Timbre, decibels

_KEPT = 10 * STEP
_MOST_SLIP_S = 0.01  # a clock that is corrected by less than this has lost no sound
_FLUSH_STEPS = 6
_ABRUPT = 30.0  # a rise in power within the first step


@dataclass(frozen=True, eq=False)
class Heard:
    onset: Onset
    timbre: Timbre
    noise_db: float


@dataclass(frozen=True, eq=False)
class Step:
    """What 40 ms more of sound brought."""

    raw: AudioBlock  # as the device gave it
    clean: AudioBlock  # the live channels, lined up, at 16 kHz
    power: Samples  # shape (frames, bands)
    noise_db: float
    heard: list[Heard]  # these began about `Stream.lag_s` ago
    meters: Samples  # the chance of each action then


class Stream:
    def __init__(self, first: AudioBlock, familiar: Familiar, delays_s: Sequence[float] = ()) -> None:
        self._rate, channels = first.rate, first.samples.shape[1]
        self._inlet = Inlet(first.rate, channels, delays_s)
        self._spectra, self._network, self._picker = Spectra(), Network(shipped_weights()), Picker()
        self._familiar = familiar
        self._widths = np.gradient(BANDS_HZ) / (RATE_HZ / 2)
        self._start_s, self._steps, self._lead_steps = first.start_s, 0, 0
        self._pending = first.samples[:0]
        self._kept = np.zeros((1, _KEPT), np.float32)
        self.lag_s = self._inlet.lag_s + onsets.LAG_S

    @property
    def heard_s(self) -> float:
        """The end of the last whole step."""
        return self._start_s + self._steps * self._inlet.step_length / self._rate

    @property
    def end_s(self) -> float:
        return self.heard_s + len(self._pending) / self._rate

    def continues(self, block: AudioBlock) -> bool:
        alike = block.rate == self._rate and block.samples.shape[1] == self._pending.shape[1]
        return alike and abs(block.start_s - self.end_s) < _MOST_SLIP_S

    def push(self, block: AudioBlock) -> list[Step]:
        """Works in whole steps, so that the size of the blocks changes nothing."""
        if abs(slip_s := block.start_s - self.end_s) > 1 / self._rate:
            self._start_s += slip_s
        pending, length = (
            np.concatenate([self._pending, finite(block.samples)], dtype=np.float32),
            self._inlet.step_length,
        )
        whole = len(pending) // length * length
        self._pending = pending[whole:]
        return [self._step(pending[start : start + length]) for start in range(0, whole, length)]

    def finish(self) -> list[Step]:
        """Runs on into silence, until all that began before the end has come out."""
        end_s, steps = self.end_s, _FLUSH_STEPS + round(self._inlet.lag_s / STEP_S)
        silence = np.tile(self._inlet.offsets.T, (steps * self._inlet.step_length, 1))
        return [
            replace(step, heard=[heard for heard in step.heard if heard.onset.t < end_s])
            for step in self.push(AudioBlock(end_s, silence, self._rate))
        ]

    def _step(self, raw: Samples) -> Step:
        samples, start_s = self._inlet.resample(raw), self.heard_s
        samples = samples[self._inlet.live(samples)]
        if self._steps == 0 and samples.var() > _ABRUPT * samples[:, : STEP // 4].var():
            # A file that opens on a clap has no quiet to measure it against, so it is given some.
            self._lead_steps = _FLUSH_STEPS
            self._picker.push(*self._network.push(*self._spectra.push(np.zeros_like(samples).repeat(_FLUSH_STEPS, 1))))
        self._steps += 1
        if len(self._kept) != len(samples):
            self._kept = self._kept[:1].repeat(len(samples), axis=0)
        self._kept = np.concatenate([self._kept[:, STEP:], samples], axis=1)
        rates, odds = self._network.push(*self._spectra.push(samples))
        noise_db = float(decibels(self._spectra.floor[-1] @ self._widths))
        heard = [self._examine(onset, noise_db) for onset in self._picker.push(rates, odds)]
        return Step(
            AudioBlock(start_s, raw, self._rate),
            AudioBlock(start_s - self._inlet.lag_s, samples.T, RATE_HZ),
            self._spectra.power,
            noise_db,
            [one for one in heard if one.onset.t >= self._start_s - self._inlet.lag_s],
            0.5 + 0.5 * np.tanh(odds.max(axis=0)[: len(ACTIONS)] / 2),
        )

    def _examine(self, onset: Onset, noise_db: float) -> Heard:
        ago_s, sigma_s = (self._steps + self._lead_steps) * STEP_S - onset.t, onset.sigma_s
        if not onset.chances.keys().isdisjoint(HAND_ACTIONS):
            t, sigma_s = impacts.refine(self._around(ago_s, impacts.BEFORE_S, impacts.AFTER_S), -ago_s, sigma_s)
            ago_s = -t
        colour = timbre.measure(self._around(ago_s, timbre.BEFORE_S, timbre.AFTER_S))
        onset = replace(onset, t=self.heard_s - self._inlet.lag_s - ago_s, sigma_s=sigma_s)
        return Heard(self._familiar.correct(onset, colour, noise_db), colour, noise_db)

    def _around(self, ago_s: float, before_s: float, after_s: float) -> Samples:
        start = _KEPT - round((ago_s + before_s) * RATE_HZ)
        return self._kept[:, start : start + round((before_s + after_s) * RATE_HZ)]
