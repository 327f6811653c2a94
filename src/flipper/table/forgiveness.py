"""A little one is forgiven one wrong action in any three flips. With more, acting blind would pay."""

import math
from collections.abc import Iterable

from flipper.events import Verdict

FLIPS = 3


class Forgiveness:
    def __init__(self) -> None:
        self._wrong_in: dict[int, int] = {}  # by seat: the flip of their latest wrong action, forgiven or not

    def due(self, seats: Iterable[int], number: int) -> tuple[int, ...]:
        """Those of these seats whose wrong action in this flip would be their only one in three."""
        return tuple(seat for seat in seats if number >= self._wrong_in.get(seat, -math.inf) + FLIPS)

    def note(self, verdict: Verdict) -> None:
        lock_outs = (result.lock_out for result in verdict.seats if result.lock_out)
        wrong = (lock_out.seat for lock_out in lock_outs if lock_out.fault == "wrong_action")
        self._wrong_in |= dict.fromkeys((*verdict.forgiven, *wrong), verdict.round)
