"""Finds the cells of time and frequency that a sound added to what was already sounding.

Sound from a seat arrives straight before it arrives by the walls. So a cell whose level has just leapt holds mostly
direct sound, and only direct sound says where it came from.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from flipper.hearing.measurements import Floats
from flipper.hearing.seats.excerpt import BEFORE_S, RATE_HZ, TINY, TOP_HZ, decibels

Spectra = NDArray[np.complexfloating[Any, Any]]

_LOWEST_HZ = 150
_WHITENING_ORDER = 32  # enough to notch out three whistles and flatten a room
_PAST_ENDS_S = -0.025  # a whistle or toot may begin this long before its reported onset
_LONGEST_BY_MATRIX = 256  # up to this window, a matrix product is quicker than an FFT
_FAR_S = 0.25  # another sound as far off as this does not matter


@dataclass(frozen=True)
class View:
    """One resolution. Its frames are split into groups, and the best cells of each group are kept."""

    window: int
    hop: int
    first_s: float
    groups: int
    frames_per_group: int
    kept_per_group: int


SHARP = View(32, 16, -0.024, 15, 8, 12)  # shorter than the wait for the floor's echo
MIDDLE = View(128, 32, -0.040, 12, 6, 12)
FINE = View(512, 128, -0.032, 9, 2, 12)  # tells two whistles apart
VIEWS = (SHARP, MIDDLE, FINE)


@dataclass(frozen=True, eq=False)
class Cells:
    hz: Floats  # shape (cells,)
    rises_db: Floats  # over the moment before
    spectra: Spectra  # shape (4, channels, cells): at -1, -1/2, 0 and +1/2 windows from the cell
    traits: Floats  # shape (cells, traits): how the level moves around the cell, for the scorer to weigh it by


def spectrogram(rows: Floats, window: int, hop: int) -> tuple[Spectra, Floats, Floats]:
    """Returns spectra of shape (channels, frames, bins), each frame's time from the onset, and each bin's frequency."""
    frames = np.ascontiguousarray(sliding_window_view(rows, window, axis=1)[:, ::hop], np.float32)
    times_s = (np.arange(frames.shape[1]) * hop + window / 2) / RATE_HZ - BEFORE_S
    hz = np.fft.rfftfreq(window, 1 / RATE_HZ)
    bins = slice(*np.searchsorted(hz, [_LOWEST_HZ, TOP_HZ]).tolist())
    if window > _LONGEST_BY_MATRIX:
        return np.fft.rfft(frames * _taper(window))[:, :, bins], times_s, hz[bins]
    return (frames @ _waves(window, bins.start, bins.stop)).view(np.complex64), times_s, hz[bins]


def power_of(spectra: Spectra) -> Floats:
    return np.asarray(spectra.real**2 + spectra.imag**2)


def whiten(rows: Floats) -> Floats:
    """Takes out what the moments before the onset predict. One filter serves all channels, and so keeps direction."""
    past = rows[:, : round((BEFORE_S + _PAST_ENDS_S) * RATE_HZ)].astype(np.float64)
    past = past * _taper(2 * past.shape[1])[: past.shape[1]] ** 0.5
    past[:, -128:] *= _taper(256)[128:]
    likeness = np.fft.irfft(power_of(np.fft.rfft(past, 2048)).sum(axis=0))[: _WHITENING_ORDER + 1]
    likeness[0] += 1e-5 * likeness[0] + 1e-7 * float(np.square(rows).sum()) + TINY
    lags = np.arange(_WHITENING_ORDER)
    taps = np.r_[1, -np.linalg.solve(likeness[np.abs(lags[:, None] - lags)], likeness[1:])].astype(np.float32)
    white = np.stack([np.convolve(row, taps)[: len(row)] for row in rows])
    return np.asarray(white / (white.std() + np.float32(TINY)))


def gaps_s(others_s: Sequence[float]) -> tuple[float, float]:
    """The time since the last other onset and until the next, given their times from this one."""
    return min([_FAR_S, *(-t for t in others_s if t < 0)]), min([_FAR_S, *(t for t in others_s if t > 0)])


def find_cells(white: Floats, view: View, others_s: Sequence[float] = ()) -> Cells:
    """`white` is a whitened excerpt, and `others_s` are the times of other onsets from this one."""
    since_s, until_s = gaps_s(others_s)
    spectra, times_s, hz = spectrogram(white, view.window, view.hop)
    power = power_of(spectra).sum(axis=0) / view.window + np.float32(1e-8)
    frames, bins = power.shape
    half = view.window // view.hop // 2
    first = int(np.searchsorted(times_s, view.first_s - 1e-6))
    searched = slice(first, first + view.groups * view.frames_per_group)

    recent = _fading_memory(frames, half, 2 * half)[searched] @ power
    old = power[max(first - max(480 // view.hop, 5), 0) : first].mean(axis=0)
    rise = power[searched] / recent
    peaks = power[searched].max(axis=0)
    # A whistle's birth is a small rise in a bin that later grows loud.
    promise = (rise * (power[searched] * peaks / old**2) ** 0.15).reshape(view.groups, -1)
    best = np.argpartition(promise, -view.kept_per_group, axis=1)[:, -view.kept_per_group :]
    row, column = np.divmod((best + np.arange(view.groups)[:, None] * promise.shape[1]).ravel(), bins)
    frame = row + first

    # The traits describe the cell against its neighbours and its frame, and never by its own level, which gain sets.
    steps = np.clip(frame + half * np.array([-4, -2, -1, 0, 1, 2, 4, 8])[:, None], 0, frames - 1)
    sides = np.clip(column + np.array([-3, -1, 1, 3])[:, None], 0, bins - 1)
    record = np.maximum.accumulate(power[first - half :], axis=0)
    loudness = power[searched].mean(axis=1)
    here = power[frame, column]
    around = [
        *power[steps[[0, 1, 2, 4, 5, 6, 7]], column],
        *power[frame, sides],
        recent[row, column],
        old[column],
        record[row, column],
        peaks[column],
        loudness[row],
    ]
    frame_rise = np.log(np.maximum(rise, 1)).mean(axis=1)
    t = times_s[frame]
    traits = [
        *(decibels(here / np.stack(around)) / 15),
        decibels(peaks / peaks.max())[column] / 15,
        decibels(np.maximum.accumulate(loudness) / loudness)[row] / 10,
        decibels(loudness / loudness.max())[row] / 15,
        frame_rise[row],
        np.maximum.accumulate(np.r_[np.zeros(half), frame_rise])[row],
        np.log(hz[column] / 2000),
        t / 0.05,
        np.tanh(t / 0.004),
        np.tanh((until_s - t) / 0.015),
        np.full(len(t), np.exp(-until_s / 0.04)),
        np.exp(-np.maximum(since_s + t, 0) / 0.03),
        *(np.full(len(t), float(view == other)) for other in VIEWS),
    ]
    nearby = spectra[:, steps[1:5], column].swapaxes(0, 1)
    return Cells(hz[column], decibels(rise[row, column]), nearby, np.array(traits, np.float32).T)


def join(parts: Sequence[Cells]) -> Cells:
    return Cells(
        np.concatenate([part.hz for part in parts]),
        np.concatenate([part.rises_db for part in parts]),
        np.concatenate([part.spectra for part in parts], axis=2),
        np.concatenate([part.traits for part in parts]),
    )


@cache
def _taper(window: int) -> Floats:
    return (np.sin(np.pi * (np.arange(window) + 0.5) / window) ** 2).astype(np.float32)


@cache
def _waves(window: int, first_bin: int, end_bin: int) -> Floats:
    """The tapered Fourier transform as a real matrix, whose product reads as complex numbers."""
    waves = np.fft.rfft(np.diag(_taper(window)))[:, first_bin:end_bin]
    return np.ascontiguousarray(waves, np.complex64).view(np.float32)


@cache
def _fading_memory(frames: int, lag: int, span: int) -> Floats:
    """A matrix that averages the frames at least `lag` before each."""
    age = np.maximum(np.arange(frames) - lag, 0)[:, None] - np.arange(frames)
    weights = np.where((age >= 0) & (age < 12 * span), np.exp(-np.abs(age) / span), 0)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)
