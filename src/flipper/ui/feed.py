"""What connects a source to the screens: on a thread in live play, and step by step in tests and screenshots."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from flipper.engine.live import Consumer, Worker
from flipper.events import AudioBlock, Frame, Input, Source, Tick

Job = Callable[[], Iterable[object] | None]

KEPT_S = 3.0


@dataclass(frozen=True)
class Failure:
    """The consumer, or a command to it, raised this. It has been set aside as it was if `stopped`."""

    error: Exception
    stopped: bool


class Feed:
    """Pushes a source into one consumer at a time. It does nothing until `advance` is called, so it is repeatable.

    A screen may read the consumer's frozen `view`. Everything else goes through `send`.
    """

    def __init__(self, source: Source | None = None) -> None:
        self.source = source
        self.consumer: Any = None  # None until `use` has built one
        self.frame: Frame | None = None  # the latest of the players
        self.table_frame: Frame | None = None
        self.ended = False
        self._events: deque[object] = deque()
        self._recent: deque[AudioBlock] = deque()
        self._stopped = False
        self._reached_s = self._now_s = 0.0

    @property
    def now_s(self) -> float:
        """The time on the source's clock."""
        return self._now_s

    @property
    def has_sound(self) -> bool:
        return self.source is not None and self.source.has_sound

    @property
    def has_picture(self) -> bool:
        return self.source is not None and self.source.has_picture

    def use(self, make: Callable[[], Consumer] | None) -> None:
        """Closes the consumer, if it can be closed, and builds the next one where it will run."""

        def job() -> None:
            old, self.consumer, self._stopped = self.consumer, None, False
            if hasattr(old, "close"):
                old.close()
            self.consumer = make() if make else None

        self._submit(job)

    def send(self, command: Callable[[Any], object]) -> None:
        """Runs `command(consumer)` between two inputs, if there is a consumer. A list that it returns is events."""

        def job() -> list[object] | None:
            result = None if self.consumer is None else command(self.consumer)
            return result if isinstance(result, list) else None

        self._submit(job)

    def inject(self, item: Input) -> None:
        """Gives the consumer an input that the source does not know of, such as a key."""
        self._submit(lambda: self.push(item))

    def switch(self, source: Source | None) -> None:
        """Changes the source. Its clock is a new one, so the consumer is closed: `use` another."""
        self.use(None)
        old, self.source = self.source, source

        def job() -> None:
            self.frame = self.table_frame = None
            self.ended = False
            self._reached_s = self._now_s = 0.0
            self._recent.clear()
            self._read_from(source)
            if old is not None:
                old.close()

        self._submit(job)

    def advance(self, by_s: float) -> None:
        self._now_s += by_s
        while self._reached_s < self._now_s:
            items = None if self.source is None or self.ended else self.source.read()
            self.ended = items is None and self.source is not None
            for item in items or [Tick(self._now_s)]:
                self.push(item)

    def wait_until_idle(self, most_s: float) -> None:
        """Returns once all the input so far has been dealt with, or after `most_s`."""

    def push(self, item: Input) -> None:
        self._note(item)
        if self.consumer is not None and not self._stopped:
            try:
                self._events.extend(self.consumer.push(item) or ())
            except Exception as error:  # noqa: BLE001 - the window reports it, and stays open
                self._stopped = True  # it would only fail again on every input
                self._events.append(Failure(error, stopped=True))

    def events(self) -> list[object]:
        return [self._events.popleft() for _ in range(len(self._events))]

    def recent(self) -> list[AudioBlock]:
        """The last few seconds of sound, for meters."""
        return list(self._recent.copy())

    def close(self) -> None:
        self.use(None)
        if self.source is not None:
            self.source.close()

    def _submit(self, job: Job) -> None:
        try:
            self._events.extend(job() or ())
        except Exception as error:  # noqa: BLE001 - the window reports it, and stays open
            self._events.append(Failure(error, stopped=False))

    def _read_from(self, source: Source | None) -> None:
        """Reading turns to this source."""

    def _note(self, item: Input) -> None:
        if isinstance(item, Frame) and item.camera == "table":
            self.table_frame = item
        elif isinstance(item, Frame):
            self.frame = item
        elif isinstance(item, AudioBlock):
            self._recent.append(item)
            while self._recent[0].end_s < item.end_s - KEPT_S:
                self._recent.popleft()
        self._reached_s = max(self._reached_s, time_of(item))


class LiveFeed(Feed):
    """Runs on the worker's thread, at the pace of the clock on the wall."""

    def __init__(self, source: Source | None = None) -> None:
        super().__init__(source)
        self._paced = _Paced(source)
        self._worker = Worker(self._paced, self)

    @property
    def now_s(self) -> float:
        return self._paced.now_s()

    def advance(self, by_s: float) -> None:
        self.ended = self._paced.ended

    def wait_until_idle(self, most_s: float) -> None:
        self._paced.reading.wait(most_s)

    def events(self) -> list[object]:
        try:
            self._worker.events()
        except Exception as error:  # noqa: BLE001 - the window reports it, and stays open
            self._events.append(Failure(error, stopped=False))
        return super().events()

    def close(self) -> None:
        self.use(None)
        self._worker.close()

    def _submit(self, job: Job) -> None:
        self._worker.send(lambda: Feed._submit(self, job))

    def _read_from(self, source: Source | None) -> None:
        self._worker.source = self._paced = _Paced(source)


class _Paced:
    """A source with a clock. Devices have their own; a simulation is held back to real time; nothing gives ticks."""

    WAIT_S = 0.02
    MOST_LEAD_S = 0.1  # a simulation that cannot keep up slows the clock, so the screen stays with it
    has_sound = has_picture = False  # the feed asks the source itself

    def __init__(self, source: Source | None) -> None:
        self._source = source
        self._own_clock: Callable[[], float] | None = getattr(source, "now_s", None)
        self._start = time.monotonic()
        self._reached_s = 0.0
        self.ended = False
        self.reading = threading.Event()  # set while the worker has nothing else to do

    def now_s(self) -> float:
        if self._own_clock:
            return self._own_clock()
        return min(time.monotonic() - self._start, self._reached_s + self.MOST_LEAD_S)

    def read(self) -> list[Input]:
        self.reading.set()
        try:
            return self._read()
        finally:
            self.reading.clear()

    def _read(self) -> list[Input]:
        if not self._own_clock:
            self._start = max(self._start, time.monotonic() - self._reached_s - self.MOST_LEAD_S)
            time.sleep(max(0.0, self._reached_s - self.now_s()))
        items = None
        if self._source is not None and not self.ended:
            try:
                items = self._source.read()
            finally:
                self.ended = items is None
        if items is None:
            time.sleep(self.WAIT_S)
            items = [Tick(self.now_s())]
        self._reached_s = max([self._reached_s, *map(time_of, items)])
        return items

    def close(self) -> None:
        if self._source is not None:
            self._source.close()


def time_of(item: Input) -> float:
    """How far the clock has come with this input."""
    return item.t if hasattr(item, "t") else item.end_s
