"""Which channels are really microphones. Many "stereo" inputs are one channel doubled, or one live and one dead."""

from collections.abc import Sequence

import numpy as np

from flipper.events import HAND_ACTIONS
from flipper.hearing.seats.cells import power_of
from flipper.hearing.seats.excerpt import TINY, Floats, decibels
from flipper.profile import Take

DEAD = -1
MOST_DELAY_S = 0.25  # between devices

_LEAST_RISE_DB = 10  # noise alone stays under this, from its quietest 10 ms to its loudest
_FAINTEST_DB = -50  # below the loudest channel: crosstalk in a cable, not a microphone
_SAME_SIGNAL = 0.985  # correlation. Real microphones 2 cm apart in a room stay well under it
_STEP_S = 0.01


def find_sources(takes: Sequence[Take]) -> list[int]:
    """For each channel: itself if it is a microphone, the earlier channel that it copies, or `DEAD`."""
    levels_db = [_levels_db(take) for take in takes]
    peaks_db = np.max([levels.max(axis=0) for levels in levels_db], axis=0)
    rises_db = np.max([levels.max(axis=0) - np.percentile(levels, 10, axis=0) for levels in levels_db], axis=0)
    alive = (rises_db > _LEAST_RISE_DB) & (peaks_db > peaks_db.max() + _FAINTEST_DB)
    # A steady whistle is much the same at any two microphones, so broad sounds are asked where there are any.
    broad = [take for take in takes if take.action in HAND_ACTIONS] or takes
    asked = broad[:: max(len(broad) // 3, 1)]
    sources: list[int] = []
    for channel in range(len(alive)):
        originals = sorted(set(sources) - {DEAD})
        copied = (other for other in originals if min(_likeness(take, channel, other) for take in asked) > _SAME_SIGNAL)
        sources.append(next(copied, channel) if alive[channel] else DEAD)
    return sources


def are_distinct(rows: Floats) -> bool:
    """Whether every row of an excerpt is still alive and its own, for a cable may come out after the warm-up."""
    past = np.diff(rows[:, : rows.shape[1] // 3]).astype(np.float64)
    products = past @ past.T
    powers = np.diag(products)
    if powers.min() < powers.max() * 10 ** (_FAINTEST_DB / 10):
        return False
    likeness = np.abs(products) / np.sqrt(np.outer(powers, powers) + TINY)
    # Far stricter than in the warm-up, since a whistle may be sounding.
    return bool(np.triu(likeness, 1).max() < 0.99995)


def _levels_db(take: Take) -> Floats:
    step = round(_STEP_S * take.clip.rate)
    changes = np.diff(take.clip.samples.T)  # deaf to DC and hum
    steps = changes[:, : changes.shape[1] // step * step].reshape(len(changes), -1, step)
    return decibels(np.square(steps).mean(axis=2)).T


def _likeness(take: Take, one: int, other: int) -> float:
    """The correlation of two channels at its best lag, whatever their gains and signs."""
    changes = np.diff(take.clip.samples[:, [one, other]].T).astype(np.float64)
    spectra = np.fft.rfft(changes, 1 << changes.shape[1].bit_length())
    best = np.abs(np.fft.irfft(spectra[0] * spectra[1].conj())).max()
    return float(best / (np.sqrt(np.fft.irfft(power_of(spectra))[:, 0].prod()) + TINY))
