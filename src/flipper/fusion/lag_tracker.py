"""Follows the camera's lag through a game. Each sound counts for the lags at which somebody was seen to make it, and
against those at which the camera watched and saw nothing."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median

import numpy as np

from flipper.events import CLAP, HAND_ACTIONS, RASPBERRY, WHISTLE, Evidence, Forming, Gesture, Lips, Sound, Unseen
from flipper.flaws import Flaw
from flipper.fusion.clues import Floats, timing_density
from flipper.fusion.lag import LAGS_S, LagChances, flaws_of, quantiles_s
from flipper.fusion.timing import lips_lead
from flipper.fusion.visibility import Noticing
from flipper.profile import Profile

BY_HAND, BY_MOUTH = HAND_ACTIONS, (WHISTLE, RASPBERRY)
# Assumptions.
SHOWN = {BY_HAND: 0.88, BY_MOUTH: 0.5}  # the chance that a sound is a deed that shows, where all are in view
SOUNDED = {BY_HAND: 0.8, BY_MOUTH: 0.3}  # the chance that a sign is of a deed that is heard
OTHER_SIGNS_PER_S = 1.0  # in a race, beside a sound's own
HANDS_SIGMA_S, LIPS_SIGMA_S = 0.016, 0.07  # at least: players in a race need not move as they did in the warm-up
LEAST_CHANCE = 0.3  # of a sound or a sign that is worth the work
DELAYED_CHANCE = 0.1  # that frames which stopped for a moment were held up, and not dropped
HICCUP_S = 0.05  # beyond the usual time between frames

LONGEST_BOUT_S = 4.0
KEPT_S = 2 * LONGEST_BOUT_S  # of when the camera watched
REPORTED_WITHIN_S = 0.04  # of its sound's time, a sign that is coming has come
ONE_MOMENT_S = 0.5  # the lag does not move within this
TAIL = 0.05  # lags that are together less likely than this are not allowed for
NEAR_S = 0.05
SURE, SETTLED, SETTLED_SIGMA_S = 0.99, 0.97, 0.011
REVISED_BY_S = 0.025


@dataclass(frozen=True)
class Lag:
    likely_s: float
    sigma_s: float  # if it is near that
    earliest_s: float  # these two are the likely lag, unless a quite different one must be allowed for
    latest_s: float
    sureness: float  # the chance that it is near the likely one
    revision: int = 0  # rises whenever what was weighed by the earlier figures must be weighed again

    @classmethod
    def of(cls, by_lag: Floats) -> "Lag":
        peak_s = LAGS_S[np.convolve(by_lag, np.hanning(21), "same").argmax()]
        near = by_lag * (np.abs(LAGS_S - peak_s) < NEAR_S)
        low_s, likely_s, high_s = quantiles_s(near, [0.16, 0.5, 0.84])
        earliest_s, latest_s = (
            t if abs(t - likely_s) > 2 * NEAR_S else likely_s for t in quantiles_s(by_lag, [TAIL, 1 - TAIL])
        )
        return cls(likely_s, (high_s - low_s) / 2, earliest_s, latest_s, float(near.sum() / by_lag.sum()))

    @property
    def settled(self) -> bool:
        return self.sureness > SETTLED and self.sigma_s < SETTLED_SIGMA_S

    def differs_from(self, other: "Lag") -> bool:
        return max(abs(self.likely_s - other.likely_s), abs(self.sigma_s - other.sigma_s)) > REVISED_BY_S


NO_LAG = Lag(0.0, 0.0, 0.0, 0.0, 1.0, -1)


@dataclass(frozen=True, order=True)
class _Clue:
    """A sound, or on the camera's clock the moment at which a gesture's or a forming's sound is due."""

    t: float
    actions: tuple[str, ...]
    chance: float
    sigma_s: float = 0.0


