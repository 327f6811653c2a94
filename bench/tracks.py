"""The tracks. Each builds one numbered scene in a folder, and measures a dealer on built scenes."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

import av
import numpy as np
import soundfile

from bench import score
from bench.clips import RATE, Corpus, SoundClip
from bench.command import DealerCommand
from bench.filming import HEIGHT, WIDTH, Clapper, film
from bench.room import BYSTANDER, SimulatedRoom
from bench.scenes import QUIET_S, Casting, Json, Mixer, blind_race, deal_needs, race, truth_of, warm_up
from flipper.events import ACTIONS
from flipper.simulator.acts import FEINT, TALK, Act
from flipper.simulator.microphone import Rig
from flipper.simulator.puppets import Puppet
from flipper.simulator.webcam import Actor, Webcam

SEATS = (4, 3, 2, 4, 3, 4, 4, 4)  # at each table
RACES_PER_TABLE = 25
TABLE_AT_15_FPS = 4  # the others are filmed at 30
TAKES_PER_SOURCE = 8


def _write(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content), encoding="utf-8")


def _truth(scene: Path) -> Any:
    return json.loads((scene / "truth.json").read_text(encoding="utf-8"))


class Track(Protocol):
    @property
    def scenes(self) -> int: ...
    def build(self, rng: np.random.Generator, corpus: Corpus, number: int, scene: Path) -> None: ...
    def measure(self, dealer: DealerCommand, scenes: list[Path]) -> Json: ...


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
        _write(scene / "truth.json", truths)

    def measure(self, dealer: DealerCommand, scenes: list[Path]) -> Json:
        return score.detections([(dealer.detect(scene / "sounds.wav"), _truth(scene)) for scene in scenes])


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
        _write(scene / "truth.json", truths)

    def measure(self, dealer: DealerCommand, scenes: list[Path]) -> Json:
        kinds: Counter[str] = Counter()
        minutes = 0.0
        for scene in scenes:
            truths = _truth(scene)
            minutes += sum(truth["lasts_s"] for truth in truths) / 60
            for answer in dealer.detect(scene / "household.wav"):
                kinds[next((x["kind"] for x in reversed(truths) if x["t"] - 0.1 <= answer["t"]), "quiet")] += 1
        return {"minutes": round(minutes, 1), "false_per_minute": round(kinds.total() / minutes, 2), "by_kind": kinds}


class Footage:
    """Real clips of people, as they were filmed, with no sound."""

    scenes = 1

    def build(self, rng: np.random.Generator, corpus: Corpus, number: int, scene: Path) -> None:
        corpus.check("videos.csv")
        videos = [video for label in ("clap", "idle") for video in corpus.videos(label)]
        _write(scene / "truth.json", [[str(video.path.resolve()), video.label, video.events_s] for video in videos])

    def measure(self, dealer: DealerCommand, scenes: list[Path]) -> Json:
        results, false, idle_s = [], 0, 0.0
        for path, label, events_s in _truth(scenes[0]):
            answers = dealer.detect(Path(path), "--seats", "1")
            results.append((answers, [{"t": t, "action": label} for t in events_s]))
            if label == "idle":
                with av.open(path) as media:
                    false, idle_s = false + len(answers), idle_s + (media.duration or 0) / av.time_base
        return score.detections(results, tolerance_s=0.1) | {"false_per_minute": round(60 * false / idle_s, 2)}


@dataclass(frozen=True)
class Races:
    """A warm-up, then races dealt from the real deck, with somebody talking through one in four."""

    rig: Rig
    cast: Literal["unseen", "puppets", "footage"] = "unseen"
    scenes: int = len(SEATS)
    blind: bool = False  # one player does all four actions at every flip, and lock-outs are on

    def build(self, rng: np.random.Generator, corpus: Corpus, number: int, scene: Path) -> None:
        corpus.check("sounds.csv")
        seats, claps_only = SEATS[number], self.cast == "footage"
        room, casting = (
            SimulatedRoom(rng, self.rig, seats),
            Casting(rng, corpus, seats, alike="clap" if claps_only else None),
        )
        webcam = self._webcam(rng, corpus, number)

        def record(name: str, sounding: list[tuple[Act, SoundClip]], silent: list[Act], length_s: float) -> None:
            mixer = Mixer(room)
            for act, sound in sounding:
                mixer.add(sound, act.t, act.seat, act.lasts_s)
            samples = mixer.samples(length_s)
            if webcam:
                webcam.rehearse([act for act, _ in sounding] + silent)
                film(scene / f"{name}.mkv", webcam, samples, fps=15 if number == TABLE_AT_15_FPS else 30)
            else:
                soundfile.write(scene / f"{name}.wav", samples, RATE)

        acts, script, length_s = warm_up(rng, seats, ("clap",) if claps_only else ACTIONS)
        record("warm-up", [(act, casting.warm_up_take(act, i)) for i, act in enumerate(acts)], [], length_s)
        _write(scene / "script.json", script)

        chatter = [sound for sound in corpus.sounds("other") if sound.kind in ("speech", "laugh")]
        play = blind_race if self.blind else race
        sounding, feints, rounds, truths, reveal = [], [], [], [], QUIET_S
        for _ in range(RACES_PER_TABLE):
            needs = ["clap"] if claps_only else deal_needs(rng, seats)
            deadline = reveal + 1.5 + len(needs)
            acts = [d for d in play(rng, seats, reveal, needs) if d.action == "clap" or not claps_only]
            sounding += [(act, casting.racing_take(act)) for act in acts]
            frozen = sorted(set(range(seats)) - {act.seat for act in acts})
            feints += [Act(reveal + rng.uniform(0.4, 0.9), seat, FEINT, 0) for seat in frozen]
            if rng.random() < 0.25:
                talk = Act(reveal + rng.uniform(0, 0.6), frozen[0] if frozen else BYSTANDER, TALK, 1.2)
                sounding.append((talk, chatter[rng.integers(len(chatter))]))
            rounds.append({"reveal": reveal, "deadline": deadline, "needs": needs})
            truths.append(truth_of(acts, needs, deadline) | {"deeds": [vars(act) for act in acts]})
            reveal = deadline + rng.uniform(1.2, 1.6)
        record("races", sounding, feints, reveal)
        _write(scene / "rounds.json", {"version": 1, "seats": seats, "gentle": not self.blind, "rounds": rounds})
        _write(scene / "truth.json", truths)

    def _webcam(self, rng: np.random.Generator, corpus: Corpus, number: int) -> Webcam | None:
        seats = SEATS[number]
        size = (WIDTH // seats, HEIGHT)
        actors: list[Actor]
        if self.cast == "unseen":
            return None
        if self.cast == "puppets":
            actors = [Puppet(rng, size, table_in_view=number % 3 != 1) for _ in range(seats)]
        else:
            corpus.check("videos.csv")
            videos = [video for video in corpus.videos("clap") if video.rest_until_s is not None]
            actors = [Clapper(rng, videos[i], size) for i in np.resize(rng.permutation(len(videos)), seats)]
        return Webcam(rng, actors, (WIDTH, HEIGHT))

    def measure(self, dealer: DealerCommand, scenes: list[Path]) -> Json:
        pairs: list[tuple[Json, Json]] = []
        suffix = ".wav" if self.cast == "unseen" else ".mkv"
        for scene in scenes:
            profile = dealer.calibrate(scene / f"warm-up{suffix}", scene / "script.json")
            verdicts = dealer.judge(scene / f"races{suffix}", scene / "rounds.json", profile)
            pairs += zip(verdicts, _truth(scene), strict=True)
        return score.lock_outs(pairs) if self.blind else score.races(pairs)


TRACKS: dict[str, Track] = {
    "sounds": Sounds(),
    "household": Household(),
    "footage": Footage(),
    "laptop": Races("mono", "puppets", scenes=6),
    "blind": Races("mono", "puppets", scenes=6, blind=True),
    "clappers": Races("mono", "footage", scenes=4),
    "mono": Races("mono"),
    "stereo": Races("stereo"),
    "mics": Races("mics"),
}
