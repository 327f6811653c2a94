"""What the two ways of playing with real cards share: calling the flips, and ruling on a race already run."""

import math
from collections.abc import Sequence
from dataclasses import replace

from flipper.events import Deed, Input, Race, Verdict
from flipper.profile import Profile
from flipper.rules.cards import needs_of
from flipper.rules.common import Game
from flipper.table.birds import BirdsHost
from flipper.table.disputes import Win, settle
from flipper.table.flips import cancel_race, close_race, open_race
from flipper.table.happenings import Flipped
from flipper.table.host import Host
from flipper.table.own_cards.flurry import Flurry
from flipper.table.settings import Settings
from flipper.table.stage import LEAD_S, Flow, Message
from flipper.table.view import OwnCards

FIRST_CALL_S = 2.0  # after a result, for the pile to be gathered
LOOK_EVERY_S = 0.08


class Referee(Host):
    @staticmethod
    def listen_for(settings: Settings, profile: Profile) -> tuple[str, ...]:
        return BirdsHost.listen_for(replace(settings, dealer_wilds=0), profile)

    def begin(self, game: Game | None) -> None:
        self.flurry = Flurry()
        self.faces: tuple[str, ...] = ()  # of this flip, as far as the dealer knows them
        self.unread = 0
        self._next_call_s = math.inf

    def receive(self, item: Input) -> Input:
        self.flurry.push(item, self.stage.now_s)
        return item

    def own_cards(self) -> OwnCards:
        return OwnCards(self.faces, self.flurry.deeds, self.unread)

    def get_ready(self, hint: str = "") -> Flow[None]:
        """Clears the dealer's mind for the next flip."""
        stage = self.stage
        if stage.must_pause or stage.scene.phase != "flip":
            yield from stage.pause_if_wanted()
            self._next_call_s = stage.now_s + FIRST_CALL_S
            self.flurry.forget(stage.now_s)
        stage.race_card, self.faces, self.unread = None, (), 0
        stage.show("flip", hint=hint)

    def watch(self, *, may_call: bool) -> Flow[Message]:
        """Waits a moment, and calls "FLIPPER!" if it is time."""
        stage = self.stage
        if may_call and not stage.settings.stays_quiet and stage.now_s >= self._next_call_s:
            stage.sound("flipper")
            self.flurry.forget(stage.now_s + LEAD_S)
            self._next_call_s = stage.now_s + stage.settings.durations.pace_s
        message = yield stage.now_s + LOOK_EVERY_S
        if isinstance(message, Deed):
            self.flurry.add(message)
        return message

    def rule(self, start_s: float, racers: Sequence[int]) -> Flow[Win | None]:
        """Judges the race for `faces` from `start_s`, which may be past. None if nobody won, or a device failed."""
        stage, durations = self.stage, self.stage.settings.durations
        needs = needs_of(self.faces, stage.settings.wilds)
        length_s = durations.race_s + durations.extra_action_s * (len(needs) - 1)
        deadline_s = max(start_s + length_s, stage.now_s + length_s / 2)
        race = Race(stage.flips, start_s, deadline_s, needs, tuple(racers), reveal_known=False)
        stage.flips += 1
        stage.events.append(Flipped(race.number, start_s, self.faces, slap_off=False))
        open_race(stage, race, self.faces)
        while not isinstance(verdict := (yield from self.watch(may_call=False)), Verdict):
            if stage.fault is not None:
                cancel_race(stage)
                return None
        stage.history = self.flurry.history(verdict.finish_s)
        if close_race(stage, verdict).why != "nobody":
            return (yield from settle(stage, verdict))
        stage.count_unanswered()
        stage.sound("nobody")
        yield from stage.result("Nobody got it", hint="The pile stays for the next race")
        return None
