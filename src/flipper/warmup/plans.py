"""Who is asked for what in a live warm-up."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from flipper.events import ACTIONS, CALLS, CLAP, SLAP
from flipper.profile import Profile
from flipper.warmup.measurements import shown_actions, with_shown  # noqa: F401  (the screens' tests import it here)

WARM_UP_S, CHECK_S = 90.0, 15.0  # at most, for up to four players; more players get as long each
TAKES = 3
SLAP_TAKES = 2  # everybody slaps the same table
CHECK_TAKES = 2  # where time allows; one will do
WILD_TAKES = 4  # at least, shared out around the table
FEWEST_SHOWN = 2  # of the four: a table with no microphone may manage only the slap and the clap


@dataclass(frozen=True)
class Turn:
    """One player does one action a few times."""

    seat: int
    action: str
    takes: int
    pitch: Literal["high", "low"] | None = None
    stand_in: str | None = None


@dataclass(frozen=True)
class Plan:
    kind: Literal["warm_up", "check", "teaching"]
    turns: tuple[Turn, ...]
    most_s: float


def newcomers(profile: Profile) -> list[int]:
    """The seats of those who have had no warm-up, or too little of one."""
    return [seat for seat, player in enumerate(profile.players) if len(shown_actions(player)) < FEWEST_SHOWN]


def warm_up_plan(profile: Profile, learners: Collection[int] | None = None) -> Plan:
    """All four actions for the seats in `learners`, which is everybody unless given. The others only clap."""
    seats = range(profile.seats)
    learners = seats if learners is None else learners
    turns = [
        Turn(seat, action, SLAP_TAKES if action == SLAP else TAKES)
        if seat in learners
        else Turn(seat, CLAP, CHECK_TAKES)
        for action in ACTIONS
        for seat in seats
        if seat in learners or (action == CLAP and CLAP not in profile.players[seat].stand_ins)
    ]
    crowd = max(1, profile.seats / 4)
    return Plan("warm_up" if learners else "check", tuple(turns), crowd * (WARM_UP_S if learners else CHECK_S))


def teaching_plan(profile: Profile, actions: Sequence[str]) -> Plan:
    """Everybody makes each noise. Each says the calls three times, since a call is given to a seat by its voice."""
    shared = math.ceil(WILD_TAKES / profile.seats)
    turns = (
        Turn(seat, action, TAKES if action in CALLS else shared) for action in actions for seat in range(profile.seats)
    )
    return Plan("teaching", tuple(turns), math.inf)


def stand_in_plan(seat: int, action: str, name: str) -> Plan:
    return Plan("teaching", (Turn(seat, action, TAKES + 1, stand_in=name),), math.inf)
