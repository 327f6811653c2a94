"""Each player's own sound: its timbre, loudness and pitch. These measurements go with the player to any seat."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from flipper.hearing.measurements import VOICE_BANDS, Floats
from flipper.hearing.seats.cells import Cells, gaps_s, power_of, spectrogram
from flipper.hearing.seats.excerpt import TOP_HZ, decibels
from flipper.hearing.seats.scorer import Clue

TAKES = 3  # of each action in a warm-up, as the scorer was trained
MOST_TAKES = 12  # kept of each action, with those from play
BANDS = VOICE_BANDS
SPANS_S = (-0.010, 0.006, 0.026, 0.062, 0.114)  # edges, from the onset
PITCH_SPANS_S = (0.0, 0.04, 0.075, 0.11)

_BEFORE_S = (-0.046, -0.014)
_SPANS = len(SPANS_S) - 1
_WHISTLE_HZ = (500, 5000)
_PITCH_WIDTHS = (0.04, 0.1, 0.25, 0.6)  # in octaves
# How much one person's takes are expected to differ, which counts as much as two takes of the warm-up.
_USUAL_SCATTER_DB = 3.0
_USUAL_SCATTER_OCTAVES = 0.08


@dataclass(frozen=True, eq=False)
class VoiceLevels:
    """Levels over the room's noise."""

    during_db: Floats  # shape (spans, bands)
    before_db: Floats  # shape (bands,)


def measure_voice_levels(rows: Floats, floor_db: float) -> VoiceLevels:
    spectra, times_s, hz = spectrogram(rows, 256, 64)
    bands = power_of(spectra).sum(axis=0) @ _bands(tuple(hz)) / 256
    levels_db = decibels(np.concatenate([_means(bands, times_s, edges) for edges in (SPANS_S, _BEFORE_S)]))
    levels_db = np.maximum(levels_db, levels_db.max() - 70) - floor_db
    return VoiceLevels(levels_db[:-1], levels_db[-1])


def measure_pitch_hz(rows: Floats) -> Floats:
    """The strongest tone in each span of a whistle that sounds alone."""
    spectra, times_s, hz = spectrogram(rows, 512, 128)
    power = _means(power_of(spectra).sum(axis=0), times_s, PITCH_SPANS_S)
    power += 0.1 * power.mean(axis=0)  # a span in which the whistle has not yet begun takes the others' tone
    return np.asarray(hz[(power * ((hz >= _WHISTLE_HZ[0]) & (hz <= _WHISTLE_HZ[1]))).argmax(axis=1)])


class Timbres:
    """How the players at one table make one action."""

    def __init__(self, takes: Sequence[Floats | None]) -> None:
        # Everybody is given as many examples, or the nearest would more often belong to whoever has the most takes.
        examples = [None if own is None else _examples(own) for own in takes]
        self._takes_db = _filled(examples, TAKES).reshape(len(takes), TAKES, _SPANS, BANDS)
        self._takes_db = np.concatenate([self._takes_db, self._takes_db.mean(axis=1, keepdims=True)], axis=1)
        known = [own for own in takes if own is not None]
        self._count = max(TAKES, float(np.median([len(own) for own in known])))
        loud = np.mean([own.mean(axis=0) for own in known], axis=0)
        loud = np.clip(loud - loud.max() + 35, 0, 15)
        loud /= loud.sum()
        levels = [own @ loud[:, None] for own in known]
        within, between = _variances([own - level for own, level in zip(known, levels, strict=True)], _USUAL_SCATTER_DB)
        self.separation = float(between @ loud / (within @ loud))
        level_within, level_between = _variances(levels, _USUAL_SCATTER_DB)
        self._level_separation = float(level_between[0] / level_within[0])
        self._within, self._between = within.reshape(_SPANS, BANDS), between.reshape(_SPANS, BANDS)

    def clue(self, timbre: VoiceLevels, others_s: Sequence[float]) -> Clue:
        since_s, until_s = gaps_s(others_s)
        during_db, before = timbre.during_db, 10 ** (timbre.before_db / 10)
        rise_db = during_db - timbre.before_db
        added_db = decibels(np.maximum(10 ** (during_db / 10) - before, 0.1 * before))
        alone = np.clip((until_s - np.array(SPANS_S[:-1])) / np.diff(SPANS_S), 0, 1)[:, None]
        weights = np.clip(rise_db - 3, 0.01, 12) * np.clip(added_db - added_db.max() + 30, 0.01, 15) * (alone**2 + 0.01)
        weights /= weights.sum()
        gains_db = ((added_db - self._takes_db) * weights).sum(axis=(2, 3), keepdims=True)
        # What would be heard if that take, at this loudness, fell on top of what was already sounding.
        misses_db = during_db - decibels(10 ** ((self._takes_db + gains_db) / 10) + before)
        miss_db = misses_db[:, -1]
        nearest = (np.abs(misses_db[:, :-1]) * weights).sum(axis=(2, 3)).argmin(axis=1)
        broad_db = miss_db @ _smoothing()
        shapes = [
            -np.abs(miss_db) / 5,
            -np.log1p(miss_db**2 / self._within) / 2,
            np.minimum(miss_db, 0) / 5,  # another sound can add to a band, but never take from it
            -np.abs(misses_db[np.arange(len(nearest)), nearest]) / 5,
            -np.abs(broad_db) / 5,
            -np.abs(miss_db - broad_db) / 3,
        ]
        loudness = np.exp(-((gains_db[:, -1] / 4) ** 2) / 2) * np.ones_like(miss_db)
        matches = np.stack([*(_trust(self.separation, self._count) * shape for shape in shapes), loudness], axis=1)
        traits = np.broadcast_arrays(
            np.tanh(rise_db / 15),
            (added_db - added_db.max()) / 20,
            np.linspace(-1, 1, BANDS),
            np.linspace(-1, 1, _SPANS)[:, None],
            alone,
            np.log(self._within) / 3,
            np.log1p(self._between / self._within) / 2,
        )
        context = [
            np.log1p(self.separation) / 2,
            np.log1p(self._level_separation) / 2,
            np.exp(-since_s / 0.05),
            np.exp(-until_s / 0.05),
            np.tanh((weights * rise_db).sum() / 20),
        ]
        return Clue(
            "timbre",
            np.array(traits, np.float32).reshape(len(traits), -1).T,
            matches.reshape(*matches.shape[:2], -1).astype(np.float32),
            np.array(context, np.float32),
        )


