"""Undoes what it can of a device's doing, before anything listens, and says where a deed may be lost even so."""

from dataclasses import dataclass, field

import numpy as np

from flipper.events import ACTIONS, AudioBlock, Masked
from flipper.flaws import Flaw
from flipper.hearing.inlet import finite
from flipper.hearing.measurements import GainHabits
from flipper.hearing.mending.ceiling import CLIPPED
from flipper.hearing.mending.habits import HabitWatcher
from flipper.hearing.mending.leveller import Leveller
from flipper.hearing.spectra import STEP_S

_BOOM_S, _THUMP_S = 0.002, 0.3
_BURIED_SHARE = 0.25  # of samples at full scale, at which nothing else can be heard
_LEAST_CHANCE = 0.08
_THUMPS_FOR_A_FLAW = 3


@dataclass
class Mended:
    blocks: list[AudioBlock] = field(default_factory=list)  # whole steps, counted from the start of their stream
    masked: list[Masked] = field(default_factory=list)


class Mender:
    """Streaming and causal. It works in the ear's own steps, and so holds nothing up."""

    def __init__(self, known: GainHabits) -> None:
        self.habits = HabitWatcher(known)
        self._pending: AudioBlock | None = None  # less than a step
        self._levellers: dict[tuple[int, int], Leveller] = {}
        self._thumps, self._thump_s = 0, -np.inf

    @property
    def flaws(self) -> set[Flaw]:
        thumps = self._thumps >= _THUMPS_FOR_A_FLAW and Flaw.PUMPING not in self.habits.flaws  # which clips any slap
        return self.habits.flaws | ({Flaw.THUMPS} if thumps else set())

    def push(self, block: AudioBlock) -> Mended:
        follows = self._pending is not None and block.follows(self._pending)
        mended = Mended([] if follows else self.finish())
        samples, rate, length = finite(block.samples), block.rate, round(block.rate * STEP_S)
        if self._pending is not None:
            samples = np.concatenate([self._pending.samples, samples])
        start_s, whole = block.end_s - len(samples) / rate, len(samples) // length * length
        self._pending = AudioBlock(start_s + whole / rate, samples[whole:], rate)
        if (shape := (rate, samples.shape[1])) not in self._levellers:
            self._levellers = {shape: Leveller(rate, length, self.habits)}
        for first in range(0, whole, length):
            self._mend(AudioBlock(start_s + first / rate, samples[first : first + length], rate), mended)
        return mended

    def finish(self) -> list[AudioBlock]:
        """The last part of a step, as it came."""
        pending, self._pending = self._pending, None
        return [pending] if pending is not None and len(pending.samples) else []

    def _mend(self, step: AudioBlock, mended: Mended) -> None:
        (leveller,) = self._levellers.values()
        samples, miss_chance = leveller.push(step.end_s, step.samples)
        mended.blocks.append(AudioBlock(step.start_s, samples, step.rate))
        if clipped := np.count_nonzero(np.abs(step.samples) > CLIPPED):
            miss_chance = max(miss_chance, clipped / step.samples.size / _BURIED_SHARE)
            if step.start_s > self._thump_s + _THUMP_S and self.habits.found.cut_floor_db is None and _booms(step):
                self._thump_s, self._thumps = step.start_s, self._thumps + 1
        if miss_chance > _LEAST_CHANCE:
            chances = dict.fromkeys(ACTIONS, min(miss_chance, 0.95))
            mended.masked.append(Masked(step.start_s, step.end_s, chances, by_device=True))


def _booms(step: AudioBlock) -> bool:
    """Only bass stays clipped on one side for so long."""
    span = round(_BOOM_S * step.rate)
    sums = np.cumsum(np.sign(step.samples) * (np.abs(step.samples) > CLIPPED), axis=0)
    return bool(np.abs(sums[span:] - sums[:-span]).max() == span)
