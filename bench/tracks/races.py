"""The race tracks: a table warms up, and then plays races dealt from the real deck."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
import soundfile

from bench.clips import CLATTER, RATE, Corpus, SoundClip
from bench.family import real_faces
from bench.family.acoustics import BYSTANDER, SimulatedRoom
from bench.family.acting import Habits, Player
from bench.family.filming import HEIGHT, WIDTH, Camera, Clapper, RowOfActors, film
from bench.family.makehuman import makehuman_in
from bench.family.mixing import Casting, Mixer
from bench.family.rooms import Arrangement
from bench.family.scripts import (
    DELAYS_S,
    QUIET_S,
    WARM_UP_TAKES,
    Json,
    blind_race,
    deal_needs,
    race,
    slowed,
    truth_of,
    warm_up,
    with_repeats,
    without_needs,
    write_json,
)
from bench.family.table_camera import TableCamera
from bench.tracks import score
from bench.tracks.command import DealerCommand
from flipper.events import ACTIONS, CLAP
from flipper.simulator.acts import FEINT, TALK, TOSS, Act
from flipper.simulator.microphone import Rig
from flipper.simulator.webcam import Actor

USUAL_TABLES = (4, 3, 2, 4, 3, 4, 4, 4)  # the seats at each
FPS = 30
DRAWN_TAKES = 2  # as many as the live warm-up asks for at most. Drawing a third would take minutes


@dataclass(frozen=True)
class Played:
    """What happens in one race."""

    sounding: list[tuple[Act, SoundClip]]
    silent: list[Act]
    truth: Json


def chatter(
    rng: np.random.Generator, corpus: Corpus, reveal: float, idle: Sequence[int]
) -> list[tuple[Act, SoundClip]]:
    """One flip in four is talked over, by a player who has nothing to do or by a bystander."""
    if rng.random() >= 0.25:
        return []
    clips = [sound for sound in corpus.sounds("other") if sound.kind in ("speech", "laugh")]
    talk = Act(reveal + rng.uniform(0, 0.6), idle[0] if idle else BYSTANDER, TALK, 1.2)
    return [(talk, clips[rng.integers(len(clips))])]


def _delays_s(ages: Sequence[str]) -> list[float]:
    return [round(DELAYS_S[age] - min(map(DELAYS_S.__getitem__, ages)), 2) for age in ages]


def _as_drawn(players: Sequence[Player], race: int) -> Json:
    seats = [{"age": one.body.age, "dark": one.body.dark, "habits": one.habits_by_race[race]} for one in players]
    return {"players": seats} if seats else {}


@dataclass(frozen=True)
class Races:
    """Some players freeze, feint or do the wrong thing, and somebody talks through one race in four."""

    rig: Rig
    cast: Literal["unseen", "family", "clappers", "faces"] = "unseen"
    tables: Sequence[int] = USUAL_TABLES
    only: str | None = None  # the one action that every race needs
    gentle: bool = True
    races: int = 25  # at each table
    # Of the drawn family.
    habits: Habits = field(default_factory=dict)
    arrangements: Sequence[Arrangement] = ("row",)  # the tables take turns
    by_age: bool = False  # children are slower, and have head starts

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
        webcam, rounds = self._camera(rng, corpus, number), []
        players = webcam.players if isinstance(webcam, TableCamera) else []
        ages = [player.body.age for player in players] if self.by_age else []

        def record(name: str, sounding: list[tuple[Act, SoundClip]], silent: list[Act], length_s: float) -> None:
            mixer = Mixer(room)
            for act, sound in sounding:
                mixer.add(sound, act.t, act.seat, act.lasts_s)
            samples = mixer.samples(length_s)
            if webcam:
                webcam.rehearse([act for act, _ in sounding] + silent, [one["reveal"] for one in rounds])
                film(scene / f"{name}.mkv", webcam, samples, FPS)
            else:
                soundfile.write(scene / f"{name}.wav", samples, RATE)

        taught = tuple(action for action in ACTIONS if self.only in (None, action) or action == CLAP)
        acts, script, length_s = warm_up(rng, seats, taught, DRAWN_TAKES if players else WARM_UP_TAKES)
        record("warm-up", [(act, casting.warm_up_take(act, i)) for i, act in enumerate(acts)], [], length_s)
        write_json(scene / "script.json", script)

        rounds, played, end_s = self.rounds(rng, corpus, casting, seats, ages)
        record("races", [s for one in played for s in one.sounding], [s for one in played for s in one.silent], end_s)
        plan = {"version": 1, "seats": seats, "gentle": self.gentle, "rounds": rounds}
        plan |= {"version": 2, "delays": _delays_s(ages)} if ages else {}
        write_json(scene / "rounds.json", plan if rounds[0]["needs"] else without_needs(plan))
        drawn = [_as_drawn(players, index) for index in range(len(played))]
        filmed: Json = {"lag_s": webcam.lag_s} if webcam else {}
        filmed |= {"people": [actor.person for actor in webcam.actors]} if isinstance(webcam, RowOfActors) else {}
        write_json(scene / "truth.json", [one.truth | filmed | own for one, own in zip(played, drawn, strict=True)])

    def rounds(
        self, rng: np.random.Generator, corpus: Corpus, casting: Casting, seats: int, ages: Sequence[str]
    ) -> tuple[list[Json], list[Played], float]:
        """What the dealer is told of each round, what happens in it, and when the recording ends."""
        rounds, played, reveal = [], [], QUIET_S
        for _ in range(self.races):
            needs = [self.only] if self.only else deal_needs(rng, seats)
            rounds.append({"reveal": reveal, "deadline": reveal + 1.5 + self.by_age + len(needs), "needs": needs})
            played.append(self.play(rng, corpus, casting, seats, rounds[-1], ages))
            reveal = rounds[-1]["deadline"] + rng.uniform(1.2, 1.6) + 0.5 * bool(self.habits)
        return rounds, played, reveal

    def play(
        self, rng: np.random.Generator, corpus: Corpus, casting: Casting, seats: int, dealt: Json, ages: Sequence[str]
    ) -> Played:
        reveal, needs = dealt["reveal"], dealt["needs"]
        acts = [act for act in self.acts(rng, seats, reveal, needs) if self.only in (None, act.action)]
        acts = [act for act in acts if act.action in needs] if self.honest else acts
        acts = slowed(rng, acts, ages) if ages else acts
        acts = with_repeats(rng, acts) if self.habits else acts
        sounding = [(act, casting.racing_take(act)) for act in acts]
        frozen = sorted(set(range(seats)) - {act.seat for act in acts})
        feints = [Act(reveal + rng.uniform(0.4, 0.9), seat, FEINT, 0) for seat in frozen]
        sounding += chatter(rng, corpus, reveal, frozen)
        truth = truth_of(acts, needs, dealt["deadline"], _delays_s(ages)) | {"deeds": [vars(act) for act in acts]}
        return Played(sounding, feints, truth)

    acts = staticmethod(race)
    scored = staticmethod(score.races)

    @property
    def honest(self) -> bool:
        """With lock-outs on, nobody does a wrong action, so every lock-out is false."""
        return not self.gentle

    def _camera(self, rng: np.random.Generator, corpus: Corpus, number: int) -> Camera | None:
        if self.cast == "family":
            data, arrangement = (
                makehuman_in(corpus.root.parent / "makehuman"),
                self.arrangements[number % len(self.arrangements)],
            )
            return TableCamera(rng, data, self.tables[number], arrangement, self.habits)
        return None if self.cast == "unseen" else RowOfActors(rng, self._actors(rng, corpus, number), (WIDTH, HEIGHT))

    def _actors(self, rng: np.random.Generator, corpus: Corpus, number: int) -> Sequence[Actor]:
        seats = self.tables[number]
        size = (WIDTH // seats, HEIGHT)
        corpus.check("videos.csv")
        if self.cast == "clappers":
            videos = [video for video in corpus.videos("clap") if video.rest_until_s is not None]
            return [Clapper(rng, videos[i], size) for i in np.resize(rng.permutation(len(videos)), seats)]
        assert self.only
        return [real_faces.RealFace(rng, rows, size, self.only) for rows in self._people(rng, corpus, number)]

    def _people(self, rng: np.random.Generator, corpus: Corpus, number: int) -> list[list[dict[str, str]]]:
        """Those who pucker take turns over the tables. Whoever shows a tongue sits at every table of toots."""
        everybody = real_faces.people(corpus)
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
    honest = False
    acts = staticmethod(blind_race)
    scored = staticmethod(score.lock_outs)


@dataclass(frozen=True)
class EmptyRaces(Races):
    """Nobody acts, and lock-outs are on. Up to three players laugh or talk, or two handle cards, dice or dishes."""

    gentle: bool = False
    scored = staticmethod(score.empty_races)

    def play(
        self, rng: np.random.Generator, corpus: Corpus, casting: Casting, seats: int, dealt: Json, ages: Sequence[str]
    ) -> Played:
        noise = ("laugh", "speech", "clatter")[rng.integers(3)]
        kinds, action, most = (CLATTER, TOSS, 2) if noise == "clatter" else ({noise}, TALK, 3)
        clips = corpus.noises(kinds)
        sounding = [
            (Act(dealt["reveal"] + rng.uniform(0, 1), int(seat), action, 1.8), clips[rng.integers(len(clips))])
            for seat in rng.permutation(seats)[:most]
        ]
        return Played(sounding, [], truth_of([], dealt["needs"], dealt["deadline"]) | {"deeds": [], "noise": noise})
