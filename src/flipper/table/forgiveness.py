"""A little one is forgiven one wrong action in any three flips. With more, acting blind would pay."""

import math
from collections.abc import Iterable

from flipper.events import Race, Verdict

FLIPS = 3


class Forgiveness:
    def __init__(self) -> None:
        self._wrong_in: dict[int, int] = {}  # by seat: the flip of their latest wrong action, forgiven or not

    def due(self, seats: Iterable[int], number: int) -> tuple[int, ...]:
        """Those of these seats whose wrong action in this flip would be their only one in three."""
        return tuple(seat for seat in seats if number >= self._wrong_in.get(seat, -math.inf) + FLIPS)

    def note(self, race: Race, verdict: Verdict) -> None:
        deeds = ((seat, deed) for seat, result in enumerate(verdict.seats) for deed in result.deeds)
        wrong = (seat for seat, deed in deeds if deed.action not in race.needs and deed.t >= race.reveal_s)
        self._wrong_in |= dict.fromkeys((*verdict.forgiven, *wrong), race.number)
