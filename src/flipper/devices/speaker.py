"""The dealer's speaker."""

import math
import queue
import threading
import time
from contextlib import suppress

from flipper.devices.mixer import Order, Play, SetGains, Stop
from flipper.devices.sound_link import ALSA_ROUTES, SoundError, SoundLink

RETRY_S = 10.0
CHECK_EVERY_S = 0.5
FOLLOW_EVERY_S = 5.0  # each look at the default starts a process, since PortAudio lists devices only once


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
        self._may_move_until_s = -math.inf
        threading.Thread(target=self._keep_open, name="flipper-speaker", daemon=True).start()

    def send(self, order: Order) -> None:
        if isinstance(order, SetGains):
            self._gains = order
        elif order.track == "music":
            self._music = order
        if self.available:
            self._waiting.put((order, time.perf_counter()))

    def follow_default(self) -> None:
        """While this is called again and again, the sound moves to a new default speaker, with a break of a second."""
        self._may_move_until_s = time.perf_counter() + CHECK_EVERY_S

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
        if link.default_speaker() not in ALSA_ROUTES:  # behind those, the sound server moves the stream
            threading.Thread(target=self._end_when_outdated, args=(link,), name="flipper-default", daemon=True).start()
        while link.alive and not self._closed.is_set():
            with suppress(queue.Empty):
                link.send(*self._waiting.get(timeout=CHECK_EVERY_S))

    def _end_when_outdated(self, link: SoundLink) -> None:
        """PortAudio stays with the device that it opened, also when a television is plugged in."""
        while not self._closed.wait(FOLLOW_EVERY_S) and link.alive:
            if self._may_move:
                with suppress(SoundError), SoundLink() as fresh:
                    if fresh.default_speaker() != link.default_speaker() and self._may_move:
                        link.kill()

    @property
    def _may_move(self) -> bool:
        return time.perf_counter() < self._may_move_until_s
