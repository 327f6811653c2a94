"""The part of the ear that listens for what was taught."""

import math
from collections import deque
from collections.abc import Collection, Sequence

import numpy as np

from flipper.events import ACTIONS, CALLS, AudioBlock, Samples, Sound
from flipper.hearing.seats import SeatFinder
from flipper.hearing.taught.calls import Calls, SpokenCall
from flipper.hearing.taught.double_counting import Claim, DoubleCountFilter
from flipper.hearing.taught.examples import taught_sounds_of, then_quiet
from flipper.hearing.taught.levels import BANDS, FIRST_FRAME_S, FRAME_S, Levels
from flipper.hearing.taught.network import LAG, LAST_AGE
from flipper.hearing.taught.sounds import SoundMatch, SoundMatcher
from flipper.hearing.taught.speakers import Speakers, chances_of
from flipper.hearing.taught.starts import SoundStart, Starts
from flipper.profile import Profile

_LEAST_CHANCE = 0.04
_LEAST_SIGMA_S = 0.008
_LIKELY_COUNT = 0.3
_BORROWED = 0.03  # the odds that a stand-in is made by a player who has no need of it


class Taught:
    """Streaming and causal. It does no work unless a taught sound or a call is listened for."""

    _quietest_db: Samples  # a recent frame of the room's noise

    def __init__(self, profile: Profile, listen_for: Collection[str], finder: SeatFinder) -> None:
        stand_ins = {action for player in profile.players for action in player.stand_ins}
        self._sounds = {*stand_ins, *profile.room.taught}.intersection(listen_for).difference(CALLS)
        self._sounds -= set(ACTIONS) - stand_ins
        self._wanted_calls = set(CALLS).intersection(listen_for)
        taught_sounds = taught_sounds_of(profile, calls=False) if self._sounds else []
        self._matcher = SoundMatcher(taught_sounds, self._sounds) if self._sounds else None
        self._double_counts = DoubleCountFilter(
            {action for one in taught_sounds if one.action in self._sounds for action in one.mistaken_for}
        )
        self._taught_calls = taught_sounds_of(profile, calls=True) if self._wanted_calls else []
        self._calls = Calls(self._taught_calls)
        self._speakers = Speakers(profile.seats, finder)
        self._likely_s: deque[float] = deque(maxlen=8)
        self._sounds_until_s = self._calls_until_s = -math.inf
        self._start_afresh()

    @property
    def listens(self) -> bool:
        return bool(self._sounds or self._wanted_calls)

    def matches(self, action: str) -> bool:
        """Whether a stand-in or a wild card's noise may be this action."""
        return action in self._sounds

    def watermark_of(self, action: str) -> float:
        """No later call or taught sound of this action will be earlier. It is infinite for any other action."""
        if action in self._wanted_calls:
            return self._calls_until_s
        return self._sounds_until_s if action in self._sounds else math.inf

    def held_s(self, action: str) -> float:
        """The earliest built-in sound of this action that is held back, in case a taught one explains it."""
        return self._double_counts.watermark_of(action)

    def push(self, clean: AudioBlock, built_in: list[Sound]) -> list[Sound]:
        """Takes the ear's next step, and the built-in actions heard with it. Returns all that can now be reported."""
        if not self.listens:
            return built_in
        self._origin_s = clean.start_s + FIRST_FRAME_S - self._starts.frames * FRAME_S
        levels_db = self._levels.push(clean.samples)
        self._quietest_db = min(self._quietest_db + 0.1, levels_db[-1], key=np.mean)
        return self._hear(levels_db, built_in)

    def finish(self, end_s: float) -> list[Sound]:
        """Runs on into quiet, until all that began before `end_s` has come out. The next push begins a new stream."""
        if not self._starts.frames:
            return []
        sounds = []
        quiet_db = then_quiet(self._quietest_db[None], 2)
        for step in range(LAST_AGE // 2 + 2):
            if step <= LAG or self._calls.open:
                sounds += self._hear(quiet_db, [])
        sounds += self._double_counts.push([], [], math.inf)
        self._sounds_until_s = self._calls_until_s = end_s
        self._start_afresh()
        return [sound for sound in sounds if sound.t < end_s]

    def _start_afresh(self) -> None:
        self._levels, self._starts, self._origin_s = Levels(), Starts(), 0.0
        self._calls.forget()
        if self._matcher:
            self._matcher.forget()
        self._quietest_db = np.full(BANDS, np.inf, np.float32)

    def _time_s(self, frame: float) -> float:
        return self._origin_s + frame * FRAME_S

    def _hear(self, levels_db: Samples, built_in: list[Sound]) -> list[Sound]:
        anything, calls = self._starts.push(levels_db)
        self._likely_s.extend(self._time_s(start.frame) for start in anything if start.count > _LIKELY_COUNT)
        settled_s = self._time_s(self._starts.settled)
        found: list[Sound] = []
        if self._matcher:
            matched = [(start, self._matcher.matches(start)) for start in anything]
            found += [sound for start, matches in matched if (sound := self._taught(start, matches))]
            claims = [self._claim(start, match) for start, matches in matched for match in matches]
            built_in = self._double_counts.push(built_in, claims, settled_s)
        if self._wanted_calls:
            found += [sound for over in self._calls.push(self._starts, anything, calls) if (sound := self._call(over))]
        self._sounds_until_s = max(self._sounds_until_s, settled_s)
        open_s = [self._time_s(utterance.start.frame) for utterance in self._calls.open]
        self._calls_until_s = max(self._calls_until_s, min([settled_s, *open_s]))
        return sorted([*built_in, *found], key=lambda sound: sound.t)

    def _taught(self, start: SoundStart, matches: Sequence[SoundMatch]) -> Sound | None:
        chances, seat_chances = {}, {}
        for action in sorted({match.action for match in matches if match.chance > _LEAST_CHANCE / 2}):
            own = [match for match in matches if match.action == action]
            chances[action] = sum(match.chance for match in own)
            odds = self._speakers.by_place(
                self._time_s(start.frame), self._likely_s, None if action in ACTIONS else action
            )
            if action in ACTIONS:
                # It counts only for a player who taught it, and not at all if it came from another's place.
                shares, voices = (
                    np.zeros(len(odds)),
                    self._speakers.by_voice(start, [match.taught_sound for match in own]),
                )
                for match in own:
                    assert match.taught_sound.seat is not None
                    shares[match.taught_sound.seat] = match.chance * voices[match.taught_sound.seat]
                shares /= shares.sum()
                borrowed, odds = _BORROWED * odds @ (shares == 0), odds * shares
                chances[action] *= float(odds.sum() / (odds.sum() + borrowed))
                seat_chances[action] = tuple((odds / odds.sum()).tolist())
            elif np.ptp(odds):
                seat_chances[action] = chances_of(odds)
        return self._sound(start, self._sounds_until_s, chances, seat_chances)

    def _call(self, utterance: SpokenCall) -> Sound | None:
        start, heard = utterance.start, zip(CALLS, utterance.chances[1:].tolist(), strict=True)
        chances = {call: chance for call, chance in heard if call in self._wanted_calls}
        if sum(chances.values()) < _LEAST_CHANCE:
            return None
        odds = self._speakers.by_voice(start, self._taught_calls)
        odds *= self._speakers.by_place(self._time_s(start.frame), self._likely_s)
        seat_chances = dict.fromkeys(chances, chances_of(odds)) if np.ptp(odds) else {}
        return self._sound(start, self._calls_until_s, chances, seat_chances)

    def _sound(
        self,
        start: SoundStart,
        watermark_s: float,
        chances: dict[str, float],
        seat_chances: dict[str, tuple[float, ...]],
    ) -> Sound | None:
        if sum(chances.values()) < _LEAST_CHANCE:
            return None
        t = max(self._time_s(start.frame), self._origin_s - FIRST_FRAME_S, watermark_s)
        return Sound(t, max(start.spread * FRAME_S, _LEAST_SIGMA_S), chances, seat_chances)

    def _claim(self, start: SoundStart, match: SoundMatch) -> Claim:
        sound = match.taught_sound
        return Claim(self._time_s(start.frame), match.chance, sound.lasts_s, sound.mistaken_for)
