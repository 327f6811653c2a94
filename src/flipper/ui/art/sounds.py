"""The game's sound effects, and the caption that is shown with each.

The dealer listens while these play, so none may resemble an action. Every note is a reedy, low tone with many
harmonics (a whistle is one pure, high tone), swells in (a slap or a clap starts at once), and holds a steady pitch
with no noise (a raspberry flutters).
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RATE_HZ = 48_000

_ATTACK_S = 0.035
_RELEASE_S = 0.05
_PEAK = 0.5
# Laptop speakers lose the lowest harmonics, so the next few must carry the tune.
_HARMONICS = (1.0, 0.95, 0.8, 0.65, 0.45, 0.3, 0.2, 0.12, 0.07, 0.04)

# MIDI note numbers.
_G3, _A3, _B3, _C4, _D4, _EB4, _E4, _F4, _G4, _A4, _C5 = 55, 57, 59, 60, 62, 63, 64, 65, 67, 69, 72


class _Effect(NamedTuple):
    caption: str
    chords: list[tuple[float, ...]]
    """In order of play: a length in seconds, then the pitches that sound together."""
    loudness: float = 1.0


_EFFECTS = {
    "flipper": _Effect("FLIPPER!", [(0.17, _G4, _D4), (0.33, _C5, _G4, _E4)]),
    "deal": _Effect("Dealing the cards", [(0.1, pitch) for pitch in (_C4, _E4, _D4, _F4, _E4, _G4)], 0.6),
    "award": _Effect("Pile won!", [(0.11, _C4), (0.11, _E4), (0.11, _G4), (0.3, _C5, _G4, _E4)]),
    "photo_finish": _Effect("Photo finish!", [(0.16, _E4, _A3), (0.16, _F4, _A3), (0.16, _E4, _A3), (0.3, _F4, _B3)]),
    "slap_off": _Effect("Slap-off!", [(0.13, _D4, _A3), (0.13, _D4, _A3), (0.3, _A4, _D4)]),
    "nobody": _Effect("Nobody got it", [(0.2, _E4), (0.2, _EB4), (0.38, _D4)], 0.7),
    "wrong": _Effect("Uh-oh!", [(0.13, _F4), (0.2, _B3)], 0.7),
    "good_take": _Effect("Got it!", [(0.1, _E4), (0.18, _A4, _E4)], 0.7),
    "try_again": _Effect("Try again", [(0.13, _E4), (0.13, _C4), (0.18, _D4)], 0.6),
    "select": _Effect("Chosen", [(0.12, _G4, _C4)], 0.5),
    "champion": _Effect(
        "Fanfare for the champion!",
        [
            *[(0.13, _G4, _E4)] * 3,
            (0.36, _C5, _G4, _E4),
            (0.18, _A4, _F4, _C4),
            (0.18, _G4, _D4, _G3),
            (0.8, _C5, _G4, _E4, _C4),
        ],
    ),
}
EFFECT_NAMES = tuple(_EFFECTS)


def caption(name: str) -> str:
    """The words to show while the effect plays."""
    return _EFFECTS[name].caption


@cache
def effect(name: str) -> NDArray[np.float32]:
    """One of `EFFECT_NAMES` as mono samples at `RATE_HZ`. The array is shared, and read-only."""
    score = _EFFECTS[name]
    tune = np.concatenate([_chord(*chord) for chord in score.chords])
    samples: NDArray[np.float32] = (tune * (_PEAK * score.loudness / np.abs(tune).max())).astype(np.float32)
    samples.flags.writeable = False
    return samples


def _chord(length_s: float, *pitches: float) -> NDArray[np.float64]:
    time_s = np.arange(round(length_s * RATE_HZ)) / RATE_HZ
    wave = np.zeros_like(time_s)
    for voice, pitch in enumerate(pitches):
        phase = 2 * np.pi * 440 * 2 ** ((pitch - 69) / 12) * time_s
        for number, strength in enumerate(_HARMONICS, start=1):
            # Harmonics in step would pile up into a train of clicks, so their phases are spread.
            wave += strength / (1 + voice / 2) * np.sin(number * phase + 0.4 * number**2)
    ramp = np.minimum(time_s / _ATTACK_S, (time_s[-1] - time_s) / _RELEASE_S).clip(0, 1)
    shaped: NDArray[np.float64] = wave * np.sin(ramp * np.pi / 2) ** 2 * np.exp(-1.2 * time_s)
    return shaped
