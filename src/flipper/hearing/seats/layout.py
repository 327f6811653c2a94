"""Works out which cues of place a table has, and matches a sound's cells against each seat."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from flipper.events import SLAP
from flipper.hearing.measurements import Floats, Places
from flipper.hearing.seats.cells import Cells, power_of
from flipper.hearing.seats.excerpt import decibels
from flipper.hearing.seats.places import OCTAVES_HZ
from flipper.hearing.seats.scorer import Clue

Chosen = NDArray[np.bool_]

_LEAST_DEVICE_DELAY_S = 0.002  # anything less may be the air between two microphones
_WIDEST_PAIR_S = 0.0008  # between the outer seats. Beyond it, leaning moves the phase too far to follow
_LEANS_S = (6e-5, 1.8e-4)  # how much leaning changes the delay between two players' microphones
_LEAST_CLARITY = 0.5  # unrelated channels reach about 0.3
# The least that takes from one seat are believed to scatter, which is all there is to go on after one clap each.
_LEAST_SCATTER_S = 6e-6
_LEAST_SCATTER_DB = 0.7
_LEAST_AGREEMENT = 0.7  # the share of slaps that must seem to come from their own seat
_LEAST_SEPARATION = 1.7  # the seats' spread over the takes' scatter, for a cue to count


@dataclass(frozen=True, eq=False)
class Direction:
    """Two microphones side by side."""

    pair: tuple[int, int]  # among the live channels
    lags_s: Floats  # by seat: how much later the second hears it
    scatter_s: float
    tilt_db: float  # how much louder the second is

    def clue(self, cells: Cells) -> Clue:
        one, other = cells.spectra[:, self.pair[0]], cells.spectra[:, self.pair[1]]
        phases = np.angle(one * other.conj()).astype(np.float32)
        tilts = np.tanh((decibels(power_of(other)) - decibels(power_of(one)) - self.tilt_db) / 6)
        turns = (2 * np.pi * cells.hz).astype(np.float32)
        centre_s = (self.lags_s.max() + self.lags_s.min()) / 2
        expected = (self.lags_s - centre_s).astype(np.float32)[:, None] * turns
        before, _, heard, after = phases - turns * np.float32(centre_s)
        steady = np.exp(-((turns * self.scatter_s) ** 2) / 2)
        fit = np.cos(heard - expected)
        matches = [
            fit * steady,
            (2 * fit**2 - 1) * steady**2,
            np.exp(8 * (fit - 1)) * steady,
            np.cos(heard - 0.6 * expected) * steady,  # echoes from floor and ceiling come from nearer the middle
            np.cos(after - expected) * steady,
            np.cos(before - expected) * steady,  # what was already sounding pulls the phase its own way
            np.cos(expected),  # and the rest of the room's sound favours the middle seats
        ]
        traits = [*np.abs(tilts), *np.cos(phases[[0, 1, 3]] - phases[2]), fit.max(axis=0)]
        return Clue("direction", _with(cells, traits), np.stack(matches, axis=1), np.zeros(0, np.float32))


@dataclass(frozen=True, eq=False)
class Nearness:
    """Microphones that each hear some seats louder than others."""

    levels_db: Floats  # shape (seats, channels)
    gains_db: Floats  # shape (channels, octaves): each microphone's own colour
    arrivals_s: Floats  # shape (seats, channels)
    in_step: bool  # the channels share one clock, so the order of arrival can be believed

    def clue(self, cells: Cells) -> Clue:
        gains_db = np.stack([np.interp(np.log(cells.hz), np.log(OCTAVES_HZ), gains) for gains in self.gains_db])
        usual_db = self.levels_db.mean(axis=0)
        seats = self.levels_db - usual_db
        unit_db = np.sqrt(np.mean(seats**2))
        levels_db = decibels(power_of(cells.spectra)) - (gains_db + usual_db[:, None]).astype(np.float32)
        before, earlier, heard, later = (levels_db - levels_db.mean(axis=1, keepdims=True)) / unit_db
        seats = seats / unit_db
        along = seats @ heard / len(heard)
        size = np.sqrt(np.mean(heard**2, axis=0))
        sizes = np.sqrt(np.mean(seats**2, axis=1))[:, None]
        distance = np.maximum(size**2 - 2 * along + sizes**2, 0)
        matches = [
            along / (size * sizes + 0.1),
            np.tanh(along / 2),
            np.exp(-2 * distance),
            -np.log1p(distance),
            _loudest(seats.T).T @ _loudest(heard),
            np.tanh(seats @ before / len(heard) / 2),
            np.tanh(seats @ later / len(heard) / 2),
            *self._arrival_matches(cells),
        ]
        traits = [
            np.log(size + 0.1),
            np.tanh(np.mean(heard * earlier, axis=0)),
            np.tanh(np.mean(heard * later, axis=0)),
            matches[0].max(axis=0),
            np.full(len(size), float(self.in_step)),
        ]
        context = np.array([self.in_step, 2 / len(heard)], np.float32)
        return Clue("nearness", _with(cells, traits), np.stack(matches, axis=1), context)

    def _arrival_matches(self, cells: Cells) -> list[Floats]:
        """How well the phase fits each seat's delay from its own microphone to the next nearest ones."""
        seats = np.arange(len(self.levels_db))[:, None]
        order = np.argsort(self.levels_db.mean(axis=0) - self.levels_db, axis=1)
        own, next_nearest = order[:, :1], order[:, 1:3]
        turns = (2 * np.pi * cells.hz).astype(np.float32)
        phases = np.angle(cells.spectra[2]) + turns * self.arrivals_s[:, :, None]
        fit = np.cos(phases[seats, own] - phases[seats, next_nearest]).mean(axis=1) * self.in_step
        return [fit * np.exp(-((turns * lean_s) ** 2) / 2) for lean_s in _LEANS_S]


