"""Says whose a call or a taught sound is, by voice and by where it came from."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from flipper.hearing.seats import SeatFinder
from flipper.hearing.taught.examples import Lesson
from flipper.hearing.taught.network import unit
from flipper.hearing.taught.starts import Start

Chances = NDArray[np.float64]

# Set by hand on the bench's calls.
_ODDS_PER_LIKENESS = 8.0
_PLACE_POWER = 0.8
_DOUBT = 0.01


class Speakers:
    def __init__(self, seats: int, finder: SeatFinder) -> None:
        self._seats, self._finder = seats, finder

    def by_voice(self, start: Start, lessons: Sequence[Lesson]) -> Chances:
        """Each seat's odds. One who gave no example may sound like anybody."""
        taught = {lesson.seat for lesson in lessons if lesson.seat is not None}
        likeness = {
            seat: float(unit(np.sum([one.voice for one in lessons if one.seat == seat], axis=0)) @ start.voice)
            for seat in taught
        }
        odds = {seat: np.exp(_ODDS_PER_LIKENESS * (value - 1)) for seat, value in likeness.items()}
        usual = float(np.mean(list(odds.values()))) if odds else 1.0
        return np.array([odds.get(seat, usual) for seat in range(self._seats)])

    def by_place(self, t: float, action: str, others_s: Sequence[float]) -> Chances:
        """Each seat's odds, by direction, nearness, and the colour that the seats learned for this action."""
        found = self._finder.seat_chances(t, [action], others_s).get(action)
        return np.ones(self._seats) if found is None else np.array(found) ** _PLACE_POWER


def chances_of(odds: Chances) -> tuple[float, ...]:
    return tuple(((1 - _DOUBT) * odds / odds.sum() + _DOUBT / len(odds)).tolist())
