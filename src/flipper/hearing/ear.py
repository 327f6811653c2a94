"""Hears the actions in a stream of sound: what began, when, and who is likely to have made it."""

import math
from collections import deque
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from flipper.events import ACTIONS, BLOW, HISS, AudioBlock, Masked, Sound
from flipper.flaws import Flaw, worst_first
from flipper.hearing.known_timbres import KnownTimbres
from flipper.hearing.masking import Masking
from flipper.hearing.measurements import GainHabits
from flipper.hearing.mending import Mender
from flipper.hearing.onset_finder import Heard, Onset
from flipper.hearing.peaks import ONSET_GROUPS, OnsetGroup
from flipper.hearing.seats import SeatFinder, survey
from flipper.hearing.spectra import STEP_S
from flipper.hearing.stream import Stream, Stretch
from flipper.hearing.taught import Taught
from flipper.profile import Profile

LEAST_CHANCE = 0.04  # of being an action, for a sound to be reported
_WORTH_SEATING = 0.02
_TAUGHT_LULL_STEPS = 3  # a longer lull would hold back the watermark of calls
_LIKELY, _SURE = 0.3, 0.8
_TOO_LATE_S = 0.04  # an onset further behind the watermark would be badly mistimed there, and is dropped
_UNEXPLAINED = 0.1  # the chance of an onset that is no action, for which a taught sound's watermark waits
_SAME_START_S = 0.1  # the two networks may place one start this far apart


