"""The examples that a profile keeps. They are plain spectra, so a later network can learn from them afresh."""

from dataclasses import dataclass

import numpy as np

from flipper.events import ACTIONS, CALLS, Samples
from flipper.hearing.measurements import LEAD_FRAMES, confusions, spectrograms
from flipper.hearing.taught.levels import BANDS, FRAME_S
from flipper.hearing.taught.network import LAG, unit
from flipper.hearing.taught.starts import Start, Starts
from flipper.profile import Learned, Profile

_QUIET_FRAMES = 4
_DIED_AWAY_DB = 15.0
_MISTAKEN = 0.2


def then_quiet(levels_db: Samples, frames: int) -> Samples:
    """Cut to this length, or filled out with the quiet before the take."""
    quiet_db = np.resize(levels_db[:_QUIET_FRAMES], (max(frames - len(levels_db), 0), BANDS))
    return np.concatenate([levels_db[:frames], quiet_db])


@dataclass(frozen=True, eq=False)
class Example:
    """One take, as today's network hears it."""

    start: Start
    starts: Starts  # it holds the whole take's states
    lasts_s: float

    @classmethod
    def of(cls, levels_db: Samples) -> "Example | None":
        """None if nothing seems to begin near the take's onset."""
        starts = Starts()
        sounds, calls = starts.push(then_quiet(levels_db, len(levels_db) + 2 * LAG + LEAD_FRAMES))
        near = [start for start in (*sounds, *calls) if 2 <= start.peak <= 2 * LEAD_FRAMES - 2]
        if not near:
            return None
        start = max(near, key=lambda start: start.count + 0.5 * (start in calls and start.count > 0.2))
        loud_db = 10 * np.log10((10 ** (levels_db / 10)).mean(axis=1))
        last = np.flatnonzero(loud_db > loud_db.max() - _DIED_AWAY_DB)[-1]
        return cls(start, starts, float(last - start.frame) * FRAME_S)


@dataclass(frozen=True, eq=False)
class TaughtSound:
    """One sound, as one player or the whole table taught it."""

    action: str
    seat: int | None
    examples: list[Example]
    mistaken_for: frozenset[str] = frozenset()  # the built-in actions that it may be taken for

    @property
    def sound(self) -> Samples:
        return unit(np.mean([example.start.sound for example in self.examples], axis=0))

    @property
    def voice(self) -> Samples:
        return unit(np.mean([example.start.voice for example in self.examples], axis=0))

    @property
    def lasts_s(self) -> float:
        return max(example.lasts_s for example in self.examples)


def taught_sounds_of(profile: Profile, *, calls: bool) -> list[TaughtSound]:
    """The players' calls, or else every other sound that has been taught."""
    owners: list[tuple[int | None, Learned, str]] = [
        (seat, player.learned, action)
        for seat, player in enumerate(profile.players)
        for action in (CALLS if calls else player.stand_ins)
    ]
    owners += [(None, profile.room.learned, action) for action in profile.room.taught if not calls]
    taught_sounds = []
    for seat, learned, action in owners:
        if examples := [example for take in spectrograms(action).read(learned) if (example := Example.of(take))]:
            worst = confusions(action).read(learned).max(axis=0, initial=0)
            mistaken_for = frozenset(name for name, chance in zip(ACTIONS, worst, strict=True) if chance > _MISTAKEN)
            taught_sounds.append(TaughtSound(action, seat, examples, mistaken_for))
    return taught_sounds
