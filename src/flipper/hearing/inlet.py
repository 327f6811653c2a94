"""Turns whatever a device gives into steps of 40 ms at 16 kHz, from the channels that are real microphones."""

from collections.abc import Sequence
from functools import cache
from math import gcd

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from flipper.events import AudioBlock, Samples
from flipper.hearing.spectra import RATE_HZ, STEP, STEP_S

_REACH_S = 0.0015  # of the resampling filter, to either side
_DEAD = 1e-3  # a channel with this share of the loudest one's recent energy has no microphone
_SAME = 0.99  # two channels that correlate this well are one
_KEPT_SHARE = 0.99  # of those measurements, at each step


class Inlet:
    def __init__(self, rate: int, channels: int, delays_s: Sequence[float] = ()) -> None:
        """`delays_s` says how late each channel's device is. It is ignored if it is for other channels."""
        delays_s = delays_s if len(delays_s) == channels else ()
        self.step_length = round(rate * STEP_S)
        reach = round(_REACH_S * rate)
        waits = [round((max(delays_s) - delay_s) * rate) for delay_s in delays_s] or [0] * channels
        self._starts = [max(waits) - wait for wait in waits]
        self.lag_s = (reach + max(waits)) / rate  # how long a sound takes to come through
        self._filter = _resampler(rate, self.step_length, reach)
        self._reach = reach
        self._kept_length = 2 * reach + max(waits)
        self._kept: Samples | None = None
        self.offsets = np.zeros((channels, 1), np.float32)
        self._ramp = np.linspace(1 / STEP, 1, STEP, dtype=np.float32)
        self._energies, self._likeness = np.zeros(channels), np.zeros((channels, channels))

    def resample(self, raw: Samples) -> Samples:
        """From shape (step_length, channels) to shape (channels, STEP), lined up and without DC."""
        if self._kept is None:
            self.offsets = raw[: len(raw) // 4].mean(axis=0)[:, None]
            self._kept = np.repeat(self.offsets, self._kept_length, axis=1)
        both = np.concatenate([self._kept, raw.T], axis=1)
        self._kept = both[:, -self._kept_length :]
        length = self.step_length + 2 * self._reach
        if any(self._starts):
            both = np.stack([row[start : start + length] for row, start in zip(both, self._starts, strict=True)])
        span = len(self._filter)
        pieces = sliding_window_view(both, span, axis=1)[:, :: span - 2 * self._reach]
        samples = (pieces.reshape(-1, span) @ self._filter).reshape(len(both), STEP)

        # The DC offset is followed slowly and without a jump, which would click.
        drift = 0.1 * (samples.mean(axis=1, keepdims=True) - self.offsets)
        samples -= self.offsets + drift * self._ramp
        self.offsets = self.offsets + drift
        return samples

    def live(self, samples: Samples) -> list[int]:
        """Takes each resampled step in turn, and says which channels are neither dead nor copies."""
        if len(samples) == 1:
            return [0]
        changes = np.diff(samples).astype(np.float64)  # rumble is alike at all microphones, and this is deaf to it
        products = changes @ changes.T
        self._energies = _KEPT_SHARE * self._energies + products.diagonal()
        # Each step counts alike here, so that one loud whistle cannot make two microphones look the same.
        self._likeness = _KEPT_SHARE * self._likeness + products / (products.trace() + 1e-30)
        live: list[int] = []
        for channel in np.flatnonzero(self._energies >= _DEAD * self._energies.max()).tolist():
            row = self._likeness[channel]
            if all(row[other] ** 2 < _SAME**2 * row[channel] * self._likeness[other, other] for other in live):
                live.append(channel)
        return live


def convert(clip: AudioBlock, delays_s: Sequence[float] = ()) -> AudioBlock:
    """A whole clip as the ear hears it, but for the last part of a step."""
    inlet = Inlet(clip.rate, clip.samples.shape[1], delays_s)
    length = inlet.step_length
    steps = [
        inlet.resample(finite(clip.samples[at : at + length]))
        for at in range(0, len(clip.samples) - length + 1, length)
    ]
    lives = [inlet.live(step) for step in steps]
    samples = np.concatenate(steps, axis=1)[lives[-1]].T if steps else np.zeros((0, 1), np.float32)
    return AudioBlock(clip.start_s - inlet.lag_s, samples, RATE_HZ)


def finite(samples: Samples) -> Samples:
    """One sample that is not a number would otherwise deafen the ear for good."""
    sound = np.abs(samples).max(initial=0) < 100
    return (samples if sound else np.clip(np.nan_to_num(samples), -1, 1)).astype(np.float32, copy=False)


@cache
def _resampler(rate: int, step_length: int, reach: int) -> Samples:
    """A windowed sinc as a matrix, for one piece of a step. soxr would hold sound back by up to 100 ms."""
    pieces = gcd(step_length, STEP, 8)
    taken, given = step_length // pieces, STEP // pieces
    apart = np.arange(taken + 2 * reach)[:, None] - reach - np.arange(given) * taken / given
    cutoff = 0.47 * min(rate, RATE_HZ) / rate
    taps = np.sinc(2 * cutoff * apart) * np.i0(7 * np.sqrt(np.maximum(1 - (apart / reach) ** 2, 0)))
    taps[np.abs(apart) >= reach] = 0
    return np.asarray(taps / taps.sum(axis=0), dtype=np.float32)
