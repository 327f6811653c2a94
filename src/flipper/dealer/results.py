"""Sums up what each seat did, so that a verdict can explain itself."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from flipper.dealer.counting import Floats, Mask, Outcomes, nth_times_s, of_action
from flipper.events import Accounts, CallRace, Deed, LockOut, Race, SeatResult


def likely_time_s(times_s: Floats) -> float | None:
    """The median over the accounts in which the thing happened, if it happened in most."""
    happened = times_s[np.isfinite(times_s)]
    return float(np.median(happened)) if 2 * len(happened) > len(times_s) else None


def seat_results(
    race: Race, accounts: Accounts, outcomes: Outcomes, agreeing: Mask, lock_outs: Sequence[LockOut]
) -> tuple[SeatResult, ...]:
    """Uses only the chosen `agreeing`, so that the ticks on the seats agree with the verdict."""
    by_action = {action: of_action(accounts, action) for action in accounts.actions}
    nth_s = {action: nth_times_s(accounts, chosen)[agreeing] for action, chosen in by_action.items()}
    counts = {action: (chosen & outcomes.counted)[agreeing].sum(axis=2) for action, chosen in by_action.items()}
    results = []
    for seat in range(accounts.kinds.shape[1]):
        deeds = [
            Deed(t, seat, action, float(np.isfinite(times_s).mean()))
            for action in accounts.actions
            for times_s in nth_s[action][:, seat].T
            if (t := likely_time_s(times_s)) is not None
        ]
        finish_s = likely_time_s(outcomes.finishes_s[agreeing, seat])
        done = Counter({action: int(np.median(count[:, seat])) for action, count in counts.items()})
        unfinished = finish_s is None and seat in race.racers and not isinstance(race, CallRace)
        results.append(
            SeatResult(
                deeds=tuple(sorted(deeds, key=lambda deed: deed.t)),
                missing=tuple((Counter(race.needs) - done).elements()) if unfinished else (),
                finish_s=finish_s,
                lock_out=max((one for one in lock_outs if one.seat == seat), key=lambda one: one.t, default=None),
            )
        )
    return tuple(results)
