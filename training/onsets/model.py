"""The onset network in torch, its loss, and its optimiser."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from flipper.hearing import network
from flipper.hearing.spectra import LONG_BANDS, LONG_PLANES, SHORT_FEATURES

LONG_WIDTHS, SHORT_WIDTH, TRUNK_WIDTH = (16, 32, 48), 48, 112
NEWEST_WIDTH, QUICK_WIDTH, HINDSIGHT_WIDTH = 48, 80, 96
COUNT_TICKS = 13
OUTPUTS = network.OUTPUTS
LOOK_WEIGHTS = (0.5, 0.6, 0.8)  # in the loss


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
        self.newest = nn.Linear(self.from_long.in_features, NEWEST_WIDTH)
        self.to_quick = nn.Linear(2 * TRUNK_WIDTH + NEWEST_WIDTH + 2 * SHORT_WIDTH, QUICK_WIDTH)
        self.quick = nn.ModuleList(nn.Linear(3 * QUICK_WIDTH, QUICK_WIDTH) for _ in network.QUICK_DILATIONS)
        self.quick_mix = nn.ModuleList(nn.Linear(QUICK_WIDTH, QUICK_WIDTH) for _ in network.QUICK_DILATIONS)
        self.quick_head = nn.Linear(QUICK_WIDTH, 2 * OUTPUTS)
        self.hindsight = nn.Linear(3 * (TRUNK_WIDTH + QUICK_WIDTH), HINDSIGHT_WIDTH)
        self.last_head = nn.Linear(HINDSIGHT_WIDTH, 2 * OUTPUTS)
        for layer in (*self.long, *self.short, *self.trunk, *self.quick):
            nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
        for layer in (*self.mix, *self.quick_mix, self.head, self.quick_head, self.last_head):
            layer.weight.data *= 0.2
        for layer in (self.head, self.quick_head):
            nn.init.constant_(layer.bias, -5.0)
        self.long.to(memory_format=torch.channels_last)

    def forward(self, long: Tensor, short: Tensor) -> Tensor:
        """Shape (scenes, ticks, looks, outputs): the log rate of each kind, then the log odds of each named one."""
        scenes, frames = long.shape[:2]
        long = long.permute(0, 3, 1, 2)
        for layer, place in zip(self.long, self.places, strict=True):
            long = torch.relu_(layer(long).add_(place.T[:, None]))
        long = long.permute(0, 2, 3, 1)
        long = _late(torch.cat([long.flatten(2), long.amax(dim=2)], dim=2), sum(network.LONG_DILATIONS))
        long, newest = (layer(long).repeat_interleave(2, dim=1) for layer in (self.from_long, self.newest))

        short = short.reshape(scenes, 4 * frames, -1)
        for layer, dilation in zip(self.short, network.SHORT_DILATIONS, strict=True):
            short = torch.relu(layer(_taps(short, dilation)))
        short = short.reshape(scenes, 2 * frames, -1)

        state = long + _late(self.from_short(short), network.SHORT_DELAY)
        for index, (layer, mix, dilation) in enumerate(zip(self.trunk, self.mix, network.TRUNK_DILATIONS, strict=True)):
            taps = _taps(state, dilation)
            carried = _late(state, dilation) if index < len(network.CENTRED_DILATIONS) else state
            state = carried + mix(torch.relu(layer(taps)))
        quick = self.to_quick(torch.cat([state, long, newest, short], dim=2))
        for layer, mix, dilation in zip(self.quick, self.quick_mix, network.QUICK_DILATIONS, strict=True):
            quick = quick + mix(torch.relu(layer(_taps(quick, dilation))))

        read = [
            _taps(part, dilation) for part, dilation in zip((state, quick), network.HINDSIGHT_DILATIONS, strict=True)
        ]
        hindsight = torch.relu(self.hindsight(torch.cat(read, dim=2)))
        second = self.head(state)
        last = self.last_head(hindsight) + _late(second, (network.LOOKS[2] - network.LOOKS[1]) // 2)
        heads = (self.quick_head(quick), second, last)
        return torch.cat([head.reshape(scenes, 4 * frames, -1, OUTPUTS) for head in heads], dim=2)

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
    """Poisson for the rates, so that they add up to a count of onsets, and logistic for the odds. By look and output.

    The targets are for the ticks of the scene itself, which each look reaches later.
    """
    kinds, losses = len(network.KINDS), []
    for look, (lag, share) in enumerate(zip(network.LOOKS, LOOK_WEIGHTS, strict=True)):
        said, wanted = answers[:, lag:, look], targets[:, :-lag]
        log_rates, counts = said[..., :kinds], wanted[..., :kinds]
        # Softplus is the exponential at every rate that occurs, and cannot blow up.
        rates = 4 * functional.softplus(log_rates - np.log(4))
        poisson = rates - counts * (log_rates + 1 - (counts.detach() + 1e-9).log())
        logistic = functional.binary_cross_entropy_with_logits(said[..., kinds:], wanted[..., kinds:], reduction="none")
        # Poisson alone is content with a count of 1.5 for one onset, which would be heard as two.
        passed = functional.pad(rates - counts, (0, 0, COUNT_TICKS // 2 + 1, COUNT_TICKS // 2)).cumsum(dim=1)
        miscount = functional.smooth_l1_loss(passed[:, COUNT_TICKS:], passed[:, :-COUNT_TICKS], reduction="none")
        both = torch.cat([poisson + miscount * (2 / COUNT_TICKS), logistic], dim=2)
        losses.append(share * (both * weights[:, :-lag]).sum(dim=(0, 1)) / len(answers))
    return torch.stack(losses)
