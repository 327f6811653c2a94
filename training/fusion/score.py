"""Scores the dealer on bench scenes, from tapes of what the senses reported. A missing tape is made first."""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from bench.tracks import score
from flipper.engine import Engine, rulings_over
from flipper.events import HAND_ACTIONS, Forming, Gesture, Verdict
from flipper.fusion.parameters import FITTED, Parameters
from training.fusion.tapes import Scene, add_scene_options, scenes_from

GESTURE_AFTER_S, FORMING_AFTER_S = (-0.08, 0.08), (-0.45, 0.05)  # when a deed's own sign comes
COUNTED_AFTER_S = 0.4  # past the finish, while the eye still watches


def verdicts_on(scene: Scene, parameters: Parameters = FITTED) -> list[Verdict]:
    engine = Engine(scene.profile, *scene.senses(), parameters=parameters)
    rulings = [*rulings_over(engine, scene.inputs(), scene.races), *engine.finish()]
    return sorted((ruling for ruling in rulings if isinstance(ruling, Verdict)), key=lambda verdict: verdict.round)


def sight_alone(scene: Scene) -> Iterator[str]:
    """A word for each deed up to a race's finish, for each of those that was seen, and for each false gesture."""
    lag_s = scene.profile.room.camera_lag_s or 0.0
    found = [item for _, reported, _ in scene.seen for item in reported if isinstance(item, Gesture | Forming)]
    gestures = [g for g in found if isinstance(g, Gesture) and sum(g.chances.get(a, 0) for a in HAND_ACTIONS) > 0.5]
    formings = [one for one in found if isinstance(one, Forming) and one.pursing > 0.5]

    def is_of(sign: Gesture | Forming, deed: dict[str, Any]) -> bool:
        first_s, last_s = GESTURE_AFTER_S if isinstance(sign, Gesture) else FORMING_AFTER_S
        return sign.seat == deed["seat"] and first_s < sign.t - lag_s - deed["t"] < last_s

    for race, truth in zip(scene.races, scene.truths, strict=True) if scene.seen else ():
        until_s = (truth["finish"] or race.deadline_s) + COUNTED_AFTER_S
        habits = truth.get("habits") or [player["habits"] for player in truth.get("players", ())]
        for deed in (deed for deed in truth["deeds"] if deed["t"] < until_s):
            if (action := deed["action"]) in HAND_ACTIONS:
                yield from [f"{action}s"] + [f"{action}s_seen"] * any(
                    is_of(g, deed) and g.chances[action] > 0.5 for g in gestures
                )
            elif not (habits and "pursed" in habits[deed["seat"]]):
                yield from ["lips"] + ["lips_seen"] * any(is_of(one, deed) for one in formings)
        by_hand = [deed for deed in truth["deeds"] if deed["action"] in HAND_ACTIONS]
        during = (gesture for gesture in gestures if race.reveal_s - 0.5 < gesture.t - lag_s < until_s)
        yield from ("false_gestures" for gesture in during if not any(is_of(gesture, deed) for deed in by_hand))


def figures(scenes: Iterable[Scene], parameters: Parameters = FITTED) -> Iterator[dict[str, object]]:
    by_track, sightings = defaultdict(list), defaultdict(Counter)
    for scene in scenes:
        verdicts = verdicts_on(scene, parameters)
        by_track[scene.folder.parent.name] += [(one.as_json(), scene.truths[one.round]) for one in verdicts]
        sightings[scene.folder.parent.name].update(sight_alone(scene))
    return ({"track": track, **score.own_cards(pairs), **sightings[track]} for track, pairs in by_track.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_scene_options(parser)
    parser.add_argument("--withhold-needs", action="store_true", help="the dealer must work out what each race needs")
    scenes = scenes_from(options := parser.parse_args())
    if options.withhold_needs:
        scenes = (replace(scene, races=[replace(race, needs=()) for race in scene.races]) for scene in scenes)
    for line in figures(scenes):
        print(json.dumps(line))


if __name__ == "__main__":
    main()