class Pitches:
    """Where the players at one table whistle."""

    def __init__(self, takes_hz: Sequence[Floats | None]) -> None:
        octaves = [None if own is None else np.log2(own) for own in takes_hz]
        self._octaves = _filled(octaves, max(TAKES, *(len(own) for own in octaves if own is not None))).reshape(
            len(octaves), -1, 1
        )
        middles = [np.median(own, axis=1, keepdims=True) for own in octaves if own is not None]
        within, between = _variances(middles, _USUAL_SCATTER_OCTAVES)
        self._context = np.array([np.log1p(between[0] / within[0]) / 2, np.log(within[0]) / 4 + 1], np.float32)

    def clue(self, cells: Cells) -> Clue:
        squares = (np.log2(cells.hz).astype(np.float32) - self._octaves) ** 2
        nearness = [(1 / (1 + squares / width**2) ** 2).mean(axis=1) for width in _PITCH_WIDTHS]
        return Clue("pitch", cells.traits, np.log(np.stack(nearness, axis=1) + 0.01) / 3 + 1, self._context)


def _examples(takes: Floats) -> Floats:
    """At most TAKES rows: the means of equal groups along the first principal component."""
    if len(takes) <= TAKES:
        return takes
    centred = takes - takes.mean(axis=0)
    order = np.argsort(np.linalg.svd(centred, full_matrices=False)[0][:, 0])
    return np.stack([takes[group].mean(axis=0) for group in np.array_split(order, TAKES)])


def _filled(takes: Sequence[Floats | None], count: int) -> Floats:
    """Shape (seats, count, values). A player who taught nothing might sound like any of the others."""
    usual = np.stack([own.mean(axis=0) for own in takes if own is not None])
    return np.stack([np.resize(usual if own is None else own, (count, usual.shape[1])) for own in takes])


def _variances(takes: Sequence[Floats], usual_scatter: float) -> tuple[Floats, Floats]:
    """Of each value: among one player's takes, and among the players' means."""
    squares = np.sum([own.var(axis=0) * len(own) for own in takes], axis=0)
    within = (squares + 2 * usual_scatter**2) / (sum(len(own) - 1 for own in takes) + 2)
    return within, np.var([own.mean(axis=0) for own in takes], axis=0, ddof=1)


def _trust(separation: float, takes: float) -> float:
    """The share of the players' differences that is more than the luck of a few takes."""
    return max(1 - 1 / (takes * separation + 1e-9), 0)


def _means(frames: Floats, times_s: Floats, edges_s: Sequence[float]) -> Floats:
    edges = np.searchsorted(times_s, edges_s)
    return np.stack([frames[start:end].mean(axis=0) for start, end in pairwise(edges)])


@cache
def _bands(hz: tuple[float, ...]) -> Floats:
    """Triangular bands, evenly spaced in mels. Shape (bins, bands)."""
    mels = np.log1p(np.array([*hz, TOP_HZ]) / 700)
    places = (mels[:-1] - mels[0]) / (mels[-1] - mels[0]) * BANDS
    return np.asarray(np.maximum(1 - np.abs(places[:, None] - np.arange(BANDS) - 0.5), 0), np.float32)


@cache
def _smoothing() -> Floats:
    weights = np.exp(-(((np.arange(BANDS)[:, None] - np.arange(BANDS)) / 2.5) ** 2) / 2)
    return np.asarray(weights / weights.sum(axis=0))
