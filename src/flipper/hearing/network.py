"""Runs the onset network on a stream. `training/onsets/model.py` is the same in torch; see `models/hearing.md`."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from flipper.events import ACTIONS, BLOW, HISS, Samples

KNOCK, SWELL = "knock", "swell"  # an impact, and the start of a lasting sound, that are none of the actions
NAMED = (*ACTIONS, BLOW, HISS)
KINDS = (*NAMED, KNOCK, SWELL)
OUTPUTS = len(KINDS) + len(NAMED)
TICK_S = 0.005  # the network answers for each tick
LOOKS = (18, 30, 50)  # three times: having heard this many ticks beyond it

# Each layer looks at three frames, this far apart.
LONG_DILATIONS = (1, 1, 2)  # in frames of 20 ms. Each layer also halves the bands
SHORT_DILATIONS = (1, 2)  # in frames of 5 ms
SHORT_DELAY = 7  # frames of 10 ms by which the short branch waits for the long one
CENTRED_DILATIONS = (1, 2, 3)  # in frames of 10 ms
TRUNK_DILATIONS = (*CENTRED_DILATIONS, 8, 24, 5, 1)  # the later layers look only back
QUICK_DILATIONS = (1, 2, 4)  # of the layers that give the first look, from what the trunk has yet to reach
HINDSIGHT_DILATIONS = (5, 8)  # at which the last look reads the trunk, and those layers
BAND_TAPS = 4

Weights = Mapping[str, Samples]


@cache
def shipped_weights() -> Weights:
    with (files("flipper.hearing") / "onsets.npz").open("rb") as file, np.load(file) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}


class Network:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._kept: dict[str, Samples] = {}

    def push(self, long: Samples, short: Samples) -> tuple[Samples, Samples]:
        """Takes what `Spectra` gives. For each tick and look, returns the expected number of onsets of each of
        `KINDS`, and the log odds that each of `NAMED` begins near it.
        """
        for index, dilation in enumerate(LONG_DILATIONS):
            padded = np.zeros((len(long), long.shape[1] + 2, long.shape[2]), np.float32)
            padded[:, 1:-1] = long
            pairs = padded.reshape(len(long), -1, 2 * long.shape[2])
            taps = self._taps(f"long.{index}", np.concatenate([pairs[:, :-1], pairs[:, 1:]], axis=2), dilation)
            long = np.maximum(self._dense(f"long.{index}", taps) + self._weights[f"places.{index}"], 0)
        long = np.concatenate([long.reshape(len(long), -1), long.max(axis=1)], axis=1)
        long, newest = self._dense("from_long", long).repeat(2, axis=0), self._dense("newest", long).repeat(2, axis=0)

        short = short.reshape(len(short) // 2, -1)
        for index, dilation in enumerate(SHORT_DILATIONS):
            short = np.maximum(self._dense(f"short.{index}", self._taps(f"short.{index}", short, dilation)), 0)
        short = short.reshape(len(short) // 2, -1)

        state = long + self._after("delay", self._dense("from_short", short), SHORT_DELAY)[: len(short)]
        for index, dilation in enumerate(TRUNK_DILATIONS):
            taps, width = self._taps(f"trunk.{index}", state, dilation), state.shape[1]
            carried = taps[:, width : 2 * width] if index < len(CENTRED_DILATIONS) else state
            state = carried + self._dense(f"mix.{index}", np.maximum(self._dense(f"trunk.{index}", taps), 0))
        quick = self._dense("to_quick", np.concatenate([state, long, newest, short], axis=1))
        for index, dilation in enumerate(QUICK_DILATIONS):
            hidden = self._dense(f"quick.{index}", self._taps(f"quick.{index}", quick, dilation))
            quick = quick + self._dense(f"quick_mix.{index}", np.maximum(hidden, 0))

        ticks, second = 2 * len(state), self._dense("head", state)
        read = [
            self._taps("states", state, HINDSIGHT_DILATIONS[0]),
            self._taps("quicks", quick, HINDSIGHT_DILATIONS[1]),
        ]
        last = self._dense("last_head", np.maximum(self._dense("hindsight", np.concatenate(read, axis=1)), 0))
        last += self._after("second", second, (LOOKS[2] - LOOKS[1]) // 2)[: len(second)]
        looks = [head.reshape(ticks, -1, OUTPUTS) for head in (self._dense("quick_head", quick), second, last)]
        answers = np.concatenate(looks, axis=1)
        return np.exp(np.minimum(answers[..., : len(KINDS)], 1)), answers[..., len(KINDS) :]

    def _dense(self, name: str, inputs: Samples) -> Samples:
        return inputs @ self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]

    def _after(self, name: str, new: Samples, frames: int) -> Samples:
        """The last `frames` frames of this stream, and then the new ones."""
        if name not in self._kept:
            self._kept[name] = np.zeros((frames, *new.shape[1:]), np.float32)
        both = np.concatenate([self._kept[name], new])
        self._kept[name] = both[-frames:]
        return both

    def _taps(self, name: str, new: Samples, dilation: int) -> Samples:
        both = self._after(name, new, 2 * dilation)
        return np.concatenate([both[: -2 * dilation], both[dilation:-dilation], new], axis=-1)
