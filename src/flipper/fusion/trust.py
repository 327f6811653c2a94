"""How far each cue is believed for one player: the usual rates, moved by that player's own record."""

from dataclasses import dataclass
from functools import lru_cache

from flipper.events import HAND_ACTIONS
from flipper.fusion.parameters import Parameters
from flipper.fusion.reliability import Tally, record_of
from flipper.fusion.timing import shows_on_lips
from flipper.profile import Player

ALL_BUT_CERTAIN = 0.999
# One stray take must not make a player a suspect for everybody's sounds, or a rival who is never heard.
STRAY_MISSES = 1.5
STRAY_DOUBT, STRAY_UNHEARD = 0.04, 0.02  # the most that so few misses are taken to show


@dataclass(frozen=True)
class Trust:
    """For one action. Each is a chance."""

    unheard: float  # with no other sound near
    unseen: float  # with the hands or the mouth in view
    seat_doubt: float  # that the sound's colour and direction say nothing of the seat


@lru_cache(maxsize=256)
def trust_in(player: Player, action: str, parameters: Parameters) -> Trust:
    if action in HAND_ACTIONS:
        unseen = 1.0 if action in player.stand_ins else parameters.gesture_miss
    else:
        unseen = 1 - shows_on_lips(player, action) * (1 - parameters.lips_miss)
    record = record_of(player, action)
    return Trust(
        unheard=_forgiving(record.heard, parameters.miss_in_quiet, STRAY_UNHEARD),
        unseen=record.seen.miss_chance(unseen) if unseen < ALL_BUT_CERTAIN else 1.0,
        seat_doubt=_forgiving(record.voice, parameters.seat_doubt, STRAY_DOUBT),
    )


def _forgiving(tally: Tally, usual: float, most: float) -> float:
    chance = tally.miss_chance(usual)
    return chance if tally.trials - tally.hits > STRAY_MISSES else min(chance, max(most, usual))
