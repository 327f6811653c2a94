"""The one loop: sound, frames and keys in; deeds, lock-outs and verdicts out. It never reads a clock."""

import math
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from flipper.engine.conditions import Conditions
from flipper.engine.listing import Listing
from flipper.engine.open_race import OpenRace
from flipper.engine.senses import Senses
from flipper.engine.steps import Step, Stepper
from flipper.engine.unread_race import UnreadRace
from flipper.events import ACTIONS, STEP_S, Cards, Evidence, Frame, Input, Race, Ruling, Tick, Verdict
from flipper.flaws import Flaw, worst_first
from flipper.fusion.parameters import FITTED, Parameters
from flipper.profile import Profile

if TYPE_CHECKING:
    from flipper.hearing.ear import Ear
    from flipper.sight.eye import Eye


ATTEND_BEFORE_S = 0.15  # a resting eye wakes this long before a race's first moment
LAG_MAY_FALL_S = 0.3  # a late camera's wakes later, by the rest of its lag
SLOWER_PLAYERS_S = 0.7  # past the finish. Their deeds are watched too while the lag is not settled


class CardSense(Protocol):
    def push(self, frame: Frame, /) -> list[Cards]: ...


class Engine:
    def __init__(
        self,
        profile: Profile,
        ear: "Ear | None",
        eye: "Eye | None",
        listen_for: Collection[str] = ACTIONS,
        parameters: Parameters = FITTED,
    ) -> None:
        self.profile, self.ear, self.eye = profile, ear, eye
        self._actions, self._parameters = tuple(sorted(listen_for)), parameters
        self._stepper = Stepper(sound=ear is not None, picture=eye is not None)
        self._senses = Senses(profile, ear, eye)
        self._attend_until_s = -math.inf
        self.card_watcher: CardSense | None = None  # set while the table plays with the printed deck
        self._cards: list[Cards] = []
        self._races: dict[int, OpenRace | UnreadRace] = {}
        self.listing = Listing(self._senses, self._actions, parameters)

    @property
    def conditions(self) -> Conditions:
        """May be set between any two inputs."""
        return self._senses.conditions

    @conditions.setter
    def conditions(self, conditions: Conditions) -> None:
        self._senses.conditions = conditions
        self._stepper.use(sound=self._senses.hearing, picture=self._senses.seeing, effort=conditions.effort)

    @property
    def now_s(self) -> float:
        """The end of the latest step."""
        return max(self._senses.now_s, 0.0)

    @property
    def camera_lag_s(self) -> float | None:
        return self._senses.lag_s if self.eye else None

    @property
    def recovery_s(self) -> float:
        """How long the microphone stays turned down after the speaker has sounded."""
        return self.ear.recovery_s if self.ear and self._senses.hearing else 0.0

    @property
    def flaws(self) -> tuple[Flaw, ...]:
        """All that has been found wrong with the devices so far."""
        return worst_first(self._senses.flaws)

    def push(self, item: Input) -> list[Ruling]:
        if self.card_watcher and isinstance(item, Frame):
            self._cards += self.card_watcher.push(item)
        rulings = self._run(self._stepper.push(item))
        if isinstance(item, Tick) and not rulings:
            self._look_ahead()
        return rulings

    def new_cards(self) -> list[Cards]:
        """The printed cards that were read since the last call."""
        cards, self._cards = self._cards, []
        return cards

    def finish(self) -> list[Ruling]:
        """The input has ended: every open race gets its verdict."""
        rulings = self._run(self._stepper.finish())
        return rulings + self._rule(self._senses.finish(), ended=True)

    def open(self, race: Race) -> None:
        """A race may be opened before its reveal, or up to 20 s after. It replaces an open one of the same number."""
        kind = OpenRace if race.needs else UnreadRace
        self._races[race.number] = kind(race, self._senses, self._actions, self._parameters)

    def cancel(self) -> None:
        self._races.clear()

    def ignore(self, start_s: float, end_s: float) -> None:
        """What begins to sound in this stretch is the dealer's own speaker."""
        self._senses.ignore(start_s, end_s)

    def retune(self, profile: Profile) -> None:
        """Takes new sensitivities and sureness for the same seats."""
        self.profile = profile

    def evidence(self, start_s: float, end_s: float) -> list[Evidence]:
        return self._senses.evidence(start_s, end_s)

    def close(self) -> None:
        if self.eye:
            self.eye.close()

    def _run(self, steps: Iterable[Step]) -> list[Ruling]:
        rulings: list[Ruling] = []
        rests_after_s = self.conditions.rests_after_s
        for step in steps:
            earliest_s = self._senses.lag.earliest_s
            wakes_s = min(earliest_s, max(0.0, earliest_s - LAG_MAY_FALL_S)) - ATTEND_BEFORE_S
            if any(race.start_s + wakes_s <= step.end_s for race in self._races.values()):
                self._attend(step.end_s)
            if self.eye:
                self.eye.racing = rests_after_s is None or step.end_s <= self._attend_until_s
            rulings += self._rule(self._senses.take(step), ended=False)
        return rulings

    def _look_ahead(self) -> None:
        """A live frame waits for its sound. If the race is sure to last until then, the eye uses that time."""
        for frame, effort in self._stepper.waiting_frames:
            if self.eye and (self.conditions.rests_after_s is None or frame.t + 2 * STEP_S < self._attend_until_s):
                self.eye.racing = True
                self._senses.look(frame, effort)

    def _attend(self, until_s: float) -> None:
        self._attend_until_s = max(self._attend_until_s, until_s + (self.conditions.rests_after_s or 0.0))

    def _rule(self, found: list[Evidence], *, ended: bool) -> list[Ruling]:
        rulings: list[Ruling] = [*self.listing.deeds(found, self.profile, ended=ended)]
        for number, race in list(self._races.items()):
            rulings += (ruled := race.weigh(self.profile, ended=ended))
            if ruled and isinstance(ruled[-1], Verdict):
                rulings[-1] = replace(ruled[-1], flaws=self.flaws)
                del self._races[number]
                if (finish_s := ruled[-1].finish_s) is not None:  # the ear may have ruled before the picture came
                    lag = self._senses.lag
                    self._attend(finish_s + lag.latest_s + (0.0 if lag.settled else SLOWER_PLAYERS_S))
        return rulings
