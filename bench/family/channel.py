"""A value over time, made of moves."""

import numpy as np

from bench.family.geometry import Array

SMOOTH = 0.0


class Channel:
    """A new move takes over from wherever the last has got to."""

    def __init__(self, value: Array) -> None:
        self._times_s, self._values, self._powers = [-1e3, -9.0], [value, value], [SMOOTH, SMOOTH]

    def go(self, start_s: float, end_s: float, value: Array, power: float = SMOOTH) -> None:
        """A smooth move starts and stops gently. With a `power` over 1 it speeds up, and arrives at full speed."""
        present = self.at(np.array([start_s]), recent=True)[0]
        kept = int(np.searchsorted(self._times_s, start_s))
        cut_power = self._powers[kept] if kept < len(self._powers) else SMOOTH
        self._times_s[kept:] = start_s, max(end_s, start_s + 0.01)
        self._values[kept:] = present, value
        self._powers[kept:] = cut_power, power

    def at(self, times_s: Array, recent: bool = False) -> Array:
        first = max(0, int(np.searchsorted(self._times_s, times_s[0])) - 1) if recent else 0
        keys_s = np.array([*self._times_s[first:], 1e6])
        values, powers = np.array([*self._values[first:], self._values[-1]]), np.array([*self._powers[first:], SMOOTH])
        after = np.searchsorted(keys_s, times_s).clip(1)
        part = ((times_s - keys_s[after - 1]) / (keys_s[after] - keys_s[after - 1])).clip(0, 1)
        eased = np.where(powers[after] == SMOOTH, part**2 * (3 - 2 * part), part ** powers[after])
        return values[after - 1] + eased[:, None] * (values[after] - values[after - 1])
