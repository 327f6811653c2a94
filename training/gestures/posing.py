"""Fits the last step, which makes true chances of the network's log odds and the hands' pose."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from flipper.events import HAND_ACTIONS
from flipper.sight import pose
from flipper.sight.hands import WORTH_A_LOOK
from flipper.sight.nets import Array
from training.gestures.folds import Trial
from training.gestures.landmarks import Landmarks

SHRINKAGE = 0.002  # the trials are many takes of few strokes


def can_be_posed(trial: Trial) -> bool:
    """Landmarks would find nothing on a figure."""
    return trial.film.kind not in ("figure", "overlay") and trial.truth in (*HAND_ACTIONS, None)


def pose_of(trial: Trial, landmarks: Landmarks) -> Array:
    looked = trial.stroke.chance >= WORTH_A_LOOK
    return pose.features(landmarks.at(trial.film, trial.stroke.t - pose.BEFORE_S) if looked else None)


def fit_pose(trials: Sequence[Trial], poses: Sequence[Array]) -> dict[str, Array]:
    """Each trial counts twice: with its pose, and as if there had been no time for a look."""
    log_odds = torch.tensor(np.array([trial.stroke.log_odds for trial in trials] * 2))
    features = torch.tensor(np.array([*poses, *[pose.features(None)] * len(trials)]))
    answers = torch.tensor([(*HAND_ACTIONS, None).index(trial.truth) for trial in trials] * 2)
    trust = torch.ones(1, requires_grad=True)
    weights = torch.zeros(len(pose.FEATURES), len(HAND_ACTIONS), requires_grad=True)
    optimiser = torch.optim.LBFGS([trust, weights], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        logits = functional.pad(log_odds * trust + features @ weights, (0, 1))
        total = functional.cross_entropy(logits, answers) + SHRINKAGE * weights.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    errors = [abs(trial.error_s) / trial.stroke.sigma_s for trial in trials if trial.truth]
    sigma_scale = np.array(np.quantile(errors, 0.68))
    return {"trust": trust.detach().numpy(), "pose": weights.detach().numpy(), "sigma_scale": sigma_scale}
