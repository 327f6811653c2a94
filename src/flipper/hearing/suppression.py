"""Notices the system's noise suppression, which cuts the attack of a clap and takes a whistle for a hum."""

from collections.abc import Sequence

import numpy as np

from flipper.events import CLAP, WHISTLE, AudioBlock, Samples
from flipper.hearing.inlet import convert
from flipper.hearing.spectra import RATE_HZ
from flipper.hearing.timbre import decibels
from flipper.profile import Take

# Set by hand, between simulated rooms with and without the suppressor of `training/onsets/devices.py`.
_GATED_DB = -104.0  # under the rounding noise of 16 bits
_TOO_DEEP_DB = 80.0  # from a typical take's peak down to the quiet. No living room is so still
_SLOWEST_CLAP_S = 0.03  # from the onset to within 6 dB of the peak
_SUNK_DB = 14.0  # how far a whistle has dropped, and yet goes on
_FRAME = RATE_HZ // 200


def is_suppressed(quiet: AudioBlock, takes: Sequence[Take] = ()) -> bool:
    """Whether the microphone seems to be filtered. `quiet` is a second or so in which nobody makes a sound.

    Without takes, only a gate can be noticed. A muted microphone is not suppressed.
    `takes` should hold no stand-ins.
    """
    levels_db = _levels_db(convert(quiet).samples[:, 0])
    if not len(levels_db):
        return False
    hush_db = np.percentile(levels_db, 30)
    if hush_db < _GATED_DB:
        return bool(takes or levels_db.max() > _GATED_DB)
    if (
        takes
        and np.median([decibels(np.square(t.clip.samples).max(initial=0)) for t in takes]) > hush_db + _TOO_DEEP_DB
    ):
        return True
    blunt = [_is_blunt(_after_onset(take)) for take in takes if take.action == CLAP]
    sunk = [_sinks(_after_onset(take)) for take in takes if take.action == WHISTLE]
    return any(len(signs) > 1 and sum(signs) > 0.6 * len(signs) for signs in (blunt, sunk))


def _levels_db(samples: Samples) -> Samples:
    return decibels(np.square(samples[: len(samples) // _FRAME * _FRAME]).reshape(-1, _FRAME).mean(axis=1))


def _after_onset(take: Take) -> Samples:
    """The level of the take's treble, for each 5 ms."""
    clean = convert(take.clip)
    return _levels_db(np.diff(clean.samples[max(round((take.onset_s - clean.start_s) * RATE_HZ), 0) :, 0]))


def _is_blunt(levels_db: Samples) -> bool:
    early = levels_db[:40]
    return len(early) > 0 and int(np.argmax(early > early.max() - 6)) * _FRAME / RATE_HZ > _SLOWEST_CLAP_S


def _sinks(levels_db: Samples) -> bool:
    """An echo dies away steadily. A suppressed whistle drops, and then holds."""
    tenths_db = np.median(levels_db[: len(levels_db) // 20 * 20].reshape(-1, 20), axis=1)
    if len(tenths_db) < 6:
        return False
    held = np.abs(tenths_db[2:] - tenths_db[:-2]) < 4
    between = (tenths_db[2:] < tenths_db[:2].max() - _SUNK_DB) & (tenths_db[2:] > tenths_db.min() + 12)
    return bool((held & between).any())
