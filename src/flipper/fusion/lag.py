"""The camera's lag behind the microphone: a chance for every lag, and for every pace at which it may be creeping.

Overlapping deeds pair up with their pictures in many ways, but only the true lag fits them all.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from flipper.flaws import Flaw
from flipper.fusion.clues import Floats, timing_density

_STEP_S = 0.003
LAGS_S = -1.25 + _STEP_S * np.arange(1024)  # from a microphone on Bluetooth to a phone's camera on Wi-Fi
HARMLESS_S, HARMLESS_CHANGE_S = (-0.25, 0.45), 0.15  # nobody is told of these

# Assumptions. Most webcams are 30 to 150 ms late, and stay so. Other lags creep, and now and then jump.
USUAL_LAG_S, UNMEASURED_SIGMA_S, MEASURED_SIGMA_S = 0.09, 0.06, 0.008
CHANGED_CHANCE = 0.06  # that the lag is no longer the measured one, or is not a usual one
JUMPS_PER_S = 0.002
SMALL_JUMPS, SMALL_JUMP_S = 0.6, 0.2  # this share of jumps is about so long. The others may land anywhere
LONGEST_LULL_S = 20.0  # a lag that lasted through this much quiet is as likely to last through more
_CREEPS = np.append(0.0, np.outer([1, -1], [1.5, 3, 4.5, 6, 8, 10, 13, 17])) / 1000  # seconds a second
_WANDERS = np.where(_CREEPS, 0.003, 0.0012)  # seconds in the square root of a second
_USUAL_CREEPS = np.where(_CREEPS, 0.08 / (len(_CREEPS) - 1), 0.92)
_NEXT_CREEPS = np.where(_CREEPS, 0.7 / (len(_CREEPS) - 1), 0.3)
_CHANGES_PER_S = np.where(_CREEPS, 0.012, 0.002)
_TURNS_PER_S = 2 * np.pi * np.fft.rfftfreq(len(LAGS_S), _STEP_S)


@dataclass(frozen=True, eq=False)
class LagChances:
    by_creep: Floats  # shape (creeps, lags)

    @classmethod
    def at_first(cls, measured_s: float | None) -> "LagChances":
        if measured_s is None:
            density = timing_density(LAGS_S - USUAL_LAG_S, UNMEASURED_SIGMA_S)
        else:
            density = timing_density(LAGS_S - np.clip(measured_s, LAGS_S[0], LAGS_S[-1]), MEASURED_SIGMA_S)
        return cls.of(density)._changed(_jumps(CHANGED_CHANCE))

    @classmethod
    def of(cls, weights: Floats) -> "LagChances":
        return cls(np.outer(_USUAL_CREEPS, weights / weights.sum()))

    @property
    def by_lag(self) -> Floats:
        return np.asarray(self.by_creep.sum(axis=0))

    def given(self, fit: Floats) -> "LagChances":
        """`fit` is how likely some evidence is at each lag."""
        weights = self.by_creep * fit
        return LagChances(weights / weights.sum())

    def after(self, seconds: float) -> "LagChances":
        seconds = min(seconds, LONGEST_LULL_S)
        changing = self.by_creep * _CHANGES_PER_S[:, None] * seconds
        paced = LagChances(self.by_creep - changing + np.outer(_NEXT_CREEPS, changing.sum(axis=0)))
        moves = 1j * np.outer(_CREEPS, _TURNS_PER_S) + np.outer(_WANDERS, _TURNS_PER_S) ** 2 / 2
        return paced._changed(np.exp(-seconds * moves) * _jumps(JUMPS_PER_S * seconds))

    def perhaps_later(self, by_s: float, chance: float) -> "LagChances":
        return LagChances((1 - chance) * self.by_creep + chance * np.roll(self.by_creep, round(by_s / _STEP_S), axis=1))

    def _changed(self, spectrum: Floats) -> "LagChances":
        """Convolved with a change of the lag, which is given by its Fourier transform."""
        return LagChances(np.abs(np.fft.irfft(np.fft.rfft(self.by_creep) * spectrum)))


def _jumps(chance: float) -> Floats:
    small, anywhere = 1 / (1 + (SMALL_JUMP_S * _TURNS_PER_S) ** 2), _TURNS_PER_S == 0
    return np.asarray(1 - chance + chance * (SMALL_JUMPS * small + (1 - SMALL_JUMPS) * anywhere))


def flaws_of(lags_s: Sequence[float]) -> set[Flaw]:
    """By the lags that there have been."""
    signs = {
        Flaw.LATE_MICROPHONE: min(lags_s) < HARMLESS_S[0],
        Flaw.LATE_CAMERA: max(lags_s) > HARMLESS_S[1],
        Flaw.CHANGING_LAG: max(lags_s) - min(lags_s) > HARMLESS_CHANGE_S,
    }
    return {flaw for flaw, shows in signs.items() if shows}


def quantiles_s(by_lag: Floats, shares: Sequence[float]) -> list[float]:
    sums = np.cumsum(by_lag)
    return [*map(float, np.interp(np.multiply(shares, sums[-1]), sums, LAGS_S + _STEP_S / 2))]


def through_time(first: LagChances, times_s: Sequence[float], fits: Sequence[Floats]) -> list[Floats]:
    """The chance of each lag at each of these times, in rising order, by the fits both before and after it."""

    def foreseen(chances: LagChances, steps: Iterable[tuple[float, Floats]]) -> Iterable[Floats]:
        last_s = None
        for t, fit in steps:
            chances = chances if last_s is None else chances.after(abs(t - last_s))
            yield chances.by_lag
            chances, last_s = chances.given(fit), t

    steps = list(zip(times_s, fits, strict=True))
    backwards = list(foreseen(LagChances.of(np.ones(len(LAGS_S))), steps[::-1]))[::-1]
    joined = (a * fit * b for a, fit, b in zip(foreseen(first, steps), fits, backwards, strict=True))
    return [weights / weights.sum() for weights in joined]
