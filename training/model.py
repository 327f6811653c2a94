"""The onset network in torch, its loss, and its optimiser."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from flipper.events import ACTIONS
from flipper.hearing import network
from flipper.hearing.spectra import LONG_BANDS, LONG_PLANES, SHORT_FEATURES

LONG_WIDTHS, SHORT_WIDTH, TRUNK_WIDTH = (16, 32, 48), 48, 112
COUNT_TICKS = 13
OUTPUTS = len(network.KINDS) + len(ACTIONS)


def _late(frames: Tensor, delay: int) -> Tensor:
    return functional.pad(frames, (0, 0, delay, -delay))


def _taps(frames: Tensor, dilation: int) -> Tensor:
    padded = functional.pad(frames, (0, 0, 2 * dilation, 0))
    return torch.cat([padded[:, : -2 * dilation], padded[:, dilation:-dilation], frames], dim=2)


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.long = nn.ModuleList(
            nn.Conv2d(
                before, after, (3, network.BAND_TAPS), stride=(1, 2), dilation=(dilation, 1), padding=(dilation, 1)
            )
            for before, after, dilation in zip(
                (LONG_PLANES, *LONG_WIDTHS), LONG_WIDTHS, network.LONG_DILATIONS, strict=False
            )
        )
        # A bias for each band tells a layer where in the spectrum it is looking.
        self.places = nn.ParameterList(
            torch.zeros(LONG_BANDS >> (index + 1), width) for index, width in enumerate(LONG_WIDTHS)
        )
        self.from_long = nn.Linear((len(self.places[-1]) + 1) * LONG_WIDTHS[-1], TRUNK_WIDTH)
        self.short = nn.ModuleList(nn.Linear(3 * before, SHORT_WIDTH) for before in (2 * SHORT_FEATURES, SHORT_WIDTH))
        self.from_short = nn.Linear(2 * SHORT_WIDTH, TRUNK_WIDTH)
        self.trunk = nn.ModuleList(nn.Linear(3 * TRUNK_WIDTH, TRUNK_WIDTH) for _ in network.TRUNK_DILATIONS)
        self.mix = nn.ModuleList(nn.Linear(TRUNK_WIDTH, TRUNK_WIDTH) for _ in network.TRUNK_DILATIONS)
        self.head = nn.Linear(TRUNK_WIDTH, 2 * OUTPUTS)
        for layer in (*self.long, *self.short, *self.trunk):
            nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
        for layer in (*self.mix, self.head):
            layer.weight.data *= 0.2
        nn.init.constant_(self.head.bias, -5.0)
        self.long.to(memory_format=torch.channels_last)

    def forward(self, long: Tensor, short: Tensor) -> Tensor:
        """Shape (scenes, ticks, outputs): the log rate of each kind, then the log odds of each action."""
        scenes, frames = long.shape[:2]
        long = long.permute(0, 3, 1, 2)
        for layer, place in zip(self.long, self.places, strict=True):
            long = torch.relu_(layer(long).add_(place.T[:, None]))
        long = long.permute(0, 2, 3, 1)
        long = self.from_long(torch.cat([long.flatten(2), long.max(dim=2).values], dim=2))

        short = short.reshape(scenes, 4 * frames, -1)
        for layer, dilation in zip(self.short, network.SHORT_DILATIONS, strict=True):
            short = torch.relu(layer(_taps(short, dilation)))
        short = self.from_short(short.reshape(scenes, 2 * frames, -1))

        state = _late(long, sum(network.LONG_DILATIONS)).repeat_interleave(2, dim=1) + _late(short, network.SHORT_DELAY)
        for index, (layer, mix, dilation) in enumerate(zip(self.trunk, self.mix, network.TRUNK_DILATIONS, strict=True)):
            taps = _taps(state, dilation)
            carried = _late(state, dilation) if index < len(network.CENTRED_DILATIONS) else state
            state = carried + mix(torch.relu(layer(taps)))
        return self.head(state).reshape(scenes, 4 * frames, OUTPUTS)

    def load(self, weights: network.Weights) -> None:
        """The reverse of `export`."""
        for name, value in self.state_dict().items():
            stored = torch.from_numpy(weights[name].astype(np.float32))
            if name.endswith(".weight"):
                value = value.permute(2, 3, 1, 0) if value.ndim == 4 else value.T
            value.copy_(stored.reshape(value.shape))

    def export(self) -> dict[str, np.ndarray]:
        """The weights as `flipper.hearing.network` multiplies by them."""
        weights = {}
        for name, value in self.state_dict().items():
            if name.endswith(".weight"):
                value = value.permute(2, 3, 1, 0).flatten(0, 2) if value.ndim == 4 else value.T
            weights[name] = value.contiguous().numpy().astype(np.float16)
        return weights


def loss(answers: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """Poisson for the rates, so that they add up to a count of onsets, and logistic for the odds. Per scene."""
    kinds = len(network.KINDS)
    log_rates, counts = answers[..., :kinds], targets[..., :kinds]
    # Softplus is the exponential at every rate that occurs, and cannot blow up.
    poisson = 4 * functional.softplus(log_rates - np.log(4)) - counts * log_rates + torch.xlogy(counts, counts) - counts
    logistic = functional.binary_cross_entropy_with_logits(answers[..., kinds:], targets[..., kinds:], reduction="none")
    # Poisson alone is content with a count of 1.5 for one onset, which would be heard as two.
    surplus = (log_rates.clamp(max=1).exp() - counts).transpose(1, 2)
    surplus = functional.avg_pool1d(surplus, COUNT_TICKS, 1, COUNT_TICKS // 2).transpose(1, 2) * COUNT_TICKS
    miscount = functional.smooth_l1_loss(surplus, torch.zeros_like(surplus), reduction="none") * (2 / COUNT_TICKS)
    return (torch.cat([poisson + miscount, logistic], dim=2) * weights).sum(dim=(0, 1)) / len(answers)


class Muon(torch.optim.Optimizer):
    """Momentum, made orthogonal for each matrix. Torch's own works in bfloat16, which is slow on most processors."""

    def __init__(self, matrices: list[nn.Parameter], lr: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:
        group = self.param_groups[0]
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix)).lerp_(matrix.grad, 0.05)
            update = matrix.grad.lerp(momentum, 0.95).flatten(1)
            update /= update.norm() + 1e-12
            for _ in range(5):
                gram = update @ update.T
                update = torch.addmm(
                    update, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), update, beta=3.4445
                )
            matrix.mul_(1 - group["lr"] * group["weight_decay"]).sub_(update.reshape(matrix.shape), alpha=group["lr"])
