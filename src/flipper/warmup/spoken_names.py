"""Finds a player saying their name in the microphone's sound, by its level, and trims it for the dealer to play."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from flipper.events import AudioBlock, Samples
from flipper.hearing.inlet import convert
from flipper.profile import LONGEST_SPOKEN_NAME_S, SPOKEN_NAME_HZ
from flipper.recent_sound import LEVEL_S, RecentSound, cut, levels_db
from flipper.warmup.talking import Mouths
from flipper.warmup.vetting import CLEAR_DB, Blemish

KEPT_S = 5.0
OVER_NOISE_DB, UNDER_PEAK_DB = 12.0, 28.0  # what is fainter than either is no part of the name
PAUSE_S = 0.4  # of calm, before and after a name. Chatter has no such pauses
VOWEL_DB, SHORTEST_VOWEL_S = 8.0, 0.1  # speech stays this near its peak for this long, and a clap does not
MARGIN_S, FADE_S = 0.06, 0.02
PEAK = 0.5


@dataclass(frozen=True, eq=False)
class Said:
    samples: Samples | None  # None where it was too long, or began too soon, to be cut into a name
    blemish: Blemish | None = None


class NameListener:
    def __init__(self) -> None:
        self._recent = RecentSound(KEPT_S)
        self.mouths = Mouths()

    def note(self, latest: AudioBlock) -> None:
        """Takes the part of the sound that is new."""
        if len((new := cut(latest, max(latest.start_s, self._recent.end_s), latest.end_s)).samples):
            self._recent.push(new)

    def said(self, seat: int, after_s: float) -> Said | None:
        """The last speech that went on after `after_s`, once it is over. This seat was asked for their name."""
        clip = self._recent.clip(self._recent.start_s, self._recent.end_s)
        if clip is None or (span_s := _last_speech_s(clip, after_s)) is None:
            return None
        start_s, end_s = span_s
        if start_s < max(after_s, clip.start_s + MARGIN_S) or end_s - start_s > LONGEST_SPOKEN_NAME_S:
            return Said(None, Blemish("talked_over"))
        samples = _trimmed(cut(clip, start_s - MARGIN_S, end_s + MARGIN_S))
        if (other := self.mouths.talker(seat, start_s, end_s + MARGIN_S)) is not None:
            return Said(samples, Blemish("somebody_else", other))
        clear_db = _clear_db(clip, start_s, end_s)
        return Said(samples, Blemish("talked_over", clear_db=clear_db) if clear_db < CLEAR_DB else None)


def best_name(refused: Sequence[Said]) -> Samples | None:
    usable = [(said.blemish.badness, said.samples) for said in refused if said.blemish and said.samples is not None]
    return min(usable, key=lambda pair: pair[0])[1] if usable else None


def _trimmed(clip: AudioBlock) -> Samples:
    heard = convert(clip)
    assert heard.rate == SPOKEN_NAME_HZ
    samples = heard.samples[: round(LONGEST_SPOKEN_NAME_S * heard.rate), heard.samples.var(axis=0).argmax()]
    times_s = np.arange(len(samples)) / heard.rate
    samples = (samples - samples.mean()) * np.minimum(np.minimum(times_s, times_s[::-1]) / FADE_S, 1)
    return np.asarray(PEAK * samples / np.abs(samples).max(), np.float32)


def _clear_db(clip: AudioBlock, start_s: float, end_s: float) -> float:
    """How far a name stands above what sounded before it, as a murmur or a television does."""
    before = levels_db(cut(clip, start_s - PAUSE_S, start_s - MARGIN_S))[:, 0]
    return float(levels_db(cut(clip, start_s, end_s))[:, 0].max() - np.median(before)) if len(before) else np.inf


def _last_speech_s(clip: AudioBlock, after_s: float) -> tuple[float, float] | None:
    levels = levels_db(clip)[:, 0]
    step_s = int(LEVEL_S * clip.rate) / clip.rate
    times_s = clip.start_s + step_s * np.arange(len(levels))
    loud = np.flatnonzero((levels > np.percentile(levels, 15) + OVER_NOISE_DB) & (times_s >= after_s - PAUSE_S))
    if not len(loud) or clip.end_s - times_s[loud[-1]] < PAUSE_S:
        return None
    last = np.split(loud, np.flatnonzero(np.diff(loud) * step_s > PAUSE_S) + 1)[-1]
    peak_db = levels[last].max()
    last = last[levels[last] > peak_db - UNDER_PEAK_DB]
    start_s, end_s = float(times_s[last[0]]), float(times_s[last[-1]]) + step_s
    has_vowel = (levels[last] > peak_db - VOWEL_DB).sum() * step_s >= SHORTEST_VOWEL_S - 1e-3
    return (start_s, end_s) if has_vowel and end_s > after_s + SHORTEST_VOWEL_S else None
