"""The examples that a profile keeps. They are plain spectra, so a later network can learn from them afresh."""

from dataclasses import dataclass

import numpy as np

from flipper.events import ACTIONS, CALLS, Samples
from flipper.hearing.measurements import LEAD_FRAMES, confusions, spectrograms
from flipper.hearing.taught.levels import BANDS, FRAME_S
from flipper.hearing.taught.network import LAG, TaughtNetwork, unit
from flipper.hearing.taught.starts import SoundStart, Starts
from flipper.profile import Learned, Profile

_QUIET_FRAMES = 4
_DIED_AWAY_DB = 15.0
_MISTAKEN = 0.2
# A rival's slap or clap, as it would fall on a take in a living room.
_CLASH_FRAMES = (-7, -2, 2, 5, 8, 11)  # after the take's start
_CLASH_OVER_DB, _CLASH_DROP_DB, _CLASH_FADE_DB = 6.0, 6.0, 2.5  # its peak, its fall in one frame, and in each later one
_CLASH_COLOUR_DB = np.interp(np.arange(BANDS), (0, 0.4 * BANDS, BANDS), (-14, 0, -10))


def then_quiet(levels_db: Samples, frames: int) -> Samples:
    """Cut to this length, or filled out with the quiet before the take."""
    quiet_db = np.resize(levels_db[:_QUIET_FRAMES], (max(frames - len(levels_db), 0), BANDS))
    return np.concatenate([levels_db[:frames], quiet_db])


@dataclass(frozen=True, eq=False)
class Example:
    """One take, as today's network hears it."""

    start: SoundStart
    starts: Starts  # it holds the whole take's states
    lasts_s: float
    levels_db: Samples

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
        return cls(start, starts, float(last - start.frame) * FRAME_S, levels_db)

    def under_impact(self, after_frames: int) -> Samples:
        """Its embedding, had a slap or a clap begun this long after it."""
        levels_db = then_quiet(self.levels_db, self.start.peak + LAG + 1)
        levels_db = np.concatenate([then_quiet(levels_db[:_QUIET_FRAMES], LEAD_FRAMES), levels_db])
        since = np.arange(len(levels_db))[:, None] - (LEAD_FRAMES + self.start.peak + after_frames)
        peak_db = 10 * np.log10((10 ** (levels_db / 10)).mean(axis=1).max()) + _CLASH_OVER_DB
        impact_db = peak_db + _CLASH_COLOUR_DB - _CLASH_DROP_DB * (since > 0) - _CLASH_FADE_DB * since
        powers = 10 ** (levels_db / 10) + (since >= 0) * 10 ** (impact_db / 10)
        return np.asarray(TaughtNetwork().push((10 * np.log10(powers)).astype(np.float32)).sounds[-1])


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
    def under_impacts(self) -> Samples:
        """A row for each moment at which a slap or a clap may fall on it."""
        return unit(np.mean([[one.under_impact(after) for after in _CLASH_FRAMES] for one in self.examples], axis=0))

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
