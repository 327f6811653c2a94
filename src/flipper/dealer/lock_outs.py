"""Finds the false starts and wrong actions that are sure enough to lock a player out."""

import numpy as np

from flipper.dealer import timing
from flipper.dealer.counting import has_false_starts, nth_times_s, of_action, opens_s
from flipper.events import Accounts, CallRace, LockOut, Race, Support

SURE = 0.95
SAME_FAULT_S = 0.1


def sure_lock_outs(race: Race, accounts: Accounts) -> tuple[list[LockOut], tuple[int, ...]]:
    """The lock-outs, and the seats whose first fault was forgiven.

    A seat's nth fault is sure when nearly every account gives it that many, whichever actions they were.
    Only deeds that the senses pin on the seat count. That everybody must have clapped, in applause, is not enough.
    """
    if race.gentle:
        return [], ()
    asked = np.any([of_action(accounts, action) for action in race.needs], axis=0)
    since_s = accounts.times_s - race.reveal_s
    early = (since_s >= -timing.FALSE_START_BEFORE_S) & (accounts.times_s < opens_s(race)) & has_false_starts(race)
    # In a race of calls, claps and whistles mean nothing.
    faults = early & asked if isinstance(race, CallRace) else early | (~asked & (since_s >= 0))
    nth_s = nth_times_s(accounts, faults & (accounts.support == Support.NAMED))

    lock_outs, forgiven = [], []
    for seat, nth in np.argwhere(np.isfinite(nth_s).mean(axis=0) >= SURE):
        if seat not in race.racers or seat in race.gentle_seats:
            continue
        t = float(np.median(nth_s[:, seat, nth]))
        it = accounts.times_s[:, seat] == nth_s[:, seat, nth, None]
        it &= accounts.kinds[:, seat] >= 0
        action = accounts.actions[np.bincount(accounts.kinds[:, seat][it]).argmax()]
        too_early = early[:, seat][it].mean() > 0.5
        # A lock-out needs a sure fault, but a likely one before it is enough to show that this is not their first.
        is_first = (
            nth == 0 and (faults[:, seat] & (accounts.times_s[:, seat] < t - SAME_FAULT_S)).any(axis=1).mean() < 0.5
        )
        if seat in race.forgiven_seats and is_first and t >= max(opens_s(race), race.reveal_s + timing.LOOK_S):
            forgiven.append(int(seat))
            continue
        lock_outs.append(
            LockOut(
                t,
                t + (race.lock_out_s or timing.LOCK_OUT_S),
                int(seat),
                action,
                "too_early" if too_early else "wrong_action",
            )
        )
    return lock_outs, tuple(forgiven)


def is_new(lock_out: LockOut, known: list[LockOut]) -> bool:
    return all(old.seat != lock_out.seat or abs(old.t - lock_out.t) > SAME_FAULT_S for old in known)
