"""All that hearing keeps in a profile. The keys and shapes are a file format: a changed measurement takes a new key.

Profiles hold plain spectra and never a network's outputs, so they stay good when the weights change.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flipper.events import ACTIONS, CALLS, Samples
from flipper.profile import Learned

Floats = NDArray[np.floating[Any]]

TIMBRE_BANDS = 14
VOICE_SPANS, VOICE_BANDS, PITCH_SPANS = 4, 28, 3
ECHO_OCTAVES = 5
MEL_BANDS, LOWEST_DB = 60, -20.0
LEAD_FRAMES, CALL_FRAMES, SOUND_FRAMES = 12, 60, 30  # of 20 ms: kept before a take's onset, and after it

_DIGITS = np.array([1, 256, 256**2])
_SLAPS_STRAY_KEY = "seats.slaps_stray.1"


@dataclass(frozen=True)
class Rows:
    """One array of a profile, with a row for each take."""

    key: str
    row_shape: tuple[int, ...]
    above: float = -np.inf
    below: float = np.inf

    def read(self, learned: Learned) -> Samples:
        """Shape (takes, *row_shape). There are no takes if what is stored makes no sense."""
        rows = learned.get(self.key)
        if rows is None or rows.shape[1:] != self.row_shape or not ((rows > self.above) & (rows < self.below)).all():
            return np.zeros((0, *self.row_shape), np.float32)
        return rows

    def write(self, learned: Learned, rows: ArrayLike) -> Learned:
        return {**learned, self.key: np.asarray(rows, np.float32)}


@dataclass(frozen=True)
class Spectrograms:
    """Takes as mel spectrograms, in decibels over the room's noise.

    Each stored number holds three bands, lowest first, as digits of base 256. A digit is half decibels above
    `LOWEST_DB`.
    """

    key: str
    frames: int

    def read(self, learned: Learned) -> Samples:
        """Shape (takes, frames, MEL_BANDS)."""
        packed = Rows(self.key, (self.frames, MEL_BANDS // 3), -1, 256**3).read(learned)
        digits = packed.astype(np.int64)[..., None] // _DIGITS % 256
        return np.asarray(digits.reshape(len(packed), self.frames, MEL_BANDS) / 2 + LOWEST_DB, np.float32)

    def write(self, learned: Learned, levels_db: Samples) -> Learned:
        digits = np.clip(np.rint(2 * (levels_db - LOWEST_DB)), 0, 255)
        return {**learned, self.key: np.asarray(digits.reshape(*digits.shape[:-1], -1, 3) @ _DIGITS, np.float32)}


def timbres(action: str) -> Rows:
    """The decibels of `Timbre.during`, then those of the room's noise. Slaps are the room's, the rest a player's."""
    return Rows(f"hearing.{action}.1", (2 * TIMBRE_BANDS + 1,), -300, 300)


def spectrograms(action: str) -> Spectrograms:
    """Calls and stand-ins are a player's, and wild noises the room's."""
    return Spectrograms(f"taught.levels.{action}.1", LEAD_FRAMES + (CALL_FRAMES if action in CALLS else SOUND_FRAMES))


def confusions(action: str) -> Rows:
    """The chance of each built-in action that a taught sound's take was given. It lies beside the spectrograms."""
    return Rows(f"taught.mistaken.{action}.1", (len(ACTIONS),))


def voice_levels(action: str) -> Rows:
    """A player's levels by span and band, in decibels over the room's noise. They tell players apart."""
    return Rows(f"seats.timbre_db.{action}.1", (VOICE_SPANS * VOICE_BANDS,))


WHISTLE_PITCHES_HZ = Rows("seats.whistle_hz.1", (PITCH_SPANS,), above=0)  # a player's


def slaps_stray(learned: Learned) -> bool:
    """Whether this room's slaps reach the microphones through the table, and so seem to come from elsewhere."""
    return bool(np.any(learned.get(_SLAPS_STRAY_KEY, 0)))


def with_slaps_stray(learned: Learned, stray: bool) -> Learned:
    return {**learned, _SLAPS_STRAY_KEY: np.array([stray], np.float32)}


@dataclass(frozen=True)
class GainHabits:
    """What the room's microphone does with its gain. The defaults are those of one that leaves it alone."""

    recovery_s: float = 0.0  # how long it stays turned down after the speaker has sounded
    cut_floor_db: float | None = None  # the level of the room's noise once a loud sound has cut automatic gain

    @classmethod
    def read(cls, learned: Learned) -> "GainHabits":
        return cls(
            next((float(seconds) for seconds in _RECOVERY_S.read(learned)), 0.0),
            next((float(level_db) for level_db in _CUT_FLOOR_DB.read(learned)), None),
        )

    def write(self, learned: Learned) -> Learned:
        values = {_RECOVERY_S.key: self.recovery_s, _CUT_FLOOR_DB.key: self.cut_floor_db}
        others = {key: array for key, array in learned.items() if key not in values}
        return others | {key: np.array([value], np.float32) for key, value in values.items() if value}


_RECOVERY_S, _CUT_FLOOR_DB = Rows("gain.recovery_s.1", (), 0, 10), Rows("gain.cut_floor_db.1", (), -200, 0)


@dataclass(frozen=True, eq=False)
class Places:
    """Where the room's microphones heard the warm-up's takes, a row each. Other axes run over the live channels."""

    sources: Floats  # by channel, as from `wiring.find_sources`
    seats: Floats
    slapped: Floats  # 1 for a slap, which may reach a laptop through the table and not through the air
    arrivals_s: Floats  # of the direct sound, after the first live channel's
    clarities: Floats  # from 0 to 1: how well that one delay explains the channel
    levels_db: Floats  # of the direct sound, about the channels' mean
    echoes_db: Floats  # shape (takes, channels * octaves): the level of the room's echo, about the channels' mean

    @property
    def live(self) -> list[int]:
        return live_channels(self.sources.tolist())

    @classmethod
    def read(cls, learned: Learned) -> "Places | None":
        """None where the room has had no warm-up, or its measurements do not fit together."""
        arrays = [learned.get(f"seats.{field.name}.1", np.zeros(0)) for field in fields(cls)]
        sources, seats = arrays[:2]
        if sources.ndim != 1 or not len(sources) or not all(np.isfinite(array).all() for array in arrays):
            return None
        takes, live = seats.size, len(live_channels(sources.tolist()))
        shapes = [(takes,), (takes,), (takes, live), (takes, live), (takes, live), (takes, live * ECHO_OCTAVES)]
        if takes and [array.shape for array in arrays[1:]] == shapes:
            return cls(*arrays)
        return cls(sources, *(np.zeros(0) for _ in shapes))

    def write(self, learned: Learned) -> Learned:
        arrays = {f"seats.{field.name}.1": np.asarray(getattr(self, field.name), np.float32) for field in fields(self)}
        others = {name: array for name, array in learned.items() if name not in arrays}
        return others | {name: array for name, array in arrays.items() if array.size}


def reseated_places(learned: Learned, was: Sequence[int | None]) -> Learned:
    """`was` has each seat's former number, or None for a new seat. The rows of a seat that has gone are dropped."""
    if (places := Places.read(learned)) is None:
        return learned
    kept = np.isin(places.seats, [seat for seat in was if seat is not None])
    rows = Places(places.sources, *(getattr(places, field.name)[kept] for field in fields(places)[1:]))
    return replace(rows, seats=np.array([was.index(int(seat)) for seat in rows.seats], np.float32)).write(learned)


def live_channels(sources: Sequence[float]) -> list[int]:
    return [channel for channel, source in enumerate(sources) if source == channel]
