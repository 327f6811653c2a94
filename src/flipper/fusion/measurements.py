"""What fusion keeps with a person: the only module that knows its names in `Player.learned`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from flipper.profile import Player


@dataclass(frozen=True)
class Measurement:
    """A row of numbers, which is empty until it has been measured."""

    name: str

    def of(self, player: Player) -> NDArray[np.float32]:
        return np.ravel(player.learned.get(self.name, np.empty(0, np.float32)))

    def stored(self, player: Player, values: Sequence[float]) -> Player:
        return replace(player, learned={**player.learned, self.name: np.array(values, np.float32)})


# For each take: the seconds from the lips' forming to the sound.
LIP_LEADS_S = Measurement("timing.lips.1")


def contact_offsets_s(action: str) -> Measurement:
    """For each take: the seconds from the sound to the contact as sight reports it, less the camera's lag."""
    return Measurement(f"timing.{action}.1")


def lip_rises(action: str) -> Measurement:
    """For each take: how far the lips were seen to form, from 0 to 1."""
    return Measurement(f"timing.pursed.{action}.1")


def reliability_counts(action: str) -> Measurement:
    """Hits and trials of hearing, then of sight, then of the sound's seat cue."""
    return Measurement(f"reliability.{action}.1")
