"""Measures how well, and how honestly, the seat finder names who made each sound of the bench's races."""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import soxr

from flipper.events import ACTIONS, HAND_ACTIONS, AudioBlock, Sound
from flipper.hearing.ear import Ear
from training.seats.scenes import Question, Scene, drift_apart, load, read_sound, with_automatic_gain

Chances = tuple[float, ...] | None

SURE = 0.9
MATCH_S = (0.06, 0.02)  # for a mouth, and for hands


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


def by_true_onsets(scene: Scene) -> Iterator[tuple[Question, Chances]]:
    for finder, question in scene.asked():
        yield question, finder.seat_chances(question.t, [question.action], question.others_s).get(question.action)


def by_ear(scene: Scene) -> Iterator[tuple[Question, Chances]]:
    """Pairs each sound that the ear believes in with the nearest deed of its action. Unheard deeds are left out."""
    ear = Ear(scene.profile)
    sounds = [sound for sound in (*ear.push(scene.races), *ear.finish()) if isinstance(sound, Sound)]
    pairs = [
        (abs(sound.t - question.true_s), i, j)
        for i, question in enumerate(scene.questions)
        for j, sound in enumerate(sounds)
        if abs(sound.t - question.true_s) < MATCH_S[question.action in HAND_ACTIONS]
        and sound.chances.get(question.action, 0) > 0.5
    ]
    asked, answered = set(), set()
    for _, i, j in sorted(pairs):
        if i not in asked and j not in answered:
            asked.add(i)
            answered.add(j)
            yield scene.questions[i], sounds[j].seat_chances.get(scene.questions[i].action)


def measure(track: Path, change: str, answers: Callable[[Scene], Iterator[tuple[Question, Chances]]]) -> None:
    groups = defaultdict(list)
    for truth in sorted(track.glob("*/truth.json")):
        rng, folder = np.random.default_rng(int(truth.parent.name)), truth.parent
        warm_up = read_sound(folder / "warm-up.wav")
        warm_up = with_automatic_gain(warm_up) if change == "automatic-gain" else warm_up
        scene = load(folder, rng, warm_up, CHANGES[change](read_sound(folder / "races.wav")))
        scene = drift_apart(scene, rng) if change == "drift" else scene
        for question, told in answers(scene):
            chances = told or [1 / scene.profile.seats] * scene.profile.seats
            answer = (np.argmax(chances) == question.seat, max(chances), -np.log(chances[question.seat]))
            for group in ((question.action, "overlapped" if question.overlapped else "first"), ("all", "")):
                groups[group].append(answer)
    print(f"{track.parent.name}/{track.name}, change: {change}")
    print(f"{'':21}    n  right  claimed  log loss  sure  right when sure")
    for group in [*((action, order) for action in ACTIONS for order in ("first", "overlapped")), ("all", "")]:
        right, claimed, loss = np.array(groups[group]).T
        sure = claimed >= SURE
        overall = f"{len(right):4}  {right.mean():5.2f}  {claimed.mean():7.2f}  {loss.mean():8.3f}"
        when_sure = f"{sure.mean():4.2f}  {right[sure].sum() / max(sure.sum(), 1):15.2f}"
        print(f"{group[0]:10} {group[1]:10} {overall}  {when_sure}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tracks", nargs="+", type=Path, help="folders of the bench's mono, stereo or mics scenes")
    parser.add_argument("--change", choices=CHANGES, default="none")
    parser.add_argument("--ear", action="store_true", help="use the ear's own onsets in place of the true ones")
    options = parser.parse_args()
    for track in options.tracks:
        measure(track, options.change, by_ear if options.ear else by_true_onsets)


if __name__ == "__main__":
    main()
