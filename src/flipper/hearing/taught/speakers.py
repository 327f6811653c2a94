"""Says whose a call or a taught sound is, by voice and by where it came from."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from flipper.hearing.seats import SeatFinder
from flipper.hearing.taught.examples import TaughtSound
from flipper.hearing.taught.network import unit
from flipper.hearing.taught.starts import SoundStart

Chances = NDArray[np.float64]

# Set by hand on the bench's calls.
_ODDS_PER_LIKENESS = 11.0
_PLACE_POWER = 0.5  # for each look
_LOOKS_S = (0.0, 0.05)  # from the start. An "f" can be too faint to place
_SAME_START_S = 0.06
_NO_COLOUR = "taught"  # the seats know no colour by this name, so they go by place alone
_DOUBT = 0.01


class Speakers:
    def __init__(self, seats: int, finder: SeatFinder) -> None:
        self._seats, self._finder = seats, finder

    def by_voice(self, start: SoundStart, taught_sounds: Sequence[TaughtSound]) -> Chances:
        """Each seat's odds. One who gave no example may sound like anybody."""
        taught = {taught_sound.seat for taught_sound in taught_sounds if taught_sound.seat is not None}
        likeness = {
            seat: float(unit(np.sum([one.voice for one in taught_sounds if one.seat == seat], axis=0)) @ start.voice)
            for seat in taught
        }
        odds = {seat: np.exp(_ODDS_PER_LIKENESS * (value - 1)) for seat, value in likeness.items()}
        usual = float(np.mean(list(odds.values()))) if odds else 1.0
        return np.array([odds.get(seat, usual) for seat in range(self._seats)])

    def by_place(self, t: float, starts_s: Iterable[float], noise: str | None = None) -> Chances:
        """Each seat's odds, by direction and nearness, and by the colour that the seats learned for a wild noise."""
        odds, others_s = np.ones(self._seats), [other_s for other_s in starts_s if abs(other_s - t) > _SAME_START_S]
        for look_s, name in zip(_LOOKS_S, (noise or _NO_COLOUR, _NO_COLOUR), strict=True):
            odds *= np.array(self._finder.seat_chances(t + look_s, [name], others_s).get(name, 1.0)) ** _PLACE_POWER
        return odds


def chances_of(odds: Chances) -> tuple[float, ...]:
    return tuple(((1 - _DOUBT) * odds / odds.sum() + _DOUBT / len(odds)).tolist())
