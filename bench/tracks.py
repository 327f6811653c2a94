"""The tracks. Each builds one numbered scene in a folder, asks a dealer about it, and scores the answers."""

from collections import Counter
from pathlib import Path
from typing import Any, Protocol

import av
import numpy as np
import soundfile

from bench import score
from bench.clips import RATE, Corpus
from bench.command import DealerCommand
from bench.races import USUAL_TABLES, BlindRaces, EmptyRaces, Races
from bench.room import SimulatedRoom
from bench.scenes import QUIET_S, Json, Mixer, read_json, write_json
from flipper.events import ACTIONS

TAKES_PER_SOURCE = 8
CROWDED_TABLES = (5, 6, 6, 5)


class Track(Protocol):
    @property
    def scenes(self) -> int: ...
    def build(self, rng: np.random.Generator, corpus: Corpus, number: int, scene: Path) -> None: ...
    def ask(self, dealer: DealerCommand, scene: Path) -> Any: ...
    def figures(self, scenes: list[tuple[Any, Any]]) -> Json:
        """Takes what `ask` returned for each scene, with the scene's truth."""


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


TRACKS: dict[str, Track] = {
    "sounds": Sounds(),
    "household": Household(),
    "footage": Footage(),
    "laptop": Races("mono", "puppets", USUAL_TABLES[:6]),
    "crowd": Races("mono", "puppets", CROWDED_TABLES),
    "blind": BlindRaces("mono", "puppets", USUAL_TABLES[:6]),
    "nobody": EmptyRaces("mono", "puppets", (3, 4, 2, 4)),
    "nobody_mono": EmptyRaces("mono", "unseen", (3, 4, 2, 4)),
    "clappers": Races("mono", "clappers", USUAL_TABLES[:4], only="clap"),
    "whistlers": Races("mono", "faces", (4, 2, 4, 2), only="whistle"),
    "tooters": Races("mono", "faces", (2, 4), only="raspberry"),
    "mono": Races("mono"),
    "stereo": Races("stereo"),
    "mics": Races("mics"),
    "crowd_stereo": Races("stereo", tables=CROWDED_TABLES),
}
