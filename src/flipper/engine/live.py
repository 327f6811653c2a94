"""Live play: a thread that feeds a source to whatever is listening, so that the window never waits for it."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from typing import Any, Protocol, TypeVar

from flipper.events import Input, Source

PATIENCE_S = 2.0  # how long closing waits for the thread

_Result = TypeVar("_Result")


class Consumer(Protocol):
    """An engine, a table or a warm-up."""

    def push(self, item: Input, /) -> Iterable[Any] | None: ...


class Worker(AbstractContextManager["Worker"]):
    """Reads the source on its own thread, and pushes each input into `consumer`. With no consumer, input is dropped.

    Only that thread may touch the consumer. Others go through `call` and `send`, and collect with `events`.
    """

    def __init__(self, source: Source, consumer: Consumer | None = None) -> None:
        self.source = source
        self.consumer = consumer
        self.ended = threading.Event()  # the source has no more; `call` and `send` still work
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._events: deque[Any] = deque()
        self._failures: deque[Exception] = deque()
        self._closing = False
        self._thread = threading.Thread(target=self._run, name="flipper-worker", daemon=True)
        self._thread.start()

    def call(self, function: Callable[[], _Result]) -> "Future[_Result]":
        """Runs `function` on the worker's thread, between two inputs. The future holds its result or its error."""
        future: Future[_Result] = Future()

        def job() -> None:
            try:
                future.set_result(function())
            except Exception as error:  # noqa: BLE001 - raised again on the caller's thread
                future.set_exception(error)

        self._jobs.put(job)
        return future

    def send(self, command: Callable[[], Iterable[Any] | None]) -> None:
        """Runs `command` on the worker's thread. What it returns or raises comes out of `events`."""
        self._jobs.put(lambda: self._events.extend(command() or ()))

    def events(self) -> list[Any]:
        """What has come out since the last look. Once those are taken, it raises what the thread raised."""
        if self._failures and not self._events:
            raise self._failures.popleft()
        return [self._events.popleft() for _ in range(len(self._events))]

    def close(self) -> None:
        """Finishes the jobs already given, then closes the source. It never hangs."""
        self._jobs.put(None)
        self._thread.join(PATIENCE_S)
        self._closing = True
        self.source.close()

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self) -> None:
        waiting: deque[Input] = deque()
        while not self._closing:
            try:
                if not self._jobs.empty() or (self.ended.is_set() and not waiting):
                    if (job := self._jobs.get()) is None:
                        return
                    job()
                elif not waiting:
                    waiting.extend(self._read())
                else:
                    self._push(waiting.popleft())
            except Exception as error:  # noqa: BLE001 - raised again on the caller's thread
                self._failures.append(error)

    def _read(self) -> list[Input]:
        items = None
        try:
            items = self.source.read()
        finally:
            if items is None:
                self.ended.set()
        return items or []

    def _push(self, item: Input) -> None:
        if (consumer := self.consumer) is None:
            return
        try:
            self._events.extend(consumer.push(item) or ())
        except Exception:
            # It would only fail again on every input. It stays as it was, so a job can still save the game.
            if self.consumer is consumer:
                self.consumer = None
            raise
