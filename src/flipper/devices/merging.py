"""Several microphones, each at its own rate and with its own drift, as one stream on the computer's clock."""

import math
import threading
from collections import deque
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from flipper.devices.sample_clock import CATCH_UP_S, SETTLE_S, Piece
from flipper.devices.sound_process import BACKLOG_S
from flipper.events import AudioBlock, Gap, Samples

OVERDUE_S = CATCH_UP_S + SETTLE_S  # a microphone that has given nothing for this long has lost sound
LONGEST_BLOCK_S = 0.1
TAPS, PHASES = 32, 1024  # flat to 0.4 of the rate, and errors some 60 dB down


class Track:
    """One microphone's recent sound. One thread puts, and another samples."""

    def __init__(self) -> None:
        self.rate = 0  # 0 until it has had sound
        self._pieces: deque[Piece] = deque()
        self._lock = threading.Lock()

    def put(self, pieces: Sequence[Piece], rate: int) -> None:
        with self._lock:
            for piece in pieces:
                self.rate = rate
                self._pieces.append(piece)
                while self._pieces[0].end_s < piece.end_s - BACKLOG_S:
                    self._pieces.popleft()

    @property
    def end_s(self) -> float:
        """How far it can be sampled."""
        with self._lock:
            return self._pieces[-1].end_s - self._margin_s if self._pieces else 0.0

    @property
    def _margin_s(self) -> float:
        return (TAPS / 2 + 1) / self.rate

    def run_after(self, t: float) -> "Run | None":
        """The first unbroken stretch that reaches past `t`, cut at about one block. Earlier sound is forgotten."""
        margin_s = self._margin_s
        run: list[Piece] = []
        with self._lock:
            while self._pieces and self._pieces[0].end_s < t - 2 * margin_s:
                self._pieces.popleft()
            for piece in self._pieces:
                if run:
                    length_s = run[-1].end_s - margin_s - max(t, run[0].start_s + margin_s)
                    broken = piece.start_s != run[-1].end_s
                    if length_s > (0 if broken else LONGEST_BLOCK_S):
                        break
                    if broken:
                        run = []
                run.append(piece)
        found = Run(run, margin_s) if run else None
        return found if found and found.end_s > max(t, found.start_s) else None


class Run:
    """Unbroken sound, which can be sampled at any time from `start_s` to `end_s`."""

    def __init__(self, pieces: Sequence[Piece], margin_s: float) -> None:
        self._pieces = pieces
        self.start_s, self.end_s = pieces[0].start_s + margin_s, pieces[-1].end_s - margin_s

    def sample(self, times_s: NDArray[np.float64]) -> Samples:
        # soxr cannot be told where each sample lies, only a ratio, so devices would part by what that leaves over.
        knots_s = [self._pieces[0].start_s, *(piece.end_s for piece in self._pieces)]
        counts = np.cumsum([0, *(len(piece.samples) for piece in self._pieces)])
        whole, phase = np.divmod(np.rint(np.interp(times_s, knots_s, counts) * PHASES).astype(np.intp), PHASES)
        channels = np.concatenate([piece.samples for piece in self._pieces]).T.copy()
        firsts = (whole - (TAPS // 2 - 1)).clip(0, counts[-1] - TAPS)  # the margin is short just as a rate is corrected
        windows = np.lib.stride_tricks.sliding_window_view(channels, TAPS, axis=1)[:, firsts]
        sampled: Samples = np.einsum("cnt,nt->nc", windows, _kernels()[phase])
        return sampled


@cache
def _kernels() -> Samples:
    """Windowed sincs, shape (PHASES, TAPS): one for each place between two samples."""
    distances = np.arange(1 - TAPS // 2, TAPS // 2 + 1) - np.arange(PHASES)[:, None] / PHASES
    kernels = np.sinc(distances) * np.i0(7 * np.sqrt(1 - (2 * distances / TAPS) ** 2))
    return np.asarray(kernels / kernels.sum(axis=1, keepdims=True), np.float32)


class Merger:
    """Gives the tracks' channels side by side, at the highest of their rates, with no hole and no overlap.

    Where any one track has no sound there is a Gap: the missing microphone may be the winner's.
    """

    def __init__(self) -> None:
        self.heard_s: float | None = None  # all before this has been given out

    def pull(self, tracks: Sequence[Track], lost_until_s: float = 0.0) -> list[AudioBlock | Gap]:
        """All the sound that has come. What has not come by `lost_until_s` is given up as a Gap."""
        items: list[AudioBlock | Gap] = []
        rate = max((track.rate for track in tracks), default=0)
        while rate:
            t = self.heard_s or 0.0
            runs = [run for track in tracks if (run := track.run_after(t + 1 / rate))]
            if len(runs) < len(tracks):
                break
            start_s = max(t, *(run.start_s for run in runs))
            count = math.floor((min(run.end_s for run in runs) - start_s) * rate)
            items += self._skip_to(start_s)
            if count > 0:
                times_s = start_s + np.arange(count) / rate
                samples = np.concatenate([run.sample(times_s) for run in runs], axis=1)
                items.append(AudioBlock(start_s, np.ascontiguousarray(samples.clip(-1, 1)), rate))
                self.heard_s = items[-1].end_s
            elif start_s == t:
                break
        return items + (self._skip_to(lost_until_s) if self.heard_s is not None else [])

    def _skip_to(self, t: float) -> list[Gap]:
        if self.heard_s is not None and t <= self.heard_s:
            return []
        gaps = [] if self.heard_s is None else [Gap(self.heard_s, t)]
        self.heard_s = t
        return gaps
