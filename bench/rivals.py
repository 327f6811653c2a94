"""Two other ways to hear the calls, to compare with the one that Flipper ships."""

import math
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.signal import find_peaks

from flipper.events import CALLS, FLIP_FLAP_FLOP, AudioBlock, Samples
from flipper.hearing.inlet import convert
from flipper.hearing.taught.dtw import cepstra_of, dtw
from flipper.hearing.taught.levels import FIRST_FRAME_S, FRAME_S, RATE_HZ, Levels
from flipper.profile import Take

SAME_CALL_S = 0.6
SPHINX_FRAME_S = 0.01


@dataclass(frozen=True)
class Call:
    t: float
    action: str
    score: float  # higher is surer


def sphinx(tape: AudioBlock, takes: Sequence[Take]) -> list[Call]:
    """Pocketsphinx's keyword search, with its own English model. It takes no examples."""
    from pocketsphinx import Decoder

    clean = convert(tape)
    mono = clean.samples.mean(axis=1)
    with tempfile.TemporaryDirectory() as scratch:
        keywords = Path(scratch) / "keywords"
        keywords.write_text("flip flap /1e-40/\nflip flap flop /1e-50/\n", encoding="utf-8")
        decoder = Decoder(kws=str(keywords), samprate=RATE_HZ, loglevel="FATAL")
    decoder.start_utt()
    decoder.process_raw((20_000 * mono / np.abs(mono).max()).astype(np.int16).tobytes(), full_utt=True)
    decoder.end_utt()
    found = [
        Call(clean.start_s + one.start_frame * SPHINX_FRAME_S, one.word.strip().replace(" ", "_"), math.log(one.prob))
        for one in decoder.seg() or ()
    ]
    return _one_of_each(found, long_bonus=0.04)


def templates(tape: AudioBlock, takes: Sequence[Take]) -> list[Call]:
    """Dynamic time warping against the cepstra of every example from the warm-up."""
    start_s, _, heard = _frames(tape)
    found = []
    for take in (take for take in takes if take.action in CALLS):
        first_s, loud_db, shapes = _frames(take.clip)
        first, last = round((take.onset_s - first_s) / FRAME_S), np.flatnonzero(loud_db > loud_db.max() - 12)[-1]
        likeness, begins = dtw(shapes[first : last + 1], heard, len(heard))
        ends, _ = find_peaks(likeness, height=0.4, distance=10)
        found += [Call(start_s + begins[end] * FRAME_S, take.action, float(likeness[end])) for end in ends]
    return _one_of_each(found, long_bonus=0.05)


def _frames(clip: AudioBlock) -> tuple[float, Samples, Samples]:
    """The first frame's time, each frame's loudness, and its shape and change."""
    clean = convert(clip)
    levels_db = Levels().push(clean.samples)
    return clean.start_s + FIRST_FRAME_S, 10 * np.log10((10 ** (levels_db / 10)).mean(axis=1)), cepstra_of(levels_db)


def _one_of_each(found: Sequence[Call], long_bonus: float) -> list[Call]:
    """The best account of each utterance. The long call needs a bonus, since the short one fits its start too."""
    kept: list[Call] = []
    for call in sorted(found, key=lambda call: -call.score - long_bonus * (call.action == FLIP_FLAP_FLOP)):
        if all(abs(call.t - other.t) > SAME_CALL_S for other in kept):
            kept.append(call)
    return kept


RIVALS: dict[str, Callable[[AudioBlock, Sequence[Take]], list[Call]]] = {"sphinx": sphinx, "templates": templates}
