"""python -m training.onsets.measure SCENE...: how many of the deeds in the bench's built race scenes the Ear hears."""

import argparse
import json
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import soundfile

from flipper.events import ACTIONS, HAND_ACTIONS, AudioBlock, Sound
from flipper.hearing.ear import Ear
from flipper.hearing.learning import inspect, learn
from flipper.profile import Profile, Take

TRAVEL_S = 0.003  # the truth's times are at the seat
NEAR_S = {True: 0.015, False: 0.06}  # for a match, by whether hands made it
GAPS_S = (0, 0.02, 0.05, 0.1, 0.2, 0.5, np.inf)  # since the deed before, whoever did it
CHANCES = (0, 0.15, 0.35, 0.65, 0.9, 1.01)


def _clip(path: Path, start_s: float, end_s: float) -> AudioBlock:
    rate = soundfile.info(path).samplerate
    start, stop = round(start_s * rate), round(end_s * rate)
    return AudioBlock(
        start / rate, soundfile.read(path, start=start, stop=stop, dtype="float32", always_2d=True)[0], rate
    )


def warm_up(scene: Path) -> tuple[Profile, list[bool]]:
    """The profile, and whether each take was accepted."""
    script, path = json.loads((scene / "script.json").read_text("utf-8")), scene / "warm-up.wav"
    profile, takes, accepted = Profile.plain(script["seats"]), [], []
    for prompt in script["prompts"]:
        clip = _clip(path, prompt["start"], prompt["end"])
        found = inspect(clip, prompt["action"], prompt["start"], profile)
        accepted.append(found.fault is None)
        if found.fault is None:
            takes.append(Take(prompt["seat"], prompt["action"], found.onset_s, clip))
    return learn(profile, _clip(path, 0, 2), takes), accepted


def listen(scene: Path, profile: Profile) -> tuple[list[Sound], float]:
    """The sounds, and the processor seconds for each second."""
    samples, rate = soundfile.read(scene / "races.wav", dtype="float32", always_2d=True)
    began_s, ear, step = time.process_time(), Ear(profile), rate // 25
    blocks = (AudioBlock(at / rate, samples[at : at + step], rate) for at in range(0, len(samples), step))
    found = [item for block in blocks for item in ear.push(block) if isinstance(item, Sound)]
    return found, (time.process_time() - began_s) * rate / len(samples)


def _match(sounds: list[Sound], times_s: np.ndarray, action: str) -> tuple[np.ndarray, list[tuple[float, bool]]]:
    """The chance that each deed was given, and each sound's chance with whether it was a deed. Likeliest first."""
    given, claims = np.zeros(len(times_s)), []
    for chance, t in sorted(((sound.chances.get(action, 0), sound.t) for sound in sounds), reverse=True):
        if chance > 0.04:
            apart_s = np.where(given > 0, np.inf, np.abs(times_s - t))
            claims.append((chance, apart_s.min(initial=np.inf) < NEAR_S[action in HAND_ACTIONS]))
            if claims[-1][1]:
                given[apart_s.argmin()] = chance
    return given, claims


def _shares(values: np.ndarray, hits: np.ndarray, edges: tuple[float, ...]) -> str:
    bins = np.digitize(values, edges) - 1
    return " ".join(f"{hits[bins == i].mean():.2f}" if i in bins else "   -" for i in range(len(edges) - 1))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.onsets.measure", description=__doc__.partition(": ")[2])
    parser.add_argument("scenes", type=Path, nargs="+", help="folders of the mono, stereo or mics track")
    scenes = parser.parse_args().scenes
    if wrong := [scene for scene in scenes if not (scene / "races.wav").is_file()]:
        parser.error(f"{wrong[0]} has no races.wav. Name scenes that the bench has built for a track with no picture.")
    deeds, claims, accepted, cores = defaultdict(list), defaultdict(list), [], []
    for scene in scenes:
        profile, takes = warm_up(scene)
        sounds, cost = listen(scene, profile)
        accepted += takes
        cores.append(cost)
        races = json.loads((scene / "truth.json").read_text("utf-8"))
        truth = sorted((deed["t"] + TRAVEL_S, deed["action"]) for race in races for deed in race["deeds"])
        times_s, actions = map(np.array, zip(*truth, strict=True))
        gaps_s = np.diff(times_s, prepend=0)
        for action in ACTIONS:
            given, claimed = _match(sounds, times_s[actions == action], action)
            deeds[action] += zip(gaps_s[actions == action], given, strict=True)
            claims[action] += claimed
    print(f"{np.mean(accepted):.2f} of {len(accepted)} takes accepted; {np.mean(cores):.3f} cores")
    print(f"action, deeds, heard, noticed at all, false | heard by gap {GAPS_S} | true by chance {CHANCES}")
    for action in ACTIONS:
        (gaps_s, given), (chances, true) = np.array(deeds[action]).T, np.array(claims[action]).T
        print(
            f"{action:9} {len(given):4} {np.mean(given > 0.5):.2f} {np.mean(given > 0):.2f}",
            f"{np.sum((chances > 0.5) & (true == 0)):3} | {_shares(gaps_s, given > 0.5, GAPS_S)}",
            f"| {_shares(chances, true, CHANCES)}",
        )


if __name__ == "__main__":
    main()
