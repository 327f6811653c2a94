"""The rehearsal: races staged from this table's own takes, and judged by the real dealer.

It finds how often each player is awarded a race that they won, and how far each sense can be believed about them.
No take is ever judged by a profile that was fitted on it.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from flipper.engine import verdict_from
from flipper.events import ACTIONS, Deed, Evidence, Race, Verdict
from flipper.fusion.lag import USUAL_LAG_S
from flipper.fusion.reliability import Record, Tally, record_from, record_of, with_record
from flipper.profile import Profile
from flipper.warmup.measurements import Score, rehearsed, shown_actions, with_rehearsed
from flipper.warmup.staged_evidence import LONGEST_S, hear_races, see_race
from flipper.warmup.staged_races import RUNS_ON_S, Fold, StagedDeed, StagedRace, script_races
from flipper.warmup.takes import CapturedTake, TakeSet

MOST_RACES = 60
RACES_FOR_A_TAKE = 5  # more would only play the same few takes again
DEADLINE_S = RUNS_ON_S + 0.1  # after the finish
PLAIN_AFTER_S = 0.1  # a sound that begins this long after another no longer hides its onset


@dataclass(frozen=True)
class Rehearsal:
    seats: tuple[Score, ...]  # each over the races that the seat won
    actions: Mapping[tuple[int, str], Score]  # the same, over those that needed the action
    records: Mapping[tuple[int, str], Record]  # of the senses, one trial for each take

    @property
    def table(self) -> Score:
        return sum(self.seats, Score())

    def as_json(self) -> dict[str, object]:
        """The line that `flipper calibrate --json` prints."""

        def share(count: int, score: Score) -> float | None:
            return round(count / score.races, 3) if score.races else None

        table = self.table
        return {
            "races": table.races,
            "right": share(table.right, table),
            "wrong": share(table.wrong, table),
            "photo_finish": share(table.photo_finish, table),
            "missed": share(table.missed, table),
            "seats": [{"right": share(seat.right, seat), "robbed": share(seat.wrong, seat)} for seat in self.seats],
        }

    def remembered(self, profile: Profile) -> Profile:
        """Adds the records and the figures. A short check does not replace the figure of a whole rehearsal."""
        players = list(profile.players)
        for (seat, action), record in self.records.items():
            players[seat] = with_record(players[seat], action, record_of(players[seat], action) + record)
        for (seat, action), score in self.actions.items():
            players[seat] = with_rehearsed(players[seat], score, action)
        for seat, score in enumerate(self.seats):
            raced = {action for own, action in self.actions if own == seat and action in ACTIONS}
            if raced and (raced >= shown_actions(players[seat]) or rehearsed(players[seat]) is None):
                players[seat] = with_rehearsed(players[seat], score)
        return replace(profile, players=tuple(players))


@dataclass(frozen=True)
class _Performed:
    fold: Fold
    profile: Profile  # fitted without the fold's takes
    evidence: list[list[Evidence]]  # for each race


def rehearse(take_set: TakeSet) -> Rehearsal:
    """The same takes always give the same figures."""
    seats, takes, rng = take_set.before.seats, take_set.stageable(), np.random.default_rng(0)
    folds = script_races(takes, seats, min(MOST_RACES, RACES_FOR_A_TAKE * len(takes)), rng)
    performed = [_perform(fold, take_set, rng) for fold in folds]
    records = _records_by_take(performed)
    by_seat = [Score()] * seats
    by_action: dict[tuple[int, str], Score] = defaultdict(Score)
    for one in performed:
        known = _summed(records, left_out=one.fold.held_out)
        profile = Rehearsal((), {}, known).remembered(one.profile)
        for staged, evidence in zip(one.fold.races, one.evidence, strict=True):
            race = Race(0, 0.0, staged.finish_s + DEADLINE_S, staged.needs, tuple(range(seats)), gentle=True)
            verdict = verdict_from(race, evidence, profile, hearing=take_set.has_sound, seeing=take_set.has_picture)
            score = _score(staged, verdict)
            by_seat[staged.winner] += score
            for action in set(staged.needs):
                by_action[staged.winner, action] += score
    return Rehearsal(tuple(by_seat), dict(by_action), _summed(records))


def _perform(fold: Fold, take_set: TakeSet, rng: np.random.Generator) -> _Performed:
    profile = take_set.learn([take for take in take_set.kept if take not in fold.held_out])
    evidence: list[list[Evidence]] = [[] for _ in fold.races]
    lag_s = 0.0  # with no microphone, the camera's clock is the only one
    if take_set.quiet is not None:
        evidence = hear_races(fold.races, take_set.quiet, profile, rng)
        lag_s = USUAL_LAG_S if profile.room.camera_lag_s is None else profile.room.camera_lag_s
    if take_set.has_picture:
        for race, found in zip(fold.races, evidence, strict=True):
            found += see_race(race, take_set.kept, profile.seats, lag_s, rng)
    return _Performed(fold, profile, evidence)


def _records_by_take(performed: Sequence[_Performed]) -> dict[CapturedTake, Record]:
    """Each take counts as one trial, however often it was played."""
    records: dict[CapturedTake, Record] = defaultdict(Record)
    for one in performed:
        for race, evidence in zip(one.fold.races, one.evidence, strict=True):
            for deed in race.deeds:
                if (take := deed.take).action in ACTIONS:
                    record = record_from(Deed(deed.t, take.seat, take.action), evidence, one.profile)
                    records[take] += record if _stands_alone(deed, race) else replace(record, heard=Tally())
    return {take: record.as_one_trial() for take, record in records.items()}


def _stands_alone(deed: StagedDeed, race: StagedRace) -> bool:
    """Fusion already expects a deed to be lost under another. The record is of those that are lost in quiet."""
    return not any(other is not deed and -LONGEST_S < other.t - deed.t < PLAIN_AFTER_S for other in race.deeds)


def _summed(
    records: Mapping[CapturedTake, Record], left_out: Collection[CapturedTake] = ()
) -> dict[tuple[int, str], Record]:
    sums: dict[tuple[int, str], Record] = defaultdict(Record)
    for take, record in records.items():
        if take not in left_out:
            sums[take.seat, take.action] += record
    return dict(sums)


def _score(race: StagedRace, verdict: Verdict) -> Score:
    right = verdict.winner == race.winner
    return Score(1, int(right), int(verdict.winner is not None and not right), int(verdict.why == "photo_finish"))
