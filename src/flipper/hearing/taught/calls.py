"""Follows each utterance that may be a call, until it is plain which it is."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from flipper.events import CALLS, Samples
from flipper.hearing.taught.dtw import cepstra_of, dtw
from flipper.hearing.taught.examples import Example, TaughtSound
from flipper.hearing.taught.levels import FRAME_S
from flipper.hearing.taught.network import FIRST_AGE, LAST_AGE, STRIDE, CallGru, unit
from flipper.hearing.taught.starts import SoundStart, Starts

_LEAST_CHANCE = 0.01
_SAME_START = 3  # frames
_SHORT_AGE = 60  # frames, before which a slow speaker's "Flop" may not have begun
_SECOND_WORD = range(9, 25)  # frames after a call's start
# Set by hand, on the bench's voices and on calls in other words, which stand for voices that the network cannot follow.
_SURE = 0.96
_FOLLOWED = 0.75  # the chance that the network must give a player's own examples, to be trusted with their calls
_CLEAR_COUNT = 0.3
_OWN_LIKENESS = (0.78, 0.88)  # to a player's examples: from a start that is not their call to one that is
_ODDS_BY_LIKENESS = 1.5  # the most by which that moves the log odds of a call
_WARP_LEEWAY, _LEAST_WARP_BAR = 0.15, 0.6  # a call is nearly as like the examples as they are like each other
_LONG_BONUS = 0.06  # the short call also fits the start of the long one
_ODDS_PER_WARP = 60.0


@dataclass(eq=False)
class SpokenCall:
    start: SoundStart
    doubt: float = 0.0  # added to the log odds of no call
    stranger: "Caller | None" = None  # it begins like the calls of this player, whom the network cannot follow
    gru: CallGru = field(default_factory=CallGru)
    age: int = FIRST_AGE  # in frames, at the next reading
    chances: Samples = field(default_factory=lambda: _shares(np.zeros(3, np.float32)))  # of no call, and of `CALLS`

    def follow(self, starts: Starts) -> None:
        while self.age <= LAST_AGE and self.start.peak + self.age < starts.frames:
            log_odds = self.gru.read(starts.states(self.start.peak + self.age), self.start.voice)
            log_odds[0] += self.doubt
            self.chances, self.age = _shares(log_odds), self.age + STRIDE
            if self.is_over:
                break
        if self.stranger and self.is_over:
            compared = self.stranger.compare(_heard_from(self.start, starts))
            self.chances = compared if compared[0] < max(self.chances[0], 0.5) else self.chances

    @property
    def is_over(self) -> bool:
        none, short, long = self.chances.tolist()
        plain = long > _SURE or (short > _SURE and self.age > _SHORT_AGE) or 1 - none < _LEAST_CHANCE
        return self.age > LAST_AGE or (plain and not self.stranger)


class Caller:
    """One player's examples. The network has met only synthetic voices, so where it fails on them, they take over."""

    def __init__(self, taught_sounds: Sequence[TaughtSound]) -> None:
        self.sound = unit(np.sum([taught_sound.sound for taught_sound in taught_sounds], axis=0))
        taught = {taught_sound.action: taught_sound.examples for taught_sound in taught_sounds}
        self._examples = [taught.get(call, []) for call in CALLS]
        self.is_stranger = all(self._examples) and any(
            np.median([_chances_of(example)[1 + kind] for example in examples]) < _FOLLOWED
            for kind, examples in enumerate(self._examples)
        )
        self._bar = self._own_bar() if self.is_stranger else 1.0

    def compare(self, heard: Samples) -> Samples:
        """The chances of no call and of each of `CALLS`, by the examples alone."""
        short, long = (max(_likeness(example, heard) for example in examples) for examples in self._examples)
        none, called = _shares(_ODDS_PER_WARP * np.array([self._bar, max(short, long)]))
        return np.array([none, *called * _shares(_ODDS_PER_WARP * np.array([short, long + _LONG_BONUS]))], np.float32)

    def _own_bar(self) -> float:
        nearest = [
            max(
                (_likeness(other, _heard_from(one.start, one.starts)) for other in examples if other is not one),
                default=0,
            )
            for examples in self._examples
            for one in examples
        ]
        return max(float(np.median(nearest)) - _WARP_LEEWAY, _LEAST_WARP_BAR)


