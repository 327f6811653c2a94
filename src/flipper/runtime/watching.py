"""Watching a recording as an activity."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from flipper.events import AudioBlock, Frame, Input, end_of
from flipper.recording.playback import Playback, ReplayView
from flipper.runtime.activity import Activity, Circumstances
from flipper.runtime.snapshot import RecordedSound

DELAY_S = 0.6  # the show runs this far behind the file, so that its sound can be played in long pieces


class Watching(Activity):
    """Holds what has been read until its time comes."""

    shows_sound = False

    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        self._frames: deque[Frame] = deque()
        self._blocks: deque[AudioBlock] = deque()
        self._frame: Frame | None = None
        self._shown_s = 0.0

    @property
    def view(self) -> ReplayView:
        return self._playback.view_at(self._shown_s)

    def preview(self, latest: Frame | None) -> Frame | None:
        return self._frame

    def push(self, item: Input, circumstances: Circumstances) -> Sequence[RecordedSound]:
        if isinstance(item, AudioBlock):
            self._blocks.append(item)
        elif isinstance(item, Frame) and item.camera == "players":
            self._frames.append(item)
        self._shown_s = max(self._shown_s, end_of(item) - DELAY_S)
        while self._frames and self._frames[0].t <= self._shown_s:
            self._frame = self._frames.popleft()
        if not self._blocks or self._blocks[0].start_s > end_of(item) - DELAY_S:
            return ()
        piece = [self._blocks.popleft()]
        while self._blocks and self._blocks[0].follows(piece[-1]):
            piece.append(self._blocks.popleft())
        samples = np.concatenate([block.samples for block in piece])
        return [RecordedSound(AudioBlock(piece[0].start_s, samples, piece[0].rate))]
