"""Turns whatever a device gives into steps of 40 ms at 16 kHz, from the channels that are real microphones."""

from collections.abc import Sequence
from functools import cache
from math import gcd

import numpy as np

from flipper.events import AudioBlock, Samples
from flipper.hearing.spectra import RATE_HZ, STEP, STEP_S, frames

_REACH_S = 0.0015  # of the resampling filter, to either side
_DEAD = 1e-3  # a channel with this share of the loudest one's recent energy has no microphone
_SAME = 0.99  # two channels that correlate this well are one
_KEPT_SHARE = 0.99  # of those measurements, at each step


class Inlet:
    def __init__(self, rate: int, channels: int, delays_s: Sequence[float] = ()) -> None:
        """`delays_s` says how late each channel's device is. It is ignored if it is for other channels."""
        delays_s = delays_s if len(delays_s) == channels else [0.0] * channels
        self.step_length = round(rate * STEP_S)
        self._reach = reach = round(_REACH_S * rate)
        self._starts = [round(delay_s * rate) for delay_s in delays_s]
        self.lag_s = (reach + max(self._starts)) / rate  # how long a sound takes to come through
        self._filter = _resampler(rate, self.step_length, reach)
        self._kept_length = 2 * reach + max(self._starts)
        self._kept: Samples | None = None
        self.offsets = np.zeros((channels, 1), np.float32)
        self._ramp = np.linspace(1 / STEP, 1, STEP, dtype=np.float32)
        self._energies, self._likeness = np.zeros(channels), np.zeros((channels, channels))

    def resample(self, raw: Samples) -> Samples:
        """From whole steps, shape (n, channels), to shape (channels, m), lined up and without DC."""
        if self._kept is None:
            self.offsets = raw[: self.step_length // 4].mean(axis=0)[:, None]
            self._kept = np.repeat(self.offsets, self._kept_length, axis=1)
        both = np.concatenate([self._kept, raw.T], axis=1)
        self._kept = both[:, -self._kept_length :]
        if any(self._starts):
            length = len(raw) + 2 * self._reach
            both = np.stack([row[start : start + length] for row, start in zip(both, self._starts, strict=True)])
        span = len(self._filter)
        pieces = frames(both, span, span - 2 * self._reach).reshape(-1, span)
        samples = (pieces @ self._filter).reshape(len(both), -1)

        # The DC offset is followed slowly and without a jump, which would click.
        for start in range(0, samples.shape[1], STEP):
            step = samples[:, start : start + STEP]
            drift = 0.1 * (step.sum(axis=1, keepdims=True) / STEP - self.offsets)
            step -= self.offsets + drift * self._ramp
            self.offsets = self.offsets + drift
        return np.asarray(samples)

    def live(self, samples: Samples) -> list[int]:
        """Takes all that `resample` gives, and says which channels are neither dead nor copies."""
        if len(samples) == 1:
            return [0]
        # Rumble is alike at all microphones, and the slope is deaf to it.
        slopes = (samples[:, 1::2] - samples[:, ::2]).reshape(len(samples), -1, STEP // 2).transpose(1, 0, 2)
        for products in (slopes @ slopes.transpose(0, 2, 1)).astype(np.float64):
            self._energies = _KEPT_SHARE * self._energies + products.diagonal()
            # Each step counts alike here, so that one loud whistle cannot make two microphones look the same.
            self._likeness = _KEPT_SHARE * self._likeness + products / (products.trace() + 1e-30)
        energies, likeness = self._energies.tolist(), self._likeness.tolist()
        live: list[int] = []
        for channel, (energy, row) in enumerate(zip(energies, likeness, strict=True)):
            distinct = all(row[other] ** 2 < _SAME**2 * row[channel] * likeness[other][other] for other in live)
            if distinct and energy >= _DEAD * max(energies):
                live.append(channel)
        return live


def convert(clip: AudioBlock, delays_s: Sequence[float] = ()) -> AudioBlock:
    """A whole clip as the ear hears it, but for the last part of a step."""
    inlet = Inlet(clip.rate, clip.samples.shape[1], delays_s)
    whole = clip.samples[: len(clip.samples) // inlet.step_length * inlet.step_length]
    if not whole.size:
        return AudioBlock(clip.start_s, np.zeros((0, 1), np.float32), RATE_HZ)
    samples = inlet.resample(finite(whole))
    return AudioBlock(clip.start_s - inlet.lag_s, samples[inlet.live(samples)].T, RATE_HZ)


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
