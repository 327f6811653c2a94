"""The tracks of single actions, with no race."""

from collections import Counter
from pathlib import Path
from typing import Any

import av
import numpy as np
import soundfile

from bench.clips import RATE, Corpus
from bench.family.acoustics import SimulatedRoom
from bench.family.mixing import Mixer
from bench.family.scripts import QUIET_S, Json, read_json, write_json
from bench.tracks import score
from bench.tracks.command import DealerCommand
from flipper.events import ACTIONS

TAKES_PER_SOURCE = 8


class Sounds:
    """Actions one at a time, with no warm-up."""

    scenes = 8

    def build(self, rng: np.random.Generator, corpus: Corpus, number: int, scene: Path) -> None:
        corpus.check("sounds.csv")
        takes = [take for a in ACTIONS for source in corpus.takes_by_source(a) for take in source[:TAKES_PER_SOURCE]]
        takes = takes[number % 4 :: 4]  # a quarter in each of 8 scenes, so each take is heard in two rooms
        mixer, truths, t = Mixer(SimulatedRoom(rng, "mono", 3)), [], QUIET_S
        for take in (takes[i] for i in rng.permutation(len(takes))):
            heard = mixer.add(take, t, int(rng.integers(3)), lasts_s=0.7)
            truths.append({"t": heard, "action": take.label, "take": take.path.name})
            t += rng.uniform(1.4, 2.0)
        soundfile.write(scene / "sounds.wav", mixer.samples(t), RATE)
        write_json(scene / "truth.json", truths)

    def ask(self, dealer: DealerCommand, scene: Path) -> list[Json]:
        return dealer.detect(scene / "sounds.wav")

    def figures(self, scenes: list[tuple[list[Json], list[Json]]]) -> Json:
        return score.detections(scenes) | {"counted_twice": score.counted_twice(scenes)}


class Household:
    """Talk, laughter, music and kitchen noise, in which nobody does any action."""

    scenes = 4

    def build(self, rng: np.random.Generator, corpus: Corpus, number: int, scene: Path) -> None:
        corpus.check("sounds.csv")
        mixer, truths, t = Mixer(SimulatedRoom(rng, "mono", 3)), [], QUIET_S
        for sound in corpus.sounds("other")[number :: self.scenes]:
            mixer.add(sound, t, int(rng.integers(3)))
            truths.append({"t": t, "lasts_s": soundfile.info(sound.path).duration, "kind": sound.kind})
            t += truths[-1]["lasts_s"] * 1.1 + 1
        soundfile.write(scene / "household.wav", mixer.samples(t), RATE)
        write_json(scene / "truth.json", truths)

    def ask(self, dealer: DealerCommand, scene: Path) -> list[Json]:
        return dealer.detect(scene / "household.wav")

    def figures(self, scenes: list[tuple[list[Json], list[Json]]]) -> Json:
        kinds: Counter[str] = Counter()
        minutes = 0.0
        for answers, truths in scenes:
            minutes += sum(truth["lasts_s"] for truth in truths) / 60
            for answer in answers:
                kinds[next((x["kind"] for x in reversed(truths) if x["t"] - 0.1 <= answer["t"]), "quiet")] += 1
        return {"minutes": round(minutes, 1), "false_per_minute": round(kinds.total() / minutes, 2), "by_kind": kinds}


class Footage:
    """Real clips of people, as they were filmed, with no sound."""

    scenes = 1

    def build(self, rng: np.random.Generator, corpus: Corpus, number: int, scene: Path) -> None:
        corpus.check("videos.csv")
        videos = [video for label in ("clap", "idle") for video in corpus.videos(label)]
        write_json(scene / "truth.json", [[str(video.path.resolve()), video.label, video.events_s] for video in videos])

    def ask(self, dealer: DealerCommand, scene: Path) -> list[list[Json]]:
        return [dealer.detect(Path(path), "--seats", "1") for path, _, _ in read_json(scene / "truth.json")]

    def figures(self, scenes: list[tuple[list[list[Json]], list[Any]]]) -> Json:
        results, false, idle_s = [], 0, 0.0
        for answers, (path, label, events_s) in zip(*scenes[0], strict=True):
            results.append((answers, [{"t": t, "action": label} for t in events_s]))
            if label == "idle":
                with av.open(path) as media:
                    false, idle_s = false + len(answers), idle_s + (media.duration or 0) / av.time_base
        return score.detections(results, tolerance_s=0.1) | {"false_per_minute": round(60 * false / idle_s, 2)}
