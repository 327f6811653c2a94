"""What the camera saw of each take."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from flipper.events import HAND_ACTIONS, RAISE_HAND, Forming, Frame, Gesture

if TYPE_CHECKING:
    from flipper.sight.eye import Eye

Sign = Gesture | Forming

KEPT_S = 6.0
EARLIEST_S, LATEST_S = -0.25, 0.6  # where a contact may be seen, counted from its sound
LIPS_EARLIEST_S = -0.8
SEEN_CHANCE = 0.5


def chance_of(sign: Sign, action: str) -> float:
    """That it is a sign of this action. Sight is asked only who acted, so any stroke will do for a slap or a clap."""
    if isinstance(sign, Forming):
        return sign.pursing * (action not in HAND_ACTIONS)
    return sum(sign.chances.get(hand, 0.0) for hand in HAND_ACTIONS) * (action in HAND_ACTIONS)


@dataclass(eq=False)
class SeenTake:
    """All seats' hands and lips around one take, on the camera's clock. It fills as the frames arrive."""

    action: str
    onset_s: float
    signs: list[Sign] = field(default_factory=list)

    def note(self, sign: Sign) -> None:
        if (LIPS_EARLIEST_S if isinstance(sign, Forming) else EARLIEST_S) <= sign.t - self.onset_s <= LATEST_S:
            self.signs.append(sign)

    @property
    def seat_seen(self) -> int | None:
        """The seat that the picture alone points to."""
        chance, seat = max(((chance_of(sign, self.action), sign.seat) for sign in self.signs), default=(0.0, -1))
        return seat if chance > SEEN_CHANCE else None


class TakeWatcher:
    """Runs the eye, and hands its gestures and lips to the takes that they belong to."""

    def __init__(self, eye: "Eye") -> None:
        self.eye = eye
        self.now_s = 0.0
        self._recent: deque[Sign] = deque()
        self._filling: list[SeenTake] = []

    def push(self, frame: Frame) -> list[int]:
        """Gives the seats that have just held up a hand."""
        self.now_s = frame.t
        signs = self.eye.push(frame)
        self._note(signs)
        return [sign.seat for sign in signs if _is_raised_hand(sign)]

    def finish(self) -> None:
        self._note(self.eye.finish())

    def watch(self, action: str, onset_s: float) -> SeenTake:
        seen = SeenTake(action, onset_s)
        for sign in self._recent:
            seen.note(sign)
        self._filling.append(seen)
        return seen

    def first_sign_s(self, seat: int, action: str, after_s: float) -> float | None:
        """When this seat's hands first made this action, or their lips were first pursed anew."""
        own = (sign for sign in self._recent if sign.seat == seat and sign.t >= after_s)
        meant = (sign for sign in own if isinstance(sign, Forming) or sign.chances.get(action, 0) > SEEN_CHANCE)
        return next((sign.t for sign in meant if chance_of(sign, action) > SEEN_CHANCE), None)

    def _note(self, seen: Sequence[object]) -> None:
        for sign in (sign for sign in seen if isinstance(sign, Sign) and not _is_raised_hand(sign)):
            self._recent.append(sign)
            for take in self._filling:
                take.note(sign)
        self._filling = [take for take in self._filling if take.onset_s > self.now_s - KEPT_S]
        while self._recent and self._recent[0].t < self.now_s - KEPT_S:
            self._recent.popleft()


def _is_raised_hand(sign: object) -> bool:
    return isinstance(sign, Gesture) and sign.chances.get(RAISE_HAND, 0) > SEEN_CHANCE
