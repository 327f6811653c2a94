"""The dealer's speaker."""

import queue
import threading
import time
from contextlib import suppress

from flipper.devices.mixer import Order, Play, SetGains, Stop
from flipper.devices.sound_link import SoundError, SoundLink

RETRY_S = 10.0
CHECK_EVERY_S = 0.5


class Speaker:
    """Passes orders to a mixer on the system's default speaker. It never fails and never blocks.

    A speaker that opens later takes up the gains and the music. Other sounds have missed their moment.
    """

    def __init__(self) -> None:
        self.available = False
        self._waiting: queue.SimpleQueue[tuple[Order, float]] = queue.SimpleQueue()
        self._gains = SetGains({})
        self._music: Play | Stop = Stop("music")
        self._closed = threading.Event()
        self._link: SoundLink | None = None
        threading.Thread(target=self._keep_open, name="flipper-speaker", daemon=True).start()

    def send(self, order: Order) -> None:
        if isinstance(order, SetGains):
            self._gains = order
        elif order.track == "music":
            self._music = order
        if self.available:
            self._waiting.put((order, time.perf_counter()))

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
        link.play()
        self._waiting, self.available = queue.SimpleQueue(), True
        for order in (self._gains, self._music):
            link.send(order, time.perf_counter())
        while link.alive and not self._closed.is_set():
            with suppress(queue.Empty):
                link.send(*self._waiting.get(timeout=CHECK_EVERY_S))
