"""python -m training.reference_outputs: stores what torch gives for the shipped weights, for the tests.

Run it after training. The tests then check the numpy networks on machines that have no torch.
"""

import json
from pathlib import Path

import numpy as np

from flipper.events import Samples
from flipper.hearing import calibrator, network, spectra
from flipper.hearing.seats import scorer
from flipper.hearing.taught import levels
from flipper.hearing.taught import network as taught_network

FILE = Path(__file__).parents[1] / "tests" / "hearing" / "torch_outputs.json"
FRAMES = 100  # of 20 ms. The two are padded differently at the start, so only the last outputs are kept
KEPT = 4


def _pattern(*shape: int) -> Samples:
    """Noise that no version of numpy will change."""
    return np.sin(np.arange(np.prod(shape)) ** 1.5).reshape(shape).astype(np.float32)


def onset_inputs() -> tuple[Samples, Samples]:
    return _pattern(FRAMES, spectra.LONG_BANDS, spectra.LONG_PLANES), _pattern(8 * FRAMES, spectra.SHORT_FEATURES)


def taught_levels_db() -> Samples:
    return 20 + 15 * _pattern(FRAMES, levels.BANDS)


def calibrator_inputs() -> Samples:
    return _pattern(KEPT, calibrator.shipped_weights()["direct"].shape[1])


def seat_inputs(cue: str) -> tuple[Samples, ...]:
    """The traits of 20 cells, their matches with three seats, the context, and which action it is."""
    weights, kinds = scorer.shipped_weights()[cue], len(scorer.KINDS)
    heads, pooled = weights["cell3"].shape[1], weights["belief2"].shape[1]
    facts = len(weights["belief1"]) - heads - pooled - kinds
    which = np.eye(kinds, dtype=np.float32)[2]
    return _pattern(20, len(weights["cell1"])), _pattern(3, pooled // heads, 20), _pattern(facts), which


def main() -> None:
    import torch
    from torch.nn.functional import normalize

    from training.onsets import model
    from training.taught import model as taught_model

    def tensors(weights: network.Weights) -> dict[str, torch.Tensor]:
        return {name: torch.from_numpy(weight) for name, weight in weights.items()}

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
    fitted, inputs = tensors(calibrator.shipped_weights()), torch.from_numpy(calibrator_inputs())
    outputs["calibrator"] = torch.stack(
        [calibrator.scores(fitted, head, inputs) for head in range(len(calibrator.HEADS))]
    )
    for cue, weights in scorer.shipped_weights().items():
        batch = (torch.from_numpy(part)[None] for part in seat_inputs(cue))
        outputs[f"seats.{cue}"] = scorer.network(torch, tensors(weights), *batch)[0]
    lines = (f'"{name}": {json.dumps(value.double().numpy().round(4).tolist())}' for name, value in outputs.items())
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
