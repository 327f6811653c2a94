"""How the picture of a deed is timed against its sound: the camera's lag, and each player's own habits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from flipper.events import CLAP, HAND_ACTIONS, RASPBERRY, WHISTLE, Gesture, Lips
from flipper.fusion.lag import LAGS_S, USUAL_LAG_S
from flipper.fusion.lip_track import LipTrack
from flipper.fusion.measurements import LIP_LEADS_S, contact_offsets_s, lip_rises
from flipper.profile import Player, Profile, Take

# Assumptions that stand until a player's takes outweigh them. Lips move 50 to 300 ms before the sound.
USUAL_LEAD_S = 0.17
LEAD_SIGMA_BETWEEN_PLAYERS_S = 0.07
LEAD_SIGMA_S = 0.04
HAND_SIGMA_BETWEEN_PLAYERS_S = 0.02
HAND_SIGMA_S = 0.012
PRIOR_TAKES = 3  # how many takes an assumption is worth
LONGEST_LEAD_S = 0.6
PLAIN_RISE = 0.5
UNTAUGHT_LIPS_SHOW = 0.8
OUTLIER_TAKE_S = 0.07  # a gesture this far from the rest was paired with the wrong sound


@dataclass(frozen=True)
class Offset:
    """A Gaussian for the time between a deed's picture and its sound."""

    offset_s: float
    sigma_s: float  # predictive: of the next deed about that offset


def shows_on_lips(player: Player, action: str) -> float:
    """The chance that sight will see this player's lips form for the action. Still lips count against it that far."""
    sizes = lip_rises(action).of(player)
    if len(sizes):
        return float(np.mean(sizes >= PLAIN_RISE))
    return 0.0 if action in player.stand_ins else UNTAUGHT_LIPS_SHOW


def hand_sigma_s(player: Player, action: str) -> float:
    """How far this player's gestures scatter about their sounds. Sight itself takes out any steady offset."""
    takes_s = contact_offsets_s(action).of(player)
    return _posterior_offset(takes_s, 0.0, HAND_SIGMA_BETWEEN_PLAYERS_S, HAND_SIGMA_S).sigma_s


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


def learn_timing(profile: Profile, takes: Sequence[Take], seen: Sequence[Gesture | Lips]) -> Profile:
    """Learns from the warm-up's takes and all that sight reported meanwhile, on the camera's clock."""
    gestures = [item for item in seen if isinstance(item, Gesture)]
    delays = [(take, delay_s) for take in takes if (delay_s := _delay_s(take, gestures)) is not None]
    lag_s = profile.room.camera_lag_s
    # Sight times every gesture against a usual clap at this table.
    if timed := [one for one in delays if one[0].action == CLAP] or delays:
        seats = {take.seat for take, _ in timed}
        lag_s = float(np.median([np.median([d for take, d in timed if take.seat == seat]) for seat in seats]))
    known_lag_s = USUAL_LAG_S if lag_s is None else lag_s
    looks = [item for item in seen if isinstance(item, Lips)]

    players = []
    for seat, player in enumerate(profile.players):
        found = {
            contact_offsets_s(action): [
                delay_s - known_lag_s
                for take, delay_s in delays
                if (take.seat, take.action) == (seat, action) and abs(delay_s - known_lag_s) < OUTLIER_TAKE_S
            ]
            for action in HAND_ACTIONS
        }
        found[LIP_LEADS_S], mouth = [], LipTrack(looks, seat)
        for action in (WHISTLE, RASPBERRY):
            onsets_s = [take.onset_s + known_lag_s for take in takes if (take.seat, take.action) == (seat, action)]
            formings = _formings(mouth, onsets_s)
            found[lip_rises(action)] = [size for _, size in formings]
            found[LIP_LEADS_S] += [lead_s for lead_s, size in formings if size >= PLAIN_RISE]
        # One take, as in the short check, says too little to replace a whole warm-up's.
        for measurement, values in found.items():
            player = measurement.stored(player, values) if len(values) > 1 else player
        if len(found[LIP_LEADS_S]) > 1:
            player = replace(player, lips_lead_s=round(lips_lead(replace(player, lips_lead_s=None)).offset_s, 3))
        players.append(player)
    room = replace(profile.room, camera_lag_s=None if lag_s is None else round(lag_s, 4))
    return replace(profile, players=tuple(players), room=room)


def _delay_s(take: Take, gestures: Sequence[Gesture]) -> float | None:
    near = [
        (gesture.chances[take.action], gesture.t - take.onset_s)
        for gesture in gestures
        if gesture.seat == take.seat
        and gesture.chances.get(take.action, 0) > 0.2
        and LAGS_S[0] < gesture.t - take.onset_s < LAGS_S[-1]
    ]
    return max(near)[1] if near else None


def _formings(mouth: LipTrack, onsets_s: Sequence[float]) -> list[tuple[float, float]]:
    """For each take in which the mouth was seen: the lead and the size of its largest rise, or a size of 0."""
    rises = mouth.rises(mouth.pursed)
    formings = []
    for onset_s in np.array(onsets_s)[mouth.seen(np.array(onsets_s)) > 0]:
        near = [(rise.size, onset_s - rise.t) for rise in rises if -0.1 < onset_s - rise.t < LONGEST_LEAD_S]
        size, lead_s = max(near, default=(0.0, 0.0))
        formings.append((float(lead_s), size))
    return formings
