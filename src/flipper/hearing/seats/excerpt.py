"""The quarter of a second around an onset, at one rate, so that every device gives the same measurements."""

from collections.abc import Sequence

import numpy as np

from flipper.events import AudioBlock
from flipper.hearing.measurements import Floats

RATE_HZ = 16_000
TOP_HZ = 7_300  # what a device at this rate passes unharmed
BEFORE_S = AFTER_S = 0.12
FLOOR_S = 2.0  # long enough to hold some quiet, even at the end of a race
TINY = 1e-20

_LENGTH = round((BEFORE_S + AFTER_S) * RATE_HZ)
_FADE_S = 0.002
_FLOOR_STEP_S = 0.04
_FLOOR_SAMPLES = 160  # of each step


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