class LagTracker:
    def __init__(self, profile: Profile) -> None:
        self._players = profile.players
        self._chances = LagChances.at_first(profile.room.camera_lag_s)  # by all but the sounds and signs below
        self._chances_s = -math.inf
        self._sounds: list[_Clue] = []  # those whose pictures may be still to come
        self._signs: list[_Clue] = []  # those whose sounds may be
        self._heard_until_s = -math.inf
        # Until each time on the camera's clock: the share of the table's hands, and of its lips, that were watched.
        self._watched: deque[tuple[float, float, float]] = deque([(-math.inf, 0.0, 0.0)])
        self._frames_s: deque[float] = deque(maxlen=8)
        self.lag = self._revised = Lag.of(self._chances.by_lag)
        self.flaws: set[Flaw] = set()
        self._first_s = profile.room.camera_lag_s  # that was known for sure

    @property
    def in_view(self) -> bool:
        """Whether enough of the table is, for its pictures to be worth waiting for."""
        return max(self._watched[-1][1:]) > LEAST_CHANCE

    def note_frame(self, t: float) -> None:
        frames_s = self._frames_s
        if len(frames_s) == frames_s.maxlen and t - frames_s[-1] > HICCUP_S:
            held_s = t - frames_s[-1] - median(np.diff(frames_s))
            if held_s > HICCUP_S and self.lag.likely_s + held_s < LAGS_S[-1]:
                self._chances = self._chances.perhaps_later(held_s, DELAYED_CHANCE)
        frames_s.append(t)

    def note(
        self, found: Sequence[Evidence], heard_until_s: float, seen_until_s: float, noticing: Sequence[Noticing]
    ) -> None:
        """Takes what one step found, each sense's watermark on its own clock, and how sight notices hands and lips."""
        watched_more, self._heard_until_s = self._note_watching(found, round(seen_until_s, 6)), round(heard_until_s, 6)
        signs = [sign for item in found if (sign := self._sign_of(item)) and sign.chance > LEAST_CHANCE]
        sounds = [sound for item in found if (sound := _sound_of(item)) and sound.chance > LEAST_CHANCE]
        if not (signs or sounds or self._sounds or self._signs):
            return
        self._take_in(noticing)
        if sounds and (lull_s := sounds[0].t - self._chances_s) > ONE_MOMENT_S:
            self._chances = self._chances.after(lull_s) if lull_s < math.inf else self._chances
            self._chances_s = sounds[0].t
        self._sounds, self._signs = sorted(self._sounds + sounds), sorted(self._signs + signs)
        if signs or sounds or (watched_more and self.lag.sureness < SURE):
            self._adopt(Lag.of(self._chances.by_lag * self._fit(noticing)))

    def _take_in(self, noticing: Sequence[Noticing]) -> None:
        """Closes a bout of sounds once no picture of it can be still to come, or once it has grown long."""
        last_s = self._sounds[-1].t if self._sounds else -math.inf
        if self._sounds:
            if last_s + LAGS_S[-1] > self._watched[-1][0] and last_s - self._sounds[0].t < LONGEST_BOUT_S:
                return
            self._chances = self._chances.given(self._fit(noticing))
        spent_s = max(last_s + self.lag.likely_s + 2 * NEAR_S, self._heard_until_s + LAGS_S[0])
        self._sounds, self._signs = [], [sign for sign in self._signs if sign.t > spent_s]

    def _adopt(self, lag: Lag) -> None:
        if lag.differs_from(self._revised):
            self._revised = replace(lag, revision=self._revised.revision + 1)
        self.lag = replace(lag, revision=self._revised.revision)
        if lag.sureness > SURE:
            self._first_s = lag.likely_s if self._first_s is None else self._first_s
            self.flaws |= flaws_of([self._first_s, lag.likely_s])

    def _fit(self, noticing: Sequence[Noticing]) -> Floats:
        """By lag: the sum over all ways to pair sounds with signs, each at most once and in the order of time."""
        times_s, *shares = np.array([*self._watched, (math.inf, 0, 0)]).T
        fit = np.ones(len(LAGS_S))
        for actions, share, noticed in zip(SHOWN, shares, noticing, strict=True):
            own = [(sign.t, sign.chance, sign.sigma_s) for sign in self._signs if sign.actions == actions]
            signs_s, chances, sigmas_s = np.reshape(own, (-1, 3)).T[..., None]
            unheard = 1 - SOUNDED[actions] * chances * (signs_s - LAGS_S < self._heard_until_s)
            ways = np.ones((len(own) + 1, len(LAGS_S)))  # with the sounds so far, and the first so many signs
            for sound in (sound for sound in self._sounds if sound.actions == actions):
                shown = SHOWN[actions] * sound.chance
                watched = share[np.searchsorted(times_s, sound.t + REPORTED_WITHIN_S + LAGS_S)]
                paired = shown * chances * timing_density(signs_s - sound.t - LAGS_S, sigmas_s) / OTHER_SIGNS_PER_S
                newly = np.cumsum(ways[:-1] * paired / unheard, axis=0)
                ways *= 1 - shown * fmean(noticed.by_seat) * watched
                ways[1:] += newly
            fit *= ways[-1] * unheard.prod(axis=0)
        return fit

    def _note_watching(self, found: Sequence[Evidence], seen_until_s: float) -> bool:
        if seen_until_s <= self._watched[-1][0]:
            return False
        missed = {one.seat: one.miss_chances.get(CLAP, 0.0) for one in found if isinstance(one, Unseen)}
        lips, seats = {one.seat: one.in_view for one in found if isinstance(one, Lips)}, len(self._players)
        self._watched.append((seen_until_s, 1 - sum(missed.values()) / seats, sum(lips.values()) / seats))
        while self._watched[1][0] < seen_until_s - KEPT_S:
            del self._watched[1]
        return True

    def _sign_of(self, item: Evidence) -> _Clue | None:
        if isinstance(item, Forming):
            lead = lips_lead(self._players[item.seat])
            return _Clue(item.t + lead.offset_s, BY_MOUTH, item.pursing, max(lead.sigma_s, LIPS_SIGMA_S))
        if isinstance(item, Gesture):  # a player's own offset rests on too few takes to move the whole table's lag
            chance = min(sum(item.chances.get(action, 0.0) for action in BY_HAND), 1.0)
            return _Clue(item.t, BY_HAND, chance, max(item.sigma_s, HANDS_SIGMA_S))
        return None


def _sound_of(item: Evidence) -> _Clue | None:
    if not isinstance(item, Sound):
        return None
    chance, actions = max((sum(item.chances.get(a, 0.0) for a in actions), actions) for actions in SHOWN)
    return _Clue(item.t, actions, min(chance, 1.0))
