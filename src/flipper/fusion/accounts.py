"""The likely accounts of a race.

Every sound is somebody's deed or mere noise, and every moment may hold a deed that was not heard. Each such
possibility is weighed by sound (`sound_likelihood.py`), by sight (`sight_likelihood.py`) and by how players
pace themselves (`reaction_times.py`), and `beam.py` keeps the likely combinations.
"""

import math
from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from flipper.events import BLOW, CALLS, HAND_ACTIONS, WHISTLE, Accounts, Forming, Gesture, Press, Race, Sound, Support
from flipper.fusion.beam import Beam, Candidates
from flipper.fusion.clues import Clues, Floats
from flipper.fusion.dials import Dialled, Dials, Mask
from flipper.fusion.parameters import FITTED, Parameters
from flipper.fusion.sight_likelihood import sight_ratios
from flipper.fusion.sound_likelihood import miss_chances, seat_ratios, sound_weights_s
from flipper.fusion.tries import (
    GRID_IN_A_MOMENT,
    GRID_S,
    MOMENT_S,
    REACH_S,
    has_sound,
    heard_chances,
    unheard_chances,
    unheard_odds,
)
from flipper.fusion.visibility import unseen_seats
from flipper.profile import Profile

# How long after a deed its evidence may lie.
SOUND_REACH_S, SIGHT_REACH_S, SPEECH_REACH_S = 0.05, 0.25, 0.55
# A gesture must first have its chance to explain a sound, or the accounts that wait for one would be resampled away.
UNHEARD_DEFERRED_S = 0.1
UNHEARD_SIGMA_S = 0.008  # two deeds that were heard as one may have come in either order
UNHEARD_AND_UNASKED_ODDS = 0.05
NEGLIGIBLE_S = 1e-4  # of a weight
NEGLIGIBLE_SHARE = 1e-5  # of the best of the same candidates
SHUT_OUT = -1  # in place of a `Support`, until the deed is struck from the accounts
HINT_CHANCE = 0.2  # from which a sound that does not count may put its seat in doubt
NAMING_RATIO, NAMING_SHARE = 3.0, 0.9  # sight points at the seat, or no other seat is a suspect


