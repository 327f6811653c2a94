"""Fits fusion's parameters to the races of bench scenes, and writes them into the package.

The real dealer judges every race from tapes of the senses, and each parameter in turn moves while that makes the true
winners likelier. Sound is fitted only on scenes of the `train` split, and sight on every scene that has a picture.
"""

import argparse
import json
import math
from collections.abc import Sequence
from dataclasses import asdict, replace
from importlib.resources import files
from pathlib import Path

import numpy as np

from flipper.fusion.parameters import FITTED, FITTED_FILE, Parameters
from training.fusion.score import verdicts_on
from training.fusion.tapes import Scene, add_scene_options, scenes_from

# What one step multiplies each parameter by. The rest stay as assumed: the bench's players are seldom out of sight,
# and always part their lips between two toots.
BY_EAR = {
    "mouth_under_like": 1.6,
    "mouth_under_unlike": 2.0,
    "mouth_under_impact": 2.0,
    "mouth_covers_s": 1.6,
    "mouth_weight_s": 2.0,
    "mouth_power": 1.3,
    "mouth_seat_power": 1.3,
    "sputter_doubt": 2.5,
    "mix_up": 2.5,
    "masked_weight": 2.0,
    "impact_weight_s": 2.0,
    "impact_power": 1.3,
    "impact_seat_power": 1.3,
    "impact_merges_s": 1.5,
}
BY_EYE = {
    "gesture_weight_s": 2.0,
    "gesture_sigma_scale": 1.3,
    "gesture_power": 1.3,
    "forming_weight_s": 2.0,
    "forming_power": 1.3,
    "held_ratio": 1.6,
    "toot_power": 1.5,
}
MOST_STEPS = 2  # both senses have learned from these very clips and people, so they err less here than elsewhere
LEAST_GAIN = 0.002  # in the loss, for a step to be more than the luck of the beam
LEAST_CHANCE = 0.01  # added to each truth's chance, so that one freak race does not decide


def loss(scenes: Sequence[Scene], parameters: Parameters) -> float:
    """The mean log loss of the true winner, who may be nobody."""
    chances = [
        1 - sum(verdict.chances) if truth["winner"] is None else verdict.chances[truth["winner"]]
        for scene in scenes
        for verdict, truth in zip(verdicts_on(scene, parameters), scene.truths, strict=True)
    ]
    return float(-np.log(np.add(chances, LEAST_CHANCE)).mean())


def fit(steps: dict[str, float], scenes: Sequence[Scene], parameters: Parameters) -> Parameters:
    """One pass of coordinate descent. It starts from the assumed values, so fitting twice gives the same."""
    parameters = replace(parameters, **{name: getattr(Parameters(), name) for name in steps})
    least = loss(scenes, parameters)
    for name, step in steps.items():
        assumed = getattr(parameters, name)
        for way in (-1, 1):
            for count in range(1, MOST_STEPS + 1):
                tried = replace(parameters, **{name: float(f"{assumed * math.pow(step, way * count):.2g}")})
                if (found := loss(scenes, tried)) > least - LEAST_GAIN:
                    break
                parameters, least = tried, found
            if getattr(parameters, name) != assumed:
                break
        print(f"{name}: {assumed} to {getattr(parameters, name)}, loss {least:.3f}", flush=True)
    return parameters


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_scene_options(parser)
    parser.add_argument("--out", type=Path, default=str(files("flipper.fusion") / FITTED_FILE))
    options = parser.parse_args()
    scenes = list(scenes_from(options))
    heard = [scene for scene in scenes if scene.folder.resolve().parts[-3].startswith("train")]
    seen = [scene for scene in scenes if scene.seen]
    if not heard and not seen:
        parser.error("give scenes of the train split, or scenes with a picture and --eye")
    parameters = FITTED  # a sense with no scenes keeps its values
    for steps, own in ((BY_EAR, heard), (BY_EYE, seen)):
        parameters = fit(steps, own, parameters) if own else parameters
    fitted = {name: value for name, value in asdict(parameters).items() if name in BY_EAR | BY_EYE}
    options.out.write_text(json.dumps(fitted, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
