"""The network of `flipper.hearing.taught.network`, in torch, and what it is asked to get right."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from flipper.events import Samples
from flipper.hearing.taught.levels import BANDS
from flipper.hearing.taught.network import (
    DILATIONS,
    FIRST_AGE,
    KNOWN,
    LAG,
    LAST_AGE,
    SOUND_SIZE,
    STRIDE,
    VOICE_GAIN,
    VOICE_SIZE,
)
from training.taught.scenes import FRAMES, Scene

WIDTH, MEMORY = 96, 64
_FOLLOWED = 4  # of the likeliest starts in each scene
_GRU_NAMES = (("read", "ih"), ("recall", "hh"))  # in the weights file, and in torch
_SAME_START = 4  # frames
_SHARPNESS, _MARGIN = 14.0, 0.12  # of the embeddings' likeness, in the loss


class Model(nn.Module):
    def __init__(self, sounds: Sequence[str], voices: Sequence[str]) -> None:
        super().__init__()
        self._sounds, self._voices = ({name: row for row, name in enumerate(names)} for names in (sounds, voices))
        self.first = nn.Linear(3 * (BANDS + 1), WIDTH)
        self.look = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.mix = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in DILATIONS)
        self.start, self.sound, self.voice = (nn.Linear(WIDTH, size) for size in (2, SOUND_SIZE, VOICE_SIZE))
        self.gru, self.call = nn.GRU(WIDTH + 1, MEMORY, batch_first=True), nn.Linear(MEMORY, 3)
        self.usual_sounds = nn.Parameter(0.03 * torch.randn(len(sounds), SOUND_SIZE))
        self.usual_voices = nn.Parameter(0.03 * torch.randn(len(voices), VOICE_SIZE))
        nn.init.constant_(self.start.bias, -4.5)

    def forward(self, inputs: Tensor) -> Tensor:
        state = self.first(_taps(inputs, 1))
        for look, mix, dilation in zip(self.look, self.mix, DILATIONS, strict=True):
            state = state + mix(look(_taps(_scaled(state), dilation)).relu())
        return _scaled(state)

    def losses(self, inputs: Tensor, scenes: Sequence[Scene]) -> dict[str, Tensor]:
        states = self(inputs)
        starts = self.start(states[:, LAG:])
        wanted, counts = _wanted_starts(scenes)
        misses = functional.binary_cross_entropy_with_logits(starts, wanted, counts, reduction="sum")
        events = [(row, at, wet) for row, scene in enumerate(scenes) for at, wet in scene.events]
        sounds = [(row, at, self._sounds[wet.sound]) for row, at, wet in events if wet.sound]
        voices = [(row, at, self._voices[wet.voice]) for row, at, wet in events if wet.voice]
        return {
            "start": 0.35 * misses / len(scenes),
            "sound": 0.6 * _embedding_loss(states, self.sound, self.usual_sounds, sounds),
            "voice": 0.2 * _embedding_loss(states, self.voice, self.usual_voices, voices),
            "call": 3 * self.call_loss(*self.followed(states, scenes)) / len(scenes),
        }

    def followed(self, states: Tensor, scenes: Sequence[Scene]) -> tuple[Tensor, Tensor, Tensor]:
        """For each start that the network would pick: what the GRU reads, which readings count, and the call."""
        starts = self.start(states[:, LAG:])[..., 1].detach()
        peaks = starts == functional.max_pool1d(starts, 7, 1, 3)
        heights, places = torch.where(peaks, starts, -99).topk(_FOLLOWED)
        calls = torch.zeros_like(places)
        for row, (scene, found) in enumerate(zip(scenes, places.numpy(), strict=True)):
            for at, wet in scene.events:
                nearest = np.abs(found - at).argmin()
                if wet.call and abs(found[nearest] - at) <= _SAME_START:
                    calls[row, nearest] = wet.call
        # Faint starts are never followed in play, so the best of each scene is enough of them.
        rows, ranks = torch.nonzero((heights > -5.5) | (torch.arange(_FOLLOWED) == 0), as_tuple=True)
        frames = places[rows, ranks, None] + torch.arange(FIRST_AGE, LAST_AGE + 1, STRIDE)
        read = states[rows[:, None], frames.clamp(max=FRAMES - 1)]
        voices = functional.normalize(self.voice(read), dim=2).detach()
        likeness = voices @ voices[:, (LAG - FIRST_AGE) // STRIDE, :, None]
        return torch.cat([read, VOICE_GAIN * likeness], dim=2), frames < FRAMES, calls[rows, ranks]

    def call_loss(self, read: Tensor, counts: Tensor, calls: Tensor) -> Tensor:
        odds = self.call(self.gru(read)[0])
        misses = functional.cross_entropy(odds.mT, calls[:, None].expand(counts.shape), reduction="none")
        return (misses * counts).sum() / counts.shape[1]

    def load(self, weights: Mapping[str, Samples]) -> None:
        """The reverse of `weights`, but for the usual embeddings, which only training needs."""
        names = {f"gru.{part}_{ours}_l0": f"{name}.{part}" for name, ours in _GRU_NAMES for part in ("weight", "bias")}
        for name, value in self.state_dict().items():
            if not name.startswith("usual"):
                value.copy_(torch.from_numpy(weights[names.get(name, name)].T))

    def weights(self) -> Mapping[str, Samples]:
        """Under the names that the numpy network reads."""
        stored = {name: value for name, value in self.state_dict().items() if name.endswith((".weight", ".bias"))}
        for name, ours in _GRU_NAMES:
            stored |= {f"{name}.{part}": getattr(self.gru, f"{part}_{ours}_l0") for part in ("weight", "bias")}
        stored["known"] = functional.normalize(self.usual_sounds[[self._sounds[name] for name in KNOWN]]).T
        return {name: value.detach().numpy().T.astype(np.float16) for name, value in stored.items()}


def _taps(frames: Tensor, dilation: int) -> Tensor:
    both = torch.cat([frames[:, :1].expand(-1, 2 * dilation, -1), frames], dim=1)
    return torch.cat([both[:, : -2 * dilation], both[:, dilation:-dilation], frames], dim=2)


def _scaled(state: Tensor) -> Tensor:
    return state * torch.rsqrt(state.square().mean(dim=2, keepdim=True) + 1e-5)


def _wanted_starts(scenes: Sequence[Scene]) -> tuple[Tensor, Tensor]:
    """A hill of size 1 at each start, and which frames count."""
    wanted = np.zeros((len(scenes), FRAMES - LAG, 2), np.float32)
    counts = np.ones_like(wanted)
    for row, scene in enumerate(scenes):
        for at, wet in scene.events:
            hill = np.exp(-0.5 * ((np.arange(FRAMES - LAG) - at) / 0.6) ** 2) / (0.6 * np.sqrt(2 * np.pi))
            wanted[row] += hill[:, None] * (1, wet.call > 0)
        if not scene.all_known:
            counts[row, :, 0] = wanted[row, :, 0] > 1e-4
    return torch.from_numpy(wanted.clip(0, 1)), torch.from_numpy(counts)


def _embedding_loss(states: Tensor, head: nn.Module, usual: Tensor, events: Sequence[tuple[int, float, int]]) -> Tensor:
    """Each embedding must be nearer its own usual embedding than any other, though its start be a little mistimed."""
    rows, starts, kinds = (torch.tensor(column).repeat(2) for column in zip(*events, strict=True))
    frames = (starts + LAG + 1.1 * torch.randn(len(starts))).round().long().clamp(0, FRAMES - 1)
    likeness = functional.normalize(head(states[rows, frames])) @ functional.normalize(usual).T
    return functional.cross_entropy(_SHARPNESS * (likeness - _MARGIN * functional.one_hot(kinds, len(usual))), kinds)
