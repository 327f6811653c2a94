"""Notices when sight has stopped showing what a player does, though it does not say so.

A sure sound that nobody was seen to make counts against every seat, and a seat that is seen to act clears itself.
It needs no verdict, and is forgotten with the engine, so the dealer's guesses teach nothing.
"""

from dataclasses import replace

import numpy as np

from flipper.events import HAND_ACTIONS, Sound
from flipper.fusion.clues import Clues
from flipper.fusion.parameters import FITTED
from flipper.fusion.sight_likelihood import sight_ratios
from flipper.profile import Profile

# Assumptions. A seat is seen as usual, half the time or hardly at all, and now and then that changes.
LEVELS = np.array([0.0, 0.5, 0.95])  # the share of deeds that sight misses, beyond the player's usual
USUAL = np.array([0.94, 0.03, 0.03])
CHANGE_CHANCE = 0.02  # from one sound to the next
STRAY_SOUNDS = 0.15  # sure sounds that are no player's, for each that is one player's


class BlindnessTracker:
    """A hidden Markov model for each seat, updated in mean field. There is one for hands and one for lips."""

    def __init__(self, seats: int) -> None:
        self._chances = np.tile(USUAL, (seats, 1))

    @property
    def by_seat(self) -> tuple[float, ...]:
        return tuple((self._chances @ LEVELS).tolist())

    def observe(self, sound: Sound, action: str, clues: Clues, profile: Profile) -> None:
        """Takes a sound that is surely this action, once sight has had its say."""
        impacts = [one for one in clues.sounds if sum(one.chances.get(hand, 0.0) for hand in HAND_ACTIONS) > 0.5]
        own = [one for one in clues.gestures if all(abs(one.t - sound.t) <= abs(one.t - other.t) for other in impacts)]
        clues = replace(clues, gestures=own, blind_to_hands=(), blind_to_lips=())
        ratios = sight_ratios(clues, profile, [action], np.array([sound.t]), np.array([sound.sigma_s]), FITTED)[:, 0]
        chances = (1 - CHANGE_CHANCE) * self._chances + CHANGE_CHANCE * USUAL
        by_level = LEVELS + (1 - LEVELS) * ratios
        expected = (chances * by_level).sum(axis=1, keepdims=True)
        chances *= by_level + expected.sum() - expected + STRAY_SOUNDS
        self._chances = chances / chances.sum(axis=1, keepdims=True)
