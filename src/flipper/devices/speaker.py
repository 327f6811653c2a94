"""The dealer's speaker."""

import queue
import threading
import time
from contextlib import suppress

import numpy as np
import soxr

from flipper.devices.sound_link import SoundError, SoundLink
from flipper.events import Samples

STALE_S = 0.2  # a sound that could not start by then is dropped, for a race may have begun
RETRY_S = 10.0
CHECK_EVERY_S = 0.5
MOST_WAITING = 16


class Speaker:
    """Plays sounds on the system's default speaker, over one another. It never fails and never blocks."""

    def __init__(self) -> None:
        self.available = False  # while it is not, show captions
        self.latency_s = 0.0  # from `play` to the air, by the driver's account
        self._waiting: queue.Queue[tuple[float, Samples, int]] = queue.Queue(MOST_WAITING)
        self._closed = threading.Event()
        self._link: SoundLink | None = None
        threading.Thread(target=self._keep_open, name="flipper-speaker", daemon=True).start()

    def play(self, samples: Samples, rate: int) -> None:
        """`samples` has shape (n,) or (n, channels)."""
        with suppress(queue.Full):
            self._waiting.put_nowait((time.perf_counter(), samples, rate))

    def close(self) -> None:
        self._closed.set()
        self.available = False
        if self._link is not None:
            self._link.kill()

    def _keep_open(self) -> None:
        while not self._closed.is_set():
            with suppress(SoundError), SoundLink() as self._link:
                self._feed(self._link)
            worked, self.available = self.available, False
            self._closed.wait(CHECK_EVERY_S if worked else RETRY_S)

    def _feed(self, link: SoundLink) -> None:
        opened = link.play()
        self.latency_s, self.available = opened.latency_s, True
        while link.alive and not self._closed.is_set():
            with suppress(queue.Empty):
                asked_s, samples, rate = self._waiting.get(timeout=CHECK_EVERY_S)
                if len(samples) and time.perf_counter() - asked_s < STALE_S:
                    mono = samples.reshape(len(samples), -1).mean(axis=1, dtype=np.float32)
                    link.send(mono if rate == opened.rate else soxr.resample(mono, rate, opened.rate))
