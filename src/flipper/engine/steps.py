"""Cuts the inputs into fixed steps of media time, so that block sizes and the pace of feeding change nothing."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from flipper.events import SLIP_S, STEP_S, AudioBlock, Effort, Frame, Gap, Input, Press, Tick, start_of

# How long a step waits for a stream that has fallen behind the clock, or behind the other stream.
BEHIND_CLOCK_S = 0.5
BEHIND_STREAM_S = 1.5
LOST_AFTER_S = 0.08  # of steps with no sound
ROUNDING_S = 1e-6
# A live camera's next frame is not waited for by a step that ends before it can come: this share of its quickest pace.
SOONEST_FRAME_SHARE, RECENT_FRAMES, SLOWEST_FRAME_S = 0.85, 8, 0.07


@dataclass
class Step:
    """Everything from before `end_s` that no earlier step had."""

    end_s: float
    blocks: list[AudioBlock] = field(default_factory=list)
    frames: list[tuple[Frame, Effort]] = field(default_factory=list)
    notes: list[Gap | Press] = field(default_factory=list)


class Stepper:
    def __init__(self, *, sound: bool, picture: bool) -> None:
        self._sound, self._picture = sound, picture
        self._effort = Effort.FULL
        self._blocks: deque[AudioBlock] = deque()
        self._frames: deque[tuple[Frame, Effort]] = deque()
        self._frame_gaps_s: deque[float] = deque(maxlen=RECENT_FRAMES)
        self._notes: list[Gap | Press] = []
        self._in_step = False
        self._number: int | None = None  # of the next step
        self._sound_s = self._picture_s = self._clock_s = self._given_s = -math.inf

    @property
    def waiting_frames(self) -> Iterable[tuple[Frame, Effort]]:
        return self._frames

    def use(self, *, sound: bool, picture: bool, effort: Effort) -> None:
        """A stream that is not used is dropped, and its absence is no gap. Each frame keeps its own effort."""
        self._effort = effort
        if sound != self._sound:
            self._blocks.clear()
            self._notes = [note for note in self._notes if isinstance(note, Press)]
        if picture != self._picture:
            self._frames.clear()
        self._sound, self._picture = sound, picture

    def push(self, item: Input) -> Iterator[Step]:
        start_s = start_of(item)
        if self._number is None:
            self._number, self._given_s = math.floor(start_s / STEP_S + ROUNDING_S) + 1, start_s
        # A key can overtake a backlog of sound, so it moves the clock only where there is no stream.
        if isinstance(item, Tick) or (isinstance(item, Press) and not (self._sound or self._picture)):
            self._clock_s = max(self._clock_s, item.t)
        if isinstance(item, Press) or (isinstance(item, Gap) and self._sound):
            self._notes.append(item)
        elif isinstance(item, AudioBlock) and self._sound and len(item.samples):
            self._blocks.append(item)
            self._sound_s = item.end_s
        elif isinstance(item, Frame) and self._picture and item.camera == "players":
            self._frames.append((item, self._effort))
            self._frame_gaps_s.append(min(item.t - self._picture_s, SLOWEST_FRAME_S))
            self._picture_s = item.t
        while self._ready(self._number * STEP_S - ROUNDING_S):
            self._number += 1
            yield self._step(round((self._number - 1) * STEP_S, 6))

    def finish(self) -> Iterator[Step]:
        presses_s = [note.t + 2 * ROUNDING_S for note in self._notes if isinstance(note, Press)]
        end_s = max(self._sound_s, self._picture_s + 2 * ROUNDING_S, self._clock_s, *presses_s)
        while self._number is not None and (self._number - 1) * STEP_S < end_s - ROUNDING_S:
            self._number += 1
            yield self._step(min(round((self._number - 1) * STEP_S, 6), end_s))

    def _ready(self, end_s: float) -> bool:
        picture = self._picture and not (self._sound and self._effort == Effort.NO_SIGHT)
        next_frame_s = self._picture_s + SOONEST_FRAME_SHARE * min(self._frame_gaps_s, default=0.0)
        picture_s = max(self._picture_s, min(next_frame_s, self._clock_s))  # only a live source has a clock
        reached_s = [t for awaited, t in ((self._sound, self._sound_s), (picture, picture_s)) if awaited]
        if not reached_s:
            return self._clock_s >= end_s
        return max(min(reached_s), max(reached_s) - BEHIND_STREAM_S, self._clock_s - BEHIND_CLOCK_S) >= end_s

    def _step(self, end_s: float) -> Step:
        step = Step(end_s)
        while self._blocks and (count := round((end_s - self._blocks[0].start_s) * self._blocks[0].rate)) > 0:
            block = self._blocks.popleft()
            if count < len(block.samples):
                rest = AudioBlock(block.start_s + count / block.rate, block.samples[count:], block.rate)
                self._blocks.appendleft(rest)
                block = AudioBlock(block.start_s, block.samples[:count], block.rate)
            # The ear counts its own steps from its first sample. Out of step with these, its news would wait.
            self._in_step = self._in_step and block.start_s - self._given_s <= SLIP_S
            self._in_step |= abs(block.start_s - (end_s - STEP_S)) <= 1 / block.rate
            step.blocks += [block] * self._in_step
            self._given_s = block.end_s
        if not self._sound:
            self._given_s = end_s
        elif end_s - self._given_s > LOST_AFTER_S:
            step.notes.append(Gap(max(self._given_s, end_s - LOST_AFTER_S - STEP_S), end_s))
        while self._frames and self._frames[0][0].t < end_s - ROUNDING_S:
            step.frames.append(self._frames.popleft())
        step.notes += [note for note in self._notes if isinstance(note, Gap) or note.t < end_s - ROUNDING_S]
        self._notes = [note for note in self._notes if isinstance(note, Press) and note.t >= end_s - ROUNDING_S]
        return step
