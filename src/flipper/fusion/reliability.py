"""Each player's record of being heard, seen and told apart. Fusion believes a cue only as far as that record shows."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from flipper.events import HAND_ACTIONS, RASPBERRY, WHISTLE, Deed, Evidence, Gap, Gesture, Lips, Sound, Unseen
from flipper.fusion.lip_track import LipTrack
from flipper.fusion.measurements import reliability_counts
from flipper.profile import Player, Profile

MOST_TRIALS = 40.0  # beyond these, older trials fade
# The prior over a player's miss rate. Most are near the usual rate, and for the rest any rate is as likely as another.
USUAL_RATE_TRIALS = 12.0  # how many trials the usual rate is worth
UNUSUAL_SHARE = 0.15

# What makes a trial a hit.
HEARD_CHANCE = 0.2  # a doubtful sound is still a clue to fusion
IMPACT_WITHIN_S, MOUTH_WITHIN_S = 0.05, 0.1
SEEN_CHANCE = 0.3
GESTURE_WITHIN_S = 0.08
SEEN_PURSED = 0.35
MISLEADING_RATIO = 0.2  # the true seat's chance, against an even share
MASKS_BEFORE_S, MASKS_AFTER_S = 0.25, 0.03  # another sound this near may hide a deed, which is no fault of its player


@dataclass(frozen=True)
class Tally:
    hits: float = 0.0
    trials: float = 0.0

    @classmethod
    def of(cls, hit: bool) -> "Tally":
        return cls(float(hit), 1.0)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.hits + other.hits, self.trials + other.trials)

    def __mul__(self, weight: float) -> "Tally":
        return Tally(self.hits * weight, self.trials * weight)

    def bounded(self) -> "Tally":
        if not (math.isfinite(self.hits) and 1e-4 < self.trials < math.inf):
            return Tally()
        return Tally(min(max(self.hits, 0.0), self.trials), self.trials) * min(1.0, MOST_TRIALS / self.trials)

    def miss_chance(self, usual: float) -> float:
        """The posterior mean of the miss rate. With no trials it is the usual rate."""
        return _posterior_miss(self.hits, self.trials - self.hits, usual) if self.trials else usual


@dataclass(frozen=True)
class Record:
    """One player's, for one action. Subtracting a record takes its lesson back."""

    heard: Tally = Tally()
    seen: Tally = Tally()  # the hands for a slap or a clap, and the lips for a whistle or a toot
    voice: Tally = Tally()  # a hit is a sound whose colour and direction did not point away from the player

    def __add__(self, other: "Record") -> "Record":
        return Record(self.heard + other.heard, self.seen + other.seen, self.voice + other.voice)

    def __mul__(self, weight: float) -> "Record":
        return Record(self.heard * weight, self.seen * weight, self.voice * weight)

    def __sub__(self, other: "Record") -> "Record":
        return self + other * -1

    def as_one_trial(self) -> "Record":
        return Record(*(tally * (1 / max(tally.trials, 1)) for tally in (self.heard, self.seen, self.voice)))


def record_of(player: Player, action: str) -> Record:
    counts = reliability_counts(action).of(player)
    return Record(*(Tally(*pair).bounded() for pair in counts.reshape(3, 2).tolist())) if len(counts) == 6 else Record()


def with_record(player: Player, action: str, record: Record) -> Player:
    tallies = (record.heard.bounded(), record.seen.bounded(), record.voice.bounded())
    return reliability_counts(action).stored(player, [count for one in tallies for count in (one.hits, one.trials)])


def record_from(
    deed: Deed, evidence: Iterable[Evidence], profile: Profile, *, hearing: bool = True, seeing: bool = True
) -> Record:
    """One trial of each cue, from a deed that is known to be true and the evidence about it on the microphone's clock.

    A cue that had no fair chance, being masked, out of view or absent, has no trial.
    """
    assert deed.seat is not None
    evidence = list(evidence)
    heard, voice = _sound_trials(deed, deed.seat, evidence, profile.seats) if hearing else (Tally(), Tally())
    return Record(heard, _sight_trial(deed, deed.seat, evidence) if seeing else Tally(), voice)


def _sound_trials(deed: Deed, seat: int, evidence: Sequence[Evidence], seats: int) -> tuple[Tally, Tally]:
    sounds = [item for item in evidence if isinstance(item, Sound)]
    within_s = IMPACT_WITHIN_S if deed.action in HAND_ACTIONS else MOUTH_WITHIN_S
    near = [sound for sound in sounds if abs(sound.t - deed.t) <= within_s]
    own = max(near, key=lambda sound: sound.chances.get(deed.action, 0.0), default=None)
    masked = any(
        sound is not own and -MASKS_BEFORE_S < sound.t - deed.t < MASKS_AFTER_S and sum(sound.chances.values()) > 0.5
        for sound in sounds
    )
    if masked or any(isinstance(item, Gap) and item.start_s <= deed.t <= item.end_s for item in evidence):
        return Tally(), Tally()
    heard = Tally.of(own is not None and own.chances.get(deed.action, 0.0) >= HEARD_CHANCE)
    chances = own.seat_chances.get(deed.action, ()) if own else ()
    return heard, Tally.of(chances[seat] * seats >= MISLEADING_RATIO) if len(chances) == seats else Tally()


def _sight_trial(deed: Deed, seat: int, evidence: Sequence[Evidence]) -> Tally:
    if deed.action in HAND_ACTIONS:
        near = [
            g for g in evidence if isinstance(g, Gesture) and g.seat == seat and abs(g.t - deed.t) <= GESTURE_WITHIN_S
        ]
        if any(sum(gesture.chances.get(action, 0.0) for action in HAND_ACTIONS) >= SEEN_CHANCE for gesture in near):
            return Tally.of(True)
        unseen = any(isinstance(u, Unseen) and u.seat == seat and u.start_s <= deed.t <= u.end_s for u in evidence)
        return Tally() if unseen else Tally.of(False)
    mouth, when_s = LipTrack((item for item in evidence if isinstance(item, Lips)), seat), np.array([deed.t])
    if deed.action not in (WHISTLE, RASPBERRY) or not mouth.seen(when_s)[0]:
        return Tally()
    return Tally.of(bool(mouth.kept_pursed(when_s)[0] >= SEEN_PURSED))


@lru_cache(maxsize=1024)
def _posterior_miss(hits: float, misses: float, usual: float) -> float:
    """Under a mixture of two beta priors."""
    total = weighted = 0.0
    usual_prior = (usual * USUAL_RATE_TRIALS, (1 - usual) * USUAL_RATE_TRIALS)
    for share, (a, b) in ((1 - UNUSUAL_SHARE, usual_prior), (UNUSUAL_SHARE, (1.0, 1.0))):
        weight = share * math.exp(_log_beta(a + misses, b + hits) - _log_beta(a, b))
        total, weighted = total + weight, weighted + weight * (a + misses) / (a + b + hits + misses)
    return weighted / total


def _log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
