"""Takes one race from the senses through fusion to the dealer, whenever there is something new to weigh."""

import math
from dataclasses import replace

import numpy as np

from flipper.dealer.race_dealer import RaceDealer, unraced
from flipper.engine.evidence_store import KEPT_S
from flipper.engine.senses import CONTEXT_S, SURE_LAG, Senses
from flipper.events import Accounts, CallRace, LockOut, Race, Verdict
from flipper.fusion.accounts import RaceFilter
from flipper.fusion.clues import Clues
from flipper.fusion.dials import Dials
from flipper.fusion.mixing import mixed
from flipper.fusion.parameters import Parameters
from flipper.profile import Profile

LONGEST_FILTER_S = 40.0  # an account holds only so many deeds, so a longer race starts afresh on what is still kept
AHEAD_OF_SIGHT_S = 0.3  # what is heard further ahead would only be weighed again and again


class OpenRace:
    def __init__(self, race: Race, senses: Senses, listen_for: tuple[str, ...], parameters: Parameters) -> None:
        self.race = race
        self._senses, self._parameters = senses, parameters
        self._actions = tuple(sorted({*listen_for, *race.needs}))
        self._dealer = RaceDealer(race)
        self.start_s = self._dealer.start_s
        self._filter: RaceFilter | None = None
        self._blind_filter: RaceFilter | None = None  # only while the camera's lag is in doubt
        self._premises: object = None  # what the filter was built on
        self._clues_weighed: object = 0, []

    def weigh(self, profile: Profile, *, ended: bool) -> list[LockOut | Verdict]:
        race, dealer, senses = self.race, self._dealer, self._senses
        now_s = max(senses.now_s, 0.0)
        if now_s < dealer.start_s:
            return [unraced(race, profile.seats, now_s)] if ended else []
        heard_s = senses.heard_until_s(race.needs)
        whole_s = math.inf if ended else min(heard_s, senses.seen_until_s())
        # Sound says when, so a race is weighed as far as it has been heard, with whatever has been seen by then.
        known_s = (
            max(whole_s, min(heard_s, whole_s + AHEAD_OF_SIGHT_S)) if senses.hears_since(dealer.start_s) else whole_s
        )
        if known_s < dealer.start_s:
            return []
        until_s = min(known_s, race.deadline_s, now_s)
        start_s = min(max(dealer.start_s, now_s - KEPT_S + CONTEXT_S), until_s)
        news = senses.count(start_s, until_s), senses.likely_strokes
        if news == self._clues_weighed and known_s < dealer.due_s:
            return []
        self._clues_weighed = news

        race_filter = self._filter_for(profile, start_s, until_s)
        clues = senses.clues(race_filter.unsettled_s, until_s, start_s)
        if whole_s < race.deadline_s and self._too_soon(clues, profile, start_s, until_s):
            dealer.due_s = race.deadline_s
            return []
        accounts = race_filter.accounts(clues, until_s, senses.all_heard_until_s(self._actions))
        if clues.hears and senses.lag.sureness < SURE_LAG:  # at the wrong lag, sight would name the wrong player
            accounts = mixed(accounts, self._by_ear(profile, race_filter.start_s, until_s), senses.lag.sureness)
        deafened = senses.deafened(race.reveal_s, until_s)
        return dealer.weigh(
            accounts,
            clues.gaps,
            known_s=known_s,
            whole_s=whole_s,
            now_s=now_s,
            sureness=profile.sureness,
            deafened=deafened,
        )

    def _filter_for(self, profile: Profile, start_s: float, until_s: float) -> RaceFilter:
        senses = self._senses
        premises = (profile, senses.hears_since(start_s), senses.conditions.key_seats, senses.lag.revision)
        if self._filter is None or premises != self._premises or until_s - self._filter.start_s > LONGEST_FILTER_S:
            self._filter = RaceFilter(self.race, profile, self._actions, start_s, self._parameters)
            self._premises, self._blind_filter = premises, None
        return self._filter

    def _by_ear(self, profile: Profile, start_s: float, until_s: float) -> Accounts:
        blind = self._blind_filter or RaceFilter(self.race, profile, self._actions, start_s, self._parameters)
        self._blind_filter, clues = blind, self._senses.clues(blind.unsettled_s, until_s, start_s)
        heard = replace(clues, gestures=(), lips=(), formings=(), unseen=(), seen_until_s=None)
        return blind.accounts(heard, until_s, self._senses.all_heard_until_s(self._actions))

    def _too_soon(self, clues: Clues, profile: Profile, start_s: float, until_s: float) -> bool:
        """Saves weighing a race, by ear alone, in which nobody can have finished or be locked out."""
        if clues.seen_until_s is not None or clues.presses:
            return False
        race, sounds = self.race, self._senses.sounds(start_s, until_s)
        alone = profile.seats - len(clues.key_seats) <= 1
        if not race.gentle and any(alone or sound.seat_chances for sound in sounds):
            return False
        surest = [max((sound.chances.get(need, 0.0) for sound in sounds), default=0.0) for need in race.needs]
        witnessed = np.array(surest) > Dials(profile, race.needs).lines.min(axis=0)
        return not (witnessed.any() if isinstance(race, CallRace) else witnessed.all())
