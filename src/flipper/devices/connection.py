"""What a camera and a microphone share: staying connected, on threads that nobody has to wait for."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field

from flipper.devices.choosing import DeviceChoice
from flipper.devices.status import DeviceStatus
from flipper.errors import FlipperError

STALL_S = 1.5  # with nothing for this long, a device counts as unplugged
GIVE_UP_S = 3.0  # and then it is opened afresh
OPENING_S = 25.0  # some cameras take 12 s
FIRST_DELIVERY_S = 8.0  # from open to the first sound or picture
RETRY_S, SLOWEST_RETRY_S = 0.5, 3.0
WATCH_EVERY_S = 0.1
LATE_WAKE_S = 0.05  # a thread that wakes later than this shows that the computer is busy
CLOSING_S = 0.6


class Clock:
    """Seconds since capture began. `perf_counter` is the same in every process, and fine-grained on Windows too."""

    def __init__(self) -> None:
        self.origin_s = time.perf_counter()
        self.last_busy_s = 0.0  # when a thread was last kept waiting for the processor
        self.delivery = threading.Event()  # set whenever a device has delivered

    def now_s(self) -> float:
        return time.perf_counter() - self.origin_s

    def note_busy(self) -> None:
        self.last_busy_s = self.now_s()


@dataclass
class Attempt:
    """One opening of a device."""

    patience_s: float  # it is given up unless it delivers within this
    over: threading.Event = field(default_factory=threading.Event)
    interrupt: Callable[[], None] = lambda: None


class Connection(ABC):
    """Opens a device, and opens it again whenever it fails or stalls. A call that hangs is left behind.

    Only time in which this process was running counts against a device, so a busy computer is never taken for a fault.
    """

    kind: str  # as the family would say it
    _gives_up = True  # on an attempt that has stalled

    def __init__(self, choice: DeviceChoice, clock: Clock) -> None:
        self.name = ""
        self.waited_s = 0.0  # since the last delivery
        self._choice = choice
        self._clock = clock
        self._delivered_s: float | None = None
        self._failure = ""
        self._closed = threading.Event()
        self._keeper = threading.Thread(target=self._keep_open, name=f"flipper-{self.kind}-keeper", daemon=True)

    def start(self) -> None:
        self._keeper.start()

    def stop(self) -> None:
        self._closed.set()

    def join(self) -> None:
        self._keeper.join(CLOSING_S + 2 * WATCH_EVERY_S)

    @property
    def has_delivered(self) -> bool:
        return self._delivered_s is not None

    @property
    def status(self) -> DeviceStatus:
        if self._delivered_s is None:
            if self._failure:
                return DeviceStatus("missing", self.name, self._failure)
            return DeviceStatus("opening", self.name, self._while_opening())
        if self.waited_s > STALL_S:
            words = f"The {self.kind} {self.name} has stopped. Plug it in again, and the game carries on."
            return DeviceStatus("unplugged", self.name, words)
        return self._status_while_delivering()

    @abstractmethod
    def _status_while_delivering(self) -> DeviceStatus: ...

    @abstractmethod
    def _capture(self, attempt: Attempt) -> None:
        """Opens the device and reads it until the attempt is over. Raises FlipperError with words for the family."""

    @abstractmethod
    def _will_not_open(self) -> str: ...

    def _while_opening(self) -> str:
        return f"Starting the {self.kind}. This can take a few seconds."

    def _opened(self, attempt: Attempt) -> None:
        attempt.patience_s = FIRST_DELIVERY_S

    def _delivered(self, attempt: Attempt) -> None:
        if self._delivered_s is None:
            # From here on only this device will do: what the warm-up learned does not hold for another.
            self._choice = DeviceChoice(self.name)
        self._delivered_s = self._clock.now_s()
        self.waited_s, attempt.patience_s = 0.0, GIVE_UP_S
        self._clock.delivery.set()

    def _keep_open(self) -> None:
        retry_s = RETRY_S
        while not self._closed.is_set():
            delivered_s = self._delivered_s
            attempt = Attempt(OPENING_S)
            thread = threading.Thread(target=self._try, args=(attempt,), name=f"flipper-{self.kind}", daemon=True)
            thread.start()
            while not attempt.over.is_set() and not self._closed.is_set():
                self._watch(attempt.over)
                attempt.patience_s -= WATCH_EVERY_S
                if attempt.patience_s < 0:
                    self._failure = self._will_not_open()
                    if self._gives_up:
                        break
            attempt.over.set()
            attempt.interrupt()
            thread.join(CLOSING_S)
            retry_s = min(retry_s * 1.5, SLOWEST_RETRY_S) if self._delivered_s == delivered_s else RETRY_S
            for _ in range(round(retry_s / WATCH_EVERY_S)):
                self._watch(self._closed)

    def _watch(self, unless: threading.Event) -> None:
        due_s = self._clock.now_s() + WATCH_EVERY_S
        if not unless.wait(WATCH_EVERY_S):
            self.waited_s += WATCH_EVERY_S
            if self._clock.now_s() - due_s > LATE_WAKE_S:
                self._clock.note_busy()

    def _try(self, attempt: Attempt) -> None:
        failure = ""
        try:
            self._capture(attempt)
        except FlipperError as error:
            failure = str(error)
        except Exception as error:  # noqa: BLE001 - drivers raise all sorts, and none may end the game
            failure = f"{self._will_not_open()} ({' '.join(str(error).split())})"
        if not attempt.over.is_set():
            self._failure = failure or self._will_not_open()
            attempt.over.set()
