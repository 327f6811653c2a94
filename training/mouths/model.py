"""Reads a mouth against the same person's mouth at rest."""

import torch
from torch import Tensor, nn

from flipper.sight.mouth_patch import CHANNELS, SIZE
from training.sight.fitting import Batch
from training.sight.model import (
    Spotting,
    against_none,
    bins_loss,
    convolution,
    event_losses,
    first_convolution,
    known_loss,
)

UNITS = 10  # it also learns to read five face units, and how fast each is changing
AGE_BINS_S = torch.linspace(0.01, 0.24, 8)


class MouthsNetwork(Spotting):
    """Its scores: the log odds that the lips have just pursed or begun to talk, the age and its error; the log odds
    that they are now whistling, tooting or talking; and that they can be seen."""

    patch_shape = (CHANNELS, SIZE[1], SIZE[0])
    context_size = 1

    def __init__(self) -> None:
        super().__init__(96 + UNITS + 1, 8 + len(AGE_BINS_S))
        layers = first_convolution(CHANNELS, 16), convolution(16, 32, 2), convolution(32, 32), convolution(32, 48, 2)
        self.trunk = nn.Sequential(
            *layers, convolution(48, 48), nn.Conv2d(48, 96, (5, 6)), nn.BatchNorm2d(96), nn.ReLU()
        )
        self.units_head = nn.Linear(96, UNITS)

    def look(self, patches: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
        found = self.trunk(patches).flatten(1)
        units = self.units_head(found)
        return torch.cat([found, units, context], dim=1), units


def losses(network: MouthsNetwork, batch: Batch) -> dict[str, Tensor]:
    features, units = network.look(batch["patches"].contiguous(memory_format=torch.channels_last), batch["context"])
    scores = network.over_runs(features, torch.arange(len(batch["film"])))
    allowed = torch.logsumexp(against_none(scores[:, 4:7]) - 50 * ~batch["states"], dim=1)
    return event_losses(scores, batch["kinds"], batch["ages_s"]) | {
        "state": -2 * allowed.mean(),
        "when": 0.5 * bins_loss(scores[:, 8:], batch, AGE_BINS_S),
        "seen": known_loss(scores[:, 7], batch["seen"]),
        "units": 4 * known_loss(units, batch["units"], squared=True),
    }
