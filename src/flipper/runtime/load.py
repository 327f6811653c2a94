"""What a slow computer gives up, and when. Sound is never on the list."""

from enum import IntEnum

from flipper.events import Effort

REVIEW_EVERY_S = 0.5
OVERWORKED, UNDERWORKED = 0.8, 0.55  # shares of the time spent on input, waiting for a processor included
LASTING, LASTING_WEIGHT = 0.7, 0.2  # every race is a burst of work, so the share's moving average must be high too
LASTING_FOR_NO_SIGHT = 0.92  # most races need some sight, and a late frame is dropped in any case
CALM_S, LONGEST_CALM_S = 10.0, 160.0  # with time to spare, before work is taken up again. It spans a race or two
# Whatever the load, a frame that has waited this long gets less effort, so that sound and the verdict catch up.
LATE_FRAME_S = {Effort.NO_SIGHT: 0.45, Effort.FEWER_FRAMES: 0.2}
BACKLOG_S = 0.3


class Load(IntEnum):
    """Each gives up what those before it do, and one thing more."""

    EASY = 0
    LESS_PREVIEW = 1
    FEWER_FRAMES_DRAWN = 2
    FEWER_LOOKS = 3
    FEWER_FRAMES_SEEN = 4
    NO_SIGHT = 5

    @property
    def effort(self) -> Effort:
        return Effort(max(0, self - Load.FEWER_FRAMES_DRAWN))

    @property
    def busy(self) -> bool:
        """The judging suffers, so the players should be told."""
        return self.effort > Effort.FULL


class Governor:
    """Steps the load up while the runtime is overworked, and down after a calm. It reads no clock."""

    def __init__(self) -> None:
        self.load = Load.EASY
        self._calm_s, self._usual_share = CALM_S, LASTING
        self._eased = False  # the last step was down
        self.begin_at(0.0)

    def begin_at(self, now_s: float) -> None:
        """Forgets the time since the last review, which went on opening something and not on input."""
        self._reviewed_s = self._calm_since_s = now_s
        self._worked_s = 0.0
        self._strained = False

    def note_work(self, start_s: float, end_s: float) -> None:
        self._worked_s += end_s - start_s
        if end_s - self._reviewed_s >= REVIEW_EVERY_S:
            self._review(self._worked_s / (end_s - self._reviewed_s), end_s)
            self._reviewed_s, self._worked_s = end_s, 0.0

    def effort_for(self, waited_s: float) -> Effort:
        return max([self.load.effort, *(effort for effort, late_s in LATE_FRAME_S.items() if waited_s > late_s)])

    def _review(self, share: float, now_s: float) -> None:
        self._usual_share += LASTING_WEIGHT * (share - self._usual_share)
        lasting = LASTING_FOR_NO_SIGHT if self.load == Load.FEWER_FRAMES_SEEN else LASTING
        strained, self._strained = self._strained, share > OVERWORKED and self._usual_share > lasting
        if min(share, self._usual_share) > UNDERWORKED:
            self._calm_since_s = now_s
        # The window's share goes at once. One hard moment, as at a close finish, costs no sight.
        if self._strained and self.load < Load.NO_SIGHT and (strained or self.load < Load.FEWER_FRAMES_DRAWN):
            if self._eased:  # too soon, it turns out
                self._calm_s = min(2 * self._calm_s, LONGEST_CALM_S)
            self.load, self._eased = Load(self.load + 1), False
            self._strained = not self.load.busy
        elif self.load > Load.EASY and now_s - self._calm_since_s >= self._calm_s:
            self.load, self._eased, self._calm_since_s = Load(self.load - 1), True, now_s
