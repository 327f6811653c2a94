"""Who is asked for what in a live warm-up."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from flipper.events import ACTIONS, CALLS, CLAP, SLAP, WHISTLE
from flipper.profile import Player, Profile
from flipper.warmup.measurements import shown_actions

WARM_UP_S, CHECK_S = 90.0, 15.0  # the usual lengths, for up to four players; more players get as long each
TAKES = 3
SLAP_TAKES = 2  # everybody slaps the same table
CHECK_TAKES = 2  # where time allows; one will do
WILD_TAKES = 4  # at least, shared out around the table
STAND_IN_ACTIONS = (SLAP, CLAP, WHISTLE)  # whatever a player does for a toot is their toot


@dataclass(frozen=True)
class Turn:
    """One player does one action a few times."""

    seat: int
    action: str
    takes: int
    pitch: Literal["high", "low"] | None = None
    stand_in: str | None = None

    @property
    def offers_stand_in(self) -> bool:
        """Many children cannot whistle."""
        return self.action == WHISTLE and not (self.stand_in or self.pitch)


@dataclass(frozen=True)
class Plan:
    kind: Literal["warm_up", "check", "teaching", "repeat"]  # a repeat adds to the warm-up that has just ended
    turns: tuple[Turn, ...]
    usual_s: float  # a table that would take longer is asked for fewer takes, but never for fewer turns
    marked: tuple[str, ...] | None = None  # the actions on the report card, if they are not just those of the turns

    @property
    def card_actions(self) -> tuple[str, ...]:
        """A check has no report card."""
        return () if self.kind == "check" else self.marked or tuple(dict.fromkeys(turn.action for turn in self.turns))

    def fewest_takes(self, turn: Turn) -> int:
        """What a table that is slower than usual is still asked for."""
        if turn.stand_in or turn.action not in ACTIONS:
            return turn.takes
        return 1 if self.kind == "check" else min(turn.takes, takes_to_be_known(turn.action))


def takes_to_be_known(action: str) -> int:
    """One take shows nothing of how a player varies. A slap's sound is the table's, which all the slaps teach."""
    return 1 if action == SLAP else 2


def missing_actions(player: Player, actions: Sequence[str] = ACTIONS) -> list[str]:
    return [action for action in actions if action not in shown_actions(player)]


def warm_up_plan(profile: Profile, actions: Sequence[str] = ACTIONS) -> Plan:
    """Everybody does all of `actions`."""
    return _plan(profile, [actions] * profile.seats, actions)


def catch_up_plan(profile: Profile, actions: Sequence[str] = ACTIONS) -> Plan:
    """Each player does those of `actions` that they have never shown, and claps to show where they sit."""
    return _plan(profile, [missing_actions(player, actions) for player in profile.players], actions)


def repeat_plan(profile: Profile, seat: int, action: str, card_actions: Sequence[str]) -> Plan:
    """One player does one action again, and the report card is marked afresh."""
    stand_in = profile.players[seat].stand_ins.get(action) if action in STAND_IN_ACTIONS else None
    turn = Turn(seat, action, TAKES, stand_in=stand_in)
    return Plan("repeat", (turn,), math.inf, tuple(card_actions))


def teaching_plan(profile: Profile, actions: Sequence[str]) -> Plan:
    """Everybody makes each noise. Each says the calls three times, since a call is given to a seat by its voice."""
    shared = math.ceil(WILD_TAKES / profile.seats)
    turns = (
        Turn(seat, action, TAKES if action in CALLS else shared) for action in actions for seat in range(profile.seats)
    )
    return Plan("teaching", tuple(turns), math.inf)


def stand_in_plan(seat: int, action: str, name: str) -> Plan:
    return Plan("teaching", (Turn(seat, action, TAKES + 1, stand_in=name),), math.inf)


def _plan(profile: Profile, asked: Sequence[Collection[str]], actions: Sequence[str]) -> Plan:
    """`asked` has each seat's actions."""
    turns = []
    for action in ACTIONS:
        for seat, player in enumerate(profile.players):
            if action in asked[seat]:
                turns.append(Turn(seat, action, SLAP_TAKES if action == SLAP else TAKES))
            elif action == CLAP and CLAP not in player.stand_ins:
                turns.append(Turn(seat, CLAP, CHECK_TAKES))
    crowd = max(1, profile.seats / 4)
    if any(asked):
        return Plan("warm_up", tuple(turns), crowd * WARM_UP_S, tuple(actions))
    return Plan("check", tuple(turns), crowd * CHECK_S)