class Ear:
    """Streaming and causal. The same samples give the same sounds, whatever the size of the blocks."""

    def __init__(self, profile: Profile, listen_for: Collection[str] = ACTIONS) -> None:
        breaths = {BLOW, HISS}.difference(profile.room.taught)
        self._listen_for = frozenset(listen_for).intersection({*ACTIONS, *breaths})
        self._known, self._masking, self._seats = KnownTimbres(profile), Masking(), SeatFinder(profile)
        self._taught = Taught(profile, listen_for, self._seats)
        self._delays_s = survey(profile).delays_s
        self._mender = Mender(GainHabits.read(profile.room.learned))
        self._reported: set[Flaw] = set()
        self._stream: Stream | None = None
        self._likely_s: deque[float] = deque(maxlen=16)
        self._unexplained_s: deque[float] = deque(maxlen=32)
        self._settled_s = dict.fromkeys(ONSET_GROUPS, -math.inf)

    @property
    def watermark_s(self) -> float:
        """No later sound of a built-in action will be earlier."""
        return min(self._settled_s.values())

    def watermark_of(self, action: str) -> float:
        """Calls and taught sounds take longer to tell, and so does whatever may turn out to be a taught sound."""
        own_s = min((t for group, t in self._settled_s.items() if action in group.kinds), default=self.watermark_s)
        taught_s = self._taught.watermark_of(action)
        if self._taught.matches(action):
            # A taught sound is waited for only where something began that is none of the actions.
            starts_s = [t - _SAME_START_S for t in self._unexplained_s if t + _SAME_START_S > taught_s]
            taught_s = max(taught_s, min([self.watermark_s, *starts_s]))
        return min(own_s, taught_s, self._taught.held_s(action))

    @property
    def recovery_s(self) -> float:
        """How long the microphone stays turned down after the speaker has sounded."""
        return self._mender.habits.found.recovery_s

    def note_speaker(self, start_s: float, end_s: float) -> None:
        self._mender.habits.note_speaker(start_s, end_s)

    def push(self, block: AudioBlock) -> list[Sound | Masked | Flaw]:
        """Takes any rate and any channels. A block that does not follow on from the last starts afresh."""
        if not block.samples.size:
            return []
        mended = self._mender.push(block)
        found = [item for step in mended.blocks for item in self._hear(step)]
        flaws = (self._mender.flaws | ({Flaw.LOUD_NOISE} if self._masking.drowned else set())) - self._reported
        self._reported |= flaws
        return [*found, *mended.masked, *worst_first(flaws)]

    def finish(self) -> list[Sound | Masked]:
        """What began too near the end to have been reported yet."""
        return [*(item for rest in self._mender.finish() for item in self._hear(rest)), *self._end_stream()]

    def _hear(self, block: AudioBlock) -> list[Sound | Masked]:
        found = self._end_stream() if self._stream and not self._stream.continues(block) else []
        self._stream = stream = self._stream or Stream(block, self._known, self._delays_s)
        if self._taught.listens:
            stream.lull_steps = _TAUGHT_LULL_STEPS
        for stretch in stream.push(block):
            if stretch.raw.end_s - stretch.raw.start_s > 1.5 * STEP_S:  # the watermark moved on through the lull
                self._settle(dict.fromkeys(ONSET_GROUPS, stretch.raw.end_s - STEP_S - stream.lag_s))
            found += [*self._sounds(stretch), *self._masking.masked(stretch)]
            self._settle(stretch.settled_s)
        self._settle({group: stream.settled_s(group) for group in ONSET_GROUPS})
        return found

    def _end_stream(self) -> list[Sound | Masked]:
        stream, self._stream = self._stream, None
        if stream is None:
            return []
        end_s = stream.end_s
        found: list[Sound | Masked] = [sound for stretch in stream.finish() for sound in self._sounds(stretch)]
        self._settle(dict.fromkeys(ONSET_GROUPS, end_s))
        return [*found, *self._taught.finish(end_s)]

    def _settle(self, times_s: Mapping[OnsetGroup, float]) -> None:
        self._settled_s = {group: max(t, times_s[group]) for group, t in self._settled_s.items()}

    def _sounds(self, stretch: Stretch) -> list[Sound]:
        self._seats.push(stretch.raw)
        self._likely_s.extend(heard.onset.t for heard in stretch.heard if _actions(heard.onset) > _LIKELY)
        onsets = (heard.onset for heard in stretch.heard)
        self._unexplained_s.extend(one.t for one in onsets if one.anything - _actions(one) > _UNEXPLAINED)
        sounds = sorted((sound for heard in stretch.heard for sound in self._report(heard)), key=lambda sound: sound.t)
        sounds = self._taught.push(stretch.clean, sounds)
        return [self._with_bearing(sound) for sound in sounds]

    def _report(self, heard: Heard) -> Iterable[Sound]:
        onset, settled_s = heard.onset, self._settled_s[heard.onset.group]
        chances = {
            kind: chance for kind, chance in {**onset.chances, **onset.breaths}.items() if kind in self._listen_for
        }
        if sum(chances.values()) < LEAST_CHANCE or onset.t < settled_s - _TOO_LATE_S:
            return
        for action, chance in chances.items():
            if chance > _SURE and action in ACTIONS and heard.timbre.level_shows:
                self._masking.note(action, heard.timbre.added_db)
        asked = [action for action, chance in chances.items() if chance > _WORTH_SEATING]
        seat_chances = self._seats.seat_chances(onset.t, asked, list(self._likely_s))
        if onset.is_second:
            seat_chances = {action: _of_another_seat(own) for action, own in seat_chances.items()}
        yield Sound(max(onset.t, settled_s), onset.sigma_s, chances, seat_chances)

    def _with_bearing(self, sound: Sound) -> Sound:
        action = max(sound.chances, key=lambda kind: sound.chances[kind])
        if sound.chances[action] < _LIKELY or action not in sound.seat_chances:
            return sound
        return replace(
            sound, bearing=self._seats.bearing(sound.t, action, list(self._likely_s), sound.seat_chances[action])
        )


def _of_another_seat(chances: tuple[float, ...]) -> tuple[float, ...]:
    """Each seat's chance of being drawn second, where these are their chances of being drawn first."""
    if len(chances) < 2:
        return chances
    odds = [chance / (1 - chance) for chance in chances]
    return tuple(chance * (sum(odds) - own) for chance, own in zip(chances, odds, strict=True))


def _actions(onset: Onset) -> float:
    return sum(onset.chances.values())
