"""Trains the classifier of `flipper.hearing.onsets`, on the peaks that the trained network finds in fresh scenes."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from flipper.events import ACTIONS, HAND_ACTIONS
from flipper.hearing.network import Network, Weights
from flipper.hearing.onsets import ANSWERS, ANYTHING, TWICE
from flipper.hearing.peaks import ONSET_GROUPS, Peak, PeakFinder
from flipper.hearing.spectra import Spectra
from training.material import Material
from training.scenes import Blend, Scene, stage

HIDDEN, EPOCHS, BATCH = 96, 8, 256
BLEND = Blend((0.3, 0.22, 0.48), 1.2)
# A home holds far more noise for each action than the scenes do.
HOUSEHOLD_WEIGHT = 2.5
NEAR_S = {True: 0.015, False: 0.05}  # how far from its onset a peak may be, by whether hands made it


def harvest(material: Material, weights: Weights, seed: int, numbers: range) -> tuple[np.ndarray, ...]:
    """The clues of every peak, its right answers (NaN where the question does not arise), and how much it matters."""
    clues, answers, stakes = [], [], []
    for number in numbers:
        scene = stage(material, np.random.default_rng([seed, 3, number]), BLEND)
        spectra = Spectra().push(scene.heard())
        peaks = PeakFinder().push(*spectra, *Network(weights).push(*spectra))
        clues += [peak.clues for peak in peaks]
        answers.append(_answers(scene, peaks))
        stakes += [1 if any(kind in ACTIONS for _, kind in scene.onsets) else HOUSEHOLD_WEIGHT] * len(peaks)
    return np.array(clues), np.concatenate(answers), np.array(stakes, np.float32)


def _answers(scene: Scene, peaks: list[Peak]) -> np.ndarray:
    """Each onset belongs to the nearest peak of its group."""
    answers = np.full((len(peaks), len(ANSWERS)), np.nan, np.float32)
    times_s = np.array([peak.quartiles_s[1] for peak in peaks])
    for group in ONSET_GROUPS:
        members = np.flatnonzero([peak.group is group for peak in peaks])
        columns = [ANSWERS.index(name) for name in (*group.kinds, ANYTHING, TWICE) if name in ANSWERS]
        answers[np.ix_(members, columns)] = 0
        for start_s, end_s in scene.unmarked:
            answers[members[(times_s[members] > start_s) & (times_s[members] < end_s)], ANSWERS.index(ANYTHING)] = (
                np.nan
            )
        for t, kind in scene.onsets:
            apart_s = np.abs(times_s[members] - t)
            if kind in group.kinds and apart_s.min(initial=1) < NEAR_S[group.kinds[0] in HAND_ACTIONS]:
                row = answers[members[apart_s.argmin()]]
                row[ANSWERS.index(ANYTHING)] = 1
                if kind in ACTIONS:
                    row[ANSWERS.index(TWICE)] = max(row[ANSWERS.index(TWICE)], row[ANSWERS.index(kind)])
                    row[ANSWERS.index(kind)] = 1
    return answers


def fit(clues: np.ndarray, answers: np.ndarray, stakes: np.ndarray, seed: int) -> dict[str, np.ndarray]:
    torch.manual_seed(seed)
    mean, spread = clues.mean(axis=0).astype(np.float16), (clues.std(axis=0) + 0.01).astype(np.float16)
    inputs, targets = torch.from_numpy((clues - mean) / spread), torch.from_numpy(answers)
    said = functional.pad(torch.from_numpy(clues[:, : len(ACTIONS)]), (0, len(ANSWERS) - len(ACTIONS)))
    hidden, head = nn.Linear(clues.shape[1], HIDDEN), nn.Linear(HIDDEN, len(ANSWERS))
    optimiser = torch.optim.AdamW([*hidden.parameters(), *head.parameters()], weight_decay=1, fused=True)
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(inputs)).split(BATCH)]
    for step, batch in enumerate(batches):
        optimiser.param_groups[0]["lr"] = 0.004 * (1 - step / len(batches))
        # Noise keeps it from leaning on any one clue, which other people's sounds may lack.
        noisy = inputs[batch] + 0.35 * torch.randn(len(batch), clues.shape[1])
        odds = said[batch] + head(functional.dropout(torch.relu(hidden(noisy)), 0.25))
        asked = ~targets[batch].isnan()
        optimiser.zero_grad()
        at_stake = torch.from_numpy(stakes)[batch, None].expand_as(odds)
        functional.binary_cross_entropy_with_logits(odds[asked], targets[batch][asked], at_stake[asked]).backward()
        optimiser.step()
    weights = {"look.mean": mean, "look.spread": spread}
    for name, layer in (("hidden", hidden), ("head", head)):
        weights[f"look.{name}.weight"] = layer.weight.detach().T.contiguous().numpy().astype(np.float16)
        weights[f"look.{name}.bias"] = layer.bias.detach().numpy().astype(np.float16)
    return weights
