"""Hears the actions in a stream of sound: what began, when, and who is likely to have made it."""

from collections import deque
from collections.abc import Collection, Iterable

from flipper.events import ACTIONS, AudioBlock, Masked, Sound
from flipper.hearing.masking import Masking
from flipper.hearing.onsets import logistic
from flipper.hearing.seats import SeatFinder, survey
from flipper.hearing.spectra import STEP_S
from flipper.hearing.stream import Heard, Stream, Stretch
from flipper.hearing.take_matching import TakeMatcher
from flipper.hearing.taught import Taught
from flipper.profile import Profile

LEAST_CHANCE = 0.04  # of being an action, for a sound to be reported
_WORTH_SEATING = 0.02
_TAUGHT_LULL_STEPS = 3  # a longer lull would hold back the watermark of calls
_LIKELY, _SURE = 0.3, 0.8


class Ear:
    """Streaming and causal. The same samples give the same sounds, whatever the size of the blocks."""

    def __init__(self, profile: Profile, listen_for: Collection[str] = ACTIONS) -> None:
        self._listen_for = frozenset(listen_for)
        self._matcher, self._masking, self._seats = TakeMatcher(profile), Masking(), SeatFinder(profile)
        self._taught = Taught(profile, listen_for, self._seats)
        self._delays_s = survey(profile).delays_s
        self._stream: Stream | None = None
        self._likely_s: deque[float] = deque(maxlen=16)
        self.watermark_s = float("-inf")  # no later Sound will be earlier, but see `watermark_of`
        self.meters = dict.fromkeys(listen_for, 0.0)  # the latest chance of each action

    def watermark_of(self, action: str) -> float:
        """Calls and taught sounds take longer to tell, and so does whatever may turn out to be a taught sound."""
        return min(self.watermark_s, self._taught.watermark_of(action))

    def push(self, block: AudioBlock) -> list[Sound | Masked]:
        """Takes any rate and any channels. A block that does not follow on from the last starts afresh."""
        if not block.samples.size:
            return []
        found = self.finish() if self._stream and not self._stream.continues(block) else []
        self._stream = stream = self._stream or Stream(block, self._matcher, self._delays_s)
        if self._taught.listens:
            stream.lull_steps = _TAUGHT_LULL_STEPS
        for stretch in stream.push(block):
            self._move_watermark(stretch.raw.end_s - STEP_S - stream.lag_s)
            found += [*self._sounds(stretch), *self._masked(stretch)]
        self._move_watermark(stream.stepped_s - stream.lag_s)
        return found

    def finish(self) -> list[Sound | Masked]:
        """What began too near the end to have been reported yet."""
        stream, self._stream = self._stream, None
        if stream is None:
            return []
        end_s = stream.end_s
        found: list[Sound | Masked] = [sound for stretch in stream.finish() for sound in self._sounds(stretch)]
        self._move_watermark(end_s)
        return [*found, *self._taught.finish(end_s)]

    def _move_watermark(self, t: float) -> None:
        self.watermark_s = max(self.watermark_s, t)

    def _sounds(self, stretch: Stretch) -> list[Sound]:
        self._seats.push(stretch.raw)
        latest = zip(ACTIONS, stretch.odds.tolist(), strict=True)
        self.meters = self.meters | {action: logistic(odds) for action, odds in latest if action in self._listen_for}
        self._likely_s.extend(heard.onset.t for heard in stretch.heard if sum(heard.onset.chances.values()) > _LIKELY)
        sounds = sorted((sound for heard in stretch.heard for sound in self._report(heard)), key=lambda sound: sound.t)
        sounds = self._taught.push(stretch.clean, sounds)
        self.meters = self._taught.meters_beside(self.meters)
        return sounds

    def _report(self, heard: Heard) -> Iterable[Sound]:
        chances = {action: chance for action, chance in heard.onset.chances.items() if action in self._listen_for}
        if sum(chances.values()) < LEAST_CHANCE:
            return
        for action, chance in chances.items():
            self.meters[action] = max(self.meters[action], chance)
            if chance > _SURE:
                self._masking.note(action, heard.timbre.added_db)
        t, asked = heard.onset.t, [action for action, chance in chances.items() if chance > _WORTH_SEATING]
        seat_chances = self._seats.seat_chances(t, asked, list(self._likely_s))
        yield Sound(max(t, self.watermark_s), heard.onset.sigma_s, chances, seat_chances)

    def _masked(self, stretch: Stretch) -> list[Masked]:
        chances = self._masking.miss_chances(stretch.power, stretch.noise_db, stretch.raw.samples)
        return [Masked(stretch.raw.start_s, stretch.raw.end_s, chances)] if chances else []