class Calls:
    def __init__(self, taught_sounds: Sequence[TaughtSound]) -> None:
        seats = dict.fromkeys(taught_sound.seat for taught_sound in taught_sounds)
        self._callers = [
            Caller([taught_sound for taught_sound in taught_sounds if taught_sound.seat == seat]) for seat in seats
        ]
        self._followed: deque[int] = deque(maxlen=8)
        self._long_calls: deque[int] = deque(maxlen=4)  # the frames at which they began
        self.open: list[SpokenCall] = []

    def push(self, starts: Starts, sounds: Sequence[SoundStart], calls: Sequence[SoundStart]) -> list[SpokenCall]:
        """Takes the new starts of any sound and of calls. Returns the utterances that are over."""
        for start in (*calls, *(start for start in sounds if start.count > _CLEAR_COUNT)):
            utterance = self._utterance(start)
            is_new = all(abs(start.peak - peak) > _SAME_START for peak in self._followed)
            if is_new and (start in calls or utterance.stranger):
                self._followed.append(start.peak)
                self.open.append(utterance)
        for utterance in self.open:
            utterance.follow(starts)
        over = [utterance for utterance in self.open if utterance.is_over]
        # A player's "Flap Flop" is much like their "Flip Flap", but one mouth makes one call at a time.
        busy = [utterance.stranger for utterance in over if utterance.stranger and utterance.chances[0] < 0.5]
        self.open = [utterance for utterance in self.open if utterance not in over and utterance.stranger not in busy]
        for utterance in over:
            self._discount_tail(utterance)
        return over

    def forget(self) -> None:
        """The stream has ended, and the next counts its frames afresh."""
        self._followed.clear()
        self._long_calls.clear()
        self.open = []

    def _discount_tail(self, utterance: SpokenCall) -> None:
        """The "Flap Flop" of a long call can pass for a short one, which therefore needs a clear start of its own."""
        start, (none, short, long) = utterance.start, utterance.chances
        if any(start.peak - peak in _SECOND_WORD for peak in self._long_calls):
            kept = short * min(start.count, 1)
            utterance.chances = np.array([none + short - kept, kept, long], np.float32)
        if long > 0.5:
            self._long_calls.append(start.peak)

    def _utterance(self, start: SoundStart) -> SpokenCall:
        if not self._callers:
            return SpokenCall(start)
        likeness = [float(caller.sound @ start.sound) for caller in self._callers]
        doubt = float(np.interp(max(likeness), _OWN_LIKENESS, (_ODDS_BY_LIKENESS, -_ODDS_BY_LIKENESS)))
        nearest = self._callers[int(np.argmax(likeness))]
        return SpokenCall(start, doubt, nearest if nearest.is_stranger and max(likeness) > _OWN_LIKENESS[0] else None)


def _shares(log_odds: Samples) -> Samples:
    odds = np.exp(log_odds - log_odds.max())
    return np.asarray(odds / odds.sum())


def _chances_of(example: Example) -> Samples:
    utterance = SpokenCall(example.start)
    utterance.follow(example.starts)
    return utterance.chances


def _heard_from(start: SoundStart, starts: Starts) -> Samples:
    return cepstra_of(starts.levels_db(start.peak - _SAME_START)[: LAST_AGE + _SAME_START])


def _likeness(example: Example, heard: Samples) -> float:
    frames = max(round(example.lasts_s / FRAME_S), FIRST_AGE)
    shapes = _heard_from(example.start, example.starts)[_SAME_START:][:frames]
    return float(dtw(shapes, heard, 2 * _SAME_START + 1)[0].max())
