"""Two likely readings of a race have different winners. The dealer says both, and the table may pick."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from flipper.events import HAND_ACTIONS, Deed, Reading
from flipper.games.own_cards.recent_deeds import RecentDeeds
from flipper.table.announcements import Announcer
from flipper.table.commands import Pick
from flipper.table.pause import PauseState
from flipper.table.races import Races
from flipper.table.stage import Flow, Stage
from flipper.table.starter import LOOK_EVERY_S, RISING

PICK_S = 5.0  # from when the dealer has spoken
MOST_MORE_S = 6.0  # for a table that is in the middle of picking
HAND_AFTER_MARK_S = 2.5  # from the slap or clap that marks a reading until a hand is seen to be held up
TOGETHER_S = 0.7  # deeds of two seats this close are a race


@dataclass(frozen=True)
class Question:
    stage: Stage
    announcer: Announcer
    pause: PauseState
    races: Races
    recent: RecentDeeds  # afterwards it holds the next race, if that has begun

    def ask(self, readings: tuple[Reading, ...], dropped: Callable[[], bool]) -> Flow[Reading | None]:
        """None if nobody picks before the time is up, the next race is run or a pause is wanted."""
        stage, recent = self.stage, self.recent
        until_s = self.announcer.ruling("photo_finish", readings).end_s + PICK_S
        latest_s = until_s + MOST_MORE_S
        recent.forget(stage.now_s)
        headline, hint = "Which cards were they?", "Pick one, or just play on"
        stage.show("photo_finish", headline, hint=hint, picking=True, readings=readings, until_s=until_s)
        while stage.now_s < until_s and not (self.pause.wanted or dropped()):
            match (yield min(until_s, stage.now_s + LOOK_EVERY_S)):
                case Pick(seat) if picked := [reading for reading in readings if reading.winner == seat]:
                    return picked[0]
                case Deed() as deed:
                    recent.add(deed)
            rising = any(self.races.sight_of(seat).raised >= RISING for seat in range(stage.profile.seats))
            marked_s = recent.last_s + HAND_AFTER_MARK_S
            # Two players may mark a reading together. Only a hand that then goes up tells that from a race.
            may_be_marks = len({deed.action for deed in recent.deeds}) == 1 and recent.deeds[0].action in HAND_ACTIONS
            if self._raced and not (may_be_marks and (rising or stage.now_s < marked_s - 1)):
                return None
            until_s = min(latest_s, max(until_s, marked_s, stage.now_s + rising))
            stage.amend(until_s=until_s)
        recent.forget(stage.now_s)
        return None

    @property
    def _raced(self) -> bool:
        """A slap or a clap from one seat is no race, but a mark."""
        deeds = self.recent.deeds
        return any(deed.action not in HAND_ACTIONS for deed in deeds) or any(
            later.t - first.t < TOGETHER_S and (first.seat is None or first.seat != later.seat)
            for first, later in pairwise(deeds)
        )
