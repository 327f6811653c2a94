"""Measures how well, and how honestly, the seat finder names who made each sound of the bench's races."""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import soxr

from flipper.events import ACTIONS, AudioBlock
from training.seats_scenes import drift_apart, load, read_sound, with_automatic_gain

SURE = 0.9


def _at_rate(sound: AudioBlock, rate: int) -> AudioBlock:
    return AudioBlock(sound.start_s, soxr.resample(sound.samples, sound.rate, rate), rate)


# What may happen to the races after the warm-up.
CHANGES = {
    "none": lambda sound: sound,
    "16k": lambda sound: _at_rate(sound, 16_000),
    "48k": lambda sound: _at_rate(sound, 48_000),
    "quieter": lambda sound: replace(sound, samples=np.round(sound.samples * 3276.8) / 32768),
    "automatic-gain": with_automatic_gain,
    "drift": lambda sound: sound,
}


def measure(track: Path, change: str) -> None:
    groups = defaultdict(list)
    for truth in sorted(track.glob("*/truth.json")):
        rng, folder = np.random.default_rng(int(truth.parent.name)), truth.parent
        warm_up = read_sound(folder / "warm-up.wav")
        warm_up = with_automatic_gain(warm_up) if change == "automatic-gain" else warm_up
        scene = load(folder, rng, warm_up, CHANGES[change](read_sound(folder / "races.wav")))
        scene = drift_apart(scene, rng) if change == "drift" else scene
        for finder, question in scene.asked():
            even = [1 / scene.profile.seats] * scene.profile.seats
            chances = finder.seat_chances(question.t, [question.action], question.others_s).get(question.action, even)
            answer = (np.argmax(chances) == question.seat, max(chances), -np.log(chances[question.seat]))
            for group in ((question.action, "overlapped" if question.overlapped else "first"), ("all", "")):
                groups[group].append(answer)
    print(f"{track.parent.name}/{track.name}, change: {change}")
    print(f"{'':21}    n  right  claimed  log loss  sure  right when sure")
    for group in [*((action, order) for action in ACTIONS for order in ("first", "overlapped")), ("all", "")]:
        right, claimed, loss = np.array(groups[group]).T
        sure = claimed >= SURE
        print(
            f"{group[0]:10} {group[1]:10} {len(right):4}  {right.mean():5.2f}  {claimed.mean():7.2f}  {loss.mean():8.3f}"
            f"  {sure.mean():4.2f}  {right[sure].sum() / max(sure.sum(), 1):15.2f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tracks", nargs="+", type=Path, help="folders of the bench's mono, stereo or mics scenes")
    parser.add_argument("--change", choices=CHANGES, default="none")
    options = parser.parse_args()
    for track in options.tracks:
        measure(track, options.change)


if __name__ == "__main__":
    main()
