"""Choosing from the seats. Each option shows an action, doing it marks the option, and a held hand takes it.

No one noise takes anything. With no camera, a second action takes the marked option, with quiet on either side of it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flipper.events import CLAP, RAISE_HAND, RASPBERRY, SLAP, WHISTLE, Deed
from flipper.table.signals import HOLD_S, is_held_hand
from flipper.ui.widgets.box import Box

MARKS = (CLAP, SLAP, WHISTLE, RASPBERRY)  # the easiest first
QUIET_S = 1.0
HEARD_LATE_S = 0.4  # a noise in the quiet may be reported this long after it
RACKET = 3  # so many noises with no quiet between them are applause or drumming, and mark nothing
MARK_LASTS_S = 12.0
PAGE_LASTS_S = 20.0  # of silence, before a long list shows its first options again
LONE_MARK_LASTS_S = 5.0  # with no camera, where the action that would take a mark cannot move it


@dataclass(frozen=True)
class Option:
    """It is known by where it stands."""

    label: str
    box: Box
    take: Callable[[], object]
    usual: bool = False  # marked at first, where a held hand can take it
    hands: int = 1  # how many seats must hold one up


class Choosing:
    """One screen's choice. Times are on the window's clock."""

    def __init__(self) -> None:
        self.shown: dict[str, Option] = {}  # by the action that marks it
        self.sees = False
        self.hands: set[int | None] = set()  # the seats that have held one up for the marked option
        self._page = 0
        self._heard_s = -math.inf
        self._since_s = math.inf  # when these options came
        self._mark: Box | None = None
        self._marked_s = -math.inf
        self._before_racket: Box | None = None
        self._noises, self._noise_s = 0, -math.inf
        self._due_s = math.inf  # with no camera: when the marked option is taken, if the quiet lasts

    @property
    def marked(self) -> Option | None:
        options = self.shown.values()
        chosen = next((option for option in options if option.box == self._mark), None)
        return chosen or next((option for option in options if option.usual and self.sees), None)

    @property
    def taking_action(self) -> str:
        """With no camera."""
        return CLAP if self.marked is self.shown.get(SLAP) else SLAP

    def offer(self, options: Sequence[Option], actions: Sequence[str], more: Box, now_s: float, *, sees: bool) -> None:
        """Call it for each frame. `actions` are those that the dealer could notice, and `more` is a free place."""
        options = sorted((one for one in options if sees or one.hands == 1), key=lambda one: not one.usual)
        actions = [action for action in MARKS if action in actions]
        if len(options) > len(actions) > 1:
            each = len(actions) - 1
            first = self._page % math.ceil(len(options) / each) * each
            self.shown = dict(zip(actions, options[first : first + each], strict=False))
            self.shown[actions[-1]] = Option("More", more, self._turn_page)
        else:
            self.shown = dict(zip(actions, options, strict=False))
        self.sees = sees
        self._since_s = min(self._since_s, now_s) if self.shown else math.inf

    def is_armed(self, now_s: float) -> bool:
        """A hand that was already up when the options came was not meant for them."""
        return now_s > self._since_s + HOLD_S

    def hear(self, deed: Deed, now_s: float) -> None:
        self._heard_s = now_s
        if deed.action != RAISE_HAND:
            self._hear_noise(deed, now_s)
        elif is_held_hand(deed) and self.is_armed(now_s) and (marked := self.marked):
            self.hands.add(deed.seat)
            self._marked_s = now_s
            if len(self.hands) >= marked.hands:
                self._take(marked)

    def update(self, now_s: float) -> None:
        if now_s > self._heard_s + PAGE_LASTS_S:
            self._page = 0
        if now_s >= self._due_s and (marked := self.marked):
            self._take(marked)
        elif now_s > self._marked_s + (MARK_LASTS_S if self.sees else LONE_MARK_LASTS_S) and self._due_s == math.inf:
            self._set_mark(None, math.inf)

    def _hear_noise(self, deed: Deed, now_s: float) -> None:
        self._noises = 1 if now_s >= self._noise_s + QUIET_S else self._noises + 1
        self._noise_s, self._due_s = now_s, math.inf
        if self._noises == 1:
            self._before_racket = self._mark if self.sees else None
        if self._noises >= (RACKET if self.sees else 2):
            self._set_mark(self._before_racket, now_s)
        elif not self.sees and self.marked and deed.action == self.taking_action:
            self._due_s = now_s + QUIET_S + HEARD_LATE_S
        elif option := self.shown.get(deed.action):
            self._set_mark(option.box, now_s)

    def _set_mark(self, box: Box | None, now_s: float) -> None:
        if box != self._mark or box is None:
            self.hands = set()
        self._mark, self._marked_s = box, now_s

    def _take(self, option: Option) -> None:
        self._set_mark(None, math.inf)
        self._since_s = self._due_s = math.inf
        self.shown, self._before_racket = {}, None
        if option.take != self._turn_page:
            self._page = 0
        option.take()

    def _turn_page(self) -> None:
        self._page += 1
