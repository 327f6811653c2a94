"""What sight says: how much likelier the pictures are if a seat did an action at some moment than if it did not."""

from collections.abc import Sequence

import numpy as np

from flipper.events import CALLS, HAND_ACTIONS, RASPBERRY, WHISTLE
from flipper.fusion.clues import Clues, Floats, timing_density
from flipper.fusion.lip_track import LipTrack
from flipper.fusion.parameters import Parameters
from flipper.fusion.timing import hand_sigma_s, lips_lead
from flipper.fusion.trust import trust_in
from flipper.profile import Player, Profile

GESTURE_DOUBT = 0.02  # added to every gesture's chance of being no action
GESTURE_MIX_UP = 0.03  # the chance that a slap is seen as a clap, or the reverse
WATERMARK_BLUR_S = 0.025  # the gesture of a deed this near sight's watermark may be still to come
PURSED_FROM, PURSED_FULLY = 0.15, 0.55
RISE_FROM, RISE_FULLY = 0.15, 0.6
DEEDS_PER_S = 1.0  # of a player in a race, roughly
UNSEEN_MISS = 0.5  # a seat whose deed sight would miss more often than this is not being followed

# Assumptions for speech: the jaw drops for "Flip" a moment after the "f" begins, and moves throughout.
CALL_SPAN_S = (0.05, 0.5)
CALL_OPENS_AFTER_S = 0.08
CALL_SIGMA_S = 0.08
GAPE_FROM, GAPE_FULLY = 0.03, 0.2
CALL_MISS = 0.15
CALL_WEIGHT_S = 1.0


def sight_ratios(
    clues: Clues, profile: Profile, actions: Sequence[str], times_s: Floats, sigmas_s: Floats, parameters: Parameters
) -> Floats:
    """Shape (seats, actions, times), for deeds timed to `sigmas_s`. It is 1 wherever sight has nothing to say.

    It is 0 for a seat that plays by key.
    """
    ratios = np.ones((profile.seats, len(actions), len(times_s)))
    ratios[[seat in clues.key_seats for seat in range(profile.seats)]] = 0
    if clues.seen_until_s is None:
        return ratios
    variances = sigmas_s**2 + clues.lag_sigma_s**2
    for seat, player in enumerate(profile.players):
        if seat in clues.key_seats:
            continue
        mouth = LipTrack(clues.lips, seat)
        by_action = _lips(clues, mouth, player, times_s, variances, parameters) if len(mouth.times_s) else {}
        if len(mouth.times_s) and any(action in CALLS for action in actions):
            by_action |= dict.fromkeys(CALLS, _speech(mouth, times_s, variances))
        for row, action in enumerate(actions):
            shows = _showing_chance(clues, seat, player, action, parameters)
            if action in HAND_ACTIONS and shows:
                ratios[seat, row] += shows * (_hands(clues, seat, player, action, times_s, variances, parameters) - 1)
            elif action in by_action:
                ratios[seat, row] += shows * mouth.seen(times_s) * (by_action[action] - 1)
    return ratios


def unseen_seats(
    clues: Clues, profile: Profile, actions: Sequence[str], times_s: Floats, parameters: Parameters
) -> tuple[int, ...]:
    """Those at which the camera would most likely have missed one of the actions, at these times."""
    if clues.seen_until_s is None:
        return ()

    def missed(seat: int, action: str) -> float:
        in_view = (
            _hands_in_view(clues, seat, times_s) if action in HAND_ACTIONS else LipTrack(clues.lips, seat).seen(times_s)
        )
        return 1 - float(in_view.mean()) * _showing_chance(clues, seat, profile.players[seat], action, parameters)

    watched = (seat for seat in range(profile.seats) if seat not in clues.key_seats)
    return tuple(seat for seat in watched if any(missed(seat, action) > UNSEEN_MISS for action in set(actions)))


def _showing_chance(clues: Clues, seat: int, player: Player, action: str, parameters: Parameters) -> float:
    """That a deed shows in the picture, where the hands or the mouth are in view."""
    blind = clues.blind_to_hands if action in HAND_ACTIONS else clues.blind_to_lips
    missed = CALL_MISS if action in CALLS else trust_in(player, action, parameters).unseen
    return (1 - missed) * (1 - blind[seat] if blind else 1)


