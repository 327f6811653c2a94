"""The last few seconds of sound and picture, from which a Replay is cut."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from flipper.devices.shrinking import shrunk
from flipper.events import AudioBlock, Deed, Frame, Input
from flipper.table.replay import Replay, Still

KEEP_S = 4.0
KEPT_WIDTH = 854
MOST_PICTURE_BYTES = 48_000_000  # 39 frames of that width. Beyond that, older frames are thinned out
MOST_SOUND_BYTES = 16_000_000
BEFORE_S, AFTER_S, LONGEST_S = 0.5, 0.35, 2.0  # the replay, around the finishes
MOST_STILLS = 30  # each takes about 2 ms to make


class ReplayBuffer:
    def __init__(self) -> None:
        self._frames: list[Frame] = []
        self._sound: deque[AudioBlock] = deque()
        self._sound_bytes = 0

    def clear(self) -> None:
        self._frames.clear()
        self._sound.clear()
        self._sound_bytes = 0

    def copy(self) -> "ReplayBuffer":
        twin = ReplayBuffer()
        twin._frames, twin._sound, twin._sound_bytes = self._frames.copy(), self._sound.copy(), self._sound_bytes
        return twin

    def push(self, item: Input) -> None:
        if isinstance(item, AudioBlock):
            self._sound.append(item)
            self._sound_bytes += item.samples.nbytes
            while self._sound and (self._sound[0].end_s < item.end_s - KEEP_S or self._sound_bytes > MOST_SOUND_BYTES):
                self._sound_bytes -= self._sound.popleft().samples.nbytes
        elif isinstance(item, Frame) and item.camera == "players":
            self._frames = [frame for frame in self._frames if item.t - KEEP_S <= frame.t < item.t]
            self._frames.append(shrunk(item, KEPT_WIDTH))
            while len(self._frames) > 2 and sum(frame.pixels.nbytes for frame in self._frames) > MOST_PICTURE_BYTES:
                del self._frames[min(range(1, len(self._frames) - 1), key=self._loss)]

    def replay(self, finishes_s: Sequence[float], marks: Sequence[Deed], now_s: float, camera_lag_s: float) -> Replay:
        start_s = min(finishes_s, default=now_s - AFTER_S - BEFORE_S) - BEFORE_S
        end_s = min(max(finishes_s, default=now_s) + AFTER_S, start_s + LONGEST_S, now_s)
        frames = [frame for frame in self._frames if start_s <= frame.t - camera_lag_s <= end_s]
        kept = np.unique(np.linspace(0, len(frames) - 1, min(len(frames), MOST_STILLS)).round().astype(int))
        return Replay(
            start_s,
            end_s,
            tuple(Still.of(frames[index], camera_lag_s) for index in kept),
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

    def _loss(self, index: int) -> float:
        """The cost of dropping a frame: the gap that it leaves, weighted towards the last second."""
        frames = self._frames
        return (frames[index + 1].t - frames[index - 1].t) / max(1.0, frames[-1].t - frames[index].t) ** 3
