"""The turns that a live warm-up has still to ask for, and whether there is time for extra takes."""

from collections import deque
from statistics import fmean

from flipper.events import WHISTLE
from flipper.warmup.plans import Plan, Turn

MEET_CARD_S = 2.2
NEXT_PLAYER_S = 0.7
USUAL_TAKE_S = 1.4  # assumed until this family's own pace is known
PITCH_TAKES = 2


class Agenda:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.left_s = plan.usual_s  # of the usual length. It goes below 0 for a table that needs longer
        self._turns = deque(plan.turns)
        self._put_off: dict[tuple[int, str], Turn | None] = {}  # None once it has been asked for again
        self._begun = 0
        self._takes_s: list[float] = []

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

    def part_whistlers(self, high: int, low: int) -> None:
        self._turns.extendleft([Turn(low, WHISTLE, PITCH_TAKES, "low"), Turn(high, WHISTLE, PITCH_TAKES, "high")])

    def note_take(self, lasted_s: float) -> None:
        self._takes_s.append(lasted_s)

    def has_time_for_a_take(self, turn: Turn, takes: int) -> bool:
        """Whether, within the usual length, one more would still leave `takes` for each later turn."""
        take_s = fmean(self._takes_s or [USUAL_TAKE_S])
        counts = (max(self._plan.fewest_takes(later), min(takes, later.takes)) for later in self._turns)
        later_s = sum(NEXT_PLAYER_S + count * take_s for count in counts)
        cards = {later.action for later in self._turns} - {turn.action}
        return self.left_s - later_s - MEET_CARD_S * len(cards) >= take_s
