"""python -m training.sight.reference_outputs FOLDER: stores what torch gives for the last training's weights.

Run it after training. The tests then check the shipped networks, as OpenCV runs them, on machines that have no torch.
"""

import json
import sys
from pathlib import Path

import numpy as np

from flipper.sight import hand_patch, mouth_patch
from flipper.sight.nets import Array

FILE = Path(__file__).parents[2] / "tests" / "sight" / "torch_outputs.json"
SEATS, FRAMES = 3, 15
SHAPES = {
    "hands": ((len(hand_patch.CHANNELS), hand_patch.SIDE, hand_patch.SIDE), (hand_patch.CONTEXT,)),
    "mouths": ((mouth_patch.CHANNELS, *mouth_patch.SIZE[::-1]), (1,)),
}


def inputs(name: str) -> list[Array]:
    """Patches and contexts, by seat and frame: noise that no version of numpy will change."""
    shapes = [(SEATS, FRAMES, *shape) for shape in SHAPES[name]]
    return [0.4 * np.sin(np.arange(np.prod(shape)) ** 1.5).reshape(shape).astype(np.float32) for shape in shapes]


def main() -> None:
    import torch

    from training.hands.model import HandsNetwork
    from training.mouths.model import MouthsNetwork

    outputs = {}
    for name, network in (("hands", HandsNetwork()), ("mouths", MouthsNetwork())):
        network.load_state_dict(torch.load(Path(sys.argv[1]) / name / "everybody-exported.pt"))
        with torch.no_grad():
            features, shown = network.eval().look(*(torch.from_numpy(part).flatten(0, 1) for part in inputs(name)))
            scores = network.over_runs(features, torch.arange(SEATS))
        outputs |= {f"{name} scores": scores[FRAMES - 1 :: FRAMES], f"{name} shown": shown[-1]}
    lines = (f'"{name}": {json.dumps(value.double().numpy().round(4).tolist())}' for name, value in outputs.items())
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
