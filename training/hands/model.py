"""Finds each of the player's own hands and its pose, and reads the motion there."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from flipper.sight.hand_patch import CHANNELS, CONTEXT, GRID, SIDE
from flipper.sight.network import TOKEN
from training.sight.fitting import Batch
from training.sight.model import Spotting, bins_loss, convolution, event_losses, first_convolution, known_loss

WIDTH, POSE = 48, 5
AGE_BINS_S = torch.linspace(-0.01, 0.165, 8)


class HandsNetwork(Spotting):
    """Its scores: a slap's and a clap's log odds, the age and its error, and the log odds that each would be seen."""

    patch_shape = (len(CHANNELS), SIDE, SIDE)
    context_size = CONTEXT

    def __init__(self) -> None:
        super().__init__(2 * (2 * WIDTH + 2 + POSE) + 2 * WIDTH + CONTEXT, 6 + len(AGE_BINS_S))
        self.near = nn.Sequential(
            first_convolution(len(CHANNELS), 16), convolution(16, 32, 2), convolution(32, WIDTH, 2)
        )
        self.place = nn.Parameter(0.1 * torch.randn(1, WIDTH, GRID, GRID))
        self.far = nn.ModuleList([convolution(WIDTH, WIDTH), convolution(WIDTH, WIDTH, dilation=2)])
        self.where, self.pose = nn.Conv2d(2 * WIDTH, 2, 1), nn.Linear(2 * WIDTH + 2, POSE)
        self.beside = nn.Sequential(
            nn.Conv2d(TOKEN, 128, (3, 1)), nn.ReLU(), nn.Conv2d(128, TOKEN, 1), nn.ReLU(), nn.Conv2d(TOKEN, TOKEN, 1)
        )
        places = torch.stack(torch.meshgrid(*[torch.arange(GRID) - (GRID - 1) / 2] * 2, indexing="xy"))
        self.register_buffer("places", places.flatten(1).T.contiguous())

    def read(self, patches: Tensor, context: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The features, each hand's score for each cell, and their poses. One out of view is in a top corner."""
        near = self.near(patches)
        far = near + self.place
        for layer in self.far:
            far = far + layer(far)
        both = torch.cat([near, far], dim=1)
        where = self.where(both).reshape(-1, 2, GRID**2)
        shares = torch.softmax(where, dim=2)
        hands = torch.cat(
            [shares @ both.permute(0, 2, 3, 1).reshape(-1, GRID**2, 2 * WIDTH), shares @ self.places], dim=2
        )
        poses = self.pose(hands)
        anywhere = [pool(far, GRID).flatten(1) for pool in (F.max_pool2d, F.avg_pool2d)]
        return torch.cat([hands.flatten(1), poses.flatten(1), *anywhere, context], dim=1), where, poses

    def look(self, patches: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
        features, where, _ = self.read(patches, context)
        return features, torch.softmax(where, dim=2).reshape(-1, 2 * GRID**2)

    def among_neighbours(self, read: Tensor) -> Tensor:
        """An arm that lands before a player is not theirs, if the neighbour is seen to slap just there and then."""
        return super().among_neighbours(read) + self.beside(read)


def losses(network: HandsNetwork, batch: Batch) -> dict[str, Tensor]:
    patches = batch["patches"].permute(0, 3, 1, 2)
    features, where, poses = network.read(patches, batch["context"])
    scores = network.over_runs(features, batch["seat"])
    return event_losses(scores, batch["kinds"], batch["ages_s"]) | {
        "seen": 0.4 * known_loss(scores[:, 4:6], batch["seen"]),
        "when": bins_loss(scores[:, 6:], batch, AGE_BINS_S),
        "where": -0.3 * (batch["where"] * F.log_softmax(where, dim=2)).sum(dim=2).mean(),
        "pose": 1.5 * known_loss(poses, batch["poses"], squared=True),
    }
