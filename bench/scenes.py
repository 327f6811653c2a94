"""Scripts what people do, and mixes it into what the microphones hear."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from scipy.signal import lfilter, resample_poly

from bench.clips import RATE, Corpus, Samples, SoundClip
from bench.room import SimulatedRoom
from flipper.errors import BadInput
from flipper.events import ACTIONS
from flipper.simulator.acts import Act, act_of, reaction_s, until_next_s

Json = dict[str, Any]

DECK = [*ACTIONS * 4, *[""] * 39]  # the action that each card asks for, if any
WARM_UP_TAKES = 3
PROMPT_S = 2.0
QUIET_S = 3.0
FADE_S = 0.03
BLIND_SEAT = 1
BLIND_REACTION_S = (0.2, 0.4)  # quicker than anybody who reads the cards, and too late for a false start


def write_json(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content), encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


class Mixer:
    """Mixes sounds, each played from a seat, into what a room's microphones record."""

    def __init__(self, room: SimulatedRoom) -> None:
        self.room = room
        self._parts: list[tuple[int, Samples]] = []

    def add(self, sound: SoundClip, t: float, seat: int, lasts_s: float | None = None) -> float:
        """Plays `sound` so that it begins at `t`, and returns when it reaches a microphone."""
        own_percent = 100 if sound.label == "slap" else self.room.stretch_percent[seat]  # all slap the same table
        stretch_percent = int(own_percent + self.room.rng.integers(-3, 4))
        dry, onset_s = resample_poly(sound.samples(), stretch_percent, 100), sound.onset_s * stretch_percent / 100
        if lasts_s is not None:
            dry = dry[: round((onset_s + lasts_s) * RATE)]
        # Fade in before the onset, so that the recording's own hiss does not announce it.
        lead, fade = round(onset_s * RATE * 0.8), min(round(FADE_S * RATE), len(dry) // 4)
        dry[:lead] *= np.linspace(0, 1, lead) ** 2
        dry[-fade:] *= np.linspace(1, 0, fade)
        wet, travel_s = self.room.play(dry, sound.label, seat)
        self._parts.append((round((t - onset_s) * RATE), wet))
        return t + travel_s

    def samples(self, length_s: float) -> Samples:
        """Shape (n, channels), over low-pass noise, and clipped as a converter clips."""
        shape = (round(length_s * RATE), len(self.room.mics_m))
        white = self.room.rng.standard_normal(shape)
        noise = lfilter([1], [1, -0.97], white, axis=0) + white
        mix = noise * self.room.amplitude(self.room.noise_db) / noise.std()
        for start, wet in self._parts:
            mix[start : start + len(wet)] += wet[: len(mix) - start]
        return np.asarray(np.clip(mix, -1, 1))


Tape = Mixer


class Casting:
    """Gives each seat a source for each action. No take of the warm-up is heard again in a race.

    Everybody slaps the same table, so slaps come from one source. So does the action named by `alike`.
    """

    def __init__(self, rng: np.random.Generator, corpus: Corpus, seats: int, alike: str | None = None) -> None:
        self.rng = rng
        self._warm_up: dict[tuple[int, str], list[SoundClip]] = {}
        self._racing: dict[tuple[int, str], list[SoundClip]] = {}
        for action in ACTIONS:
            sources = [takes for takes in corpus.takes_by_source(action) if len(takes) >= 2]
            if not sources:
                raise BadInput(f"The split {corpus.split!r} has nobody with two takes of a {action}. Choose another.")
            shuffled = [[takes[i] for i in rng.permutation(len(takes))] for takes in sources]
            order = rng.permutation(len(sources))[: 1 if action in ("slap", alike) else None]
            for seat in range(seats):
                # With fewer sources than seats, two players sound alike, as siblings do.
                takes = shuffled[order[seat % len(order)]]
                cut = min(WARM_UP_TAKES, len(takes) // 2)
                self._warm_up[seat, action], self._racing[seat, action] = takes[:cut], takes[cut:]

    def warm_up_take(self, act: Act, count: int) -> SoundClip:
        takes = self._warm_up[act.seat, act.action]
        return takes[count % len(takes)]

    def racing_take(self, act: Act) -> SoundClip:
        takes = self._racing[act.seat, act.action]
        return takes[self.rng.integers(len(takes))]


def warm_up(rng: np.random.Generator, seats: int, actions: tuple[str, ...]) -> tuple[list[Act], Json, float]:
    """Each seat does each action three times, alone. Returns the acts, the script and the length."""
    acts, prompts, start = [], [], QUIET_S
    for action in actions:
        for seat in range(seats):
            for _ in range(WARM_UP_TAKES):
                acts.append(act_of(rng, start + rng.uniform(0.7, 1.1), seat, action))
                prompts.append({"seat": seat, "action": action, "start": start, "end": start + PROMPT_S})
                start += PROMPT_S
    return acts, {"version": 1, "seats": seats, "prompts": prompts}, start + 1


def deal_needs(rng: np.random.Generator, seats: int) -> list[str]:
    while True:
        needs = [DECK[i] for i in rng.permutation(len(DECK))[:seats] if DECK[i]]
        if needs:
            return needs


def race(rng: np.random.Generator, seats: int, reveal: float, needs: list[str]) -> list[Act]:
    """Players do the needs in their own order. Some freeze, and some begin with a wrong action."""
    acts = []
    wrong = [action for action in ACTIONS if action not in needs]
    freeze_chance = 0.9 if rng.random() < 0.08 else 0.12  # now and then nearly the whole table misses the cards
    for seat in range(seats):
        plan = [needs[i] for i in rng.permutation(len(needs))]
        if rng.random() < freeze_chance:
            plan = plan[: rng.integers(len(plan))]
        if wrong and rng.random() < 0.08:
            plan.insert(0, wrong[rng.integers(len(wrong))])
        t = reveal + reaction_s(rng)
        for action in plan:
            acts.append(act_of(rng, t, seat, action))
            t += until_next_s(rng, acts[-1])
    return acts


def blind_race(rng: np.random.Generator, seats: int, reveal: float, needs: list[str]) -> list[Act]:
    """One player does all four actions, in any order, without looking. The others play as ever."""
    acts = [act for act in race(rng, seats, reveal, needs) if act.seat != BLIND_SEAT]
    t = reveal + rng.uniform(*BLIND_REACTION_S)
    for index in rng.permutation(len(ACTIONS)):
        acts.append(act_of(rng, t, BLIND_SEAT, ACTIONS[index]))
        t += until_next_s(rng, acts[-1])
    return acts


def truth_of(acts: list[Act], needs: list[str], deadline: float) -> Json:
    """The winner, their finish, and their lead over the next player, if any finished."""
    finishes = []
    for seat in {act.seat for act in acts}:
        left = Counter(needs)
        for act in sorted((d for d in acts if d.seat == seat and d.t <= deadline), key=lambda d: d.t):
            left -= Counter([act.action])
            if not left:
                finishes.append((act.t, seat))
                break
    finishes.sort()
    return {
        "needs": needs,
        "winner": finishes[0][1] if finishes else None,
        "finish": finishes[0][0] if finishes else None,
        "lead_s": finishes[1][0] - finishes[0][0] if len(finishes) > 1 else None,
    }
