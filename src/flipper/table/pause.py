"""Whether the game should be paused, and why. `waiting.py` has the flows that wait a pause out."""

from flipper.table.happenings import PauseReason

UNANSWERED_RACES = 3


class PauseState:
    """A pause is first wanted, and begins when the flow next reaches a point where it spoils nothing."""

    def __init__(self) -> None:
        self._reason: PauseReason | None = None
        self._seat: int | None = None
        self._begun = False
        self._fault: str | None = None
        self._unanswered = 0

    @property
    def reason(self) -> PauseReason | None:
        """Any reason but a device's fault."""
        return self._reason

    @property
    def seat(self) -> int | None:
        """Who asked for it, or who is absent."""
        return self._seat

    @property
    def is_urgent(self) -> bool:
        """Somebody has asked, and is still waiting for the game to stop."""
        return self._reason == "asked" and not self._begun

    @property
    def fault(self) -> str | None:
        """What has failed, in words for the user."""
        return self._fault

    @property
    def wanted(self) -> bool:
        return self._reason is not None or self._fault is not None

    def ask(self, reason: PauseReason, seat: int | None = None) -> None:
        if self._reason is None:
            self._reason, self._seat, self._begun = reason, seat, False

    def begin(self) -> None:
        self._begun = True

    def lift(self) -> None:
        """A device's fault still stands."""
        self._reason = self._seat = None

    def set_fault(self, words: str | None) -> None:
        self._fault = words

    def count_unanswered(self, *, busy: bool) -> None:
        """`busy` is whether the computer may have missed the answers."""
        self._unanswered += 1
        if self._unanswered >= UNANSWERED_RACES:
            self.ask("busy" if busy else "unanswered")

    def reset_unanswered(self) -> None:
        self._unanswered = 0

    def interrupts(self, *, already_asked: bool) -> bool:
        """Whether to cut a scene short. A pause that was asked for during the race lets its outcome be seen first."""
        return self._fault is not None or (self._reason is not None and not already_asked)
