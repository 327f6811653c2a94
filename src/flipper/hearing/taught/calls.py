"""Follows each utterance that may be a call, until it is plain which it is."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from flipper.events import CALLS, Samples
from flipper.hearing.taught.examples import Example, Lesson
from flipper.hearing.taught.network import FIRST_AGE, LAST_AGE, STRIDE, Follower, unit
from flipper.hearing.taught.starts import Start, Starts

_SURE = 0.99
_LEAST_CHANCE = 0.005
_SAME_START = 3  # frames
_NO_BIAS = np.zeros(1 + len(CALLS), np.float32)
# Set by hand, on the bench's voices and on calls in other words, which stand for accents that the network never met.
_PLAIN = 3.0  # the log odds that a player's own examples should have
_MOST_BOOST = 10.0
_OWN_LIKENESS = 0.8  # to a player's examples, for a start to be taken as theirs
_CLEAR_COUNT = 0.3


@dataclass(eq=False)
class Utterance:
    start: Start
    bias: Samples
    follower: Follower = field(default_factory=Follower)
    age: int = FIRST_AGE  # in frames, at the next reading
    log_odds: Samples = field(default_factory=lambda: np.zeros(1 + len(CALLS), np.float32))

    @property
    def chances(self) -> Samples:
        """Of no call, and of each of `CALLS`."""
        odds = np.exp(self.log_odds + self.bias - self.log_odds.max())
        return np.asarray(odds / odds.sum())

    def follow(self, starts: Starts) -> None:
        while self.age <= LAST_AGE and self.start.peak + self.age < starts.frames:
            self.log_odds = self.follower.read(starts.trail(self.start.peak + self.age))
            self.age += STRIDE

    @property
    def is_over(self) -> bool:
        chances = self.chances
        return bool(self.age > LAST_AGE or chances[1:].max() > _SURE or chances[1:].sum() < _LEAST_CHANCE)


@dataclass(frozen=True, eq=False)
class _Accent:
    """Corrects the network for a player whose own examples it doubts. It has heard only synthetic voices."""

    sound: Samples  # the print of their "Flip"
    bias: Samples  # added to the log odds

    @classmethod
    def of(cls, lessons: Sequence[Lesson]) -> "_Accent":
        by_call = {one.action: np.median([_log_odds(example) for example in one.examples], axis=0) for one in lessons}
        called = min(float(np.logaddexp(short, long) - none) for none, short, long in by_call.values())
        boost, tilt = float(np.clip(_PLAIN - called, 0, _MOST_BOOST)), 0.0
        if len(by_call) == len(CALLS):
            of_short, of_long = (float(by_call[call][2] - by_call[call][1]) for call in CALLS)
            # Without a gap between the two, the examples say nothing of where the line should be.
            if of_long - of_short > _PLAIN:
                margin = min(_PLAIN, (of_long - of_short) / 2)
                tilt = float(np.clip(0, margin - of_long, -margin - of_short))
        sound = unit(np.sum([one.sound for one in lessons], axis=0))
        return cls(sound, np.array([-boost, -tilt / 2, tilt / 2], np.float32))


def _log_odds(example: Example) -> Samples:
    utterance = Utterance(example.start, _NO_BIAS)
    utterance.follow(example.starts)
    return utterance.log_odds


class Calls:
    def __init__(self, lessons: Sequence[Lesson]) -> None:
        seats = sorted({lesson.seat or 0 for lesson in lessons})
        self._accents = [_Accent.of([lesson for lesson in lessons if lesson.seat == seat]) for seat in seats]
        self._followed: deque[int] = deque(maxlen=8)
        self.open: list[Utterance] = []

    def push(self, starts: Starts, sounds: Sequence[Start], calls: Sequence[Start]) -> list[Utterance]:
        """Takes the new starts of any sound and of calls. Returns the utterances that are over."""
        for start in (*calls, *(start for start in sounds if start.count > _CLEAR_COUNT)):
            bias = self._bias(start)
            if (start in calls or bias[0] < 0) and all(abs(start.peak - peak) > _SAME_START for peak in self._followed):
                self._followed.append(start.peak)
                self.open.append(Utterance(start, bias))
        for utterance in self.open:
            utterance.follow(starts)
        over = [utterance for utterance in self.open if utterance.is_over]
        self.open = [utterance for utterance in self.open if utterance not in over]
        return over

    def forget(self) -> None:
        """The stream has ended, and the next counts its frames afresh."""
        self._followed.clear()
        self.open = []

    def _bias(self, start: Start) -> Samples:
        nearest = max(self._accents, key=lambda accent: float(accent.sound @ start.sound), default=None)
        return nearest.bias if nearest and nearest.sound @ start.sound > _OWN_LIKENESS else _NO_BIAS
