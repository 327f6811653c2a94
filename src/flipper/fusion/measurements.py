"""What fusion keeps with a person: the only module that knows its names in `Player.learned`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from flipper.profile import Player


@dataclass(frozen=True)
class TakeFigures:
    """A row of numbers from -1 to 1, which is empty until it has been measured."""

    name: str

    def of(self, player: Player) -> NDArray[np.float32]:
        """A damaged number is left out."""
        values = np.ravel(player.learned.get(self.name, np.empty(0, np.float32)))
        return values[np.abs(values) <= 1]

    def stored(self, player: Player, values: Sequence[float]) -> Player:
        return replace(player, learned={**player.learned, self.name: np.array(values, np.float32)})


# For each take: the seconds from the lips' forming to the sound.
LIP_LEADS_S = TakeFigures("timing.lips.1")


def contact_offsets_s(action: str) -> TakeFigures:
    """For each take: the seconds from the sound to the contact as sight reports it, less the camera's lag."""
    return TakeFigures(f"timing.{action}.2")


def shown_takes(action: str) -> TakeFigures:
    """For each take: 1 if sight saw the hands strike or the lips form, and 0 if it did not."""
    return TakeFigures(f"sight.shown.{action}.1")
