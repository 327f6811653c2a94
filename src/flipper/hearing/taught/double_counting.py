"""Keeps a taught sound from being counted again as the built-in action that it resembles."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from flipper.events import HAND_ACTIONS, Sound

TOGETHER_S = 0.08
# A built-in action this sure is a second player's, unless the examples were taken for it too.
_SURE = 0.95
_WORTH_A_WAIT = 0.2  # for a slap or a clap: to hold back every faint knock would slow most verdicts
_LEAST_CHANCE = 0.04


@dataclass(frozen=True)
class Claim:
    """A taught sound that may explain what else was heard with it."""

    t: float
    chance: float
    lasts_s: float
    mistaken_for: Collection[str]

    def explains(self, sound: Sound, action: str) -> bool:
        if action in self.mistaken_for:
            return -TOGETHER_S <= sound.t - self.t <= self.lasts_s
        return sound.chances[action] < _SURE and abs(sound.t - self.t) <= TOGETHER_S


class DoubleCountFilter:
    """Holds back the built-in sounds that a taught one might explain, since those are told sooner."""

    def __init__(self, mistaken_for: Collection[str]) -> None:
        self._mistaken_for = frozenset(mistaken_for)
        self._held: list[Sound] = []
        self._claims: list[Claim] = []

    def watermark_of(self, action: str) -> float:
        return min((sound.t for sound in self._held if action in sound.chances), default=math.inf)

    def push(self, sounds: Iterable[Sound], claims: Iterable[Claim], settled_s: float) -> list[Sound]:
        """No later claim begins before `settled_s`. Returns the sounds that need wait no longer."""
        self._claims += claims
        waiting = [*self._held, *sounds]
        self._held = [sound for sound in waiting if self._in_doubt(sound) and sound.t + TOGETHER_S > settled_s]
        free = [self._unexplained(sound) for sound in waiting if sound not in self._held]
        self._claims = [claim for claim in self._claims if claim.t + claim.lasts_s + 1 > settled_s]
        return [sound for sound in free if sum(sound.chances.values()) >= _LEAST_CHANCE]

    def _in_doubt(self, sound: Sound) -> bool:
        return any(
            chance > (_WORTH_A_WAIT if action in HAND_ACTIONS else 0)
            and (chance < _SURE or action in self._mistaken_for)
            for action, chance in sound.chances.items()
        )

    def _unexplained(self, sound: Sound) -> Sound:
        chances = {
            action: chance * math.prod(1 - claim.chance for claim in self._claims if claim.explains(sound, action))
            for action, chance in sound.chances.items()
        }
        return replace(sound, chances=chances)
