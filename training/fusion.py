"""Fits fusion's parameters on race scenes of the bench's `train` split, or measures the dealer on any scenes."""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

import numpy as np

from bench import score
from flipper.dealer.counting import outcomes_of
from flipper.engine import Engine
from flipper.engine.senses import Senses
from flipper.engine.steps import Stepper
from flipper.events import ACTIONS, Race, Ruling, Verdict
from flipper.fusion.accounts import RaceFilter
from flipper.fusion.clues import Clues
from flipper.fusion.parameters import FITTED, Parameters
from flipper.profile import Profile
from training.fusion_tapes import Scene, load_scene

LOOKS_AFTER_FINISH_S = (0.05, 0.2, -0.1, 0.4)  # taken in turn, as the dealer weighs a race before and after
LEAST_CHANCE = 0.003
LEAST_GAIN = 1.0  # in log-likelihood over all races, for a number to move
SIGHT_FIELDS = ("gesture", "forming", "held", "lips", "toot")


@dataclass(frozen=True)
class Case:
    race: Race
    clues: Clues
    profile: Profile
    until_s: float
    winner: int | None  # so far

    def loss(self, parameters: Parameters) -> float:
        accounts = RaceFilter(self.race, self.profile, ACTIONS, self.race.reveal_s, parameters).accounts(
            self.clues, self.until_s
        )
        chances = outcomes_of(self.race, accounts, []).wins.mean(axis=0)
        return -float(np.log(LEAST_CHANCE + (1 - chances.sum() if self.winner is None else chances[self.winner])))


def cases_of(scene: Scene) -> Iterator[Case]:
    senses = Senses(scene.profile, *scene.senses())
    stepper = Stepper(sound=True, picture=bool(scene.seen))
    steps = (step for item in scene.inputs() for step in stepper.push(item))
    for race, truth in zip(scene.races, scene.truths, strict=True):
        after_s = LOOKS_AFTER_FINISH_S[race.number % len(LOOKS_AFTER_FINISH_S)]
        until_s = race.deadline_s if truth["finish"] is None else min(truth["finish"] + after_s, race.deadline_s)
        while min(senses.heard_until_s(ACTIONS), senses.seen_until_s()) < until_s:
            senses.take(next(steps))
        winner = truth["winner"] if after_s > 0 else None
        yield Case(race, senses.clues(race.reveal_s, until_s), scene.profile, until_s, winner)


def fit(cases: Sequence[Case], parameters: Parameters, factors: Sequence[float]) -> Parameters:
    """Scales each number in turn, up or down, while that makes the true winners likelier."""
    losses = np.array([case.loss(parameters) for case in cases])
    sighted = np.array([case.clues.seen_until_s is not None for case in cases])
    for factor in factors:
        for name in (field.name for field in fields(Parameters)):
            touched = np.flatnonzero(sighted | (not name.startswith(SIGHT_FIELDS)))
            step = factor ** (0.3 if name.endswith(("power", "scale")) else 1)
            for scale in (step, 1 / step):
                start = parameters
                while (value := float(f"{getattr(parameters, name) * scale:.2g}")) <= 1 or not _is_chance(name):
                    trial = replace(parameters, **{name: value})
                    tried = np.array([cases[index].loss(trial) for index in touched])
                    if tried.sum() > losses[touched].sum() - LEAST_GAIN:
                        break
                    parameters, losses[touched] = trial, tried
                if parameters != start:
                    break
            print(f"{name} = {getattr(parameters, name)}: mean loss {losses.mean():.4f}", flush=True)
    return parameters


def _is_chance(name: str) -> bool:
    return any(word in name for word in ("miss", "under", "doubt", "mix_up", "masked"))


def rulings_on(scene: Scene, parameters: Parameters = FITTED) -> list[Ruling]:
    engine = Engine(scene.profile, *scene.senses(), parameters=parameters)
    for race in scene.races:
        engine.open(race)
    return [ruling for item in scene.inputs() for ruling in engine.push(item)] + engine.finish()


def measure(scenes: Sequence[Scene], parameters: Parameters) -> None:
    by_track = defaultdict(list)
    for scene in scenes:
        verdicts = [ruling for ruling in rulings_on(scene, parameters) if isinstance(ruling, Verdict)]
        by_track[scene.folder.parent.name] += [(one.as_json(), scene.truths[one.round]) for one in verdicts]
    for track, pairs in by_track.items():
        print(json.dumps({"track": track, **score.races(pairs)}), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tracks", nargs="+", type=Path, help="folders that the bench's --build-only printed")
    parser.add_argument("--cache", type=Path, required=True, help="a folder for what the senses report")
    parser.add_argument("--fit", type=float, nargs="+", metavar="FACTOR", help="the step of each pass, such as 2.5 1.5")
    options = parser.parse_args()
    if options.fit and not all(track.resolve().parent.name.startswith("train") for track in options.tracks):
        parser.error("fit only on scenes of the train split")
    folders = [truth.parent for track in options.tracks for truth in sorted(track.glob("*/truth.json"))]
    scenes, parameters = [load_scene(folder, options.cache) for folder in folders], FITTED
    if options.fit:
        parameters = fit([case for scene in scenes for case in cases_of(scene)], parameters, options.fit)
        print(json.dumps(asdict(parameters)))
    measure(scenes, parameters)


if __name__ == "__main__":
    main()
