"""How the picture of a deed is timed against its sound: the camera's lag, and each player's own habits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from flipper.events import ACTIONS, HAND_ACTIONS, RASPBERRY, WHISTLE, Forming, Gesture
from flipper.fusion.clues import Floats, timing_density
from flipper.fusion.lag import LAGS_S, USUAL_LAG_S, LagChances, quantiles_s, through_time
from flipper.fusion.measurements import LIP_LEADS_S, TakeFigures, contact_offsets_s, shown_takes
from flipper.profile import Player, Profile

# Assumptions that stand until a player's takes outweigh them. Lips move 50 to 300 ms before the sound.
USUAL_LEAD_S, LEAD_SIGMA_BETWEEN_PLAYERS_S, LEAD_SIGMA_S = 0.18, 0.05, 0.03
HAND_SIGMA_BETWEEN_PLAYERS_S, HAND_SIGMA_S = 0.017, 0.011
PRIOR_TAKES = 5  # how many takes an assumption is worth
LEADS_S = (-0.1, 0.6)
SHOWN_CHANCE = 0.2
OUTLIER_TAKE_S = 0.07  # a gesture this far from the rest was paired with the wrong sound
KEPT_TAKES = 8  # of each kind. A short check adds to those of the warm-up
OWN_GESTURE_S = 0.3  # a take's is looked for this far to either side of the lag

# Assumptions for finding the lag. A take is nearly the only movement of its time, and most often at the seat that was
# asked. Lips lead too variously to tell the lag more than roughly.
HANDS_SHOW, LIPS_SHOW, STRAY_SIGNS_PER_S, OTHER_SEAT_WEIGHT = 0.9, 0.6, 0.03, 0.3
USUAL_LEADS_S, LEADS_BLUR_S = (-0.05, 0.45), 0.03
STEADY_S = 0.05  # a lag that seems to move less than this is the players' own habits


class Asked(Protocol):
    """A take."""

    @property
    def seat(self) -> int: ...
    @property
    def action(self) -> str: ...
    @property
    def onset_s(self) -> float: ...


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


def rough_lags_s(
    measured_s: float | None, takes: Sequence[Asked], seen: Sequence[Gesture | Forming], seen_until_s: float = math.inf
) -> list[float]:
    """The lag at each take, wherever it is, and whoever made the take."""
    order = sorted(range(len(takes)), key=lambda index: takes[index].onset_s)
    fits = [_fit(takes[index], seen, seen_until_s) for index in order]
    chances = through_time(LagChances.at_first(measured_s), [takes[index].onset_s for index in order], fits)
    lags_s = np.empty(len(takes))
    lags_s[order] = [quantiles_s(by_lag, [0.5])[0] for by_lag in chances]
    steady = len(takes) and np.ptp(lags_s) < STEADY_S
    return [float(np.median(lags_s))] * len(takes) if steady else lags_s.tolist()


def _fit(take: Asked, seen: Sequence[Gesture | Forming], seen_until_s: float) -> Floats:
    by_hand, signs_per_s = take.action in HAND_ACTIONS, np.zeros(len(LAGS_S))
    for sign in (one for one in seen if LAGS_S[0] - LEADS_S[1] < one.t - take.onset_s < LAGS_S[-1]):
        weight, leads_s = 1 if sign.seat == take.seat else OTHER_SEAT_WEIGHT, take.onset_s + LAGS_S - sign.t
        if by_hand and isinstance(sign, Gesture):
            signs_per_s += weight * _struck(sign) * timing_density(leads_s, HAND_SIGMA_BETWEEN_PLAYERS_S + HAND_SIGMA_S)
        elif not by_hand and isinstance(sign, Forming):
            least, most = (np.tanh((leads_s - edge_s) / LEADS_BLUR_S) for edge_s in USUAL_LEADS_S)
            signs_per_s += weight * sign.pursing * (least - most) / (2 * np.ptp(USUAL_LEADS_S))
    shows = HANDS_SHOW if by_hand else LIPS_SHOW * (take.action in ACTIONS)
    return np.asarray(1 + shows * (signs_per_s / STRAY_SIGNS_PER_S - (take.onset_s + LAGS_S < seen_until_s)))


def learn_timing(profile: Profile, takes: Sequence[Asked], seen: Sequence[Gesture | Forming]) -> Profile:
    """Learns from the warm-up's takes and all that sight reported meanwhile, on the camera's clock.

    A lag that moved is kept as it was at the last take.
    """
    lag_s = profile.room.camera_lag_s
    lags_s = dict(zip(takes, rough_lags_s(lag_s, takes, seen), strict=True))
    errors_s = {take: _error_s(take, seen, lags_s[take]) for take in takes if take.action in HAND_ACTIONS}
    by_seat = [[e for take, e in errors_s.items() if take.seat == s and e is not None] for s in range(profile.seats)]
    last_s = lags_s[max(takes, key=lambda take: take.onset_s)]
    if any(by_seat):
        shift_s = float(np.median([np.median(own) for own in by_seat if own]))
        lag_s = last_s + shift_s
    else:
        shift_s = (USUAL_LAG_S if lag_s is None else lag_s) - last_s
        if abs(shift_s) > np.ptp(USUAL_LEADS_S) / 2:
            lag_s, shift_s = last_s, 0.0

    def measured_s(take: Asked) -> float | None:
        if take.action not in HAND_ACTIONS:
            return _lead_s(take, seen, lags_s[take] + shift_s)
        error_s = errors_s[take]
        return None if error_s is None or abs(error_s - shift_s) > OUTLIER_TAKE_S else error_s - shift_s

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


def _struck(gesture: Gesture) -> float:
    return sum(gesture.chances.get(action, 0) for action in HAND_ACTIONS)


def _error_s(take: Asked, seen: Sequence[Gesture | Forming], lag_s: float) -> float | None:
    own = ((_struck(g), g.t - take.onset_s - lag_s) for g in seen if isinstance(g, Gesture) and g.seat == take.seat)
    return _of_the_likeliest([(chance, error_s) for chance, error_s in own if abs(error_s) < OWN_GESTURE_S])


def _lead_s(take: Asked, seen: Sequence[Gesture | Forming], lag_s: float) -> float | None:
    own = (
        (one.pursing, take.onset_s + lag_s - one.t)
        for one in seen
        if isinstance(one, Forming) and one.seat == take.seat
    )
    return _of_the_likeliest([(chance, lead_s) for chance, lead_s in own if LEADS_S[0] < lead_s < LEADS_S[1]])


def _of_the_likeliest(found: Sequence[tuple[float, float]]) -> float | None:
    chance, seconds = max(found, default=(0.0, 0.0))
    return seconds if chance > SHOWN_CHANCE else None
