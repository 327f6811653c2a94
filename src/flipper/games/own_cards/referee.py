"""What the two ways of playing with real cards share: calling the flips, and ruling on a race already run."""

import math
from collections.abc import Sequence
from dataclasses import replace

from flipper.events import Deed, Input, Race, Verdict
from flipper.games.birds import BirdsHost
from flipper.games.own_cards.recent_deeds import RecentDeeds
from flipper.profile import Profile
from flipper.rules.cards import needs_of
from flipper.rules.common import Game
from flipper.settings.settings import Settings
from flipper.table.disputes import Win
from flipper.table.happenings import Cue, Flipped
from flipper.table.host import Host
from flipper.table.stage import Flow, Message
from flipper.table.view import OwnCards

FIRST_CALL_S = 2.0  # after a result, for the pile to be gathered
LOOK_EVERY_S = 0.08


class Referee(Host):
    @staticmethod
    def listen_for(settings: Settings, profile: Profile) -> tuple[str, ...]:
        return BirdsHost.listen_for(replace(settings, dealer_wilds=0), profile)

    def begin(self, game: Game | None) -> None:
        self.recent = RecentDeeds()
        self.faces: tuple[str, ...] = ()  # of this flip, as far as the dealer knows them
        self.unread = 0
        self._next_call_s = math.inf
        self._call: Cue | None = None  # the latest

    def receive(self, item: Input) -> Input:
        self.recent.push(self.races.righted(item), self.stage.now_s - max(0.0, self.races.camera_lag_s))
        return item

    def own_cards(self) -> OwnCards:
        return OwnCards(self.faces, self.recent.deeds, self.unread)

    def get_ready(self, hint: str = "") -> Flow[None]:
        """Waits out any pause, and forgets the last flip."""
        stage = self.stage
        if self.pause.wanted or stage.scene.phase != "flip":
            yield from self.waiting.pause_if_wanted()
            self._next_call_s = stage.now_s + FIRST_CALL_S
            self.recent.forget(stage.now_s)
        self.races.clear()
        self.faces, self.unread = (), 0
        stage.show("flip", hint=hint)

    def watch(self, *, may_call: bool) -> Flow[Message]:
        """Waits a moment, and calls "FLIPPER!" if it is time."""
        stage = self.stage
        if may_call and not stage.settings.stays_quiet and stage.now_s >= self._next_call_s:
            self._call = self.announcer.call(self.announcer.free_s)
            self.recent.forget_if_over(stage.now_s)
            self._next_call_s = stage.now_s + stage.settings.durations.pace_s
        message = yield stage.now_s + LOOK_EVERY_S
        if isinstance(message, Deed):
            self.recent.add(message)
        return message

    def rule(self, start_s: float, racers: Sequence[int]) -> Flow[Win | None]:
        """Judges the race for `faces` from `start_s`, which may be past. None if nobody won, or a device failed."""
        stage, durations = self.stage, self.stage.settings.durations
        needs = needs_of(self.faces, stage.settings.wilds)
        length_s = durations.race_s + durations.extra_action_s * (len(needs) - 1)
        deadline_s = max(start_s + length_s, stage.now_s + length_s / 2)
        race = Race(self.races.begin_flip(), start_s, deadline_s, needs, tuple(racers), reveal_known=False)
        stage.emit(Flipped(race.number, start_s, self.faces, slap_off=False))
        self.races.open(race, self.faces)
        while not isinstance(verdict := (yield from self.watch(may_call=False)), Verdict):
            if self.pause.fault is not None:
                self.races.clear()
                return None
        return (yield from self.settle(verdict, self.recent))

    def settle(self, verdict: Verdict, recent: RecentDeeds) -> Flow[Win | None]:
        """Closes the open race, and settles any dispute. None if nobody won."""
        self.flipping.close_race(verdict, recent.buffer(verdict.finish_s))
        if verdict.why == "nobody":
            yield from self.flipping.show_pile_rides()
            return None
        assert self.races.current
        if self._called_over(race := self.races.current.race, verdict):
            verdict = replace(verdict, winner=None, why="photo_finish", in_doubt=race.racers)
        return (yield from self.disputes.settle(verdict))

    def _called_over(self, race: Race, verdict: Verdict) -> bool:
        """Whether "FLIPPER!" began in the middle of this race. The dealer cannot hear an action during its own call."""
        first_s = min(
            (deed.t for result in verdict.seats for deed in result.deeds if deed.action in race.needs), default=math.inf
        )
        return self._call is not None and verdict.finish_s is not None and first_s < self._call.at_s < verdict.finish_s
