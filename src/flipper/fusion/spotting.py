"""Sums up one sound or gesture by itself, for lists, meters and menus. Races are judged on whole accounts instead."""

import numpy as np

from flipper.events import HAND_ACTIONS, Deed, Gesture, Sound
from flipper.fusion.clues import Clues
from flipper.fusion.parameters import FITTED
from flipper.fusion.sight_likelihood import sight_ratios
from flipper.fusion.sound_likelihood import miss_chances, seat_ratios, sensitivities
from flipper.profile import Profile

SURE_OF_SEAT = 0.6
SAME_DEED_S = 0.1  # a sound this near a gesture has been listed for it


def deed_of_sound(sound: Sound, clues: Clues, profile: Profile, actions: tuple[str, ...]) -> Deed | None:
    seen = sight_ratios(clues, profile, actions, np.array([sound.t]), np.array([sound.sigma_s]), FITTED)[..., 0]
    if not seen.any():
        return None
    chances = np.array([sound.chances.get(action, 0.0) for action in actions])
    # Sight may raise a sound's odds, but not veto it: whoever made it may be out of the picture.
    weights = chances * seat_ratios(sound, profile, actions, FITTED) * seen / np.minimum(seen.mean(axis=0), 1)
    kind = int((weights * sensitivities(profile, actions)).sum(axis=0).argmax())
    if not weights[:, kind].any():
        return None
    confidence = weights[:, kind].mean() / (weights.mean(axis=0).sum() + max(0.0, 1 - chances.sum()))
    by_seat = weights[:, kind] / weights[:, kind].sum()
    seat = int(by_seat.argmax()) if by_seat.max() >= SURE_OF_SEAT else None
    return _if_over_threshold(Deed(sound.t, seat, actions[kind], float(confidence)), profile)


def deed_of_gesture(gesture: Gesture, clues: Clues, profile: Profile) -> Deed | None:
    action = max(gesture.chances, key=lambda name: gesture.chances[name])
    chance = gesture.chances[action]
    if action in HAND_ACTIONS and clues.hears:
        if any(abs(s.t - gesture.t) < SAME_DEED_S and s.chances.get(action, 0) > 0.1 for s in clues.sounds):
            return None
        unheard = chance * float(
            miss_chances(clues, profile, [action], np.array([gesture.t]), FITTED)[gesture.seat, 0, 0]
        )
        chance = unheard / (unheard + 1.02 - chance)
    return _if_over_threshold(Deed(gesture.t, gesture.seat, action, chance), profile)


def _if_over_threshold(deed: Deed, profile: Profile) -> Deed | None:
    return deed if deed.confidence > 1 - profile.sensitivity_of(deed.action, deed.seat) else None
