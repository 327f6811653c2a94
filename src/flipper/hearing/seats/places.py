"""Measures where each seat is, as the microphones hear it. These measurements belong to the room, not to a player."""

from collections.abc import Sequence
from dataclasses import fields

import numpy as np

from flipper.events import HAND_ACTIONS, SLAP, WHISTLE
from flipper.hearing.measurements import Floats, Places, live_channels
from flipper.hearing.seats.cells import MIDDLE, SHARP, find_cells, join, power_of, spectrogram, whiten
from flipper.hearing.seats.excerpt import TINY, cut, decibels
from flipper.hearing.seats.wiring import find_sources, powers_by_step
from flipper.profile import Take

OCTAVES_HZ = (350, 700, 1400, 2800, 5600)

_MOST_DELAY_S = 0.25  # between devices
_ENVELOPE_STEP_S = 0.00025
_LEAP_STEPS, _PAST_STEPS = 3, 40
_FINE_LAGS_S = np.arange(-200, 201) * 4e-6
_ECHOES_S = (0.03, 0.11)  # by then a clap has filled the room, and is as loud at one microphone as at another
_DIRECT_CELLS = 48
_KEPT_PER_SEAT = 6


def measure_places(takes: Sequence[Take], seats: int, known: Places | None) -> Places:
    """A seat with no take keeps what was `known` of it, if the microphones are still the same."""
    sources = find_sources(takes)
    live = live_channels(sources)
    rows: list[tuple[object, ...]] = []
    heard = {take.seat for take in takes}
    if len(live) > 1:
        for seat in sorted(heard):
            own = [take for take in takes if take.seat == seat]
            sharp = [take for take in own if take.action in HAND_ACTIONS]
            usable = sharp or [take for take in own if take.action != WHISTLE] or own
            rows += [(seat, take.action == SLAP, *_measure(take, live)) for take in usable[-_KEPT_PER_SEAT:]]
    if known is not None and known.sources.tolist() == sources:
        columns = (getattr(known, field.name) for field in fields(known)[1:])
        rows += [row for row in zip(*columns, strict=True) if row[0] < seats and row[0] not in heard]
    arrays = (np.array([row[column] for row in rows], np.float32) for column in range(len(fields(Places)) - 1))
    return Places(np.array(sources, np.float32), *arrays)


def aligned(take: Take, live: Sequence[int], delays_s: Sequence[float]) -> Floats:
    """The take's excerpt. Before the delays were known, its onset may have been found on any of the channels."""

    def leap_db(rows: Floats) -> float:
        sixths = decibels(np.square(np.diff(rows, prepend=0)).reshape(len(rows), 6, -1).sum(axis=2))
        return float((sixths[:, 3] - sixths[:, 2]).sum())

    return max((cut(take.clip, take.onset_s - delay_s, delays_s, live) for delay_s in np.unique(delays_s)), key=leap_db)


def _measure(take: Take, live: Sequence[int]) -> tuple[Floats, Floats, Floats, Floats]:
    rough_s = _rough_arrivals_s(take, live)
    rows = cut(take.clip, take.onset_s, rough_s.tolist(), live)
    white = whiten(rows)
    cells = join([find_cells(white, view) for view in (SHARP, MIDDLE)])
    best = np.argsort(cells.rises_db)[-_DIRECT_CELLS:]
    leap = np.maximum(cells.rises_db[best] - cells.rises_db.max() / 2, 0) ** 2 + TINY
    leap /= leap.sum()
    direct = cells.spectra[2][:, best]
    turns = np.angle(direct * direct[0].conj())[:, None] + 2 * np.pi * np.outer(_FINE_LAGS_S, cells.hz[best])
    fits = np.cos(turns.astype(np.float32)) @ leap
    arrivals_s = rough_s - rough_s[0] + _FINE_LAGS_S[fits.argmax(axis=1)]
    levels_db = decibels(power_of(direct)) @ leap

    spectra, times_s, hz = spectrogram(rows, 256, 128)
    echo = power_of(spectra[:, (times_s > _ECHOES_S[0]) & (times_s < _ECHOES_S[1])]).mean(axis=1)
    echoes_db = decibels(echo @ (np.abs(np.log2(hz[:, None] / OCTAVES_HZ)) <= 0.5))
    return arrivals_s, fits.max(axis=1), levels_db - levels_db.mean(), (echoes_db - echoes_db.mean(axis=0)).ravel()


def _rough_arrivals_s(take: Take, live: Sequence[int]) -> Floats:
    """When the take reaches each channel, from its onset, in whole samples."""
    step = max(round(_ENVELOPE_STEP_S * take.clip.rate), 1)
    step_s = step / take.clip.rate
    power = powers_by_step(take.clip, step)[list(live)].astype(np.float64)
    power += 1e-3 * power.max(axis=1, keepdims=True) + TINY
    sums = np.cumsum(np.pad(power, ((0, 0), (_PAST_STEPS + 1, _LEAP_STEPS - 1)), "edge"), axis=1)
    first, now, last = sums[:, : power.shape[1]], sums[:, _PAST_STEPS:-_LEAP_STEPS], sums[:, -power.shape[1] :]
    leaps = np.log((last - now) / _LEAP_STEPS / ((now - first) / _PAST_STEPS))
    times_s = take.clip.start_s - take.onset_s + np.arange(leaps.shape[1]) * step_s
    leaps = np.maximum(leaps, 0) ** 2 * (np.abs(times_s) < _MOST_DELAY_S)
    size = 1 << (2 * leaps.shape[1]).bit_length()
    spectra = np.fft.rfft(leaps, size)
    lags = (np.fft.irfft(spectra * spectra[0].conj()).argmax(axis=1) + size // 2) % size - size // 2
    return np.asarray((round(times_s[leaps[0].argmax()] / step_s) + lags) * step_s)
