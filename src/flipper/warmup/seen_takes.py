"""What the camera saw of each take."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from flipper.events import HAND_ACTIONS, RAISE_HAND, Forming, Frame, Gesture
from flipper.fusion.lag import LAGS_S, USUAL_LAG_S
from flipper.fusion.timing import rough_lags_s

if TYPE_CHECKING:
    from flipper.sight.eye import Eye

Sign = Gesture | Forming

KEPT_S = 6.0
EARLIEST_S, LATEST_S = -0.3, 0.3  # where a contact may be seen, counted from its sound and the lag
LIPS_EARLIEST_S = -0.9
# From a take's onset: where its signs may lie, whatever the lag.
REACH_S = float(LAGS_S[0]) + LIPS_EARLIEST_S, float(LAGS_S[-1]) + LATEST_S
LONG_WAITS = 2  # for the picture of a slap or a clap. If none comes, the hands are out of sight
LATELY = 4  # takes, by which the lag is judged while the warm-up goes on
SEEN_CHANCE = 0.5


def chance_of(sign: Sign, action: str) -> float:
    """That it is a sign of this action. Sight is asked only who acted, so any stroke will do for a slap or a clap."""
    if isinstance(sign, Forming):
        return sign.pursing * (action not in HAND_ACTIONS)
    return sum(sign.chances.get(hand, 0.0) for hand in HAND_ACTIONS) * (action in HAND_ACTIONS)


@dataclass(eq=False)
class SeenTake:
    """All seats' hands and lips that could be one take's, on the camera's clock. It fills as the frames arrive."""

    action: str
    onset_s: float
    signs: list[Sign] = field(default_factory=list)
    seat: int = 0  # that was asked
    lag_s: float = 0.0  # as far as it is known

    def note(self, sign: Sign) -> None:
        if REACH_S[0] <= sign.t - self.onset_s <= REACH_S[1]:
            self.signs.append(sign)

    @property
    def seat_seen(self) -> int | None:
        """The seat that the picture alone points to."""
        earliest_s = EARLIEST_S if self.action in HAND_ACTIONS else LIPS_EARLIEST_S
        own = (sign for sign in self.signs if earliest_s <= sign.t - self.lag_s - self.onset_s <= LATEST_S)
        chance, seat = max(((chance_of(sign, self.action), sign.seat) for sign in own), default=(0.0, -1))
        return seat if chance > SEEN_CHANCE else None


def signs_of(takes: Iterable[SeenTake]) -> list[Sign]:
    """Each once, though it may lie near several takes."""
    return list({(type(sign), sign.seat, sign.t): sign for take in takes for sign in take.signs}.values())


class TakeWatcher:
    """Runs the eye, finds its lag, and hands its gestures and lips to the takes that they may belong to."""

    def __init__(self, eye: "Eye", measured_s: float | None, *, sound: bool) -> None:
        """Without `sound` the takes are timed by the camera itself."""
        self.eye = eye
        self.now_s = 0.0
        self._measured_s, self._sound = measured_s, sound
        self._recent: deque[Sign] = deque()
        self._takes: list[SeenTake] = []
        self._news = False
        self._waited_for: set[SeenTake] = set()

    @property
    def lag_s(self) -> float:
        if not self._sound:
            return 0.0
        return self._takes[-1].lag_s if self._takes else USUAL_LAG_S if self._measured_s is None else self._measured_s

    def push(self, frame: Frame) -> list[int]:
        """Gives the seats that have just held up a hand."""
        self.now_s = frame.t
        signs = self.eye.push(frame)
        self._note(signs)
        return [sign.seat for sign in signs if isinstance(sign, Gesture) and _is_raised_hand(sign)]

    def finish(self) -> None:
        self._note(self.eye.finish())
        self._find_lag(self._takes, self._measured_s)

    def watch(self, seat: int, action: str, onset_s: float) -> SeenTake:
        seen = SeenTake(action, onset_s, seat=seat, lag_s=self.lag_s)
        for sign in self._recent:
            seen.note(sign)
        self._takes.append(seen)
        self._news = True
        return seen

    def has_shown(self, take: SeenTake, now_s: float) -> bool:
        """Whether the take's picture has had time to come. At first, it is waited for as long as any lag could be."""
        if self._news:
            lately = self._takes[-LATELY:]
            self._find_lag(lately, lately[0].lag_s if len(self._takes) > LATELY else self._measured_s)
        if now_s < take.onset_s + take.lag_s + LATEST_S:
            return False
        if take.seat_seen is not None or take.action not in HAND_ACTIONS:
            return True
        if len(self._waited_for) < LONG_WAITS:
            self._waited_for.add(take)
        return take not in self._waited_for or now_s >= take.onset_s + LAGS_S[-1]

    def first_sign_s(self, seat: int, action: str, after_s: float) -> float | None:
        """When this seat's hands first made this action, or their lips were first pursed anew."""
        own = (sign for sign in self._recent if sign.seat == seat and sign.t >= after_s)
        meant = (sign for sign in own if isinstance(sign, Forming) or sign.chances.get(action, 0) > SEEN_CHANCE)
        return next((sign.t for sign in meant if chance_of(sign, action) > SEEN_CHANCE), None)

    def _find_lag(self, takes: Sequence[SeenTake], measured_s: float | None) -> None:
        self._news = False
        if self._sound:
            for take, lag_s in zip(takes, rough_lags_s(measured_s, takes, signs_of(takes), self.now_s), strict=True):
                take.lag_s = lag_s

    def _note(self, seen: Sequence[object]) -> None:
        for sign in (sign for sign in seen if isinstance(sign, Sign) and not _is_raised_hand(sign)):
            self._recent.append(sign)
            self._news = True
            for take in self._takes:
                take.note(sign)
        while self._recent and self._recent[0].t < self.now_s - KEPT_S:
            self._recent.popleft()


def _is_raised_hand(sign: object) -> bool:
    return isinstance(sign, Gesture) and sign.chances.get(RAISE_HAND, 0) > SEEN_CHANCE
