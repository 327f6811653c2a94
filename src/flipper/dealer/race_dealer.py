"""Decides, each time that a race is weighed, whether to award the pile, to wait, or to call a photo finish."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from flipper.dealer import timing
from flipper.dealer.counting import Floats, Outcomes, has_false_starts, outcomes_of
from flipper.dealer.doubt import (
    on_evidence,
    seats_in_doubt,
    seen_to_finish,
    sureness_of,
    unseen_rivals_chance,
    with_unseen_rivals,
)
from flipper.dealer.lock_outs import is_new, sure_lock_outs
from flipper.dealer.results import likely_time_s, seat_results
from flipper.events import Accounts, CallRace, Gap, LockOut, Race, SeatResult, Support, Verdict, Why

# A certain winner takes the pile as soon as hearing has passed the finish. Any other waits until both senses are a
# little further, since the runner-up's sound and gesture help to tell who the winner was.
CERTAIN = 0.95
SECOND_LOOK_S = 0.075
PATIENCE_S = 0.55  # after the likely finish. With the senses' own delay, that makes less than a second
WEIGH_AGAIN_S = 0.035  # with no new clue, while somebody may have finished
WEIGH_IDLY_S = 0.4
MAY_HAVE_FINISHED = 0.2  # unheard, through a device's fault. From this chance on, there is a slap-off
UNSEEN_RIVAL_WAITS = 0.01  # the chance for which the dealer waits as long as it can


def unraced(race: Race, seats: int, now_s: float) -> Verdict:
    """The verdict on a race that began only after the input had ended."""
    missing = () if isinstance(race, CallRace) else race.needs
    results = tuple(SeatResult(missing=missing if seat in race.racers else ()) for seat in range(seats))
    return Verdict(race.number, None, "nobody", 1.0, (0.0,) * seats, None, now_s, results)


class RaceDealer:
    """Follows one race to its verdict."""

    def __init__(self, race: Race) -> None:
        self.race = race
        self.start_s = race.reveal_s - (timing.FALSE_START_BEFORE_S if has_false_starts(race) else 0)
        self.due_s = min(race.reveal_s + WEIGH_IDLY_S, race.deadline_s)  # when to weigh even with no new clue
        self._lock_outs: list[LockOut] = []
        self._forgiven: tuple[int, ...] = ()

    def weigh(
        self,
        accounts: Accounts,
        gaps: Sequence[Gap],
        *,
        known_s: float,
        whole_s: float,
        now_s: float,
        sureness: float,
        deafened: bool = False,
    ) -> list[LockOut | Verdict]:
        """The accounts reach to `known_s`, and both senses to `whole_s`. Both are infinite when no more will come.

        `deafened` says that a device may have kept a deed from being heard.
        """
        faults, self._forgiven = sure_lock_outs(self.race, accounts)
        fresh = [found for found in faults if is_new(found, self._lock_outs)]
        self._lock_outs += fresh
        outcomes = outcomes_of(self.race, accounts, self._lock_outs)
        supposed = outcomes.wins.mean(axis=0)
        over = whole_s >= self.race.deadline_s
        final = np.isfinite(outcomes.final_at_s) & (over | (outcomes.final_at_s <= known_s))
        chances = (outcomes.wins * final[:, None]).mean(axis=0)
        final_at_s = float(np.median(outcomes.final_at_s))
        waited_s = np.inf if over else whole_s - final_at_s

        owed = unseen_rivals_chance(chances, accounts.unseen)
        # An unseen rival's sound may lie under the leader's. Only hearing it later shows that it does not.
        looked_s = PATIENCE_S if owed > UNSEEN_RIVAL_WAITS else SECOND_LOOK_S
        bar = max(sureness, CERTAIN if waited_s < looked_s else 0)

        why: Why | None = None
        if sureness_of(chances, accounts.unseen) >= bar:
            why = "first"
        elif waited_s >= PATIENCE_S and final.mean() < 0.5:
            seen = seen_to_finish(self.race, accounts, outcomes)
            why, chances = ("photo_finish", seen) if len(seats_in_doubt(self.race, seen)) > 1 else ("nobody", chances)
        elif waited_s >= PATIENCE_S:
            if not deafened:
                outcomes = on_evidence(self.race, accounts, outcomes, self._lock_outs)
            chances = (outcomes.wins * (over | (outcomes.final_at_s <= known_s))[:, None]).mean(axis=0)
            # With no rival, the only doubt is whether the leader has finished. The race goes on until that is plain.
            if over or chances.max() >= sureness or len(seats_in_doubt(self.race, chances)) > 1:
                why = "photo_finish" if seats_in_doubt(self.race, chances) else "nobody"
        if why is None:
            soon = np.isfinite(outcomes.final_at_s).mean() > 0.3
            again_s = WEIGH_AGAIN_S if waited_s < SECOND_LOOK_S else 3 * WEIGH_AGAIN_S
            self.due_s = min(known_s + (again_s if soon else WEIGH_IDLY_S), self.race.deadline_s)
            return [*fresh]

        until_s = min(final_at_s, self.race.deadline_s)
        in_gap = any(gap.end_s > self.race.reveal_s and gap.start_s < until_s for gap in gaps)
        if why == "nobody" and deafened:
            chances = supposed
            if supposed.sum() >= MAY_HAVE_FINISHED:
                why, in_gap = "photo_finish", in_gap or len(seats_in_doubt(self.race, supposed)) < 2
        return [*fresh, self._verdict("photo_finish" if in_gap else why, chances, accounts, outcomes, now_s, in_gap)]

    def _verdict(
        self, why: Why, chances: Floats, accounts: Accounts, outcomes: Outcomes, now_s: float, in_gap: bool
    ) -> Verdict:
        race, likeliest = self.race, self._likeliest(chances)
        in_doubt: tuple[int, ...] = ()
        if why == "photo_finish":
            in_doubt = tuple(sorted(race.racers)) if in_gap else seats_in_doubt(race, chances)
            if len(in_doubt) == 1:
                in_doubt = with_unseen_rivals(race, accounts.unseen, in_doubt[0])
        unrivalled = len(in_doubt) == 1 and len(race.racers) > 1
        close_call = why == "photo_finish" and (race.dealer_decides or unrivalled) and bool(chances.any())
        winner = likeliest if why == "first" or close_call else None

        agreeing = np.ones(len(outcomes.wins), bool) if winner is None else outcomes.wins[:, winner] > 0
        if why == "nobody":
            accounts = replace(accounts, kinds=np.where(accounts.support >= Support.WITNESSED, accounts.kinds, -1))
            outcomes = replace(outcomes, finishes_s=np.full_like(outcomes.finishes_s, np.inf))
        seats = seat_results(race, accounts, outcomes, agreeing, self._lock_outs)
        finish_s = likely_time_s(outcomes.finishes_s.min(axis=1)) if winner is None else seats[winner].finish_s
        rivals_s = [one.finish_s for seat, one in enumerate(seats) if seat != winner and one.finish_s is not None]
        call = None
        if outcomes.long_call is not None and finish_s is not None:
            call = race.needs[int(outcomes.long_call[agreeing].mean() > 0.5)]
        return Verdict(
            round=race.number,
            winner=winner,
            why="first" if close_call else why,
            confidence=float(chances.max() if winner is not None else max(chances.max(), 1 - chances.sum())),
            chances=tuple(map(float, chances)),
            finish_s=finish_s,
            decided_at_s=now_s,
            seats=seats,
            in_doubt=in_doubt,
            close_call=close_call,
            margin_s=max(0.0, min(rivals_s) - finish_s) if winner is not None and finish_s and rivals_s else None,
            call=call,
            sound_lost=in_gap,
            forgiven=self._forgiven,
            locked_out=tuple(seat for seat, result in enumerate(seats) if result.lock_out),
            unseen=tuple(seat for seat in accounts.unseen if seat in race.racers),
        )

    def _likeliest(self, chances: Floats) -> int:
        """Draws among equals, for the dealer never prefers a seat."""
        lot = np.random.default_rng([abs(self.race.number), round(abs(self.race.reveal_s) * 1000)])
        return int(lot.choice(np.flatnonzero(chances >= chances.max() - 1e-9)))
