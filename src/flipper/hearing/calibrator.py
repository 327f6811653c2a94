"""Gives a peak of the onset network its chances, with a small fitted model. `training/calibrator` fits it.

The network knows nothing of this table. The calibrator also knows how loud the sound was, how like the warm-up's
takes, how it reached each microphone, and what came just before it.
"""

import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from flipper.events import Samples
from flipper.hearing.known_timbres import KnownTimbres
from flipper.hearing.network import KINDS, LOOKS, TICK_S, Weights
from flipper.hearing.peaks import ONSET_GROUPS, OnsetGroup, Peak
from flipper.hearing.timbre import Timbre, decibels

WEIGHTS_FILE = "calibrator.npz"
# What a peak may hide: how many onsets of each of its group's two named kinds.
OUTCOMES = ((0, 0), (1, 0), (0, 1), (2, 0), (0, 2), (1, 1))
HEADS = tuple((warmed_up, group) for warmed_up in (True, False) for group in ONSET_GROUPS)  # each has its own weights
INPUTS_BY_ACTION = 5  # the last inputs are of the takes of each action, and are zeros where there is none
# Inputs are squashed on these scales, so that a freak value counts only as a large one.
_ODDS, _NEAR_DB, _FAR_DB = 8.0, 10.0, 30.0
_MEMORIES_S = np.array([0.15, 0.8])


@cache
def shipped_weights() -> Weights:
    with (files("flipper.hearing") / WEIGHTS_FILE).open("rb") as file, np.load(file) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}


def scores(weights: Mapping[str, Any], head: int, inputs: Any) -> Any:
    """The log of each outcome's chance, but for a constant. It takes numpy's arrays in play and torch's in training."""
    hidden = (inputs @ weights["hidden"][head] + weights["hidden_bias"][head]).clip(0)
    return hidden @ weights["out"][head] + inputs @ weights["direct"][head] + weights["out_bias"][head]


class Calibrator:
    """Follows one stream."""

    def __init__(self, known: KnownTimbres) -> None:
        self._known, self._weights = known, shipped_weights()
        self.is_warmed_up = bool(known.taken.any())
        self._latest = dict.fromkeys(ONSET_GROUPS, (-math.inf, 0.0))  # each group's last action: its time and level

    def chances(self, peak: Peak, t: float, timbre: Timbre, noise_db: float) -> Samples:
        """Of each of `OUTCOMES`."""
        return self.outcomes(peak.group, self.inputs(peak, t, timbre, noise_db))

    def outcomes(self, group: OnsetGroup, inputs: Samples) -> Samples:
        found = scores(self._weights, HEADS.index((self.is_warmed_up, group)), inputs)
        odds = np.exp(found - found.max())
        return np.asarray(odds / odds.sum())

    def note(self, group: OnsetGroup, t: float, timbre: Timbre) -> None:
        """An action was heard. One breath often wavers, and one slap may rattle, so what follows is read with care."""
        self._latest[group] = t, timbre.added_db

    def inputs(self, peak: Peak, t: float, timbre: Timbre, noise_db: float) -> Samples:
        nearest = timbre.at_nearest_microphones()
        compared = self._known.compare(nearest, timbre.added_db, noise_db) / (_NEAR_DB, _FAR_DB, _FAR_DB, _FAR_DB)
        parts = [
            _of_the_network(peak),
            _of_loudness(timbre, nearest, noise_db),
            _of_the_microphones(timbre),
            self._of_what_came_before(peak.group, t, timbre),
            np.column_stack([self._known.taken, compared]).ravel(),
        ]
        return np.asarray(np.tanh(np.concatenate(parts), dtype=np.float32))

    def _of_what_came_before(self, group: OnsetGroup, t: float, timbre: Timbre) -> Samples:
        since_s = np.array([abs(t - began_s) for began_s, _ in self._latest.values()])
        lately = np.exp(-since_s[:, None] / _MEMORIES_S)
        levels_db = np.array([timbre.added_db, decibels(timbre.before.sum())]) - self._latest[group][1]
        return np.append(lately, lately[ONSET_GROUPS.index(group), -1] * np.tanh(levels_db / _FAR_DB))


def _of_the_network(peak: Peak) -> Samples:
    named = peak.counts[[KINDS.index(kind) for kind in peak.group.kinds[:2]]]
    counts = np.append(named, max(peak.counts.sum() - named.sum(), 0))
    early_s, _, late_s = peak.quartiles_s
    shape = [(late_s - early_s) / (peak.group.reach * TICK_S), peak.shares.mean(), peak.look / len(LOOKS)]
    return np.concatenate([peak.odds / _ODDS, np.log(counts + 1e-4) / _ODDS, counts / 2, shape])


def _of_loudness(timbre: Timbre, nearest: Timbre, noise_db: float) -> Samples:
    before_db, first_db, then_db = decibels(np.append(timbre.before.sum(), timbre.during.sum(axis=1)))
    over_noise_db = np.array([timbre.added_db, max(first_db, then_db), before_db]) - noise_db
    changes_db = np.array([timbre.rise_db, nearest.rise_db, then_db - first_db, timbre.added_db - before_db])
    return np.append(over_noise_db / _FAR_DB - (1, 1, 0), changes_db / (_NEAR_DB, _NEAR_DB, _NEAR_DB, _FAR_DB))


def _of_the_microphones(timbre: Timbre) -> Samples:
    """With a microphone each, two players who act at once are loud in two of them, and in different colours."""
    if not timbre.microphones:
        return np.zeros(6, np.float32)
    ranked = sorted(timbre.microphones, key=lambda one: -one.added_db)
    first, second = ranked[:2]
    lead_db, spread_db = first.added_db - second.added_db, first.added_db - ranked[-1].added_db
    unlike_db = float(first.apart_db(second.during * 10 ** (lead_db / 10)))
    rises_db = [max(one.rise_db for one in ranked), second.rise_db]
    return np.array([_NEAR_DB, lead_db, spread_db, unlike_db, *rises_db], np.float32) / _NEAR_DB