def _hands_in_view(clues: Clues, seat: int, times_s: Floats) -> Floats:
    in_view = np.ones(len(times_s))
    for stretch in clues.unseen:
        if stretch.seat == seat:
            in_view[(times_s >= stretch.start_s) & (times_s < stretch.end_s)] = 0
    return in_view


def _ramp(values: Floats | float, low: float, high: float) -> Floats:
    return np.asarray(np.clip((values - low) / (high - low), 0, 1))


def _unclaimed_s(weight_s: float, expected_s: float, sigma_s: Floats, clues: Clues) -> Floats:
    """A movement whose own sound may be still to come is weak evidence for an earlier one."""
    later = (1 + np.tanh(0.85 * (expected_s - clues.weighed_until_s) / sigma_s)) / 2  # about the normal's tail
    return np.asarray(weight_s / (1 + DEEDS_PER_S * weight_s * later))


def _hands(
    clues: Clues, seat: int, player: Player, action: str, times_s: Floats, variances: Floats, parameters: Parameters
) -> Floats:
    """For a deed that shows, as are the ratios of `_lips` and `_speech`."""
    assert clues.seen_until_s is not None
    reported = _ramp(clues.seen_until_s - times_s, -WATERMARK_BLUR_S, WATERMARK_BLUR_S)
    ratio = 1 - reported * _hands_in_view(clues, seat, times_s)
    own_sigma_s = hand_sigma_s(player, action)
    for gesture in clues.gestures:
        total = sum(gesture.chances.get(hand, 0.0) for hand in HAND_ACTIONS)
        if gesture.seat != seat or not total:
            continue
        share = gesture.chances.get(action, 0.0) / total + GESTURE_MIX_UP
        strength = (total / (max(0.0, 1 - total) + GESTURE_DOUBT)) ** parameters.gesture_power
        sigma_s = np.sqrt(max(gesture.sigma_s * parameters.gesture_sigma_scale, own_sigma_s) ** 2 + variances)
        fit = timing_density(gesture.t - times_s, sigma_s)
        ratio += share * fit * _unclaimed_s(parameters.gesture_weight_s * strength, gesture.t, sigma_s, clues)
    return ratio


def _lips(
    clues: Clues, mouth: LipTrack, player: Player, times_s: Floats, variances: Floats, parameters: Parameters
) -> dict[str, Floats]:
    """A whistle or toot needs pursed lips, and most likely begins one lead after they formed."""
    lead = lips_lead(player)
    sigma_s = np.sqrt((lead.sigma_s * parameters.lips_sigma_scale) ** 2 + variances)
    timely = np.full(len(times_s), parameters.held_ratio)
    for rise in mouth.rises(mouth.pursed):
        fit = timing_density(times_s - rise.t - lead.offset_s, sigma_s)
        weight_s = parameters.forming_weight_s * float(_ramp(rise.size, RISE_FROM, RISE_FULLY)) ** 2
        timely += fit * _unclaimed_s(weight_s, rise.t + lead.offset_s, sigma_s, clues)
    pursed = _ramp(mouth.kept_pursed(times_s), PURSED_FROM, PURSED_FULLY)
    toot = np.clip(mouth.while_sounding(mouth.toot, times_s), 0.02, 0.98)
    shapes = {WHISTLE: 1 - toot, RASPBERRY: toot}
    return {action: pursed * timely * (2 * chance) ** parameters.toot_power for action, chance in shapes.items()}


def _speech(mouth: LipTrack, times_s: Floats, variances: Floats) -> Floats:
    """A call needs a moving jaw that was still just before."""
    timely = np.ones(len(times_s))
    for rise in mouth.rises(mouth.gape):
        fit = timing_density(rise.t - CALL_OPENS_AFTER_S - times_s, np.sqrt(CALL_SIGMA_S**2 + variances))
        earlier = mouth.mean(mouth.gape, np.array([rise.t]), (-0.35, -0.1))
        timely += CALL_WEIGHT_S * (1 - _ramp(earlier, GAPE_FROM, GAPE_FULLY)) * fit
    return _ramp(mouth.mean(mouth.gape, times_s, CALL_SPAN_S), GAPE_FROM, GAPE_FULLY) * timely
