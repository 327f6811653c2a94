"""What sight says: how much likelier the pictures are if a seat did an action at some moment than if it did not.

The networks give odds, and each kind of cue has one fitted calibration of them: a weight and a power.
"""

from collections.abc import Sequence

import numpy as np

from flipper.events import CALLS, HAND_ACTIONS, RASPBERRY, WHISTLE
from flipper.fusion.clues import Clues, Floats, timing_density
from flipper.fusion.parameters import Parameters
from flipper.fusion.timing import Offset, contact_offset, lips_lead
from flipper.fusion.visibility import in_view, noticed
from flipper.profile import Player, Profile

WATERMARK_BLUR_S = 0.02  # the gesture of a deed this near sight's watermark may be still to come
DEEDS_PER_S = 1.0  # of a player in a race, roughly
SOUNDING_S = np.linspace(0, 0.12, 4)  # every whistle or toot keeps its shape through this span
# Assumptions for speech: the jaw drops for "Flip" a moment after the "f" begins, and moves throughout.
CALLING_S = np.linspace(0.1, 0.5, 4)
CALL_LEAD = Offset(-0.03, 0.08)
CALL_MISS = 0.15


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
        by_action = _lips(clues, seat, player, actions, times_s, variances, parameters)
        for row, action in enumerate(actions):
            if action in HAND_ACTIONS:
                by_action[action] = _hands(clues, seat, player, action, times_s, variances, parameters)
            ratios[seat, row] += noticed(clues, seat, action) * (by_action.get(action, 1) - 1)
    return ratios


def _spotted(weight_s: float, expected_s: float, sigma_s: Floats, times_s: Floats, clues: Clues) -> Floats:
    """A movement whose own sound may be still to come is weak evidence for an earlier one."""
    later = (1 + np.tanh(0.85 * (expected_s - clues.weighed_until_s) / sigma_s)) / 2  # about the normal's tail
    return np.asarray(timing_density(expected_s - times_s, sigma_s) * weight_s / (1 + DEEDS_PER_S * weight_s * later))


def _odds(chance: float, parameters: Parameters) -> float:
    return chance / (max(0.0, 1 - chance) + parameters.sight_doubt)


def _hands(
    clues: Clues, seat: int, player: Player, action: str, times_s: Floats, variances: Floats, parameters: Parameters
) -> Floats:
    assert clues.seen_until_s is not None
    reported = np.clip((clues.seen_until_s - times_s) / (2 * WATERMARK_BLUR_S) + 0.5, 0, 1)
    ratio = 1 - (1 - parameters.gesture_miss) * reported * in_view(clues, seat, action, times_s)
    own = contact_offset(player, action)
    for gesture in clues.gestures:
        total = sum(gesture.chances.get(hand, 0.0) for hand in HAND_ACTIONS)
        if gesture.seat == seat and total:
            share = gesture.chances.get(action, 0.0) / total + parameters.gesture_mix_up
            weight_s = parameters.gesture_weight_s * _odds(total, parameters) ** parameters.gesture_power
            sigma_s = np.sqrt(max(gesture.sigma_s * parameters.gesture_sigma_scale, own.sigma_s) ** 2 + variances)
            ratio += share * _spotted(weight_s, gesture.t - own.offset_s, sigma_s, times_s, clues)
    return np.asarray(ratio)


def _lips(
    clues: Clues,
    seat: int,
    player: Player,
    actions: Sequence[str],
    times_s: Floats,
    variances: Floats,
    parameters: Parameters,
) -> dict[str, Floats]:
    """A sound of the mouth needs lips that hold its shape, and most likely begins one lead after they formed."""
    looks_s, pursed, toot, talking, _ = clues.lips_of(seat)
    if not len(looks_s) or all(action in HAND_ACTIONS for action in actions):
        return {}
    view, formings = in_view(clues, seat, WHISTLE, times_s), [one for one in clues.formings if one.seat == seat]

    def during(signal: Floats, span_s: Floats) -> Floats:
        return np.asarray(np.interp(times_s + span_s[:, None], looks_s, signal).sum(axis=0) / len(span_s))

    def timely(chances: Sequence[float], lead: Offset) -> Floats:
        ratio = np.full(len(times_s), parameters.held_ratio)
        for forming, chance in zip(formings, chances, strict=True):
            weight_s = parameters.forming_weight_s * _odds(chance, parameters) ** parameters.forming_power
            sigma_s = np.sqrt(lead.sigma_s**2 + (parameters.forming_sigma_scale * forming.sigma_s) ** 2 + variances)
            ratio += _spotted(weight_s, forming.t + lead.offset_s, sigma_s, times_s, clues)
        return ratio

    shaped = during(pursed, SOUNDING_S) * timely([one.pursing for one in formings], lips_lead(player))
    tooting = np.clip(during(toot, SOUNDING_S), 0.02, 0.98)
    ratios = {
        action: 1 + (1 - parameters.lips_miss) * view * (shaped * (2 * chance) ** parameters.toot_power - 1)
        for action, chance in {WHISTLE: 1 - tooting, RASPBERRY: tooting}.items()
    }
    if any(action in CALLS for action in actions):
        calling = during(talking, CALLING_S) * timely([one.talking for one in formings], CALL_LEAD)
        ratios |= dict.fromkeys(CALLS, 1 + (1 - CALL_MISS) * view * (calling - 1))
    return ratios
