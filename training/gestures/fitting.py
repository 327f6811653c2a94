"""Puts the network and the pose weights together: for each fold, and for everybody."""

from dataclasses import dataclass

from flipper.sight.gestures import Weights, chances_from, with_pose
from flipper.sight.nets import Array
from training.gestures.folds import Folds, Trial
from training.gestures.landmarks import Landmarks
from training.gestures.posing import can_be_posed, fit_pose, pose_of


@dataclass(frozen=True)
class Fit:
    weights: Weights
    without: dict[str, Weights]  # by person: weights that neither step learned from them
    trials: list[Trial]
    chances: list[Array]  # of each trial, by the weights without its person


def fit(folds: Folds) -> Fit:
    landmarks = Landmarks(folds.material)
    networks = [folds.network(fold) for fold in range(len(folds.people))]
    found = [
        (fold, trial)
        for fold, network in enumerate(networks)
        for trial in folds.trials(fold, network)
        if can_be_posed(trial)
    ]
    found.sort(key=lambda each: each[1].film.origin)  # so that each video is decoded once
    trials = [trial for _, trial in found]
    poses = [pose_of(trial, landmarks) for trial in trials]
    landmarks.save()
    by_fold = []
    for fold, network in enumerate(networks):
        others = [index for index, (own, _) in enumerate(found) if own != fold]
        by_fold.append(network.weights() | fit_pose([trials[i] for i in others], [poses[i] for i in others]))
    return Fit(
        folds.network(None).weights() | fit_pose(trials, poses),
        {person: weights for people, weights in zip(folds.people, by_fold, strict=True) for person in people},
        trials,
        [
            chances_from(with_pose(by_fold[fold], trial.stroke.log_odds, pose))
            for (fold, trial), pose in zip(found, poses, strict=True)
        ],
    )