class RaceFilter:
    """Follows one race. What no later evidence can change is weighed once, and the rest at every look."""

    def __init__(
        self, race: Race, profile: Profile, actions: tuple[str, ...], start_s: float, parameters: Parameters = FITTED
    ) -> None:
        self.start_s = start_s
        self._race, self._profile, self._actions, self._parameters = race, profile, actions, parameters
        self._dials, self._power = Dials(profile, actions), max(parameters.impact_power, parameters.mouth_power)
        self._beam = Beam(race, profile.seats, actions)
        self._settled_s = start_s  # the beam holds every candidate whose turn came before this

    @property
    def unsettled_s(self) -> float:
        """Where the stretch begins whose clues `accounts` needs."""
        return self.start_s + self._first_unsettled_moment * MOMENT_S

    @property
    def _first_unsettled_moment(self) -> int:
        return max(0, math.ceil((self._settled_s - self.start_s - UNHEARD_DEFERRED_S) / MOMENT_S - 0.5))

    def accounts(self, clues: Clues, until_s: float, heard_until_s: float = -math.inf) -> Accounts:
        """What may have happened by `until_s`. No sound of any action from before `heard_until_s` is still to come."""
        settled_s = min(until_s, heard_until_s - SOUND_REACH_S)
        if clues.seen_until_s is not None:
            calls = any(action in CALLS for action in self._actions)
            reach_s = SPEECH_REACH_S if calls else SIGHT_REACH_S
            settled_s = min(settled_s, clues.seen_until_s - reach_s, until_s - SIGHT_REACH_S)
        turns = self._turns(replace(clues, weighed_until_s=until_s), until_s)
        self._settled_s = max(self._settled_s, settled_s)
        beam = self._beam
        for turn_s, candidates in turns:
            if turn_s >= self._settled_s and beam is self._beam:
                beam = copy(beam)
            beam.extend(candidates)
        presses = [one for one in clues.presses if self.start_s <= one.t <= until_s and one.action in self._actions]
        unseen = unseen_seats(clues, self._profile.seats, self._race.needs, until_s)
        return replace(_with_presses(_counted(beam.accounts(until_s)), presses), unseen=unseen)

    def _turns(self, clues: Clues, until_s: float) -> list[tuple[float, Candidates]]:
        """The candidates that are not yet settled, in the order in which the beam takes them."""
        profile, actions, parameters = self._profile, self._actions, self._parameters
        sounds = [sound for sound in clues.sounds if self._settled_s <= sound.t <= until_s]
        moments = max(1, math.ceil((until_s - self.unsettled_s) / MOMENT_S))
        half = GRID_IN_A_MOMENT // 2  # a movement's chance looks this far to either side
        grid_s = self.unsettled_s + GRID_S * (np.arange(-half, moments * GRID_IN_A_MOMENT + half) + 0.5)
        times_s = np.concatenate([[sound.t for sound in sounds], grid_s])
        sigmas_s = np.concatenate([[sound.sigma_s for sound in sounds], np.zeros_like(grid_s)])
        seen = sight_ratios(clues, profile, actions, times_s, sigmas_s, parameters)

        turns = [
            (sound.t, self._heard_candidates(sound, clues, seen[..., index])) for index, sound in enumerate(sounds)
        ]

        seen = seen[..., len(sounds) :]
        missed = miss_chances(clues, profile, actions, grid_s, parameters) * (grid_s <= until_s)
        dialled = self._dialled_moments(unheard_odds(seen, missed)[..., :-1], clues)
        if clues.hears:
            missed[:, [action not in self._race.needs for action in actions]] *= UNHEARD_AND_UNASKED_ODDS
        turns += _unheard_candidates((seen * missed)[..., half:-half], grid_s[half:-half], dialled)
        return sorted((turn for turn in turns if len(turn[1].seats)), key=lambda turn: turn[0])

    def _dialled_moments(self, odds: Floats, clues: Clues) -> Dialled:
        """Of shape (moments, seats, actions). The hands and the mouth each make a try of their own."""
        odds = odds.reshape(*odds.shape[:2], -1, GRID_IN_A_MOMENT).max(axis=-1).transpose(2, 0, 1)
        by_hand = np.array([action in HAND_ACTIONS for action in self._actions])
        dialled = self._dials.on(unheard_chances(np.array([odds * by_hand, odds * ~by_hand])), self._power)
        # Where a movement has a sound, that is the try. A keen dial must not make the movement its rival.
        for limb, moment in zip(*np.nonzero(dialled.factors.max(axis=(2, 3)) > 1), strict=True):
            t, reach_s = self.unsettled_s + MOMENT_S * (moment + 0.5), REACH_S[Forming if limb else Gesture][1]
            if has_sound(clues, t - reach_s, t + reach_s, by_hand=not limb):
                np.minimum(dialled.factors[limb, moment], 1, out=dialled.factors[limb, moment])
        return Dialled(*(np.where(by_hand, hands, mouth) for hands, mouth in dialled))

    def _heard_candidates(self, sound: Sound, clues: Clues, seen: Floats) -> Candidates:
        weights_s, blows = self._weights_s(sound, clues, seen), WHISTLE in self._race.needs
        # A mere breath is a whistle only where one is wanted, and only from lips that are seen to be pursed.
        if blows and sound.chances.get(BLOW):
            cues = {WHISTLE: sound.seat_chances.get(BLOW, ())}
            blow = replace(sound, chances={WHISTLE: sound.chances[BLOW]}, seat_chances=cues)
            weights_s += self._weights_s(blow, clues, seen) * (seen > 1) * np.equal(self._actions, WHISTLE)
        chances = heard_chances(sound, seen, self._actions, blows=blows)
        dialled = self._dials.on(chances, self._power, one_sound=True)
        if calls := [column for column, action in enumerate(self._actions) if action in CALLS]:
            dialled.counts[:, calls] = dialled.counts[:, calls].any(axis=1, keepdims=True)  # it may have been either
        named = (seen >= NAMING_RATIO) | (weights_s >= NAMING_SHARE * weights_s.sum(axis=0))
        when = np.full_like(weights_s, sound.t), np.full_like(weights_s, sound.sigma_s)
        return _candidates(weights_s * dialled.factors, *when, _support(dialled, named, chances > HINT_CHANCE))

    def _weights_s(self, sound: Sound, clues: Clues, seen: Floats) -> Floats:
        """Of all the evidence, by seat and action."""
        heard = sound_weights_s(sound, clues.sounds, self._actions, self._parameters)
        return heard * seat_ratios(sound, self._profile, self._actions, self._parameters) * seen


