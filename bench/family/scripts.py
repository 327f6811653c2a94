"""Scripts what people do, and says who truly won."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from flipper.events import ACTIONS, HAND_ACTIONS
from flipper.simulator.acts import Act, act_of, reaction_s, until_next_s

Json = dict[str, Any]

DECK = [*ACTIONS * 4, *[""] * 39]  # the action that each card asks for, if any
WARM_UP_TAKES = 3
PROMPT_S = 2.0
QUIET_S = 3.0
# By age: the mean and the spread of how much later than a grown-up a player starts. Assumptions.
SLOWER_S = {"adult": (0.0, 0.0), "big": (0.15, 0.1), "little": (0.35, 0.18)}
DELAYS_S = {"adult": 0.35, "big": 0.2, "little": 0.0}  # the head starts that the dealer offers
STOPS, NOTICES_S = 0.8, (0.15, 0.35)  # the chance that a loser stops, and how long after the finish
BLIND_SEAT = 1
BLIND_REACTION_S = (0.2, 0.4)  # quicker than anybody who reads the cards, and too late for a false start


def write_json(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content), encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def without_needs(plan: Json) -> Json:
    """A rounds file that leaves the dealer to work out what each flip asked for."""
    return plan | {"version": 3, "rounds": [one | {"needs": None} for one in plan["rounds"]]}


def warm_up(
    rng: np.random.Generator, seats: int, actions: tuple[str, ...], takes: int = WARM_UP_TAKES
) -> tuple[list[Act], Json, float]:
    """Each seat does each action a few times, alone. Returns the acts, the script and the length."""
    acts, prompts, start = [], [], QUIET_S
    for action in actions:
        for seat in range(seats):
            for _ in range(takes):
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


def slowed(rng: np.random.Generator, acts: list[Act], ages: Sequence[str]) -> list[Act]:
    """Children start later, by more on some flips than on others, and take longer between actions."""
    later_s = [max(0, rng.normal(*SLOWER_S[age])) for age in ages]
    first_s = {act.seat: act.t for act in reversed(acts)}
    stretched = (act.t + (act.t - first_s[act.seat]) * SLOWER_S[ages[act.seat]][0] for act in acts)
    return [replace(act, t=t + later_s[act.seat]) for act, t in zip(acts, stretched, strict=True)]


def with_repeats(rng: np.random.Generator, acts: list[Act]) -> list[Act]:
    """One player in three does their last action again, up to three times, to be sure."""
    repeats = []
    for last in {act.seat: act for act in acts}.values():
        by_hand = last.action in HAND_ACTIONS
        for _ in range(rng.integers(1, 4 if by_hand else 2) if rng.random() < 1 / 3 else 0):
            gap_s = rng.uniform(0.19, 0.26) if by_hand else last.lasts_s + rng.uniform(0.1, 0.2)
            repeats.append(last := replace(last, t=last.t + gap_s))
    return acts + repeats


def card_race(rng: np.random.Generator, seats: int, reveal: float, needs: list[str]) -> list[Act]:
    """With real cards: most losers stop once they notice that they are beaten, and whoever has finished may repeat."""
    acts = race(rng, seats, reveal, needs)
    finish_s = truth_of(acts, needs, np.inf)["finish"] or np.inf
    stops_s = [finish_s + rng.uniform(*NOTICES_S) if rng.random() < STOPS else np.inf for _ in range(seats)]
    acts = [act for act in acts if act.t < stops_s[act.seat]]
    finished = [act for act in acts if truth_of([one for one in acts if one.seat == act.seat], needs, np.inf)["finish"]]
    return acts + with_repeats(rng, finished)[len(finished) :]


def blind_race(rng: np.random.Generator, seats: int, reveal: float, needs: list[str]) -> list[Act]:
    """One player does all four actions, in any order, without looking. The others play as ever."""
    acts = [act for act in race(rng, seats, reveal, needs) if act.seat != BLIND_SEAT]
    t = reveal + rng.uniform(*BLIND_REACTION_S)
    for index in rng.permutation(len(ACTIONS)):
        acts.append(act_of(rng, t, BLIND_SEAT, ACTIONS[index]))
        t += until_next_s(rng, acts[-1])
    return acts


def truth_of(acts: list[Act], needs: list[str], deadline: float, delays_s: Sequence[float] = ()) -> Json:
    """The winner, their finish, and their lead over the next player, if any finished."""
    finishes = []
    for seat in {act.seat for act in acts}:
        left = Counter(needs)
        for act in sorted((d for d in acts if d.seat == seat and d.t <= deadline), key=lambda d: d.t):
            left -= Counter([act.action])
            if not left:
                finishes.append((act.t + (delays_s[seat] if delays_s else 0), seat))
                break
    finishes.sort()
    return {
        "needs": needs,
        "winner": finishes[0][1] if finishes else None,
        "finish": finishes[0][0] if finishes else None,
        "lead_s": finishes[1][0] - finishes[0][0] if len(finishes) > 1 else None,
    }
