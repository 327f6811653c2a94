"""What the camera saw of each take."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from flipper.events import HAND_ACTIONS, RAISE_HAND, Frame, Gesture, Lips, Unseen

if TYPE_CHECKING:
    from flipper.sight.eye import Eye

Sign = Gesture | Lips | Unseen

KEPT_S = 6.0
EARLIEST_S, LATEST_S = -0.25, 0.6  # where a contact may be seen, counted from its sound
LIPS_SPAN_S = 1.0  # to either side of the sound
SEEN_CHANCE = 0.5
FORMED, RELAXED = 0.6, 0.3  # how pursed the lips are


@dataclass(eq=False)
class SeenTake:
    """All seats' hands and lips around one take, on the camera's clock. It fills as the frames arrive."""

    action: str
    onset_s: float
    gestures: list[Gesture] = field(default_factory=list)
    lips: list[Lips] = field(default_factory=list)
    unseen: list[Unseen] = field(default_factory=list)

    def note(self, sign: Sign) -> None:
        if isinstance(sign, Gesture) and EARLIEST_S <= sign.t - self.onset_s <= LATEST_S:
            self.gestures.append(sign)
        elif isinstance(sign, Lips) and abs(sign.t - self.onset_s) <= LIPS_SPAN_S:
            self.lips.append(sign)
        elif isinstance(sign, Unseen) and max(sign.start_s - self.onset_s, self.onset_s - sign.end_s) <= LIPS_SPAN_S:
            self.unseen.append(sign)

    def read_again(self, taught: Sequence[Lips]) -> None:
        """Takes in the lips as the player's taught shapes read them. In play the mesh still reads what those miss."""
        looks = {(look.t, look.seat): look for look in self.lips}
        for look in taught:
            if abs(look.t - self.onset_s) <= LIPS_SPAN_S:
                by_mesh = looks.get((look.t, look.seat), look)
                looks[look.t, look.seat] = max(look, by_mesh, key=lambda one: one.pursed)
        self.lips = [looks[key] for key in sorted(looks)]

    @property
    def signs(self) -> list[Gesture | Lips]:
        return [*self.gestures, *self.lips]

    @property
    def seat_seen(self) -> int | None:
        """The seat that the picture alone points to."""
        if self.action in HAND_ACTIONS:
            signs = [(sum(g.chances.get(action, 0) for action in HAND_ACTIONS), g.seat) for g in self.gestures]
        else:
            signs = [(lips.pursed, lips.seat) for lips in self.lips if EARLIEST_S <= lips.t - self.onset_s <= LATEST_S]
        strength, seat = max(signs, default=(0.0, -1))
        return seat if strength > SEEN_CHANCE else None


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
        relaxed = False
        for sign in self._recent:
            if isinstance(sign, Unseen) or sign.seat != seat or isinstance(sign, Gesture) != (action in HAND_ACTIONS):
                continue
            shown = sign.chances.get(action, 0) > SEEN_CHANCE if isinstance(sign, Gesture) else sign.pursed > FORMED
            if shown and sign.t >= after_s and (relaxed or isinstance(sign, Gesture)):
                return sign.t
            relaxed = isinstance(sign, Lips) and (sign.pursed < RELAXED or (relaxed and not shown))
        return None

    def _note(self, signs: Sequence[Sign]) -> None:
        for sign in signs:
            if not _is_raised_hand(sign):
                self._recent.append(sign)
                for seen in self._filling:
                    seen.note(sign)
        self._filling = [seen for seen in self._filling if seen.onset_s > self.now_s - KEPT_S]
        while self._recent and _end_s(self._recent[0]) < self.now_s - KEPT_S:
            self._recent.popleft()


def _is_raised_hand(sign: Sign) -> bool:
    return isinstance(sign, Gesture) and sign.chances.get(RAISE_HAND, 0) > SEEN_CHANCE


def _end_s(sign: Sign) -> float:
    return sign.end_s if isinstance(sign, Unseen) else sign.t
