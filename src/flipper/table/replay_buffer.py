"""The last few seconds of sound and picture, from which a Replay is cut."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from flipper.devices.shrinking import shrunk
from flipper.events import AudioBlock, Deed, Frame, Input
from flipper.table.replay import Replay, Still

KEEP_S = 4.0
KEPT_WIDTH = 854
LEAST_STEP_S = 0.024  # between kept frames, each of which takes a millisecond or two to compress
MOST_UNCOMPRESSED = 2
MOST_SOUND_BYTES = 16_000_000
BEFORE_S, AFTER_S, LONGEST_S = 0.5, 0.35, 2.0  # the replay, around the finishes

_compressor = ThreadPoolExecutor(1, "flipper-stills")  # so that no verdict waits for it


class ReplayBuffer:
    def __init__(self) -> None:
        self._stills: list[tuple[float, Future[Still]]] = []
        self._sound: deque[AudioBlock] = deque()
        self._sound_bytes = 0

    def clear(self) -> None:
        self._stills.clear()
        self._sound.clear()
        self._sound_bytes = 0

    def copy(self) -> "ReplayBuffer":
        twin = ReplayBuffer()
        twin._stills, twin._sound, twin._sound_bytes = self._stills.copy(), self._sound.copy(), self._sound_bytes
        return twin

    def push(self, item: Input) -> None:
        if isinstance(item, AudioBlock):
            self._sound.append(item)
            self._sound_bytes += item.samples.nbytes
            while self._sound and (self._sound[0].end_s < item.end_s - KEEP_S or self._sound_bytes > MOST_SOUND_BYTES):
                self._sound_bytes -= self._sound.popleft().samples.nbytes
        elif isinstance(item, Frame) and item.camera == "players":
            self._stills = stills = [(t, still) for t, still in self._stills if item.t - KEEP_S <= t < item.t]
            if not stills or item.t - stills[-1][0] >= LEAST_STEP_S:
                if len(stills) >= MOST_UNCOMPRESSED:
                    stills[-MOST_UNCOMPRESSED][1].result()
                stills.append((item.t, _compressor.submit(_still_of, Frame(item.t, item.pixels))))

    def replay(self, finishes_s: Sequence[float], marks: Sequence[Deed], now_s: float, camera_lag_s: float) -> Replay:
        start_s = min(finishes_s, default=now_s - AFTER_S - BEFORE_S) - BEFORE_S
        end_s = min(max(finishes_s, default=now_s) + AFTER_S, start_s + LONGEST_S, now_s)
        stills = ((t - camera_lag_s, still) for t, still in self._stills)
        return Replay(
            start_s,
            end_s,
            tuple(replace(still.result(), t=t) for t, still in stills if start_s <= t <= end_s),
            self._mixed(start_s, end_s),
            tuple(sorted((deed for deed in marks if start_s <= deed.t <= end_s), key=lambda deed: deed.t)),
        )

    def _mixed(self, start_s: float, end_s: float) -> AudioBlock | None:
        blocks = [block for block in self._sound if block.end_s > start_s and block.start_s < end_s]
        if not blocks or end_s <= start_s:
            return None
        rate = blocks[-1].rate
        mono = np.zeros((round((end_s - start_s) * rate), 1), np.float32)
        for block in (block for block in blocks if block.rate == rate):
            first = round((block.start_s - start_s) * rate)
            part = block.samples[max(0, -first) : max(0, len(mono) - first)]
            mono[max(0, first) :][: len(part), 0] = part.mean(axis=1)
        return AudioBlock(start_s, mono, rate)


def _still_of(frame: Frame) -> Still:
    return Still.of(shrunk(frame, KEPT_WIDTH))
