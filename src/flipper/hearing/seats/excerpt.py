"""The quarter of a second around an onset, at one rate, so that every device gives the same measurements."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipper.events import AudioBlock

Floats = NDArray[np.floating[Any]]

RATE_HZ = 16_000
TOP_HZ = 7_300  # what a device at this rate passes unharmed
BEFORE_S = AFTER_S = 0.12
KEPT_S = 3.0
FLOOR_S = 2.0  # long enough to hold some quiet, even at the end of a race
TINY = 1e-20

_LENGTH = round((BEFORE_S + AFTER_S) * RATE_HZ)
_FADE_S = 0.002
_FLOOR_STEP_S = 0.04
_FLOOR_SAMPLES = 160  # of each step
_MOST_SLIP_S = 0.01  # a clock that is corrected by less than this has lost no sound


def decibels(power: Floats) -> Floats:
    return np.asarray(10 * np.log10(power + TINY))


def cut(clip: AudioBlock, t: float, starts_s: Sequence[float], channels: Sequence[int]) -> Floats:
    """Shape (channels, samples) at `RATE_HZ`, with each channel's moment `t + start` at `BEFORE_S`."""
    length = round((BEFORE_S + AFTER_S) * clip.rate)
    rows = np.zeros((len(channels), length), np.float32)
    for row, channel, start_s in zip(rows, channels, starts_s, strict=True):
        first = round((t + start_s - BEFORE_S - clip.start_s) * clip.rate)
        part = np.nan_to_num(clip.samples[max(first, 0) : max(first + length, 0), channel], posinf=0, neginf=0)
        if len(part):
            row[max(-first, 0) :][: len(part)] = part - part.mean()
    fade = np.linspace(0, 1, round(_FADE_S * clip.rate), dtype=np.float32)
    rows[:, : len(fade)] *= fade
    rows[:, -len(fade) :] *= fade[::-1]
    spectra = np.fft.rfft(rows, norm="forward")[:, : _LENGTH // 2 + 1]
    hz = np.arange(spectra.shape[1], dtype=np.float32) * (RATE_HZ / _LENGTH)
    # A sharp edge would ring ahead of a clap.
    spectra *= np.sin(np.pi / 2 * np.clip((RATE_HZ / 2 - hz) / (RATE_HZ / 2 - TOP_HZ), 0, 1)) ** 2
    return np.fft.irfft(spectra, _LENGTH, norm="forward")


def floor_db(clip: AudioBlock, until_s: float, channels: Sequence[int]) -> float:
    """The level of the room's own noise before `until_s`. Loudness is measured from it, so that gain does not count."""
    step = round(_FLOOR_STEP_S * clip.rate)
    end = min(round((until_s - clip.start_s) * clip.rate), len(clip.samples))
    steps = min(end // step, round(FLOOR_S / _FLOOR_STEP_S))
    if steps <= 0:
        return 0.0
    # Skipping samples keeps the power, and saves time.
    heard = clip.samples[end - steps * step : end].reshape(steps, step, -1)[:, :: step // _FLOOR_SAMPLES + 1]
    powers = sum(heard[:, :, channel].var(axis=1) for channel in channels)
    return float(decibels(np.sort(np.nan_to_num(powers))[steps // 5]))


class History:
    """The last `KEPT_S` of unbroken sound."""

    def __init__(self) -> None:
        self._samples = np.zeros((0, 0), np.float32)
        self._rate = 1
        self._filled = 0
        self._dropped = 0
        self._anchor_s = 0.0

    @property
    def clip(self) -> AudioBlock:
        """Valid until the next push."""
        return AudioBlock(self._anchor_s + self._dropped / self._rate, self._samples[: self._filled], self._rate)

    def push(self, block: AudioBlock) -> None:
        count, channels = block.samples.shape
        slip_s = block.start_s - self.clip.end_s
        if (block.rate, channels) != (self._rate, self._samples.shape[1]) or abs(slip_s) > _MOST_SLIP_S:
            self._samples = np.zeros((0, channels), np.float32)
            self._rate, self._anchor_s, self._filled, self._dropped = block.rate, block.start_s, 0, 0
        elif abs(slip_s) * block.rate > 1:
            self._anchor_s += slip_s
        if self._filled + count > len(self._samples):
            kept = min(self._filled, round(KEPT_S * block.rate))
            roomier = np.empty((kept + max(count, round(KEPT_S * block.rate)), channels), np.float32)
            roomier[:kept] = self._samples[self._filled - kept : self._filled]
            self._samples, self._dropped, self._filled = roomier, self._dropped + self._filled - kept, kept
        self._samples[self._filled : self._filled + count] = block.samples
        self._filled += count
