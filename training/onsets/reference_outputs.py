"""python -m training.onsets.reference_outputs: stores what torch gives for the shipped weights, for the tests.

Run it after training. The tests then check the numpy networks on machines that have no torch.
"""

import json
from pathlib import Path

import numpy as np

from flipper.events import Samples
from flipper.hearing import network, spectra
from flipper.hearing.taught import levels
from flipper.hearing.taught import network as taught_network

FILE = Path(__file__).parents[2] / "tests" / "hearing" / "torch_outputs.json"
FRAMES = 100  # of 20 ms. The two are padded differently at the start, so only the last outputs are kept
KEPT = 4


def _pattern(*shape: int) -> Samples:
    """Noise that no version of numpy will change."""
    return np.sin(np.arange(np.prod(shape)) ** 1.5).reshape(shape).astype(np.float32)


def onset_inputs() -> tuple[Samples, Samples]:
    return _pattern(FRAMES, spectra.LONG_BANDS, spectra.LONG_PLANES), _pattern(8 * FRAMES, spectra.SHORT_FEATURES)


def taught_levels_db() -> Samples:
    return 20 + 15 * _pattern(FRAMES, levels.BANDS)


def main() -> None:
    import torch
    from torch.nn.functional import normalize

    from training.onsets import model, taught_model

    onsets, taught = model.Model(), taught_model.Model([], [])
    onsets.load(network.shipped_weights())
    taught.load(taught_network.weights())
    with torch.no_grad():
        states = taught(torch.from_numpy(taught_network.inputs_of(taught_levels_db()))[None])[0, -KEPT:]
        voices = normalize(taught.voice(states))
        read = torch.cat([states, taught_network.VOICE_GAIN * voices @ voices[0, :, None]], dim=1)
        outputs = {
            "onsets": onsets(*(torch.from_numpy(part)[None] for part in onset_inputs()))[0, -KEPT:],
            "starts": taught.start(states).sigmoid(),
            "sounds": normalize(taught.sound(states))[-1],
            "calls": taught.call(taught.gru(read)[0]),
        }
    lines = (f'"{name}": {json.dumps(value.double().numpy().round(4).tolist())}' for name, value in outputs.items())
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
