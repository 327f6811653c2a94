"""The gesture network in torch, the moments that it learns from, and its training."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from flipper.events import HAND_ACTIONS
from flipper.sight.gestures import AGE_UNIT_S, AGES_S, KERNELS, PLACES, STRIDES, USUAL_AGE_S, USUAL_STEP_S, Reading
from flipper.sight.motion import ACROSS, BIN_EDGES_S, CELLS, CHANNELS, DOWN, KEPT_FRAMES
from flipper.sight.nets import Array
from training.gestures.films import Film

BINS = len(BIN_EDGES_S) - 1
WIDTHS, HIDDEN = (32, 32, 48, 64), 64
BATCH = 96
VAGUE_S = 0.025  # a contact this near the edge of AGES_S teaches nothing
NOTHING, IGNORED = len(HAND_ACTIONS), -100
TIMING_WEIGHT = 0.25


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        befores = (BINS * len(CHANNELS) + 2 + PLACES.shape[-1], *WIDTHS)
        self.convs = nn.ModuleList(
            nn.Conv2d(before, after, kernel, stride, (kernel - 1) // 2, bias=False)
            for before, after, kernel, stride in zip(befores, WIDTHS, KERNELS, STRIDES, strict=False)
        )
        self.norms = nn.ModuleList(nn.BatchNorm2d(width) for width in WIDTHS)
        self.hidden, self.head = nn.Linear(WIDTHS[-1], HIDDEN), nn.Linear(HIDDEN, len(HAND_ACTIONS) + 2)
        self.to(memory_format=torch.channels_last)

    def forward(self, values: Tensor) -> Tensor:
        for conv, norm in zip(self.convs, self.norms, strict=True):
            values = torch.relu_(norm(conv(values)))
        pooled = functional.max_pool2d(values, values.shape[-1]).flatten(1)
        return self.head(torch.relu(self.hidden(functional.dropout(pooled, 0.05, self.training))))

    def weights(self) -> dict[str, Array]:
        """As `flipper.sight.gestures.read` wants them, with the batch norms folded in."""
        found = {}
        for layer, (conv, norm) in enumerate(zip(self.convs, self.norms, strict=True)):
            gains = norm.weight / torch.sqrt(norm.running_var + norm.eps)
            found[f"conv{layer}"] = conv.weight.permute(2, 3, 1, 0).flatten(0, 2) * gains
            found[f"bias{layer}"] = norm.bias - norm.running_mean * gains
        for name, linear in (("hidden", self.hidden), ("head", self.head)):
            found[name], found[f"{name}_bias"] = linear.weight.T, linear.bias
        return {name: np.ascontiguousarray(value.detach().numpy()) for name, value in found.items()}


class Moments:
    """Every moment of some films, with its answer."""

    def __init__(self, films: Sequence[Film]) -> None:
        self.films = films = [film for film in films if len(film.moments)]
        starts = KEPT_FRAMES + np.cumsum([0, *(len(film.cells) for film in films)])
        cells = np.concatenate([films[0].cells[[0] * KEPT_FRAMES], *(film.cells for film in films)])
        self._cells = torch.from_numpy(cells.transpose(0, 2, 3, 1).reshape(len(cells), -1))
        self._insides = torch.from_numpy(np.array([film.inside for film in films]))
        self._frames = np.concatenate([start + film.moments for start, film in zip(starts, films, strict=False)])
        self._shares = torch.from_numpy(np.concatenate([film.shares for film in films]))
        self._slowness = np.log(np.concatenate([film.steps_s[film.moments] for film in films]) / USUAL_STEP_S)
        self.film_of = np.repeat(np.arange(len(films)), [len(film.moments) for film in films])
        self.answers, self.ages_s = (np.concatenate(part) for part in zip(*map(_answers, films), strict=True))
        self.stir = np.concatenate([film.cells[film.moments - 1, 0, 8:].mean(axis=(1, 2)) for film in films])

    def inputs(self, picks: Array, rng: Generator | None = None) -> Tensor:
        """With `rng`, they are mirrored, shifted, and made weaker or stronger."""
        frames = torch.from_numpy(self._frames[picks, None] + np.arange(1 - KEPT_FRAMES, 1)).ravel()
        cells = self._cells.index_select(0, frames).view(len(picks), KEPT_FRAMES, -1).float()
        history = torch.bmm(cells.mT, (self._shares[picks] / 127).float().mT).view(len(picks), CELLS, CELLS, -1)
        inside, mirrored, (across, down) = self._insides[self.film_of[picks], ..., None].float(), False, (0, 0)
        if rng:
            mirrored, (across, down) = rng.random() < 0.5, rng.integers(-1, 2, 2).tolist()
            gains = np.exp(rng.normal(0, [0.2, 0.12, 0.12, 0.3], (len(picks), len(CHANNELS))))
            gains[:, ACROSS] = gains[:, DOWN] * (-1 if mirrored else 1)
            history *= torch.from_numpy(gains.repeat(BINS, axis=1)).float()[:, None, None]
        columns = np.clip(np.arange(CELLS) + across, 0, CELLS - 1)[:: -1 if mirrored else 1]
        order = torch.from_numpy((np.clip(np.arange(CELLS) + down, 0, CELLS - 1)[:, None] * CELLS + columns).ravel())
        history, inside = (each.flatten(1, 2).index_select(1, order).view(each.shape) for each in (history, inside))
        slowness = torch.from_numpy(self._slowness[picks]).float()[:, None, None, None].expand_as(inside)
        places = torch.from_numpy(PLACES).float().expand(len(picks), -1, -1, -1)
        return torch.cat([history, torch.cat([inside, slowness, places], dim=3)], dim=3).permute(0, 3, 1, 2)

    def chances(self, shares: Mapping[str, float], left_out: Sequence[str] = ()) -> Array:
        """Of drawing each moment. Each kind of film has its share, and a moment with little movement counts less."""
        kinds = np.array([film.kind * (film.person not in left_out) for film in self.films])[self.film_of]
        weights = np.where(self.answers == NOTHING, np.clip(self.stir / 6, 0.15, 1), self.answers != IGNORED)
        chances = np.zeros(len(kinds))
        for kind, share in shares.items():
            chances += share * weights * (kinds == kind) / max(1, weights[kinds == kind].sum())
        return chances / chances.sum()


def _answers(film: Film) -> tuple[Array, Array]:
    times_s = film.times_s[film.moments]
    answers, ages_s = np.full(len(times_s), NOTHING), np.zeros(len(times_s))
    for t, _ in film.contacts:
        answers[(times_s - t > AGES_S[0] - VAGUE_S) & (times_s - t < AGES_S[1] + VAGUE_S)] = IGNORED
    for t, action in film.contacts:
        within = (times_s - t > AGES_S[0]) & (times_s - t < AGES_S[1])
        answers[within] = HAND_ACTIONS.index(action) if action in HAND_ACTIONS else IGNORED
        ages_s[within] = times_s[within] - t
    return answers, ages_s


def train(start: Network | None, moments: Moments, chances: Array, rng: Generator, steps: int, rate: float) -> Network:
    torch.manual_seed(int(rng.integers(2**31)))
    torch.set_flush_denormal(True)
    network = start or Network()
    optimiser = torch.optim.AdamW(network.train().parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.1)
    for picks in rng.choice(len(chances), (steps, BATCH), p=chances):
        outputs, answers = network(moments.inputs(picks, rng)), torch.from_numpy(moments.answers[picks])
        loss = functional.cross_entropy(functional.pad(outputs[:, :NOTHING], (0, 1)), answers, label_smoothing=0.003)
        # The error of timing is taken to be Laplace's, with a scale that the network gives.
        errors = outputs[:, NOTHING] - torch.from_numpy((moments.ages_s[picks] - USUAL_AGE_S) / AGE_UNIT_S).float()
        timing = (errors.abs() + 0.02) * torch.exp(-outputs[:, -1]) + outputs[:, -1]
        optimiser.zero_grad()
        (loss + TIMING_WEIGHT * timing[answers < NOTHING].sum() / (0.25 * BATCH)).backward()
        optimiser.step()
        schedule.step()
    return network.eval()


def readings_of(network: Network, moments: Moments, film: int) -> list[Reading]:
    with torch.no_grad():
        outputs = network(moments.inputs(np.flatnonzero(moments.film_of == film))).numpy()
    times_s = moments.films[film].times_s[moments.films[film].moments]
    return [Reading.of(t, each) for t, each in zip(times_s.tolist(), outputs, strict=True)]
