"""Synthetic voices, from espeak-ng, flite and Piper. They are for measuring and fitting, and none is shipped."""

import io
import subprocess
from functools import cache
from typing import Any

import numpy as np
import soundfile
import soxr
from numpy.random import Generator

from flipper.events import Samples

# Nothing is fitted on these voices, or on these words.
MEASURING = (
    "piper:en_US-john-medium",
    "espeak:en-us+f3",
    "espeak:en-gb+m3",
    "piper:en_GB-cori-high",
    "espeak:en-gb-scotland+f5",
    "espeak:en-us+klatt3",
)
MEASURING_WORDS = ("tweet", "moo", "woof", "meow", "oink", "roar", "baa", "quack", "beep", "boing", "honk", "ribbit")

AUDIBLE_DB = -35  # against its loudest 10 ms. An utterance begins with the first 10 ms that is as loud as this


def speak(voice: str, text: str, rng: Generator, pace: float, rate: int) -> Samples:
    """One dry take that begins at sample 0. A `pace` of 1 is the voice's own, and 1.3 is hurried."""
    maker, name = voice.split(":")
    if maker == "piper":
        samples, own_rate = _piper_says(name, text, rng, pace)
    else:
        commands = {
            "espeak": ["espeak-ng", "--stdout", "-v", name, f"-s{175 * pace:.0f}", f"-p{rng.integers(42, 62)}", text],
            "flite": [
                "flite",
                "-voice",
                name,
                "--setf",
                f"duration_stretch={1 / pace}",
                "-t",
                text,
                "-o",
                "/dev/stdout",
            ],
        }
        wave = subprocess.run(commands[maker], check=True, capture_output=True).stdout
        samples, own_rate = soundfile.read(io.BytesIO(wave), dtype="float32")
    samples = soxr.resample(samples - samples.mean(), own_rate, rate)
    frame = rate // 100
    powers = samples[: len(samples) // frame * frame].reshape(-1, frame).var(axis=1)
    audible = np.flatnonzero(powers > powers.max() * 10 ** (AUDIBLE_DB / 10))
    return np.asarray(0.9 * samples[audible[0] * frame : (audible[-1] + 3) * frame] / np.abs(samples).max())


def _piper_says(name: str, text: str, rng: Generator, pace: float) -> tuple[Samples, int]:
    from piper import SynthesisConfig

    manner = SynthesisConfig(length_scale=1 / pace, noise_scale=rng.uniform(0.5, 0.8))
    chunks = list(_piper(name).synthesize(text, manner))
    return np.concatenate([chunk.audio_float_array for chunk in chunks]), chunks[0].sample_rate


@cache
def _piper(name: str) -> Any:
    import json

    import onnxruntime
    from huggingface_hub import hf_hub_download
    from piper import PiperConfig, PiperVoice

    onnxruntime.disable_telemetry_events()
    onnxruntime.set_seed(0)
    path = f"en/{name.replace('-', '/')}/{name}.onnx"
    model, config = (hf_hub_download("rhasspy/piper-voices", path + end) for end in ("", ".json"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    with open(config, encoding="utf-8") as file:
        return PiperVoice(onnxruntime.InferenceSession(model, options), PiperConfig.from_dict(json.load(file)))
