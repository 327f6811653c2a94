"""Tells stand-ins and wild noises by their embeddings."""

from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from flipper.events import Samples
from flipper.hearing.taught.examples import TaughtSound
from flipper.hearing.taught.network import known_embeddings
from flipper.hearing.taught.starts import SoundStart

# Set by hand on the train split's `blow`, `hiss` and household sounds, and on the bench's voices.
_LEEWAY = 0.2  # an embedding that is this much less like the examples than they are is as likely to be another sound
_BARS = (0.66, 0.76)  # the least likeness that may be asked for, and the most
KNOWN_BAR = 0.66  # for the shipped embeddings, which stand for many people
_ONE_EXAMPLE_LESS = 0.12  # likeness to one example counts this much less than likeness to their mean
_UNDER_IMPACT_LESS = 0.05  # and so does likeness to the sound with a slap or a clap on it
_ODDS_PER_LIKENESS = 22.0
_TELLING_COUNT = 0.2  # a slow start is spread over many frames, so this much of one already makes it likely
# A start this soon after another of the same sound is part of it. One mouth needs longer than two.
_SAME_SOUND, _SAME_MOUTH = 4, 14  # frames


@dataclass(frozen=True, eq=False)
class SoundMatch:
    action: str
    chance: float
    taught_sound: TaughtSound


def bar_of(taught_sound: TaughtSound) -> float:
    """The likeness at which an embedding is as likely to be this sound as not. It is lower where the examples vary."""
    likeness = np.mean([example.start.sound @ taught_sound.sound for example in taught_sound.examples])
    return float(np.clip(likeness - _LEEWAY, *_BARS))


class SoundMatcher:
    def __init__(self, taught_sounds: Sequence[TaughtSound], listen_for: Collection[str]) -> None:
        """What is not listened for still competes, so that a whistle or another animal is not the next best thing."""
        known = known_embeddings()
        self._embeddings = np.stack([*(taught_sound.sound for taught_sound in taught_sounds), *known.values()])
        self._examples = [
            np.stack([example.start.sound for example in taught_sound.examples]) for taught_sound in taught_sounds
        ]
        self._under_impacts = [taught_sound.under_impacts for taught_sound in taught_sounds]
        self._bars = np.array([bar_of(taught_sound) for taught_sound in taught_sounds] + [KNOWN_BAR] * len(known))
        reaches = [_SAME_SOUND if taught_sound.seat is None else _SAME_MOUTH for taught_sound in taught_sounds]
        self._reaches = np.array(reaches + [_SAME_SOUND] * len(known))
        self._wanted = [(row, one) for row, one in enumerate(taught_sounds) if one.action in listen_for]
        self._earlier: deque[tuple[int, Samples]] = deque(maxlen=8)

    def forget(self) -> None:
        """The stream has ended, and the next counts its frames afresh."""
        self._earlier.clear()

    def matches(self, start: SoundStart) -> list[SoundMatch]:
        likenesses = self._embeddings @ start.sound
        for row, (examples, under_impacts) in enumerate(zip(self._examples, self._under_impacts, strict=True)):
            # A child's moo and her father's may be so unlike that their mean is like neither.
            nearest = (examples @ start.sound).max() - _ONE_EXAMPLE_LESS
            likenesses[row] = max(likenesses[row], nearest, (under_impacts @ start.sound).max() - _UNDER_IMPACT_LESS)
        odds = np.exp(_ODDS_PER_LIKENESS * (likenesses - self._bars))
        chances = -np.expm1(-start.count / _TELLING_COUNT) * odds / (1 + odds.sum())
        for peak, earlier in self._earlier:
            chances *= 1 - earlier * (start.peak - peak <= self._reaches)
        self._earlier.append((start.peak, chances))
        return [SoundMatch(one.action, float(chances[row]), one) for row, one in self._wanted]
