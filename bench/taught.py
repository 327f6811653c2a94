"""Measures stand-ins, wild noises and the hiss in the bench's rooms. Prints one line of JSON."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from bench import lessons
from bench.__main__ import built_scenes
from bench.clips import Corpus
from bench.family.acoustics import SimulatedRoom
from bench.lessons import LEAD_S, Said, in_turn, record, share, spoken, steps_of, tape_of, truths_of
from bench.voices import MEASURING, MEASURING_WORDS
from flipper.engine import open_engine
from flipper.events import ACTIONS, CLAP, HISS, RASPBERRY, WHISTLE, Deed
from flipper.hearing.taught import objection
from flipper.profile import Profile

SEATS, LATER, EVERY_S = 3, 8, 2.0
STAND_INS = (WHISTLE, RASPBERRY)  # of the first seat and the second. The third teaches nothing
BLOW, WILD = "blow", "wild"
NEAR_S = 0.15


def build(table: Path, number: int, rng: np.random.Generator, corpus: Corpus, cache: Path) -> None:
    room = SimulatedRoom(rng, "mono", SEATS)
    cast = [MEASURING[(SEATS * number + seat + number // 2) % len(MEASURING)] for seat in range(SEATS)]
    words = dict(zip((*STAND_INS, WILD), MEASURING_WORDS[number::4], strict=True))

    def said(seat: int, action: str, numbers: range) -> list[tuple[int, str, lessons.SoundClip]]:
        return [(seat, action, spoken(cache, cast[seat], words[action], n)) for n in numbers]

    blowers = corpus.takes_by_source(BLOW)
    blowers = [blowers[i] for i in rng.permutation(len(blowers))]
    taught = [(seat % SEATS, BLOW, takes[0]) for seat, takes in enumerate(blowers[:4])]
    others = [take for takes in blowers[4:] for take in takes] + corpus.sounds(HISS)
    later = [(int(rng.integers(SEATS)), take.label, take) for take in others]
    for seat, action in enumerate(STAND_INS):
        taught += said(seat, action, range(4)) + said(seat, WILD, range(2))
        later += said(seat, action, range(4, 4 + LATER)) + said(seat, WILD, range(4, 4 + LATER // 2))
    record(table / "warm-up.wav", room, in_turn(taught, EVERY_S))
    clashes = []
    for turn, clap in enumerate(corpus.sounds(CLAP)[number :: len(STAND_INS) * 2][:LATER]):
        seat, t = turn % len(STAND_INS), LEAD_S + EVERY_S * turn
        [(_, action, take)] = said(seat, STAND_INS[seat], range(4 + turn, 5 + turn))
        clashes += [(Said(t, seat, action), take), (Said(t + rng.uniform(-0.3, 0.3), SEATS - 1, CLAP), clap)]
    record(table / "clashes.wav", room, clashes)
    record(table / "later.wav", room, in_turn(later + said(SEATS - 1, WILD, range(LATER)), EVERY_S))


def teach(warm_up: Path, most: int) -> tuple[Profile, list[str]]:
    """The profile, from at most this many examples of each sound, and any objections to them."""
    plain = Profile.plain(SEATS)
    players = [replace(p, stand_ins={action: "word"}) for p, action in zip(plain.players, STAND_INS, strict=False)]
    profile = replace(plain, players=(*players, plain.players[-1]))
    every = lessons.takes_of(warm_up, profile)
    sounds = [[take for take in every if take.action == action] for action in (*STAND_INS, WILD, BLOW)]
    sounds = [(takes[::2] + takes[1::2])[:most] for takes in sounds]
    kept = [take for takes in sounds for take in takes]
    reasons = [objection(profile, takes, [take for take in kept if take not in takes]) for takes in sounds]
    return lessons.learned(warm_up, profile, kept), [reason for reason in reasons if reason]


def deeds_of(tape: Path, profile: Profile, listen_for: Sequence[str]) -> list[Deed]:
    engine = open_engine(profile, sound=True, models=None, listen_for=listen_for)
    rulings = [ruling for block in steps_of(tape_of(tape)) for ruling in engine.push(block)] + engine.finish()
    return [ruling for ruling in rulings if isinstance(ruling, Deed)]


def main() -> None:
    parser = lessons.parser_for("bench.taught", __doc__)
    parser.add_argument("--examples", type=int, choices=(2, 3, 4), default=4, help="of each sound")
    options = parser.parse_args()
    corpus, listen_for = Corpus(options.corpus, options.split), (*ACTIONS, WILD, BLOW, HISS)
    hits, refused, minutes = defaultdict(list), [], 0.0
    false: Counter[str] = Counter()
    for number, household in enumerate(built_scenes("household", corpus, options.seed, options.cache)):
        table = lessons.folder_for("taught", options) / str(number)
        if not (table / "later.json").exists():  # the last file that a build writes
            build(table, number, np.random.default_rng([options.seed, number]), corpus, options.cache)
        profile, reasons = teach(table / "warm-up.wav", options.examples)
        refused += reasons
        deeds = deeds_of(table / "later.wav", profile, listen_for)
        for said in truths_of(table / "later.wav"):
            near = [deed for deed in deeds if -NEAR_S < deed.t - said.t < EVERY_S / 2]
            right = [deed for deed in near if deed.action == said.action and deed.t - said.t < NEAR_S]
            kind = "stand_in" if said.action in STAND_INS else said.action
            kind += "_by_another_voice" * (kind == WILD and said.seat == SEATS - 1)
            hits[kind].append(any(kind != "stand_in" or deed.seat == said.seat for deed in right))
            hits["counted_twice"].append(bool(right) and len(near) > 1)
        deeds = deeds_of(table / "clashes.wav", profile, listen_for)
        for said in truths_of(table / "clashes.wav"):
            heard = any(deed.action == said.action and abs(deed.t - said.t) < NEAR_S for deed in deeds)
            hits["clap_with_a_stand_in" if said.action == CLAP else "stand_in_with_a_clap"].append(heard)
        minutes += sum(truth["lasts_s"] for truth in json.loads((household / "truth.json").read_bytes())) / 60
        # This counts a false stand-in, and also any false whistle or toot that is given to a player who has one.
        for deed in deeds_of(household / "household.wav", profile, listen_for):
            if deed.action not in ACTIONS or (
                deed.seat is not None and deed.action in profile.players[deed.seat].stand_ins
            ):
                false[deed.action] += 1
    figures = {kind: share(hits[kind]) for kind in sorted(hits)}
    rates = {"minutes": round(minutes, 1), "false_per_minute": round(false.total() / minutes, 2), "false": false}
    print(json.dumps(figures | rates | {"refused": refused}))


if __name__ == "__main__":
    main()
