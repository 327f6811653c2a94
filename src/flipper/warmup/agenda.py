"""The turns that a live warm-up has still to ask for."""

from collections import deque
from collections.abc import Iterable

from flipper.warmup.plans import Turn


class Agenda:
    def __init__(self, turns: Iterable[Turn]) -> None:
        self._turns = deque(turns)
        self._put_off: dict[tuple[int, str], Turn | None] = {}  # None once it has been asked for again
        self._begun = 0

    @property
    def progress(self) -> float:
        """The share of the turns that are over."""
        return max(0, self._begun - 1) / max(1, self._begun + len(self._turns))

    def has_more(self, action: str) -> bool:
        return any(turn.action == action for turn in self._turns)

    def next_turn(self, present: set[int]) -> Turn | None:
        """Turns that were put off come last, and only for the `present` seats, who have answered something."""
        if not self._turns:
            self._turns.extend(turn for turn in self._put_off.values() if turn and turn.seat in present)
            self._put_off = dict.fromkeys(self._put_off)
        self._begun += bool(self._turns)
        return self._turns.popleft() if self._turns else None

    def put_off(self, turn: Turn) -> None:
        """Asks for this turn once more at the end, unless that was done already."""
        self._put_off.setdefault((turn.seat, turn.action), turn)

    def ask_next(self, turns: Iterable[Turn]) -> None:
        self._turns = deque([*turns, *self._turns])
