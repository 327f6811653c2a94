"""Which channels are really microphones. Many "stereo" inputs are one channel doubled, or one live and one dead."""

from collections.abc import Sequence

import numpy as np

from flipper.events import HAND_ACTIONS, AudioBlock
from flipper.hearing.measurements import Floats
from flipper.hearing.seats.excerpt import TINY, decibels
from flipper.profile import Take

DEAD = -1

_LEAST_RISE_DB = 10  # noise alone stays under this, from its quietest 10 ms to its loudest
_FAINTEST_DB = -55  # below the loudest channel: crosstalk in a cable, not a microphone
_SAME_SIGNAL = 0.985  # correlation. Real microphones 2 cm apart in a room stay well under it
_SAME_WHISTLE = 0.9995  # the same, where the sound may be one pure tone
_STEP_S = 0.01


def find_sources(takes: Sequence[Take]) -> list[int]:
    """For each channel: itself if it is a microphone, the earlier channel that it copies, or `DEAD`."""
    levels_db = [decibels(powers_by_step(take.clip, round(_STEP_S * take.clip.rate))) for take in takes]
    peaks_db = np.max([levels.max(axis=1) for levels in levels_db], axis=0)
    rises_db = np.max([levels.max(axis=1) - np.percentile(levels, 10, axis=1) for levels in levels_db], axis=0)
    alive = (rises_db > _LEAST_RISE_DB) & (peaks_db > peaks_db.max() + _FAINTEST_DB)
    # A steady whistle is much the same at any two microphones, so broad sounds are asked where there are any.
    broad = [take for take in takes if take.action in HAND_ACTIONS] or takes
    asked = broad[:: max(len(broad) // 3, 1)]
    sources: list[int] = []
    for channel in range(len(alive)):
        originals = sorted(set(sources) - {DEAD})
        copied = (other for other in originals if all(_likeness(take, channel, other) > _SAME_SIGNAL for take in asked))
        sources.append(next(copied, channel) if alive[channel] else DEAD)
    return sources


def are_distinct(rows: Floats) -> bool:
    """Whether every row of an excerpt is still alive and its own, for a cable may come out after the warm-up."""
    changes = np.diff(rows).astype(np.float64)
    products = changes @ changes.T
    powers = np.diag(products)
    likeness = np.abs(products) / np.sqrt(np.outer(powers, powers) + TINY)
    return bool(np.ptp(decibels(powers)) < -_FAINTEST_DB and np.triu(likeness, 1).max() < _SAME_WHISTLE)


def powers_by_step(clip: AudioBlock, step: int) -> Floats:
    """Shape (channels, steps). It measures changes, and so is deaf to DC and hum."""
    changes = np.diff(np.ascontiguousarray(clip.samples.T))
    steps = changes[:, : changes.shape[1] // step * step].reshape(len(changes), -1, step)
    return np.asarray(np.einsum("cti,cti->ct", steps, steps) / step)


def _likeness(take: Take, one: int, other: int) -> float:
    """The correlation of two channels at its best lag, whatever their gains and signs."""
    changes = np.diff(take.clip.samples[:, [one, other]].T).astype(np.float64)
    spectra = np.fft.rfft(changes, 1 << changes.shape[1].bit_length())
    best = np.abs(np.fft.irfft(spectra[0] * spectra[1].conj())).max()
    return float(best / (np.sqrt(np.square(changes).sum(axis=1).prod()) + TINY))
