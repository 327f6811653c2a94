"""Who is in doubt when the dealer cannot name a winner."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from flipper.dealer.counting import Floats, Outcomes, of_action, outcomes_of
from flipper.events import Accounts, CallRace, LockOut, Race, Support

IN_DOUBT = 0.15  # a slap-off gives everybody an even chance, which is too much for a smaller one
SEEN_TO_FINISH = 0.8
LEAST_RIVAL = 0.01  # the runner-up is in doubt from this chance on, since it takes two to race
# Wrong awards would fall on whoever the camera cannot follow, so against a seat that it can, their chance weighs more.
UNSEEN_RIVAL_WEIGHT = 4.0


def unseen_rivals_chance(chances: Floats | Sequence[float], unseen: Sequence[int]) -> float:
    """Of those whom the camera cannot follow, against a leader whom it can."""
    return 0.0 if np.argmax(chances) in unseen else float(sum(chances[seat] for seat in unseen))


def sureness_of(chances: Floats | Sequence[float], unseen: Sequence[int]) -> float:
    """How sure the dealer is of the leader. This is what the profile's `sureness` is compared with."""
    return float(max(chances) / (1 + (UNSEEN_RIVAL_WEIGHT - 1) * unseen_rivals_chance(chances, unseen)))


def on_evidence(race: Race, accounts: Accounts, outcomes: Outcomes, lock_outs: Sequence[LockOut]) -> Outcomes:
    """The outcomes without the finishes that are supposition from first deed to last.

    Under a noise anybody might have acted. If that put a player in doubt, jamming a lost race would pay.
    """
    sensed = accounts.support >= Support.HINTED
    asked = np.any([of_action(accounts, action) for action in race.needs], axis=0)
    handicaps_s = np.array([race.handicaps_s.get(seat, 0.0) for seat in range(accounts.kinds.shape[1])])
    first_s = np.where(sensed & asked & outcomes.counted, accounts.times_s, np.inf).min(axis=2, initial=np.inf)
    kept = sensed | (first_s + handicaps_s <= outcomes.finishes_s)[..., None] & np.isfinite(first_s)[..., None]
    return outcomes_of(race, replace(accounts, kinds=np.where(kept, accounts.kinds, -1)), lock_outs)


def seen_to_finish(race: Race, accounts: Accounts, outcomes: Outcomes) -> Floats:
    """For a race in which a needed sound was never heard: the chances of those who were seen to finish all the same.

    Two of them have a slap-off. Were the pile to ride, drowning the others out would pay.
    """
    finished = np.isfinite(outcomes.finishes_s).mean(axis=0)
    seen = finished >= SEEN_TO_FINISH
    seen[list(accounts.unseen)] = False
    told_apart = finished[list(race.racers)].min() < 0.5  # noise alone leaves everybody as likely to have finished
    return np.asarray(outcomes.wins.mean(axis=0) * seen * (told_apart and not isinstance(race, CallRace)))


def seats_in_doubt(race: Race, chances: Floats) -> tuple[int, ...]:
    runner_up = sorted(chances[list(race.racers)])[-2:][0]
    bar = max(LEAST_RIVAL, min(IN_DOUBT, runner_up))
    return tuple(sorted(seat for seat in race.racers if chances[seat] >= bar))


def with_unseen_rivals(race: Race, unseen: Sequence[int], leader: int) -> tuple[int, ...]:
    """A leader who stays in doubt does not take the pile from racers whom the camera could not have seen beat them."""
    return tuple(sorted({leader, *(seat for seat in unseen if seat in race.racers)}))
