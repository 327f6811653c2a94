"""The last few seconds of sound, from which stretches are cut."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from flipper.events import AudioBlock

LEVEL_S = 0.025
SILENCE_DB = -120.0


class RecentSound:
    """It starts afresh at a break in the stream."""

    def __init__(self, kept_s: float = 7.0) -> None:
        self._kept_s = kept_s
        self._blocks: deque[AudioBlock] = deque()

    @property
    def start_s(self) -> float:
        return self._blocks[0].start_s if self._blocks else 0.0

    @property
    def end_s(self) -> float:
        return self._blocks[-1].end_s if self._blocks else 0.0

    def push(self, block: AudioBlock) -> None:
        if self._blocks and not block.follows(self._blocks[-1]):
            self._blocks.clear()
        self._blocks.append(block)
        while self._blocks[0].end_s < block.start_s - self._kept_s:
            self._blocks.popleft()

    def clip(self, start_s: float, end_s: float) -> AudioBlock | None:
        """As much of this stretch as is kept, or None if that is next to nothing."""
        blocks = [block for block in self._blocks if block.end_s > start_s and block.start_s < end_s]
        if not blocks:
            return None
        joined = AudioBlock(blocks[0].start_s, np.concatenate([block.samples for block in blocks]), blocks[0].rate)
        clip = cut(joined, start_s, end_s)
        return clip if clip.end_s - clip.start_s > LEVEL_S else None

    def calmest(self, length_s: float, start_s: float, end_s: float) -> AudioBlock | None:
        """The quietest part of a stretch, so that a giggle is not taken for the room's own noise."""
        clip = self.clip(start_s, end_s)
        if clip is None:
            return None
        power = 10 ** (levels_db(clip)[:, 1] / 10)
        count = max(1, min(len(power), round(length_s / LEVEL_S)))
        from_s = clip.start_s + LEVEL_S * int(np.convolve(power, np.ones(count), "valid").argmin())
        return cut(clip, from_s, from_s + length_s)


def cut(block: AudioBlock, start_s: float, end_s: float) -> AudioBlock:
    first, last = (max(0, round((t - block.start_s) * block.rate)) for t in (start_s, end_s))
    return AudioBlock(block.start_s + first / block.rate, block.samples[first:last].copy(), block.rate)


def levels_db(clip: AudioBlock, step_s: float = LEVEL_S) -> NDArray[np.float64]:
    """Shape (steps, 2): the loudest channel's level as it is, and with the treble raised, where rooms are quieter."""
    size = max(2, int(step_s * clip.rate))
    steps = clip.samples[: len(clip.samples) // size * size].reshape(-1, size, clip.samples.shape[1])
    power = np.stack([steps.var(axis=1), np.diff(steps, axis=1).var(axis=1)], axis=1).max(axis=2)
    return np.asarray(10 * np.log10(power.astype(np.float64) + 10 ** (SILENCE_DB / 10)))
