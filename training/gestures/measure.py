"""Measures the model on people whom it has not learned from."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import numpy as np

from bench.clips import Corpus
from bench.tracks.score import detections
from flipper.devices.media import MediaFile
from flipper.engine import Engine, rulings_over
from flipper.events import ACTIONS, CLAP, HAND_ACTIONS, Deed
from flipper.profile import Profile
from flipper.sight.eye import Eye
from flipper.sight.gestures import Weights
from flipper.sight.models import fetch_models
from flipper.sight.nets import Array
from training.gestures.folds import SAME_CONTACT_S, Trial

BANDS = (0.03, 0.2, 0.5, 0.8, 0.95, 1.0)


def footage(corpus: Path, split: str, weights_for: Mapping[str, Weights]) -> dict[str, object]:
    """The bench's `footage` track, through the whole engine, with the weights that left each clip's person out."""
    results, false, idle_s, profile, models = [], 0, 0.0, Profile.plain(1), fetch_models()
    for video in (video for label in (CLAP, "idle") for video in Corpus(corpus, split).videos(label)):
        eye = Eye(profile, models, equal_columns=True, weights=weights_for[video.source])
        with MediaFile(video.path) as media, closing(Engine(profile, None, eye, ACTIONS)) as engine:
            rulings = [*rulings_over(engine, media, []), *engine.finish()]
            deeds = [each.as_json() for each in rulings if isinstance(each, Deed) and each.action in ACTIONS]
            if video.label == "idle":
                false, idle_s = false + len(deeds), idle_s + engine.now_s
        results.append((deeds, [{"t": t, "action": CLAP} for t in video.events_s]))
    return detections(results, tolerance_s=SAME_CONTACT_S) | {"false_per_minute": round(60 * false / idle_s, 2)}


def reliability(trials: Sequence[Trial], chances: Sequence[Array]) -> list[dict[str, float]]:
    """For strokes in each band of chance: how many, their mean chance, and the share that were that action."""
    said = np.array([each.max() for each in chances])
    true = np.array([trial.truth == HAND_ACTIONS[each.argmax()] for trial, each in zip(trials, chances, strict=True)])
    bands = [(said > low) & (said <= high) for low, high in pairwise(BANDS)]
    return [
        {"n": int(band.sum()), "said": round(float(said[band].mean()), 2), "true": round(float(true[band].mean()), 2)}
        for band in bands
        if band.any()
    ]
