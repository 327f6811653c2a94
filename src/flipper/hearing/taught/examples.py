"""The examples that a profile keeps. They are plain spectra, so a later network can learn from them afresh."""

from dataclasses import dataclass

import numpy as np

from flipper.events import ACTIONS, CALLS, Samples
from flipper.hearing.taught.levels import BANDS, FRAME_S, LOWEST_DB
from flipper.hearing.taught.network import LAG, unit
from flipper.hearing.taught.starts import Start, Starts
from flipper.profile import Learned, Profile

# Shape (takes, frames, BANDS / 3). Each number holds three bands, lowest first, as the digits of base 256. A digit
# is half decibels above `LOWEST_DB`. Calls and stand-ins are kept with the player, and wild noises with the room.
LEVELS_KEY = "taught.levels.{action}.1"
# Shape (takes, ACTIONS): the chance of each built-in action that the take was given.
MISTAKEN_KEY = "taught.mistaken.{action}.1"
LEAD, CALL_FRAMES, SOUND_FRAMES = 12, 60, 30  # kept before the take's onset, and after

_DIGITS = np.array([1, 256, 256**2])
_QUIET_FRAMES = 4
_DIED_AWAY_DB = 15.0
_MISTAKEN = 0.2


def pack(levels_db: Samples) -> Samples:
    digits = np.clip(np.rint(2 * (levels_db - LOWEST_DB)), 0, 255)
    return np.asarray(digits.reshape(*digits.shape[:-1], -1, 3) @ _DIGITS, np.float32)


def stored_takes(learned: Learned, action: str) -> Samples:
    """Shape (takes, frames, BANDS). There are none if what is stored makes no sense."""
    packed = learned.get(LEVELS_KEY.format(action=action), np.zeros(0, np.float32))
    if packed.shape[1:] != (frames_of(action), BANDS // 3) or not ((packed >= 0) & (packed < 256**3)).all():
        return np.zeros((0, frames_of(action), BANDS), np.float32)
    digits = packed.astype(np.int64)[..., None] // _DIGITS % 256
    return np.asarray(digits.reshape(*packed.shape[:2], BANDS) / 2 + LOWEST_DB, np.float32)


def frames_of(action: str) -> int:
    return LEAD + (CALL_FRAMES if action in CALLS else SOUND_FRAMES)


def then_quiet(levels_db: Samples, frames: int) -> Samples:
    """Cut to this length, or filled out with the quiet before the take."""
    quiet_db = np.resize(levels_db[:_QUIET_FRAMES], (max(frames - len(levels_db), 0), BANDS))
    return np.concatenate([levels_db[:frames], quiet_db])


@dataclass(frozen=True, eq=False)
class Example:
    """One take, as today's network hears it."""

    start: Start
    starts: Starts  # it holds the whole take's trail
    lasts_s: float

    @classmethod
    def of(cls, levels_db: Samples) -> "Example | None":
        """None if nothing seems to begin near the take's onset."""
        starts = Starts()
        sounds, calls = starts.push(then_quiet(levels_db, len(levels_db) + 2 * LAG + LEAD))
        near = [start for start in (*sounds, *calls) if 2 <= start.peak <= 2 * LEAD - 2]
        if not near:
            return None
        start = max(near, key=lambda start: start.count + 0.5 * (start in calls and start.count > 0.2))
        loud_db = 10 * np.log10((10 ** (levels_db / 10)).mean(axis=1))
        last = np.flatnonzero(loud_db > loud_db.max() - _DIED_AWAY_DB)[-1]
        return cls(start, starts, float(last - start.frame) * FRAME_S)


@dataclass(frozen=True, eq=False)
class Lesson:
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


def lessons_of(profile: Profile, *, calls: bool) -> list[Lesson]:
    """The players' calls, or else every other sound that has been taught."""
    owners: list[tuple[int | None, Learned, str]] = [
        (seat, player.learned, action)
        for seat, player in enumerate(profile.players)
        for action in (CALLS if calls else player.stand_ins)
    ]
    owners += [(None, profile.room.learned, action) for action in profile.room.taught if not calls]
    lessons = []
    for seat, learned, action in owners:
        if examples := [example for take in stored_takes(learned, action) if (example := Example.of(take))]:
            chances = learned.get(MISTAKEN_KEY.format(action=action), np.zeros(0, np.float32))
            worst = chances.max(axis=0, initial=0) if chances.shape[1:] == (len(ACTIONS),) else np.zeros(len(ACTIONS))
            mistaken_for = frozenset(name for name, chance in zip(ACTIONS, worst, strict=True) if chance > _MISTAKEN)
            lessons.append(Lesson(action, seat, examples, mistaken_for))
    return lessons
