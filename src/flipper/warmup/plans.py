"""Who is asked for what in a live warm-up. One take of an action is enough: `bench.takes` shows what more would buy."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from flipper.events import ACTIONS, CALLS, CLAP, SLAP, WHISTLE
from flipper.hearing.measurements import spectrograms
from flipper.profile import Player, Profile
from flipper.warmup.measurements import shown_actions

OWN_NOISE_TAKES = 3  # hearing knows a stand-in only from its examples
TABLE_TAKES = 4  # of a wild noise or a call, at least, shared out around the table
STAND_IN_ACTIONS = (SLAP, CLAP, WHISTLE)  # whatever a player does for a toot is their toot


@dataclass(frozen=True)
class Turn:
    """One player does one action."""

    seat: int
    action: str
    takes: int = 1
    pitch: Literal["high", "low"] | None = None
    stand_in: str | None = None

    @property
    def offers_stand_in(self) -> bool:
        """Many children cannot whistle."""
        return self.action == WHISTLE and not (self.stand_in or self.pitch)


@dataclass(frozen=True)
class Plan:
    kind: Literal["warm_up", "check", "teaching"]  # in a check, players who are known only show where they sit
    turns: tuple[Turn, ...]
    card_actions: tuple[str, ...] = ()  # what the report card expects of everybody. With none, there is no card


def missing_actions(player: Player, actions: Sequence[str] = ACTIONS) -> list[str]:
    return [action for action in actions if action not in shown_actions(player)]


def warm_up_plan(profile: Profile, actions: Sequence[str] = ACTIONS) -> Plan:
    """Everybody does all of `actions`."""
    turns = (Turn(seat, action) for action in actions for seat in _left_to_right(profile))
    return Plan("warm_up", tuple(turns), tuple(actions))


def catch_up_plan(profile: Profile, actions: Sequence[str] = ACTIONS, *, check: Collection[int] = ()) -> Plan:
    """Each player does those of `actions` that they have never shown. The seats in `check` clap, to show who is there.

    A newcomer also says the calls, if the others have taught theirs.
    """
    players = profile.players
    if not any(map(shown_actions, players)):
        return warm_up_plan(profile, actions)
    missing = [missing_actions(player, actions) for player in players]
    turns = [
        Turn(seat, action)
        for action in actions
        for seat in _left_to_right(profile)
        if action in missing[seat] or (action == CLAP and seat in check and CLAP not in players[seat].stand_ins)
    ]
    calls = (turn for turn in calls_plan(profile).turns if missing[turn.seat] and turn.action in profile.room.taught)
    return Plan("warm_up" if any(missing) else "check", (*turns, *calls))


def clap_plan(profile: Profile, seats: Collection[int]) -> Plan:
    """These seats only show where they are."""
    return catch_up_plan(profile, [CLAP], check=seats)


def teaching_plan(profile: Profile, actions: Sequence[str]) -> Plan:
    """Everybody makes each noise."""
    shared = math.ceil(TABLE_TAKES / profile.seats)
    return Plan("teaching", tuple(Turn(seat, action, shared) for action in actions for seat in _left_to_right(profile)))


def calls_plan(profile: Profile) -> Plan:
    """The calls of Flip Flap Flop that the dealer has yet to hear. It gives a call to a seat by its voice."""

    def is_known(turn: Turn) -> bool:
        examples = spectrograms(turn.action).read(profile.players[turn.seat].learned)
        return turn.action in profile.room.taught and len(examples) > 0

    return Plan("teaching", tuple(turn for turn in teaching_plan(profile, CALLS).turns if not is_known(turn)))


def stand_in_plan(seat: int, action: str, name: str) -> Plan:
    return Plan("teaching", (Turn(seat, action, OWN_NOISE_TAKES + 1, stand_in=name),))


def _left_to_right(profile: Profile) -> range:
    """On the screen, which is a mirror."""
    return range(profile.seats)[::-1]
