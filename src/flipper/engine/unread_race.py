"""Follows a race whose needs nobody gave. It weighs the flips, and has the likely ones judged as any race is."""

import math
from dataclasses import replace

from flipper.dealer import reading
from flipper.engine.open_race import OpenRace
from flipper.engine.senses import Senses
from flipper.events import CALLS, LockOut, Race, Verdict, WeighedFlip
from flipper.fusion.accounts import RaceFilter
from flipper.fusion.beam import AnyRace
from flipper.fusion.parameters import Parameters
from flipper.fusion.readings import weigh_flips
from flipper.profile import Profile
from flipper.rules.cards import flip_chances

LONGEST_S = 12.0  # an account holds only so many deeds


class UnreadRace:
    def __init__(self, race: Race, senses: Senses, listen_for: tuple[str, ...], parameters: Parameters) -> None:
        self.race, self.start_s = (
            replace(race, deadline_s=min(race.deadline_s, race.reveal_s + LONGEST_S)),
            race.reveal_s,
        )
        self._senses, self._parameters = senses, parameters
        self._actions = tuple(action for action in listen_for if action not in CALLS)
        self._filter: RaceFilter | None = None
        self._premises: object = None  # what the filter was built on
        self._due_s = min(race.reveal_s + reading.WEIGH_IDLY_S, race.deadline_s)

    def weigh(self, profile: Profile, *, ended: bool) -> list[LockOut | Verdict]:
        race, senses, now_s = self.race, self._senses, max(self._senses.now_s, 0.0)
        whole_s = math.inf if ended else min(senses.heard_until_s(self._actions), senses.seen_until_s())
        if whole_s < self._due_s:
            return []
        until_s = min(whole_s, race.deadline_s, now_s)
        flips = self._weigh_flips(profile, until_s) if senses.count(race.reveal_s, until_s) else [WeighedFlip((), 1.0)]
        likely = reading.worth_judging(race, flips, whole_s)
        if rulings := [self._judge(flip, profile, until_s) for flip in likely]:
            judged = [(flip, verdict) for flip, (_, verdict) in zip(likely, rulings, strict=True)]
            verdict = reading.joined(race, judged, profile.sureness)
            if whole_s >= race.deadline_s or not (verdict.why == "nobody" or reading.may_yet_clear(verdict, whole_s)):
                return [*rulings[0][0], verdict]
        if whole_s >= race.deadline_s:
            return [reading.no_race(race, flips, profile.seats, now_s)]
        self._due_s = min(reading.weigh_again_s(flips, until_s), race.deadline_s)
        return []

    def _weigh_flips(self, profile: Profile, until_s: float) -> list[WeighedFlip]:
        race, senses, actions = self.race, self._senses, self._actions
        premises = (profile, senses.hears_since(race.reveal_s), senses.lag.revision)
        if self._filter is None or premises != self._premises:
            self._premises = premises
            any_race = AnyRace(race.number, race.reveal_s, race.deadline_s, actions, race.racers)
            self._filter = RaceFilter(any_race, profile, actions, race.reveal_s, self._parameters)
        clues = senses.clues(self._filter.unsettled_s, until_s, race.reveal_s)
        accounts = self._filter.accounts(clues, until_s, senses.all_heard_until_s(actions))
        return weigh_flips(accounts, flip_chances(len(race.racers), actions), race.reveal_s, until_s)

    def _judge(self, flip: WeighedFlip, profile: Profile, until_s: float) -> tuple[list[LockOut], Verdict]:
        race = OpenRace(reading.race_for(flip, self.race, until_s), self._senses, self._actions, self._parameters)
        *lock_outs, verdict = race.weigh(profile, ended=True)
        assert isinstance(verdict, Verdict)
        return [one for one in lock_outs if isinstance(one, LockOut)], verdict
