"""How the picture of a deed is timed against its sound: the camera's lag, and each player's own habits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from flipper.events import ACTIONS, HAND_ACTIONS, RASPBERRY, WHISTLE, Forming, Gesture
from flipper.fusion.lag import LAGS_S, USUAL_LAG_S
from flipper.fusion.measurements import LIP_LEADS_S, TakeFigures, contact_offsets_s, shown_takes
from flipper.profile import Player, Profile, Take

# Assumptions that stand until a player's takes outweigh them. Lips move 50 to 300 ms before the sound.
USUAL_LEAD_S, LEAD_SIGMA_BETWEEN_PLAYERS_S, LEAD_SIGMA_S = 0.18, 0.05, 0.03
HAND_SIGMA_BETWEEN_PLAYERS_S, HAND_SIGMA_S = 0.017, 0.011
PRIOR_TAKES = 5  # how many takes an assumption is worth
LEADS_S = (-0.1, 0.6)
SHOWN_CHANCE = 0.2
OUTLIER_TAKE_S = 0.07  # a gesture this far from the rest was paired with the wrong sound
KEPT_TAKES = 8  # of each kind. A short check adds to those of the warm-up


@dataclass(frozen=True)
class Offset:
    """A Gaussian for the time between a deed's picture and its sound."""

    offset_s: float
    sigma_s: float  # predictive: of the next deed about that offset


@lru_cache(maxsize=64)
def contact_offset(player: Player, action: str) -> Offset:
    """How much later than the camera's lag this player's gestures come."""
    return _posterior_offset(contact_offsets_s(action).of(player), 0.0, HAND_SIGMA_BETWEEN_PLAYERS_S, HAND_SIGMA_S)


@lru_cache(maxsize=64)
def lips_lead(player: Player) -> Offset:
    lead = _posterior_offset(LIP_LEADS_S.of(player), USUAL_LEAD_S, LEAD_SIGMA_BETWEEN_PLAYERS_S, LEAD_SIGMA_S)
    return lead if player.lips_lead_s is None else replace(lead, offset_s=player.lips_lead_s)


def _posterior_offset(takes_s: NDArray[np.float32], usual_s: float, between_s: float, within_s: float) -> Offset:
    """Shrinks the mean and the scatter of this player's takes towards the usual ones."""
    values = takes_s.astype(float)
    count, worth = len(values), PRIOR_TAKES
    scatter = float(np.sum((values - values.mean()) ** 2)) if count else 0.0
    variance = (worth * within_s**2 + scatter) / (worth + max(count - 1, 0))
    doubt = 1 / (1 / between_s**2 + count / variance)
    return Offset(doubt * (usual_s / between_s**2 + float(values.sum()) / variance), float(np.sqrt(variance + doubt)))


def learn_timing(profile: Profile, takes: Sequence[Take], seen: Sequence[Gesture | Forming]) -> Profile:
    """Learns from the warm-up's takes and all that sight reported meanwhile, on the camera's clock."""
    delays_s = {take: _delay_s(take, seen) for take in takes if take.action in HAND_ACTIONS}
    by_seat = [
        [d for take, d in delays_s.items() if take.seat == seat and d is not None] for seat in range(profile.seats)
    ]
    lag_s = float(np.median([np.median(own) for own in by_seat if own])) if any(by_seat) else profile.room.camera_lag_s
    known_lag_s = USUAL_LAG_S if lag_s is None else lag_s

    def measured_s(take: Take) -> float | None:
        if take.action not in HAND_ACTIONS:
            return _lead_s(take, seen, known_lag_s)
        delay_s = delays_s[take]
        return None if delay_s is None or abs(delay_s - known_lag_s) > OUTLIER_TAKE_S else delay_s - known_lag_s

    players = list(profile.players)
    for take in (take for take in takes if take.action in ACTIONS):
        own_s, by_mouth = measured_s(take), take.action in (WHISTLE, RASPBERRY)
        player = _added(players[take.seat], shown_takes(take.action), float(own_s is not None))
        if own_s is not None:
            player = _added(player, LIP_LEADS_S if by_mouth else contact_offsets_s(take.action), own_s)
        if own_s is not None and by_mouth:
            player = replace(player, lips_lead_s=round(lips_lead(replace(player, lips_lead_s=None)).offset_s, 3))
        players[take.seat] = player
    room = replace(profile.room, camera_lag_s=None if lag_s is None else round(lag_s, 4))
    return replace(profile, players=tuple(players), room=room)


def _added(player: Player, measurement: TakeFigures, value: float) -> Player:
    return measurement.stored(player, [*measurement.of(player), value][-KEPT_TAKES:])


def _delay_s(take: Take, seen: Sequence[Gesture | Forming]) -> float | None:
    near = [
        (sum(one.chances.get(action, 0) for action in HAND_ACTIONS), one.t - take.onset_s)
        for one in seen
        if isinstance(one, Gesture) and one.seat == take.seat and LAGS_S[0] < one.t - take.onset_s < LAGS_S[-1]
    ]
    return _of_the_likeliest(near)


def _lead_s(take: Take, seen: Sequence[Gesture | Forming], lag_s: float) -> float | None:
    own = (
        (one.pursing, take.onset_s + lag_s - one.t)
        for one in seen
        if isinstance(one, Forming) and one.seat == take.seat
    )
    return _of_the_likeliest([(chance, lead_s) for chance, lead_s in own if LEADS_S[0] < lead_s < LEADS_S[1]])


def _of_the_likeliest(found: Sequence[tuple[float, float]]) -> float | None:
    chance, seconds = max(found, default=(0.0, 0.0))
    return seconds if chance > SHOWN_CHANCE else None
