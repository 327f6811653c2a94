"""Measures the spoken calls, in synthetic voices that nothing was fitted on. Prints one line of JSON for each ear."""

import json
import time
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, permutations
from pathlib import Path

import numpy as np
import soundfile

from bench import lessons, rivals
from bench.clips import Corpus
from bench.family.acoustics import SimulatedRoom
from bench.family.scripts import Json
from bench.lessons import LEAD_S, Said, in_turn, record, share, spoken, steps_of, tape_of, truths_of
from bench.rivals import Call
from bench.voices import MEASURING
from flipper.engine import Engine
from flipper.events import CALLS, CLAP, FLIP_FLAP, FLIP_FLAP_FLOP, HAND_ACTIONS, CallRace, Sound, Verdict
from flipper.hearing.ear import Ear
from flipper.profile import Profile
from flipper.simulator.microphone import Rig

RIGS: tuple[Rig, ...] = ("mono", "stereo", "mics", "mono", "stereo", "mics")  # at each table
CASTS = ((0, 1, 2), (3, 4, 5), (1, 3, 0), (5, 3, 4), (2, 0, 1), (4, 2, 5))  # each voice meets each rig
SEATS, TAUGHT, LATER = 3, 3, 6  # takes of each call
TABLES_WITH_TALK = 3
APART_S, EVERY_S = 0.15, 3.0
ON_TIME_S, NEAR_S = 0.05, 0.3
FALSE_IN_FIVE_MINUTES = 1


def build(table: Path, number: int, rng: np.random.Generator, corpus: Corpus, cache: Path) -> None:
    room, cast = SimulatedRoom(rng, RIGS[number], SEATS), [MEASURING[voice] for voice in CASTS[number]]
    turns = [(seat, call) for seat in range(SEATS) for call in CALLS]
    clappers = corpus.takes_by_source(CLAP)
    claps = [(seat, CLAP, take) for seat in range(SEATS) for take in clappers[seat][:2]]
    takes = [[(seat, call, spoken(cache, cast[seat], call, n)) for seat, call in turns] for n in range(TAUGHT + LATER)]
    record(table / "warm-up.wav", room, in_turn([*claps, *chain(*takes[:TAUGHT])], EVERY_S))
    record(table / "lone.wav", room, in_turn([*chain(*takes[TAUGHT:])], EVERY_S))
    if number < TABLES_WITH_TALK:
        talk, t = [], LEAD_S
        for sound in (sound for sound in corpus.sounds("other") if sound.kind == "speech"):
            talk.append((Said(t, int(rng.integers(SEATS)), "talk"), sound))
            t += soundfile.info(sound.path).duration
        record(table / "talk.wav", room, talk, t - talk[-1][0].t)
    pairs = []
    for seats in permutations(range(SEATS), 2):
        for calls in ((FLIP_FLAP,) * 2, (FLIP_FLAP_FLOP,) * 2, rng.permutation(CALLS).tolist()):
            t = LEAD_S + EVERY_S * len(pairs) / 2
            for seat, call, late_s in zip(seats, calls, (0, APART_S), strict=True):
                pairs.append(
                    (Said(t + late_s, seat, call), spoken(cache, cast[seat], call, rng.integers(LATER) + TAUGHT))
                )
    record(table / "pairs.wav", room, pairs)


def listen(tape: Path, profile: Profile, reveals_s: Sequence[float]) -> tuple[list[Call], list[Verdict]]:
    """Through the engine, with a race open from each reveal."""
    listen_for = (*HAND_ACTIONS, *CALLS)
    engine = Engine(profile, Ear(profile, listen_for), None, listen_for)
    races = [CallRace(n, t, t + 2, CALLS, tuple(range(SEATS))) for n, t in enumerate(reveals_s)]
    rulings, sounds = [], {}
    for number, block in enumerate(steps_of(tape_of(tape))):
        if races and block.start_s > races[0].reveal_s:
            engine.open(races.pop(0))
        rulings += engine.push(block)
        if number % 250 == 0:
            sounds |= {id(item): item for item in engine.evidence(0, np.inf)}
    rulings += engine.finish()
    sounds |= {id(item): item for item in engine.evidence(0, np.inf)}
    calls = [
        Call(sound.t, max(CALLS, key=sound.chances.__getitem__), sum(sound.chances.values()))
        for sound in sounds.values()
        if isinstance(sound, Sound) and FLIP_FLAP in sound.chances
    ]
    verdicts = sorted((ruling for ruling in rulings if isinstance(ruling, Verdict)), key=lambda one: one.round)
    return calls, verdicts


