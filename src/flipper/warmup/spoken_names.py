"""Finds a player saying their name in the microphone's sound, by its level, and trims it for the dealer to play."""

import numpy as np

from flipper.events import AudioBlock, Samples
from flipper.hearing.inlet import convert
from flipper.profile import LONGEST_SPOKEN_NAME_S, SPOKEN_NAME_HZ
from flipper.recent_sound import LEVEL_S, RecentSound, cut, levels_db

KEPT_S = 5.0
OVER_NOISE_DB, UNDER_PEAK_DB = 12.0, 28.0  # what is fainter than either is no part of the name
PAUSE_S = 0.4  # of calm, before and after a name. Chatter has no such pauses
VOWEL_DB, SHORTEST_VOWEL_S = 8.0, 0.1  # speech stays this near its peak for this long, and a clap does not
MARGIN_S, FADE_S = 0.06, 0.02
PEAK = 0.5


class NameListener:
    def __init__(self) -> None:
        self._recent = RecentSound(KEPT_S)

    def note(self, latest: AudioBlock) -> None:
        """Takes the part of the sound that is new."""
        if len((new := cut(latest, max(latest.start_s, self._recent.end_s), latest.end_s)).samples):
            self._recent.push(new)

    def name(self, after_s: float) -> Samples | None:
        """The last thing said, once it is over, if it began after `after_s` and could be a name."""
        clip = self._recent.clip(self._recent.start_s, self._recent.end_s)
        if clip is None or (span_s := _last_utterance_s(clip, after_s)) is None:
            return None
        heard = convert(cut(clip, span_s[0] - MARGIN_S, span_s[1] + MARGIN_S))
        assert heard.rate == SPOKEN_NAME_HZ
        samples = heard.samples[: round(LONGEST_SPOKEN_NAME_S * heard.rate), heard.samples.var(axis=0).argmax()]
        times_s = np.arange(len(samples)) / heard.rate
        samples = (samples - samples.mean()) * np.minimum(np.minimum(times_s, times_s[::-1]) / FADE_S, 1)
        return np.asarray(PEAK * samples / np.abs(samples).max(), np.float32)


def _last_utterance_s(clip: AudioBlock, after_s: float) -> tuple[float, float] | None:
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
    fits = start_s >= max(after_s, clip.start_s + MARGIN_S) and end_s - start_s <= LONGEST_SPOKEN_NAME_S
    return (start_s, end_s) if has_vowel and fits else None