def _support(dialled: Dialled, named: Mask | bool, hinted: Mask | bool) -> NDArray[np.intp]:
    witnessed, supposed = (
        np.where(named, Support.NAMED, Support.WITNESSED),
        np.where(hinted, Support.HINTED, Support.SUPPOSED),
    )
    return np.where(dialled.shut_out, SHUT_OUT, np.where(dialled.counts, witnessed, supposed))


def _candidates(weights_s: Floats, times_s: Floats, sigmas_s: Floats, support: NDArray[np.intp]) -> Candidates:
    """Each array has shape (seats, actions)."""
    kept = np.nonzero(weights_s > max(NEGLIGIBLE_S, NEGLIGIBLE_SHARE * weights_s.max()))
    return Candidates(kept[0], kept[1], times_s[kept], sigmas_s[kept], weights_s[kept], support[kept])


def _unheard_candidates(ratios: Floats, grid_s: Floats, dialled: Dialled) -> list[tuple[float, Candidates]]:
    """For each moment, the candidates of each seat that was seen to act, and those of the rest together."""
    grid_s = grid_s.reshape(-1, GRID_IN_A_MOMENT)
    ratios = ratios.reshape(*ratios.shape[:2], *grid_s.shape)
    sums = ratios.sum(axis=-1)
    shares = ratios / np.maximum(sums, 1e-12)[..., None]
    times_s = (shares * grid_s).sum(axis=-1)
    sigmas_s = np.sqrt((shares * (grid_s - times_s[..., None]) ** 2).sum(axis=-1) + UNHEARD_SIGMA_S**2)
    weights_s = sums * GRID_S * dialled.factors.transpose(1, 2, 0)
    support = _support(dialled, named=True, hinted=False).transpose(1, 2, 0)

    timed = []
    for moment, middle_s in enumerate(grid_s.mean(axis=1)):
        weights, rest = weights_s[..., moment], (times_s[..., moment], sigmas_s[..., moment], support[..., moment])
        # One set of candidates allows one deed, which is too few where several seats may well have acted at once.
        likely = weights.sum(axis=1) > MOMENT_S
        for group in (*np.diag(likely)[likely], ~likely):
            timed.append((middle_s + UNHEARD_DEFERRED_S, _candidates(weights * group[:, None], *rest)))
    return timed


def _counted(accounts: Accounts) -> Accounts:
    """Without the deeds that a dial shut out. They have explained their clues, so that nobody else is given them."""
    struck = accounts.support == SHUT_OUT
    accounts.kinds[struck], accounts.times_s[struck], accounts.support[struck] = -1, np.inf, Support.SUPPOSED
    return accounts


def _with_presses(accounts: Accounts, presses: Sequence[Press]) -> Accounts:
    """A key leaves no doubt, so every account has it."""
    if not presses:
        return accounts
    shape = (*accounts.kinds.shape[:2], len(presses))
    kinds, times_s = np.full(shape, -1, np.int8), np.full(shape, np.inf)
    for column, press in enumerate(presses):
        kinds[:, press.seat, column], times_s[:, press.seat, column] = accounts.actions.index(press.action), press.t
    support = np.where(kinds < 0, Support.SUPPOSED, Support.NAMED).astype(np.int8)
    return Accounts(
        accounts.actions,
        np.dstack([accounts.kinds, kinds]),
        np.dstack([accounts.times_s, times_s]),
        np.dstack([accounts.support, support]),
    )
