"""Notices an empty seat. Its cards go on flipping, so hiding protects no lead, and the dealer asks about it once."""

from collections.abc import Sequence

from flipper.sight.view import SightView
from flipper.table.pause import PauseState

EMPTY_S = 20.0


class Attendance:
    def __init__(self, pause: PauseState) -> None:
        self._pause = pause
        self._empty_since_s: dict[int, float] = {}
        self._has_seen = False  # a camera that never saw a face is not pointed at the players
        self._asked: set[int] = set()
        self._waited = False  # for a second player, since there last were two

    def begin_game(self) -> None:
        self._asked, self._waited = set(), False

    def look(self, sight: SightView | None, now_s: float) -> None:
        """None while the camera cannot tell."""
        faces = [seat.face is not None for seat in sight.seats] if sight else []
        self._has_seen |= any(faces)
        empty = (seat for seat, face in enumerate(faces) if self._has_seen and not face)
        self._empty_since_s = {seat: self._empty_since_s.get(seat, now_s) for seat in empty}

    def note_key(self, seat: int) -> None:
        """Whoever plays by keys may sit at the computer, out of the picture."""
        self._empty_since_s.pop(seat, None)

    def check(self, playing: Sequence[int], now_s: float) -> None:
        """Asks for a pause if one is due."""
        absent = [seat for seat in playing if now_s >= self._empty_since_s.get(seat, now_s) + EMPTY_S]
        alone = len(playing) - len(absent) < 2
        self._waited &= alone
        if self._pause.wanted or not absent:
            return
        if alone and not self._waited:
            self._waited = True
            self._pause.ask("alone")
        elif not alone and (unasked := [seat for seat in absent if seat not in self._asked]):
            self._asked.add(unasked[0])
            self._pause.ask("absent", unasked[0])
