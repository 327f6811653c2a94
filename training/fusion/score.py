"""Scores the dealer on bench scenes, from tapes of what the senses reported. A missing tape is made first."""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator

from bench.tracks import score
from flipper.engine import Engine, rulings_over
from flipper.events import Verdict
from flipper.fusion.parameters import FITTED, Parameters
from training.fusion.tapes import Scene, add_scene_options, scenes_from


def verdicts_on(scene: Scene, parameters: Parameters = FITTED) -> list[Verdict]:
    engine = Engine(scene.profile, *scene.senses(), parameters=parameters)
    rulings = [*rulings_over(engine, scene.inputs(), scene.races), *engine.finish()]
    return sorted((ruling for ruling in rulings if isinstance(ruling, Verdict)), key=lambda verdict: verdict.round)


def figures(scenes: Iterable[Scene], parameters: Parameters = FITTED) -> Iterator[dict[str, object]]:
    by_track = defaultdict(list)
    for scene in scenes:
        verdicts = verdicts_on(scene, parameters)
        by_track[scene.folder.parent.name] += [(one.as_json(), scene.truths[one.round]) for one in verdicts]
    return ({"track": track, **score.races(pairs)} for track, pairs in by_track.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_scene_options(parser)
    for line in figures(scenes_from(parser.parse_args())):
        print(json.dumps(line))


if __name__ == "__main__":
    main()
