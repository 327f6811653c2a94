"""Applies the rules to every account at once: whose deeds count, when each seat finished, and who won."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from flipper.dealer import timing
from flipper.events import HAND_ACTIONS, Accounts, CallRace, LockOut, Race, Support

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Outcomes:
    """A row for each account."""

    finishes_s: Floats  # shape (accounts, seats), with handicaps; infinite for a seat that did not finish
    wins: Floats  # the same shape: each seat's share of the win
    final_at_s: Floats  # shape (accounts,): from then on, nothing that anybody does can change the winner
    counted: Mask  # shaped as the accounts: the deeds that count
    long_call: Mask | None = None  # shape (accounts,)


def of_action(accounts: Accounts, action: str) -> Mask:
    if action not in accounts.actions:
        return np.zeros(accounts.kinds.shape, bool)
    return np.asarray(accounts.kinds == accounts.actions.index(action))


def nth_times_s(accounts: Accounts, chosen: Mask) -> Floats:
    """The times of the chosen deeds of each seat, earliest first, and then infinities."""
    return np.sort(np.where(chosen, accounts.times_s, np.inf), axis=2)


def has_false_starts(race: Race) -> bool:
    return race.reveal_known and not race.gentle


def opens_s(race: Race) -> float:
    """What is done before this does not count, and is a false start where there are any."""
    usual_s = timing.FALSE_START_AFTER_S if has_false_starts(race) else 0.0
    return race.reveal_s + (usual_s if race.look_s is None else race.look_s)


def outcomes_of(race: Race, accounts: Accounts, lock_outs: Sequence[LockOut]) -> Outcomes:
    times_s, seats = accounts.times_s, range(accounts.times_s.shape[1])
    counted = (times_s >= opens_s(race)) & (times_s <= race.deadline_s)
    counted[:, [seat not in race.racers for seat in seats]] = False
    for lock_out in lock_outs:
        own_s = times_s[:, lock_out.seat]
        counted[:, lock_out.seat] &= (own_s < lock_out.t) | (own_s >= lock_out.until_s)
    handicaps_s = np.array([race.handicaps_s.get(seat, 0.0) for seat in seats])

    def nth_s(action: str, count: int) -> Floats:
        if count > times_s.shape[2]:
            return np.full(times_s.shape[:2], np.inf)
        return np.asarray(nth_times_s(accounts, counted & of_action(accounts, action))[..., count - 1] + handicaps_s)

    # Where the senses never witnessed a needed action, from anybody, a finish is mere supposition and ends nothing.
    witnessed = counted & (accounts.support >= Support.WITNESSED)
    witnessed_s = [
        np.where(witnessed & of_action(accounts, need), times_s, np.inf).min(axis=(1, 2)) for need in race.needs
    ]
    if isinstance(race, CallRace):
        calls = _first_call(race, nth_s(race.needs[0], 1), nth_s(race.needs[1], 1), counted)
        return replace(calls, final_at_s=np.maximum(calls.final_at_s, np.min(witnessed_s, axis=0)))
    finishes_s = np.max([nth_s(action, count) for action, count in Counter(race.needs).items()], axis=0)
    first_s = finishes_s.min(axis=1, keepdims=True)
    level = (finishes_s == first_s) & np.isfinite(first_s)
    final_at_s = np.max([first_s[:, 0], *witnessed_s], axis=0)
    return Outcomes(finishes_s, level / np.maximum(level.sum(axis=1, keepdims=True), 1), final_at_s, counted)


def _first_call(race: CallRace, short_s: Floats, long_s: Floats, counted: Mask) -> Outcomes:
    lasts_s = 0.0 if race.needs[0] in HAND_ACTIONS else timing.SHORT_CALL_LASTS_S
    short_final_s = short_s.min(axis=1) + lasts_s + timing.SHORT_CALL_FINAL_AFTER_S
    long_call = long_s.min(axis=1) < short_final_s
    calls_s = np.where(long_call[:, None], long_s, short_s)
    first_s = calls_s.min(axis=1)
    order = np.array(race.racers)
    winners = order[(calls_s[:, order] <= first_s[:, None] + timing.SAME_TIME_S).argmax(axis=1)]
    wins = np.eye(calls_s.shape[1])[winners] * np.isfinite(first_s)[:, None]
    return Outcomes(calls_s, wins, np.where(long_call, first_s + timing.SAME_TIME_S, short_final_s), counted, long_call)
