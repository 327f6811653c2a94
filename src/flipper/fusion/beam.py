"""A particle filter over accounts. Each sound or moment extends them by who, if anybody, acted then."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from flipper.events import HAND_ACTIONS, MOST_SEATS, Accounts, CallRace, Race
from flipper.fusion import reaction_times
from flipper.fusion.clues import Floats

WIDTH = 300
ACCOUNTS = 600
GOLDEN_STEP = 0.6180339887  # spreads offsets evenly with no random state
MOST_DEEDS = 12  # for each seat
LEAST_GAP_S = np.array([0.12, 0.17])  # between two deeds of the same hands, and of the same mouth
REPEAT_ODDS = 0.1  # of doing an action once more than is asked, before finishing
ONLOOKER_ODDS = 0.2  # of a seat that is not in the race acting
IDLE_RACE_ODDS = 0.05  # of the whole table letting a race go by, as when all are laughing
ANY_DEED_PER_S, ANY_REPEAT_PER_S = 0.6, 0.15  # of each action from each seat, in an AnyRace


@dataclass(frozen=True)
class AnyRace(Race):
    """Any of its `needs` may be wanted, or none. So its accounts expect no pace and no number of deeds."""


def any_deed_per_s(done_before: NDArray[np.integer]) -> Floats:
    return np.where(done_before, ANY_REPEAT_PER_S, ANY_DEED_PER_S)


@dataclass(frozen=True)
class Candidates:
    """Deeds of which at most one happened. Each weight is against none of them having happened."""

    seats: NDArray[np.intp]
    kinds: NDArray[np.intp]
    times_s: Floats
    sigmas_s: Floats
    weights_s: Floats
    support: NDArray[np.intp]


class Beam:
    """The cards say how many deeds to expect of a player, but never which: every action is as likely as another."""

    def __init__(self, race: Race, seats: int, actions: tuple[str, ...]) -> None:
        self._actions, self._expects = actions, not isinstance(race, AnyRace)
        self._needed = np.array([race.needs.count(action) for action in actions])
        self._by_mouth = np.array([action not in HAND_ACTIONS for action in actions], np.intp)
        self._eagerness = np.array([1.0 if seat in race.racers else ONLOOKER_ODDS for seat in range(seats)])
        self._offered = np.array([[-1], [np.inf], [0], [0]])  # kind, time, sigma, support: no deed, then each candidate
        self._offset = 0.5  # of the systematic resampling
        searching = isinstance(race, CallRace) or not race.reveal_known
        to_do = 1 if isinstance(race, CallRace) else len(race.needs)

        # Each has a row for each account, and then a column for each seat.
        self._weights = np.ones(1)
        self._after = np.array(
            [
                [
                    reaction_times.SEARCH if searching or s not in race.racers else reaction_times.REVEAL
                    for s in range(seats)
                ]
            ],
            np.int8,
        )
        self._since_s = np.full((1, seats), race.reveal_s)
        self._last_s = np.full((1, seats, 2), -np.inf)
        self._left = np.full((1, seats), to_do, np.int8)
        self._counts = np.zeros((1, seats, len(actions)), np.int8)
        self._deeds = np.full((1, seats, MOST_DEEDS), 0, np.int32)  # columns of `_offered`
        self._done = np.zeros((1, seats), np.int8)

    def extend(self, candidates: Candidates) -> None:
        """It replaces its arrays before writing to them, so a shallow copy of a beam is independent."""
        seats, kinds, times_s = candidates.seats, candidates.kinds, candidates.times_s
        limbs, left = self._by_mouth[kinds], self._left[:, seats]
        if self._expects:
            rate = reaction_times.acts_per_s(self._after[:, seats], times_s - self._since_s[:, seats])
            rate /= np.maximum(left, 1)
            rate[(self._counts[:, seats, kinds] >= np.maximum(self._needed[kinds], 1)) & (left > 0)] *= REPEAT_ODDS
        else:
            rate = any_deed_per_s(self._counts[:, seats, kinds])
        rate[(times_s - self._last_s[:, seats, limbs] < LEAST_GAP_S[limbs]) | (self._done[:, seats] == MOST_DEEDS)] = 0

        grown = np.empty((len(seats) + 1, len(self._weights)))
        grown[:-1], grown[-1] = (rate * (candidates.weights_s * self._eagerness[seats])).T, 1
        kept, self._weights = self._resample((grown * self._weights).ravel())
        choices, parents = np.divmod(kept, grown.shape[1])
        for name in ("_after", "_since_s", "_last_s", "_left", "_counts", "_deeds", "_done"):
            setattr(self, name, getattr(self, name).take(parents, axis=0))
        (rows,) = (choices < len(seats)).nonzero()
        self._record(rows, candidates, choices[rows])
        self._offered = np.hstack([self._offered, [kinds, times_s, candidates.sigmas_s, candidates.support]])

    def _record(self, rows: NDArray[np.intp], candidates: Candidates, choices: NDArray[np.intp]) -> None:
        seats, kinds, times_s = candidates.seats[choices], candidates.kinds[choices], candidates.times_s[choices]
        limbs = self._by_mouth[kinds]
        left = np.maximum(self._left[rows, seats] - (self._counts[rows, seats, kinds] < self._needed[kinds]), 0)
        self._left[rows, seats] = left
        self._counts[rows, seats, kinds] += 1
        self._after[rows, seats] = np.where(left > 0, reaction_times.HANDS + limbs, reaction_times.FINISHED)
        self._since_s[rows, seats] = self._last_s[rows, seats, limbs] = times_s
        self._deeds[rows, seats, self._done[rows, seats]] = self._offered.shape[1] + choices
        self._done[rows, seats] += 1

    def _resample(self, weights: Floats) -> tuple[NDArray[np.intp], Floats]:
        """Keeps the likely accounts, resamples the unlikely ones, and reweights those so that totals are unbiased."""
        weights /= weights.sum()
        bar = 1 / WIDTH
        for _ in range(3):  # towards the bar at which WIDTH accounts are kept
            bar = float(np.minimum(weights, bar).sum()) / WIDTH
        lots = np.empty(len(weights) + 1)
        lots[0] = self._offset = (self._offset + GOLDEN_STEP) % 1
        np.minimum(weights / bar, 1, out=lots[1:])
        drawn = lots.cumsum().astype(np.intp)
        (kept,) = (drawn[1:] != drawn[:-1]).nonzero()
        return kept, np.maximum(weights[kept], bar)

    def accounts(self, until_s: float) -> Accounts:
        """Draws accounts by their weight, given that nobody did anything else before `until_s`."""
        still = reaction_times.chance_still(self._after, until_s - self._since_s).prod(axis=1)
        weights = self._weights * (still + IDLE_RACE_ODDS * ~self._done.any(axis=1) if self._expects else 1)
        drawn = np.searchsorted(np.cumsum(weights / weights.sum()), (np.arange(ACCOUNTS) + 0.5) / ACCOUNTS)
        deeds = self._deeds[drawn, :, : max(1, int(self._done[drawn].max()))]
        kinds, times_s, sigmas_s, support = self._offered.take(deeds, axis=1)
        noise = _timing_noise()[:, : deeds.shape[1], : deeds.shape[2]]
        return Accounts(self._actions, kinds.astype(np.int8), times_s + sigmas_s * noise, support.astype(np.int8))


@cache
def _timing_noise() -> Floats:
    """Drawn once, since the same clues must give the same accounts."""
    return np.random.default_rng(0).standard_normal((ACCOUNTS, MOST_SEATS, MOST_DEEDS))
