"""The chance that one sound or movement is an action: the one number that the dials are compared with.

A race (`accounts.py`), the list of deeds (`engine/listing.py`) and the bars of Tuning all take it from here. It rests
on the senses alone. Neither the cards nor the dials have a say in it.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from flipper.events import BLOW, HAND_ACTIONS, WHISTLE, Forming, Gesture, Sound, Try
from flipper.fusion.beam import LEAST_GAP_S
from flipper.fusion.clues import Clues, Floats, odds
from flipper.fusion.parameters import Parameters
from flipper.fusion.sight_likelihood import DEEDS_PER_S, sight_ratios
from flipper.fusion.sound_likelihood import miss_chances, seat_ratios
from flipper.profile import Profile

GRID_S = 0.005
GRID_IN_A_MOMENT = 24
MOMENT_S = GRID_S * GRID_IN_A_MOMENT
LEAST_NOISE = 0.001  # the chance that a sound is no action, however sure hearing is
LEAST_SEEN_RATIO = 0.25  # a sure sound is an action, even if sight saw nobody make it
# No try is certain. Odds from 19 (95%) to ten million are drawn in to end under 99%, so that each of the strictest
# settings of a dial shuts out some tries that the next lets in.
SENSED_LOG_ODDS, SHOWN_LOG_ODDS = np.log([odds(0.95), 1e7]), np.log([odds(0.95), odds(0.989)])
# Where to look for the deed of a movement, from the movement's own time.
REACH_S = {Gesture: (-MOMENT_S, MOMENT_S), Forming: (-MOMENT_S, 0.5)}


def heard_chances(sound: Sound, seen: Floats, actions: Sequence[str], *, blows: bool) -> Floats:
    """Shape (seats, actions), as `seen` is: the sound's chance of being each action, were it that seat's."""
    heard = _heard(sound, seen, actions, blows)
    noise = np.maximum(1 - heard.sum(axis=1, keepdims=True), LEAST_NOISE)
    weights = heard * np.maximum(seen, LEAST_SEEN_RATIO)
    return _tempered(weights / (noise + weights.sum(axis=1, keepdims=True)))


def unheard_odds(seen: Floats, missed: Floats) -> Floats:
    """The odds that sight gives to an unheard deed, in each moment's length of a grid of times.

    Both arrays have shape (seats, actions, times). The result is shorter, by one time less than a moment.
    """
    shown = np.maximum(seen - 1, 0) * missed  # a seat that cannot be watched shows nothing
    return np.asarray(sliding_window_view(shown, GRID_IN_A_MOMENT, axis=-1).sum(axis=-1) * GRID_S * DEEDS_PER_S)


def unheard_chances(odds_by_action: Floats) -> Floats:
    """The last axis has the actions of the hands, or those of the mouth. One movement is at most one of them."""
    return _tempered(odds_by_action / (1 + odds_by_action.sum(axis=-1, keepdims=True)))


def try_of_sound(
    sound: Sound, clues: Clues, profile: Profile, actions: Sequence[str], parameters: Parameters, *, blows: bool
) -> Try | None:
    seen = sight_ratios(clues, profile, actions, np.array([sound.t]), np.array([sound.sigma_s]), parameters)[..., 0]
    voiced = seat_ratios(sound, profile, actions, parameters)
    by_seat = (_heard(sound, seen, actions, blows) * voiced * seen).sum(axis=1)
    if not by_seat.any():
        return None
    chances = heard_chances(sound, seen, actions, blows=blows)[by_seat.argmax()]
    return _try(sound.t, actions, chances, by_seat / by_seat.sum())


def try_of_movement(
    sign: Gesture | Forming, clues: Clues, profile: Profile, actions: Sequence[str], parameters: Parameters
) -> Try | None:
    """None if it has a sound, which is then the try."""
    by_hand = isinstance(sign, Gesture)
    actions = [action for action in actions if (action in HAND_ACTIONS) == by_hand]
    grid_s = sign.t + np.arange(*REACH_S[type(sign)], GRID_S)
    if not actions or has_sound(clues, grid_s[0], grid_s[-1], by_hand=by_hand):
        return None
    alone = replace(clues, gestures=[sign]) if isinstance(sign, Gesture) else replace(clues, formings=[sign])
    seen = sight_ratios(alone, profile, actions, grid_s, np.zeros_like(grid_s), parameters)
    by_time = unheard_odds(seen, miss_chances(clues, profile, actions, grid_s, parameters))[sign.seat]
    t = sign.t if by_hand else float(grid_s[by_time.sum(axis=0).argmax()]) + MOMENT_S / 2
    return _try(t, actions, unheard_chances(by_time.max(axis=-1)), np.eye(profile.seats)[sign.seat])


def has_sound(clues: Clues, start_s: float, end_s: float, *, by_hand: bool) -> bool:
    return any(start_s <= sound.t <= end_s and is_by_hand(sound) == by_hand for sound in clues.sounds)


def is_echo(sound: Sound, tried: Try, earlier: Try) -> bool:
    """Whether a doubtful sound comes so soon after its player's last try that no account could have both."""
    by_hand = is_by_hand(tried)
    alike = tried.seat is not None and tried.seat == earlier.seat and is_by_hand(earlier) == by_hand
    doubtful = max(sound.chances.values()) <= min(0.5, max(earlier.chances.values()))
    return bool(alike and doubtful and abs(tried.t - earlier.t) < LEAST_GAP_S[0 if by_hand else 1])


def is_by_hand(one: Sound | Try) -> bool:
    return max(one.chances, key=one.chances.__getitem__) in HAND_ACTIONS


def _heard(sound: Sound, seen: Floats, actions: Sequence[str], blows: bool) -> Floats:
    """A mere breath is a whistle only from lips that are seen to be pursed."""
    breath = blows * sound.chances.get(BLOW, 0.0) * (seen > 1) * np.equal(actions, WHISTLE)
    return np.asarray(np.array([sound.chances.get(action, 0.0) for action in actions]) + breath)


def _tempered(chances: Floats) -> Floats:
    log_odds = np.log(np.maximum(chances, 1e-9) / np.maximum(1 - chances, 1e-9))
    drawn_in: Floats = 1 / (1 + np.exp(-np.interp(log_odds, SENSED_LOG_ODDS, SHOWN_LOG_ODDS)))
    return np.asarray(np.minimum(chances, drawn_in))


def _try(t: float, actions: Sequence[str], chances: Floats, shares: Floats) -> Try:
    return Try(t, dict(zip(actions, chances.tolist(), strict=True)), tuple(shares.tolist()))
