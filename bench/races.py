"""The race tracks: a table warms up, and then plays races dealt from the real deck."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import soundfile

from bench import faces, score
from bench.clips import CLATTER, RATE, Corpus, SoundClip
from bench.command import DealerCommand
from bench.filming import HEIGHT, WIDTH, Clapper, film
from bench.room import BYSTANDER, SimulatedRoom
from bench.scenes import (
    QUIET_S,
    Casting,
    Json,
    Mixer,
    blind_race,
    deal_needs,
    race,
    truth_of,
    warm_up,
    write_json,
)
from flipper.events import ACTIONS, CLAP
from flipper.simulator.acts import FEINT, TALK, TOSS, Act
from flipper.simulator.microphone import Rig
from flipper.simulator.puppets import Puppet
from flipper.simulator.webcam import Actor, Webcam

USUAL_TABLES = (4, 3, 2, 4, 3, 4, 4, 4)  # the seats at each
TABLE_AT_15_FPS = 4  # the others are filmed at 30


@dataclass(frozen=True)
class Played:
    """What happens in one race."""

    sounding: list[tuple[Act, SoundClip]]
    silent: list[Act]
    truth: Json


@dataclass(frozen=True)
class Races:
    """Some players freeze, feint or do the wrong thing, and somebody talks through one race in four."""

    rig: Rig
    cast: Literal["unseen", "puppets", "clappers", "faces"] = "unseen"
    tables: Sequence[int] = USUAL_TABLES
    only: str | None = None  # the one action that every race needs
    gentle: bool = True
    races: int = 25  # at each table

    @property
    def scenes(self) -> int:
        return len(self.tables)

    def room(self, rng: np.random.Generator, number: int) -> SimulatedRoom:
        """The first thing that a scene draws from `rng`, so that a condition can have the same room again."""
        return SimulatedRoom(rng, self.rig, self.tables[number])

    def build(self, rng: np.random.Generator, corpus: Corpus, number: int, scene: Path) -> None:
        corpus.check("sounds.csv")
        seats, room = self.tables[number], self.room(rng, number)
        casting = Casting(rng, corpus, seats, alike="clap" if self.cast == "clappers" else None)
        webcam = None if self.cast == "unseen" else Webcam(rng, self._actors(rng, corpus, number), (WIDTH, HEIGHT))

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

        taught = tuple(action for action in ACTIONS if self.only in (None, action) or action == CLAP)
        acts, script, length_s = warm_up(rng, seats, taught)
        record("warm-up", [(act, casting.warm_up_take(act, i)) for i, act in enumerate(acts)], [], length_s)
        write_json(scene / "script.json", script)

        rounds, played, reveal = [], [], QUIET_S
        for _ in range(self.races):
            needs = [self.only] if self.only else deal_needs(rng, seats)
            rounds.append({"reveal": reveal, "deadline": reveal + 1.5 + len(needs), "needs": needs})
            played.append(self.play(rng, corpus, casting, seats, rounds[-1]))
            reveal = rounds[-1]["deadline"] + rng.uniform(1.2, 1.6)
        record("races", [s for one in played for s in one.sounding], [s for one in played for s in one.silent], reveal)
        write_json(scene / "rounds.json", {"version": 1, "seats": seats, "gentle": self.gentle, "rounds": rounds})
        write_json(scene / "truth.json", [one.truth for one in played])

    def play(self, rng: np.random.Generator, corpus: Corpus, casting: Casting, seats: int, dealt: Json) -> Played:
        reveal, needs = dealt["reveal"], dealt["needs"]
        acts = [act for act in self.acts(rng, seats, reveal, needs) if self.only in (None, act.action)]
        sounding = [(act, casting.racing_take(act)) for act in acts]
        frozen = sorted(set(range(seats)) - {act.seat for act in acts})
        feints = [Act(reveal + rng.uniform(0.4, 0.9), seat, FEINT, 0) for seat in frozen]
        if rng.random() < 0.25:
            chatter = [sound for sound in corpus.sounds("other") if sound.kind in ("speech", "laugh")]
            talk = Act(reveal + rng.uniform(0, 0.6), frozen[0] if frozen else BYSTANDER, TALK, 1.2)
            sounding.append((talk, chatter[rng.integers(len(chatter))]))
        truth = truth_of(acts, needs, dealt["deadline"]) | {"deeds": [vars(act) for act in acts]}
        return Played(sounding, feints, truth)

    acts = staticmethod(race)
    scored = staticmethod(score.races)

    def _actors(self, rng: np.random.Generator, corpus: Corpus, number: int) -> Sequence[Actor]:
        seats = self.tables[number]
        size = (WIDTH // seats, HEIGHT)
        if self.cast == "puppets":
            return [Puppet(rng, size, table_in_view=number % 3 != 1) for _ in range(seats)]
        corpus.check("videos.csv")
        if self.cast == "clappers":
            videos = [video for video in corpus.videos("clap") if video.rest_until_s is not None]
            return [Clapper(rng, videos[i], size) for i in np.resize(rng.permutation(len(videos)), seats)]
        assert self.only
        return [faces.RealFace(rng, rows, size, self.only) for rows in self._people(rng, corpus, number)]

    def _people(self, rng: np.random.Generator, corpus: Corpus, number: int) -> list[list[dict[str, str]]]:
        """Those who pucker take turns over the tables. Whoever shows a tongue sits at every table of toots."""
        everybody = faces.people(corpus)
        puckers, tongues = ([p for p in everybody if any(r["shows"] == a for r in p)] for a in ("whistle", "raspberry"))
        first = sum(self.tables[:number])
        in_turn = [puckers[(first + seat) % len(puckers)] for seat in range(self.tables[number])]
        seated = (tongues if self.only == "raspberry" else []) + in_turn
        return [seated[i] for i in rng.permutation(self.tables[number])]

    def ask(self, dealer: DealerCommand, scene: Path) -> Json:
        suffix = ".wav" if self.cast == "unseen" else ".mkv"
        profile = dealer.calibrate(scene / f"warm-up{suffix}", scene / "script.json")
        verdicts = dealer.judge(scene / f"races{suffix}", scene / "rounds.json", profile)
        return {"verdicts": verdicts, "rehearsal": dealer.rehearsal}

    def figures(self, scenes: list[tuple[Json, list[Json]]]) -> Json:
        tables = [list(zip(answers["verdicts"], truths, strict=True)) for answers, truths in scenes]
        rehearsals = [answers["rehearsal"] for answers, _ in scenes]
        figures = self.scored([pair for table in tables for pair in table])
        return figures | score.rehearsals(rehearsals, tables) if all(rehearsals) else figures


@dataclass(frozen=True)
class BlindRaces(Races):
    """One player does all four actions at every flip, and lock-outs are on."""

    gentle: bool = False
    acts = staticmethod(blind_race)
    scored = staticmethod(score.lock_outs)


@dataclass(frozen=True)
class EmptyRaces(Races):
    """Nobody acts, and lock-outs are on. Up to three players laugh or talk, or two handle cards, dice or dishes."""

    gentle: bool = False
    scored = staticmethod(score.empty_races)

    def play(self, rng: np.random.Generator, corpus: Corpus, casting: Casting, seats: int, dealt: Json) -> Played:
        noise = ("laugh", "speech", "clatter")[rng.integers(3)]
        kinds, action, most = (CLATTER, TOSS, 2) if noise == "clatter" else ({noise}, TALK, 3)
        clips = corpus.noises(kinds)
        sounding = [
            (Act(dealt["reveal"] + rng.uniform(0, 1), int(seat), action, 1.8), clips[rng.integers(len(clips))])
            for seat in rng.permutation(seats)[:most]
        ]
        return Played(sounding, [], truth_of([], dealt["needs"], dealt["deadline"]) | {"deeds": [], "noise": noise})