def heard_figures(heard: dict[Path, list[Call]], bar: float) -> Json:
    hits, false, talk_s = defaultdict(list), 0, 0.0
    for tape, found in heard.items():
        calls, truths = [call for call in found if call.score > bar], truths_of(tape)
        if tape.stem == "talk":
            false, talk_s = false + len(calls), talk_s + soundfile.info(tape).duration
        for said in truths[::2] if tape.stem == "pairs" else []:
            hits["first_found"].append(any(abs(call.t - said.t) <= ON_TIME_S for call in calls))
        for said in truths if tape.stem == "lone" else []:
            near = [call for call in calls if -NEAR_S < call.t - said.t < EVERY_S / 2]
            right = [call.action for call in near] == [said.action]
            hits["lone_right"].append(right)
            hits["lone_right_and_on_time"].append(right and abs(near[0].t - said.t) <= ON_TIME_S)
            hits[MEASURING[CASTS[int(tape.parent.name)][said.seat]]].append(hits["lone_right_and_on_time"][-1])
            if said.action == FLIP_FLAP_FLOP:
                hits["long_for_short"].append(any(call.action == FLIP_FLAP for call in near))
    return {name: share(hits[name]) for name in sorted(hits)} | {"false": false, "talk_s": round(talk_s)}


def ruled_figures(ruled: dict[Path, list[Verdict]]) -> Json:
    hits, delays_s = defaultdict(list), defaultdict(list)
    for tape, verdicts in ruled.items():
        truths, size, rig = truths_of(tape), 2 if tape.stem == "pairs" else 1, RIGS[int(tape.parent.name)]
        for number, verdict in enumerate(verdicts):
            race = truths[size * number :][:size]
            winner = next((said for said in race if said.action == FLIP_FLAP_FLOP), race[0])
            alike = "alike" if race[0].action == race[-1].action else "unlike"
            for group in (tape.stem, f"{tape.stem}_{rig}", *[f"pairs_{alike}"] * (size - 1)):
                hits[f"{group}_awarded"].append(verdict.winner == winner.seat)
                hits[f"{group}_wrong"].append(verdict.winner not in (None, winner.seat))
            if size == 1 and verdict.winner is not None:
                delays_s[winner.action].append(verdict.decided_at_s - winner.t)
    medians_s = {f"{call}_verdict_s": round(float(np.median(delays_s[call])), 2) for call in delays_s}
    return {name: share(hits[name]) for name in sorted(hits)} | medians_s


def kindest_bar(heard: dict[Path, list[Call]]) -> float:
    """The lowest at which a rival makes few enough false calls. Choosing it on the measured talk flatters the rival."""
    talk = [tape for tape in heard if tape.stem == "talk"]
    allowed = int(FALSE_IN_FIVE_MINUTES * sum(soundfile.info(tape).duration for tape in talk) / 300)
    scores = sorted((call.score for tape in talk for call in heard[tape]), reverse=True)
    return scores[allowed] if len(scores) > allowed else -np.inf


def main() -> None:
    parser = lessons.parser_for("bench.calls", __doc__)
    parser.add_argument("ears", nargs="+", choices=["flipper", *rivals.RIVALS])
    options = parser.parse_args()
    tables = [lessons.folder_for("calls", options) / str(number) for number in range(len(RIGS))]
    for number, table in enumerate(tables):
        if not (table / "pairs.json").exists():  # the last file that a build writes
            rng = np.random.default_rng([options.seed, number])
            build(table, number, rng, Corpus(options.corpus, options.split), options.cache)
    for ear in options.ears:
        heard, ruled, began_s = {}, {}, time.process_time()
        for table in tables:
            takes = lessons.takes_of(table / "warm-up.wav", Profile.plain(SEATS))
            profile = lessons.learned(table / "warm-up.wav", Profile.plain(SEATS), takes)
            for tape in filter(Path.exists, (table / f"{name}.wav" for name in ("lone", "pairs", "talk"))):
                if ear in rivals.RIVALS:
                    heard[tape] = rivals.RIVALS[ear](tape_of(tape), takes)
                else:
                    firsts = {"lone": truths_of(tape), "pairs": truths_of(tape)[::2], "talk": []}[tape.stem]
                    heard[tape], ruled[tape] = listen(tape, profile, [said.t - 0.7 for said in firsts])
        cores = (time.process_time() - began_s) / sum(soundfile.info(tape).duration for tape in heard)
        figures = heard_figures(heard, kindest_bar(heard) if ear in rivals.RIVALS else 0.5) | ruled_figures(ruled)
        print(json.dumps({"ear": ear, **figures, "cores": round(cores, 3)}), flush=True)


if __name__ == "__main__":
    main()
