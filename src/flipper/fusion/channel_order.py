"""Checks where the microphones place each sound against who was seen, or known by voice, to make it.

Channels can change places after the warm-up, and then every direction is confidently wrong. So this keeps the chance
of each way in which they may now be wired, and reads a sound's direction by those chances.
"""

from dataclasses import replace
from itertools import permutations

import numpy as np

from flipper.events import Bearing, Sound
from flipper.fusion.clues import Floats

CHANGED_AT_FIRST, CHANGES_PER_SOUND = 0.04, 0.002  # assumptions
SENSELESS_SHARE = 0.1  # of the changes: those that no order of the channels explains
SEEN_BY_CHANCE = 0.3  # added to sight's ratios, so that a sound which nobody was seen to make tells nothing
VOICE_POWER = 0.5  # a player who sounds like another does so every time, so voices must not add up in full
MISLEADS = 0.05  # the chance that sight and voice together point at the wrong seat
TRUSTED, DISPROVED = 0.99, 0.01


class ChannelOrder:
    def __init__(self, seats: int) -> None:
        self._orders = np.array(list(permutations(range(seats))))
        self._chances = np.ones(1)  # first as in the warm-up, then each other order, and last senseless

    @property
    def has_changed(self) -> bool:
        return bool(self._chances[0] < DISPROVED)

    def observe(self, bearing: Bearing, seen_ratios: Floats | None) -> None:
        """`seen_ratios` is sight's evidence for each seat."""
        readings = self._readings(bearing)
        others = np.array(bearing.by_voice) ** VOICE_POWER * (
            1 if seen_ratios is None else seen_ratios + SEEN_BY_CHANCE
        )
        others = (1 - MISLEADS) * others / others.sum() + MISLEADS / len(others)
        chances = self._chances_of(readings) * (readings @ others)
        chances /= chances.sum()
        self._chances = (1 - CHANGES_PER_SOUND) * chances + CHANGES_PER_SOUND * _changed(len(chances), 0.5)

    def corrected(self, sound: Sound) -> Sound:
        if sound.bearing is None:
            return sound
        readings = self._readings(sound.bearing)
        chances = self._chances_of(readings)
        if chances[0] > TRUSTED:
            return sound
        otherwise = np.array(sound.bearing.by_voice) * (chances[1:] @ readings[1:])
        otherwise *= (1 - chances[0]) / otherwise.sum()
        mixed = {action: chances[0] * np.array(own) + otherwise for action, own in sound.seat_chances.items()}
        return replace(sound, seat_chances={action: tuple(own.tolist()) for action, own in mixed.items()})

    def _readings(self, bearing: Bearing) -> Floats:
        """Each seat's chance by place, with a row for each wiring. With a microphone each, seats move with channels."""
        by_place = np.array(bearing.by_place)
        rows = by_place[self._orders] if bearing.if_swapped is None else np.array([by_place, bearing.if_swapped])
        return np.vstack([rows, np.full(len(by_place), 1 / len(by_place))])

    def _chances_of(self, readings: Floats) -> Floats:
        return self._chances if len(self._chances) == len(readings) else _changed(len(readings), 1 - CHANGED_AT_FIRST)


def _changed(wirings: int, unchanged: float) -> Floats:
    others = np.full(wirings - 2, (1 - SENSELESS_SHARE) / (wirings - 2))
    return np.array([unchanged, *((1 - unchanged) * others), (1 - unchanged) * SENSELESS_SHARE])
