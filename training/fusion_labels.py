"""Sets what the senses reported in each race beside what really happened."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from flipper.engine.senses import CONTEXT_S, Senses
from flipper.engine.steps import Stepper
from flipper.events import ACTIONS, HAND_ACTIONS, Deed, Sound
from flipper.fusion.clues import Clues
from flipper.fusion.reliability import IMPACT_WITHIN_S, MOUTH_WITHIN_S
from flipper.profile import Profile
from training.fusion_tapes import Scene

FROM_REVEAL_S, PAST_FINISH_S = 0.2, 0.4  # the part of a race on which its verdict rests
UNMATCHED_COST = 6.0


@dataclass(frozen=True)
class LabelledRace:
    profile: Profile
    start_s: float
    end_s: float
    clues: Clues
    deeds: list[tuple[Deed, Sound | None]]  # each with its own sound, if that was reported
    noises: list[Sound]


def labelled_races(scene: Scene) -> Iterator[LabelledRace]:
    senses, stepper = Senses(scene.profile, *scene.senses()), Stepper(sound=True, picture=bool(scene.seen))
    steps = (step for item in scene.inputs() for step in stepper.push(item))
    for race, truth in zip(scene.races, scene.truths, strict=True):
        start_s = race.reveal_s + FROM_REVEAL_S
        end_s = min(race.deadline_s, (truth["finish"] or math.inf) + PAST_FINISH_S)
        while senses.now_s < end_s + CONTEXT_S and (step := next(steps, None)):
            senses.take(step)
        clues = replace(senses.clues(start_s, end_s), blind_to_hands=(), blind_to_lips=())
        deeds = [Deed(one["t"], one["seat"], one["action"]) for one in truth["deeds"] if one["action"] in ACTIONS]
        sounds = [sound for sound in clues.sounds if not sound.chances.keys().isdisjoint(ACTIONS)]
        own = _own_sounds(deeds, sounds)
        yield LabelledRace(
            scene.profile,
            start_s,
            end_s,
            clues,
            [(deed, sound) for deed, sound in zip(deeds, own, strict=True) if start_s <= deed.t <= end_s],
            [sound for sound in sounds if start_s <= sound.t <= end_s and sound not in own],
        )


def _own_sounds(deeds: Sequence[Deed], sounds: Sequence[Sound]) -> list[Sound | None]:
    costs = np.full((len(deeds), len(sounds) + len(deeds)), UNMATCHED_COST)
    for row, deed in enumerate(deeds):
        within_s = IMPACT_WITHIN_S if deed.action in HAND_ACTIONS else MOUTH_WITHIN_S
        for column, sound in enumerate(sounds):
            unlike = -math.log(sound.chances.get(deed.action, 0.0) + 0.005)
            costs[row, column] = unlike + UNMATCHED_COST * ((sound.t - deed.t) / within_s) ** 2
    return [sounds[column] if column < len(sounds) else None for column in linear_sum_assignment(costs)[1]]
