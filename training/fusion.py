"""Fits fusion's parameters to what the senses reported on bench scenes, and writes them into the package.

Each group of parameters maximises the likelihood of what really happened, under a prior about its assumed value.
Sound is fitted only on scenes of the `train` split. Sight is fitted on every scene that has a picture.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from importlib.resources import files
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from flipper.events import ACTIONS, HAND_ACTIONS, RASPBERRY, WHISTLE
from flipper.fusion.clues import Floats
from flipper.fusion.parameters import CHANCES, FITTED, FITTED_FILE, Parameters
from flipper.fusion.sight_likelihood import sight_ratios
from flipper.fusion.sound_likelihood import miss_chances, seat_ratios, sound_weights_s
from training.fusion_labels import LabelledRace, labelled_races
from training.fusion_tapes import add_scene_options, scenes_from

Races = Sequence[LabelledRace]
Loss = Callable[[Races, Parameters], float]

PRIOR_SIGMA = 0.5  # of a parameter's logarithm, or of a chance's log odds
MOST_RACES = 100  # are what any number are worth against the prior, since they share a few people and recordings
BELIEVED_SHARE = 0.5  # both senses have learned from these very clips and people, so they err less here than elsewhere
MOST_ITERATIONS = 12
GRID_S = 0.01
TINY = 1e-4


def sound_loss(races: Races, parameters: Parameters) -> float:
    """Of which action each sound was, if any."""
    counts = [sum(deed.action == action for race in races for deed, _ in race.deeds) for action in ACTIONS]
    per_s, loss = np.array(counts) / sum(race.end_s - race.start_s for race in races), 0.0
    for race in races:
        labelled = [(sound, deed.action) for deed, sound in race.deeds if sound] + [(one, "") for one in race.noises]
        for sound, action in labelled:
            odds = per_s * sound_weights_s(sound, race.clues.sounds, ACTIONS, parameters)
            loss -= np.log(TINY + (odds[ACTIONS.index(action)] if action else 1) / (1 + odds.sum()))
    return float(loss)


def seat_loss(races: Races, parameters: Parameters) -> float:
    """Of who made each sound, by ear."""
    loss = 0.0
    for race in races:
        for deed, sound in race.deeds:
            if sound:
                ratios = seat_ratios(sound, race.profile, [deed.action], parameters)[:, 0]
                loss -= np.log(ratios[deed.seat] / ratios.sum())
    return float(loss)


def miss_loss(races: Races, parameters: Parameters) -> float:
    """Of whether each deed was heard, given the other sounds."""
    loss = 0.0
    for race in races:
        for deed, own in race.deeds:
            others = [sound for sound in race.clues.sounds if sound is not own and -0.1 < deed.t - sound.t < 1]
            masked = [one for one in race.clues.masked if one.start_s <= deed.t < one.end_s]
            clues = replace(race.clues, sounds=others, masked=masked)
            alone = replace(race.profile, players=(race.profile.players[deed.seat or 0],))
            missed = miss_chances(clues, alone, [deed.action], np.array([deed.t]), parameters).item()
            loss -= np.log(TINY + (1 - missed if own else missed))
    return float(loss)


def sight_loss(actions: Sequence[str]) -> Loss:
    """Of whether and when each seat did one of these, by sight. A race is cut into pieces of one deed at most."""

    def loss(races: Races, parameters: Parameters) -> float:
        found: list[float] = []  # the ratio at each true deed
        around: list[float] = []  # its integral over that deed's piece
        idle: list[float] = []  # and over a race in which the seat did none
        for race in races:
            deeds = sorted((deed for deed, _ in race.deeds if deed.action in actions), key=lambda deed: deed.t)
            grid_s = np.arange(race.start_s, race.end_s, GRID_S)
            times_s = np.concatenate([[deed.t for deed in deeds], grid_s])
            clues = replace(race.clues, lips=()) if actions == HAND_ACTIONS else race.clues
            ratios = sight_ratios(clues, race.profile, actions, times_s, np.zeros_like(times_s), parameters)
            for seat, by_action in enumerate(ratios):
                own = [index for index, deed in enumerate(deeds) if deed.seat == seat]
                pieces = np.searchsorted((times_s[own][1:] + times_s[own][:-1]) / 2, grid_s)
                masses = np.bincount(pieces, by_action[:, len(deeds) :].sum(axis=0) * GRID_S, len(own))
                found += [by_action[actions.index(deeds[index].action), index] for index in own]
                (around if own else idle).extend(masses)
        watched_s = sum((race.end_s - race.start_s) * race.profile.seats for race in races)
        per_s = len(found) / max(len(idle), 1) * (len(found) + len(idle)) / watched_s / len(actions)
        return float(np.log1p(per_s * np.array(around + idle)).sum() - np.log(TINY + per_s * np.array(found)).sum())

    return loss


BY_EAR: dict[Loss, str] = {
    sound_loss: "impact_power impact_weight_s impact_doubt mouth_power mouth_weight_s mouth_doubt sputter_doubt mix_up",
    seat_loss: "impact_seat_power mouth_seat_power seat_doubt",
    miss_loss: "miss_in_quiet impact_under_impact impact_under_mouth mouth_under_impact mouth_under_like"
    " mouth_under_unlike impact_merges_s mouth_covers_s masked_weight",
}
BY_EYE: dict[Loss, str] = {
    sight_loss(HAND_ACTIONS): "gesture_power gesture_weight_s gesture_miss gesture_sigma_scale",
    sight_loss((WHISTLE, RASPBERRY)): "forming_weight_s held_ratio lips_miss lips_sigma_scale toot_power",
}


def fit(loss: Loss, names: Sequence[str], races: Races, parameters: Parameters) -> Parameters:
    """Starts from the assumed values, so that fitting twice gives the same, and goes part of the way."""
    is_chance, assumed = np.isin(names, CHANCES), np.array([getattr(Parameters(), name) for name in names])
    centre = np.where(is_chance, logit(np.minimum(assumed, 1)), np.log(assumed))

    def moved(by: Floats) -> Parameters:
        values = np.where(is_chance, expit(centre + by), np.exp(centre + by))
        return replace(parameters, **dict(zip(names, values.tolist(), strict=True)))

    def cost(by: Floats) -> float:
        return loss(races, moved(by)) * min(1, MOST_RACES / len(races)) + float(by @ by) / (2 * PRIOR_SIGMA**2)

    zeros, bounds = np.zeros(len(names)), [(-4, 4)] * len(names)
    best = minimize(cost, zeros, method="L-BFGS-B", bounds=bounds, options={"maxiter": MOST_ITERATIONS, "ftol": 1e-4})
    values = {name: float(f"{getattr(moved(BELIEVED_SHARE * best.x), name):.2g}") for name in names}
    print(f"{len(races)} races: cost {cost(zeros):.1f} to {best.fun:.1f} with {values}", flush=True)
    return replace(parameters, **values)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_scene_options(parser)
    parser.add_argument("--out", type=Path, default=str(files("flipper.fusion") / FITTED_FILE))
    options = parser.parse_args()
    heard: list[LabelledRace] = []
    seen: list[LabelledRace] = []
    for scene in scenes_from(options):
        races = list(labelled_races(scene))
        heard += races if scene.folder.resolve().parts[-3].startswith("train") else []
        seen += races if scene.seen else []
    if not heard and not seen:
        parser.error("give scenes of the train split, or scenes with a picture and --eye")
    parameters = FITTED  # a sense with no scenes keeps its values
    for groups, races in ((BY_EAR, heard), (BY_EYE, seen)):
        for loss, names in groups.items() if races else ():
            parameters = fit(loss, names.split(), races, parameters)
    options.out.write_text(json.dumps(asdict(parameters), indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