class Layout:
    """The seats as the microphones hear them."""

    def __init__(self, places: Places, seats: int, devices: int, slaps_stray: bool) -> None:
        """`slaps_stray` is what an earlier warm-up found. It stands unless these places hold every seat's slaps."""
        self.places, self.seats = places, seats
        self.delays_s = self._device_delays_s() if len(places.seats) else np.zeros(len(places.live))  # by live channel
        self._in_step = devices <= 1 and not self.delays_s.any()
        slapped = places.slapped > 0
        self._by_air = self._cues(~slapped)
        if self._by_air and self._covers(slapped):
            slaps_stray = not self._slaps_agree(self._by_air[0], slapped)
        self.slaps_stray = slaps_stray  # they reach the microphones through the table, and seem to come from elsewhere
        if slaps_stray:
            self._by_slap = self._cues(slapped)
        else:
            self._by_air = self._by_slap = self._cues(np.ones_like(slapped)) or self._by_air

    def cues_for(self, action: str) -> tuple[Direction | Nearness, ...]:
        return self._by_slap if action == SLAP else self._by_air

    def _device_delays_s(self) -> Floats:
        """Halfway between the seats that reach a channel soonest and latest, the air's share cancels."""
        places = self.places
        by_seat = [np.median(places.arrivals_s[places.seats == seat], axis=0) for seat in np.unique(places.seats)]
        delays_s = (np.max(by_seat, axis=0) + np.min(by_seat, axis=0)) / 2
        delays_s -= delays_s.min()
        return np.where(delays_s < _LEAST_DEVICE_DELAY_S, 0.0, delays_s)

    def _covers(self, chosen: Chosen) -> bool:
        return self.seats > 1 and set(self.places.seats[chosen].tolist()) == set(range(self.seats))

    def _cues(self, chosen: Chosen) -> tuple[Direction | Nearness, ...]:
        if not self._covers(chosen):
            return ()
        return tuple(cue for cue in (self._direction(chosen), self._nearness(chosen)) if cue is not None)

    def _direction(self, chosen: Chosen) -> Direction | None:
        places = self.places
        found = []
        clear = np.median(places.clarities[chosen], axis=0) > _LEAST_CLARITY
        for one, other in combinations(np.flatnonzero(clear).tolist() if self._in_step else [], 2):
            lags = places.arrivals_s[:, [other]] - places.arrivals_s[:, [one]]
            lags_s, scatter_s, separation = self._by_seat(lags, chosen, _LEAST_SCATTER_S)
            if separation > _LEAST_SEPARATION and np.ptp(lags_s) < _WIDEST_PAIR_S:
                tilt_db = float(np.median(places.levels_db[chosen, other] - places.levels_db[chosen, one]))
                found.append((separation, Direction((one, other), lags_s[:, 0], scatter_s, tilt_db)))
        return max(found, key=lambda entry: entry[0])[1] if found else None

    def _nearness(self, chosen: Chosen) -> Nearness | None:
        levels_db, _, separation = self._by_seat(self.places.levels_db, chosen, _LEAST_SCATTER_DB)
        if separation < _LEAST_SEPARATION:
            return None
        gains_db = np.median(self.places.echoes_db[chosen], axis=0).reshape(-1, len(OCTAVES_HZ))
        gains_db -= gains_db[:, 2:].mean(axis=1, keepdims=True)
        arrivals_s = self.places.arrivals_s - self.places.arrivals_s.mean(axis=1, keepdims=True)
        return Nearness(levels_db, gains_db, self._by_seat(arrivals_s, chosen, _LEAST_SCATTER_S)[0], self._in_step)

    def _by_seat(self, values: Floats, chosen: Chosen, least_scatter: float) -> tuple[Floats, float, float]:
        """Each seat's usual values, the takes' scatter about them, and the seats' spread over that scatter."""
        own = [values[chosen & (self.places.seats == seat)] for seat in range(self.seats)]
        usual = np.stack([_middle_mean(takes) for takes in own])
        misses = np.concatenate([np.abs(takes - middle) for takes, middle in zip(own, usual, strict=True)])
        scatter = max(float(np.percentile(misses, 68)), least_scatter)
        return usual, scatter, float(np.sqrt(usual.var(axis=0, ddof=1).mean())) / scatter

    def _slaps_agree(self, cue: Direction | Nearness, slapped: Chosen) -> bool:
        """Whether most slaps seem to come from the seat that claps in that place."""
        places = self.places
        if isinstance(cue, Direction):
            heard, usual = np.diff(places.arrivals_s[:, cue.pair]), cue.lags_s[:, None]
        else:
            heard, usual = places.levels_db, cue.levels_db
        nearest = np.square(heard[slapped, None] - usual).sum(axis=2).argmin(axis=1)
        return bool(np.mean(nearest == places.seats[slapped]) > _LEAST_AGREEMENT)


def _middle_mean(takes: Floats) -> Floats:
    """The mean of the middle half: nearly as steady as the mean, and deaf to one bad take."""
    dropped = (len(takes) + 1) // 4
    return np.asarray(np.sort(takes, axis=0)[dropped : len(takes) - dropped].mean(axis=0))


def _loudest(levels: Floats) -> Floats:
    """Turns each column into a unit vector that leans towards its loudest channel."""
    shares = np.exp(levels - levels.max(axis=0))
    return np.asarray(shares / np.linalg.norm(shares, axis=0))


def _with(cells: Cells, traits: list[Floats]) -> Floats:
    return np.concatenate([cells.traits, np.array(traits, np.float32).T], axis=1)
