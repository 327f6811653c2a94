"""Follows one unbroken stream of sound, from samples to timed and measured onsets."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from flipper.events import AudioBlock, Samples
from flipper.hearing import peaks
from flipper.hearing.calibrator import Calibrator
from flipper.hearing.inlet import Inlet, finite
from flipper.hearing.known_timbres import KnownTimbres
from flipper.hearing.onset_finder import Heard, OnsetFinder
from flipper.hearing.peaks import LAST_LOOK, OnsetGroup
from flipper.hearing.spectra import RATE_HZ, STEP, STEP_S

_LAG_STEPS = 8  # by when an onset has surely come out
_LULL_STEPS = 12  # heard at once in a lull, which costs a fifth as much as one by one
_STIR = (2.2, 3.0)  # times the quietest recent step's energy: in the treble, and in the bass
_DYING = 0.6  # of the last step's energy, as in the echoes of any living room
_STEADY_STEPS = 7
_MUTED_DB, _ROOM_DB = -110, -62  # anything this faint that breaks digital silence is the room, being unmuted
_FADE_DB_PER_S = 150  # as in a living room
_ABRUPT = 30.0  # a rise in power within the first step


@dataclass(frozen=True, eq=False)
class Stretch:
    """What one or more steps of sound brought."""

    raw: AudioBlock  # as the device gave it
    clean: AudioBlock  # the live channels, lined up, at 16 kHz
    power: Samples  # shape (frames, bands)
    noise_db: float
    heard: list[Heard]  # these began at least `Stream.lag_s` earlier, or nearly
    settled_s: dict[OnsetGroup, float]  # what began before this has come out, or was too faint to be noticed in time


class _Lull:
    """Tells cheaply when no onset can be due, because all is steady or dying away."""

    def __init__(self, rate: int, hold_steps: int) -> None:
        self._thinning, self._hold_steps = max(rate // 8000, 1), hold_steps
        self._energies: tuple[deque[float], ...] = (deque(maxlen=75), deque(maxlen=75))
        self._calm_steps = 0

    def goes_on(self, raw: Samples) -> bool:
        thinned = raw[:: self._thinning]
        self._calm_steps += 1
        for energies, lag, stir in zip(self._energies, (1, 10), _STIR, strict=True):
            changes = (thinned[lag:] - thinned[:-lag]).ravel()
            energy = float(changes @ changes)
            if energies and energy > stir * min(energies) and energy > _DYING * energies[-1]:
                self._calm_steps = 0
            energies.append(energy)
        return self._calm_steps > self._hold_steps

    def was_unmuted(self) -> bool:
        """True once, when steady noise has followed digital silence."""
        treble = self._energies[0]
        if 0 not in treble or len(treble) <= _STEADY_STEPS:
            return False
        latest = list(treble)[-_STEADY_STEPS:]
        if max(latest) >= _STIR[0] * min(latest):
            return False
        for energies in self._energies:
            while len(energies) > _STEADY_STEPS:
                energies.popleft()
        return True


def more_like(quiet: Samples, length: int) -> Samples:
    """Noise of the same colour and level."""
    window = np.hanning(quiet.shape[1])
    white = np.random.default_rng(0).standard_normal((len(quiet), length))
    colour = np.fft.rfft(quiet * window / np.linalg.norm(window), length)
    return np.asarray(np.fft.irfft(np.fft.rfft(white) * colour), dtype=np.float32)


class Stream:
    def __init__(
        self, first: AudioBlock, known: KnownTimbres, delays_s: Sequence[float] = (), *, promptly: bool = True
    ) -> None:
        """`promptly`, each onset comes out as soon as it is plain. Otherwise it is cheaper, and surer."""
        self._rate, self._promptly = first.rate, promptly
        self._inlet = Inlet(first.rate, first.samples.shape[1], delays_s)
        self._finder = OnsetFinder(Calibrator(known), 0 if promptly else LAST_LOOK)
        self._lag_steps = _LAG_STEPS + round(self._inlet.lag_s / STEP_S)
        self._lull = _Lull(first.rate, self._lag_steps)
        self._start_s = first.start_s
        self._steps = 0
        self._pending = first.samples[:0]  # less than a step
        self._latest = np.zeros((self._inlet.step_length // 4, first.samples.shape[1]), np.float32)
        self._waiting: list[Samples] = []  # the steps of a lull
        self.lag_s = self._inlet.lag_s + peaks.SOONEST_S
        self.lull_steps = _LULL_STEPS  # 1 for a listener that needs every step at once

    @property
    def stepped_s(self) -> float:
        """The end of the last whole step."""
        return self._start_s + self._steps * self._inlet.step_length / self._rate

    @property
    def end_s(self) -> float:
        return self.stepped_s + len(self._pending) / self._rate

    def continues(self, block: AudioBlock) -> bool:
        return block.follows(AudioBlock(self.stepped_s, self._pending, self._rate))

    def settled_s(self, group: OnsetGroup) -> float:
        if self._waiting:  # nothing is in doubt during a lull
            return self.stepped_s - self.lag_s
        return self._origin_s + self._finder.peaks.settled_s(group)

    @property
    def _origin_s(self) -> float:
        """What the finder's times are from, when no step is waiting."""
        return self.stepped_s - self._inlet.lag_s - self._finder.end_s

    def push(self, block: AudioBlock) -> list[Stretch]:
        """Works in whole steps, so that the size of the blocks changes nothing."""
        if abs(slip_s := block.start_s - self.end_s) > 1 / self._rate:
            self._start_s += slip_s
        samples, kept = finite(block.samples), len(self._latest)
        pending = np.concatenate([self._pending, samples], dtype=np.float32)
        self._latest = np.concatenate([self._latest, samples[-kept:]], dtype=np.float32)[-kept:]
        length, stretches = self._inlet.step_length, []
        while len(pending) >= length:
            step, pending = pending[:length], pending[length:]
            self._waiting.append(step)
            self._steps += 1
            stirred = self._promptly and (not self._lull.goes_on(step) or self._finder.peaks.in_doubt)
            if stirred or len(self._waiting) >= self.lull_steps or self._steps == 1:
                stretches.append(self._hear())
        self._pending = pending
        return stretches

    def finish(self) -> list[Stretch]:
        """Runs on until all that began before the end has come out. The last sound fades, as no room stops dead."""
        end_s, length, offsets = self.end_s, self._lag_steps * self._inlet.step_length, self._inlet.offsets
        fade = 10 ** (-_FADE_DB_PER_S / 20 * np.arange(length, dtype=np.float32) / self._rate)
        tail = offsets + fade * more_like(self._latest.T - offsets, length)
        stretches = self.push(AudioBlock(end_s, tail.T, self._rate))
        stretches += [self._hear()] if self._waiting else []
        return [replace(s, heard=[heard for heard in s.heard if heard.onset.t < end_s]) for s in stretches]

    def _hear(self) -> Stretch:
        raw, self._waiting = np.concatenate(self._waiting), []
        if self._lull.was_unmuted():
            self._finder.spectra.forget_floor()
        samples = self._inlet.resample(raw)
        samples = samples[self._inlet.live(samples)]
        if not self._finder.end_s and samples.var() > _ABRUPT * samples[:, : STEP // 4].var():
            # A file that opens on a clap has no quiet to measure it against, so it is given some.
            self._finder.push(more_like(samples[:, : STEP // 4], _LAG_STEPS * STEP))
        heard, noise_db = self._finder.push(samples)
        heard = [replace(one, onset=replace(one.onset, t=self._origin_s + one.onset.t)) for one in heard]
        heard = [one for one in heard if noise_db > _MUTED_DB or one.timbre.added_db > _ROOM_DB]
        heard = [one for one in heard if one.onset.t >= self._start_s - self._inlet.lag_s]
        block = AudioBlock(self.stepped_s - len(raw) / self._rate, raw, self._rate)
        clean = AudioBlock(block.start_s - self._inlet.lag_s, samples.T, RATE_HZ)
        settled_s = {group: self.settled_s(group) for group in peaks.ONSET_GROUPS}
        return Stretch(block, clean, self._finder.spectra.power, noise_db, heard, settled_s)
