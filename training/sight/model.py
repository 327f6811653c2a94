"""The shape that both networks share: each frame becomes a token, and convolutions read the latest thirteen."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from flipper.sight.nets import Array
from flipper.sight.network import PARTS, REMEMBERED, TOKEN
from flipper.sight.spotter import AGE_UNIT_S, Ages

IGNORED = -100
UNSURE_S = 0.015  # an event this near the edge of the ages is neither wanted nor wrong


def convolution(before: int, after: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(before, after, 3, stride, dilation, dilation, bias=False),
        nn.BatchNorm2d(after),
        nn.ReLU(inplace=True),
    )


def first_convolution(before: int, after: int) -> nn.Sequential:
    """With no batch norm, which at this size would cost more than the convolution."""
    return nn.Sequential(nn.Conv2d(before, after, 3, 2, 1), nn.ReLU(inplace=True))


class Spotting(nn.Module):
    """A subclass gives `look`, whose `features` become the frame's token, and whose `shown` the game reads too.

    Tokens have shape (1, TOKEN, seats, frames). The first and the last seat are always empty.
    """

    patch_shape: tuple[int, int, int]
    context_size: int

    def __init__(self, features: int, scores: int) -> None:
        super().__init__()
        self.token = nn.Linear(features, TOKEN)
        self.steps = nn.ModuleList(nn.Conv2d(TOKEN, TOKEN, (1, 3), dilation=(1, gap)) for gap in (1, 2, 3))
        self.head = nn.Conv2d(TOKEN, scores, 1)

    def look(self, patches: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
        raise NotImplementedError

    def among_neighbours(self, read: Tensor) -> Tensor:
        """Leaves out the empty seats at the ends."""
        return read[:, :, 1:-1]

    def in_time(self, tokens: Tensor) -> Tensor:
        for step in self.steps:
            tokens = tokens[..., 2 * step.dilation[1] :] + F.relu(step(tokens))
        return self.head(self.among_neighbours(tokens))

    def in_frame(self, patch: Tensor, context: Tensor) -> Tensor:
        features, shown = self.look(patch, context)
        return torch.cat([self.token(features), shown], dim=1)

    def over_runs(self, features: Tensor, seats: Tensor) -> Tensor:
        """Shape (frames of all runs, scores). Each run has its seat in one long row, and starts with no memory."""
        own = self.token(features).reshape(len(seats), -1, TOKEN)
        row = own.new_zeros(int(seats[-1]) + 3, *own.shape[1:]).index_copy(0, seats + 1, own)
        scores = self.in_time(F.pad(row[None].permute(0, 3, 1, 2), (REMEMBERED - 1, 0)))
        return scores[0].permute(1, 2, 0)[seats].flatten(0, 1)

    def export(self, folder: Path, name: str) -> None:
        frame = {"patch": (1, *self.patch_shape), "context": (1, self.context_size)}
        time = {"tokens": (1, TOKEN, 4, REMEMBERED)}  # OpenCV takes any number of seats
        for part, run, shapes in zip(PARTS, (self.in_frame, self.in_time), (frame, time), strict=True):
            inputs, path = tuple(map(torch.zeros, shapes.values())), folder / f"{name}-{part}.onnx"
            torch.onnx.export(
                _Part(self, run).eval(), inputs, path, input_names=[*shapes], opset_version=13, dynamo=False
            )


class _Part(nn.Module):
    def __init__(self, network: Spotting, run: Callable[..., Tensor]) -> None:
        super().__init__()
        self.network, self.forward = network, run


def event_labels(times_s: Array, speed: float, events: list[tuple[float, int]], ages: Ages) -> tuple[Array, Array]:
    """For each frame: the kind of the latest event that the network should know of, or 0, and its age.

    An event's kind counts from 1, and is IGNORED where it could not be seen.
    """
    kinds, ages_s = np.zeros(len(times_s), np.int64), np.zeros(len(times_s), np.float32)
    for t, kind in sorted(events):
        own_s = (times_s - t) / speed
        near = (own_s > ages.youngest_s - UNSURE_S) & (own_s < ages.oldest_s + UNSURE_S)
        within = (own_s > ages.youngest_s + UNSURE_S) & (own_s < ages.oldest_s - UNSURE_S)
        kinds[near], ages_s[near] = np.where(within, kind if own_s[0] < 0 else IGNORED, IGNORED)[near], own_s[near]
    return kinds, ages_s


def against_none(log_odds: Tensor) -> Tensor:
    return F.log_softmax(F.pad(log_odds, (1, 0)), dim=1)


def event_losses(scores: Tensor, kinds: Tensor, ages_s: Tensor) -> dict[str, Tensor]:
    """The age has a Laplace distribution, whose scale the network gives too."""
    scale, errors = scores[:, 3].clamp(-3, 1), (scores[:, 2] - ages_s / AGE_UNIT_S).abs()
    timing = (errors * torch.exp(-scale) + scale)[kinds > 0].sum() / len(kinds)
    return {"event": 3 * F.nll_loss(against_none(scores[:, :2]), kinds), "age": 2.5 * timing}


def bins_loss(scores: Tensor, batch: dict[str, Tensor], bins_s: Tensor) -> Tensor:
    """Also saying the age as a class, shared between two bins, teaches timing far sooner than regression alone."""
    shares = (1 - (batch["ages_s"][:, None] - bins_s).abs() / (bins_s[1] - bins_s[0])).clamp(0)
    return -3 * (shares * F.log_softmax(scores, dim=1))[batch["kinds"] > 0].sum() / len(scores)


def known_loss(scores: Tensor, truths: Tensor, squared: bool = False) -> Tensor:
    """Where a truth is not a number, nobody knows it."""
    loss = F.mse_loss if squared else F.binary_cross_entropy_with_logits
    return (loss(scores, truths.nan_to_num(), reduction="none") * truths.isfinite()).mean()
