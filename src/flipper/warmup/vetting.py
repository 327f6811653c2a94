"""Whether a take is its player's own and clean. The profile rests on single takes, so one bad one would stay in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from flipper.events import ACTIONS
from flipper.hearing.learning import clear_of_talk_db
from flipper.warmup.takes import CapturedTake, TakeSet

MOST_REFUSALS = 3  # of one take or one name. The best of them is then kept
CLEAR_DB = 20.0  # a voice this far below a take does not change what is measured of it
NOISY_AFTER = 2  # takes that were kept for all the talk. It is then a television, or people who will not stop

BlemishKind = Literal["talked_over", "two_at_once", "somebody_else"]
_LEAST_BAD_FIRST: tuple[BlemishKind, ...] = ("talked_over", "two_at_once", "somebody_else")


@dataclass(frozen=True)
class Blemish:
    kind: BlemishKind
    by: int | None = None  # the seat of somebody else
    clear_db: float = 0.0  # over the talk

    @property
    def badness(self) -> tuple[int, float]:
        return _LEAST_BAD_FIRST.index(self.kind), -self.clear_db


class Vetting:
    def __init__(self, *, seats_known: bool) -> None:
        """Without `seats_known`, an answer from another seat only shows that its player has moved."""
        self.seats_known = seats_known
        self._also_at: dict[int, int | None] = {}  # by seat: the other seat from which its player kept answering
        self._talked_over = 0

    @property
    def noisy(self) -> bool:
        return self._talked_over >= NOISY_AFTER

    def blemish_of(self, take: CapturedTake, take_set: TakeSet) -> Blemish | None:
        maker = _maker(take, take_set) if self.seats_known else None
        if maker is not None and maker not in (take.seat, self._also_at.get(take.seat)):
            return Blemish("somebody_else", maker)
        if take.clip and take_set.quiet and not self.noisy:
            clear_db = clear_of_talk_db(take.clip, take.action, take.onset_s, take_set.quiet)
            if clear_db < CLEAR_DB:
                return Blemish("talked_over", clear_db=clear_db)
        return None

    def best_of(self, refused: Sequence[tuple[CapturedTake, Blemish]]) -> CapturedTake:
        """What could not be mended in these tries is not asked of the table again and again."""
        take, blemish = min(refused, key=lambda pair: pair[1].badness)
        self._talked_over += blemish.kind == "talked_over"
        if blemish.kind == "somebody_else":
            self._also_at[take.seat] = blemish.by
        return take


def _maker(take: CapturedTake, take_set: TakeSet) -> int | None:
    """The seat that the camera points to, or failing that the microphones. None where neither is plain."""
    seen = take.seen.seat_seen if take.seen and take.action in ACTIONS and not take.stand_in else None
    return take_set.seat_heard(take) if seen is None else seen
