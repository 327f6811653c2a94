"""Runs the network on a stream. `training/taught/model.py` is the same network in torch; see `models/taught.md`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from flipper.events import ACTIONS, HISS, Samples

WEIGHTS_FILE = "network.npz"
LAG = 16  # frames. Each answer is about the sound that began this long before
DILATIONS = (1, 2, 4, 8, 1, 3)  # each layer looks at three frames, this far apart
SOUND_SIZE, VOICE_SIZE = 64, 24
VOICE_GAIN = 4.0  # on the likeness of two voices, which the GRU reads to tell whose "Flop" it hears
KNOWN = (*ACTIONS, HISS)  # the sounds whose usual embeddings are shipped
# A call is followed by reading the states every few frames from its start.
STRIDE, FIRST_AGE, LAST_AGE = 4, 8, 84


@cache
def weights() -> Mapping[str, Samples]:
    with (files(__package__) / WEIGHTS_FILE).open("rb") as file, np.load(file) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}


def known_embeddings() -> dict[str, Samples]:
    return dict(zip(KNOWN, weights()["known"], strict=True))


@dataclass(frozen=True, eq=False)
class Answers:
    """A row for each frame."""

    starts: Samples  # shape (frames, 2): the chance that any sound began `LAG` frames before, and that a call did
    sounds: Samples  # embeddings of what began then. The product of two embeddings is 1 for the same sound
    voices: Samples  # embeddings of whose voice that was
    states: Samples  # what `CallGru` reads


def inputs_of(levels_db: Samples) -> Samples:
    """Each frame's shape, and its loudness."""
    mean_db = levels_db.mean(axis=-1, keepdims=True)
    return np.concatenate([(levels_db - mean_db) / 10, (mean_db - 15) / 5], axis=-1)


def unit(vectors: Samples) -> Samples:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))


class TaughtNetwork:
    def __init__(self) -> None:
        self._kept: dict[str, Samples] = {}

    def push(self, levels_db: Samples) -> Answers:
        state = self._layer("first", inputs_of(levels_db), 1)
        for index, dilation in enumerate(DILATIONS):
            state = state + _dense(
                f"mix.{index}", np.maximum(self._layer(f"look.{index}", _scaled(state), dilation), 0)
            )
        state = _scaled(state)
        starts = _logistic(_dense("start", state))
        return Answers(starts, unit(_dense("sound", state)), unit(_dense("voice", state)), state)

    def _layer(self, name: str, new: Samples, dilation: int) -> Samples:
        """Before the stream began, it is taken to have been as it starts."""
        both = np.concatenate([self._kept[name] if name in self._kept else new[:1].repeat(2 * dilation, axis=0), new])
        self._kept[name] = both[-2 * dilation :]
        return _dense(name, np.concatenate([both[: -2 * dilation], both[dilation:-dilation], new], axis=1))


class CallGru:
    """A gated recurrent unit, which follows one utterance that may be a call."""

    def __init__(self) -> None:
        self._memory = np.zeros(len(weights()["recall.weight"]), np.float32)

    def read(self, states: Samples, voice: Samples) -> Samples:
        """Takes one row, and the voice that began. Gives the log odds so far of no call, the short one and the long."""
        states = np.append(states, VOICE_GAIN * unit(_dense("voice", states)) @ voice)
        news, past = _dense("read", states).reshape(3, -1), _dense("recall", self._memory).reshape(3, -1)
        recalled, kept = _logistic(news[:2] + past[:2])
        self._memory = kept * self._memory + (1 - kept) * np.tanh(news[2] + recalled * past[2])
        return _dense("call", self._memory)


def _dense(name: str, inputs: Samples) -> Samples:
    return inputs @ weights()[f"{name}.weight"] + weights()[f"{name}.bias"]


def _scaled(state: Samples) -> Samples:
    return np.asarray(state / np.sqrt(np.square(state).mean(axis=1, keepdims=True) + 1e-5))


def _logistic(log_odds: Samples) -> Samples:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
