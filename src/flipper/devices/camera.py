"""One live camera, drained on its own thread."""

import os
import threading
import time
from collections import deque
from collections.abc import Iterator
from typing import Literal

import numpy as np

from flipper.devices import camera_backends as backends
from flipper.devices.choosing import DeviceChoice, permission_words
from flipper.devices.connection import GIVE_UP_S, RETRY_S, STALL_S, Attempt, Clock, Connection
from flipper.devices.stamps import CaptureTimes
from flipper.devices.status import DeviceStatus, State
from flipper.errors import FlipperError
from flipper.events import Frame, Pixels

MOST_WAITING = 8  # frames of 3 MB. A consumer that falls further behind gets fewer, and would skip the rest anyway
RATE_OVER_FRAMES, FEWEST_FRAMES_TO_JUDGE = 60, 20
SLOW_DECODING_S = 0.035  # of processor time for one frame: at this, the computer sets the rate
LONGEST_STEP_S = 0.25  # a longer wait between frames says nothing of what the camera showed meanwhile
SLOW_FRAMES_PER_S = 20.0  # a dim room halves 30 to 15
BLACK_LEVEL, LEAST_LIT_SHARE = 24, 0.005  # video's black is 16, and a covered sensor adds a little noise
BLACK_AFTER_S = 1.0
SAMPLE_EVERY_PX = 16
ANSWER_S = 120.0  # for macOS's question, which over a remote login may never be shown


class Camera(Connection):
    def __init__(
        self, choice: DeviceChoice, clock: Clock, role: Literal["players", "table"], other: "Camera | None"
    ) -> None:
        self.kind = "camera" if role == "players" else "table camera"
        super().__init__(choice, clock)
        self.latest: Frame | None = None
        # A profile can name a device, but never send Flipper to a file or a host.
        self.address = choice.text if not choice.or_default and backends.is_address(choice.text) else ""
        self._gives_up = not backends.is_fifo(self.address)  # a second reader would split the stream
        self._role = role
        self._left_to_other = other._choice if other and not other._choice.or_default else None
        self._times = CaptureTimes()
        self._recent_s: deque[float] = deque(maxlen=RATE_OVER_FRAMES)
        self._black_s = 0.0
        self._awaits_answer = False
        self._slow_rate = 0.0  # frames a second while they are too few, and else 0
        self._waiting: list[Frame] = []
        self._lock = threading.Lock()

    def take(self) -> list[Frame]:
        """The frames since the last call."""
        with self._lock:
            frames, self._waiting = self._waiting, []
        return frames

    def _status_while_delivering(self) -> DeviceStatus:
        with self._lock:
            rate = _frames_per_s(list(self._recent_s))
        state: State = "fine"
        words = ""
        if self._black_s > BLACK_AFTER_S:
            state = "black"
            words = f"The {self.kind} shows only black. Uncover it, turn on a light, or close programs that use it."
        elif self._slow_rate and self._role == "players":
            state = "poor"
            words = (
                f"The camera gives only {self._slow_rate:.0f} pictures a second, so more races will be close."
                " Add more light."
            )
        return DeviceStatus(state, self.name, words, rate)

    def _will_not_open(self) -> str:
        if self.address:
            return f"No picture comes from {self.name}. Check the address, and that something is sending."
        return f"The {self.kind} will not open. Close other programs that use it, and {permission_words('camera')}."

    def _while_opening(self) -> str:
        if self._awaits_answer:
            return "The Mac is asking about the camera. Choose Allow."
        return super()._while_opening()

    def _await_answer(self, attempt: Attempt) -> None:
        usual_s, attempt.patience_s = attempt.patience_s, ANSWER_S
        while backends.permission_is_unanswered() and not attempt.over.is_set():
            self._awaits_answer = True
            attempt.over.wait(RETRY_S)
        self._awaits_answer, attempt.patience_s = False, usual_s

    def _capture(self, attempt: Attempt) -> None:
        if not self.address:
            self._await_answer(attempt)
        unchanged_s = 0.0
        last_s, last_work_s = self._clock.now_s(), time.thread_time()
        for stamp_s, pixels in self._shots():
            now_s, work_s = self._clock.now_s(), time.thread_time()
            if attempt.over.is_set():
                return
            if work_s - last_work_s > SLOW_DECODING_S:
                self._clock.note_busy()
            step_s = min(now_s - last_s, LONGEST_STEP_S)
            last_s, last_work_s = now_s, work_s
            # A real sensor never gives one picture twice. Drivers repeat one to pad the rate, or when unplugged.
            repeated = not self.address and self.latest is not None and _same(pixels, self.latest.pixels)
            black = _is_black(pixels)
            self._black_s = self._black_s + step_s if black else 0.0
            unchanged_s = unchanged_s + step_s if repeated else 0.0
            if not repeated:
                self._queue(Frame(self._times.time_of(now_s, stamp_s), pixels, self._role))
                self._judge_rate()
            if black or not repeated:
                self._delivered(attempt)
            if unchanged_s > 2 * GIVE_UP_S:  # a camera that was busy stays black until it is opened again
                return

    def _judge_rate(self) -> None:
        """Few frames are the camera's fault only if the computer had time to fetch more."""
        recent_s = list(self._recent_s)
        unhurried_s = [t for t in recent_s if t > self._clock.last_busy_s]
        if len(unhurried_s) >= FEWEST_FRAMES_TO_JUDGE:
            rate = _frames_per_s(unhurried_s)
            self._slow_rate = rate if rate < SLOW_FRAMES_PER_S else 0.0
        elif len(recent_s) >= FEWEST_FRAMES_TO_JUDGE and _frames_per_s(recent_s) >= SLOW_FRAMES_PER_S:
            self._slow_rate = 0.0

    def _shots(self) -> Iterator[backends.Shot]:
        if self.address:
            self.name = backends.without_password(self.address)
            yield from (backends.file_shots if os.path.isfile(self.address) else backends.stream_shots)(self.address)
            return
        cameras = backends.list_cameras()
        taken = self._left_to_other.candidates(cameras)[:1] if self._left_to_other else []
        candidates = self._choice.candidates(cameras, [device.name for device in taken])
        if not candidates:
            raise FlipperError(f"No {self.kind} was found. Plug one in, or {permission_words('camera')}.")
        self.name = candidates[0].name
        yield from backends.camera_shots(candidates[0])

    def _queue(self, frame: Frame) -> None:
        with self._lock:
            if self._recent_s and frame.t - self._recent_s[-1] > STALL_S / 3:
                self._recent_s.clear()
            self._recent_s.append(frame.t)
            self.latest = frame
            waiting = self._waiting
            waiting.append(frame)
            if len(waiting) > MOST_WAITING:  # thins them evenly, for a long hole could hide a whole clap
                del waiting[min(range(1, MOST_WAITING), key=lambda at: waiting[at + 1].t - waiting[at - 1].t)]


def _frames_per_s(times_s: list[float]) -> float:
    return (len(times_s) - 1) / (times_s[-1] - times_s[0]) if len(times_s) > 1 else 0.0


def _is_black(pixels: Pixels) -> bool:
    return bool((pixels[::SAMPLE_EVERY_PX, ::SAMPLE_EVERY_PX] > BLACK_LEVEL).mean() < LEAST_LIT_SHARE)


def _same(one: Pixels, other: Pixels) -> bool:
    sparse = np.s_[::SAMPLE_EVERY_PX, ::SAMPLE_EVERY_PX]
    return np.array_equal(one[sparse], other[sparse]) and np.array_equal(one, other)
