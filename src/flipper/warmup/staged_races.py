"""Scripts the rehearsal's races: who plays which of their takes, and when. The truth of each is known exactly."""

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from flipper.events import ACTIONS, HAND_ACTIONS
from flipper.rules.cards import ANIMALS
from flipper.warmup.takes import CapturedTake

FOLDS = 3
CARDS_FOR_AN_ACTION = 4  # as in the deck
# Assumptions about equal players. Reaction times are ex-Gaussian.
REACTION_S, REACTION_SIGMA_S, REACTION_TAIL_S, QUICKEST_S = 0.6, 0.09, 0.12, 0.3
HANDS_BUSY_S, MOUTH_BUSY_S = 0.15, 0.3  # from an action's onset until its player can turn to the next
BETWEEN_ACTIONS_S = (0.12, 0.3)
FREEZE_CHANCE, SLIP_CHANCE = 0.1, 0.05  # that a player stops short, and that they begin with a wrong action
RUNS_ON_S = 0.4  # after the finish. The verdict has been given by then, so later actions are left out

Takes = Mapping[tuple[int, str], Sequence[CapturedTake]]  # by seat and action


@dataclass(frozen=True)
class StagedDeed:
    t: float  # from the reveal
    take: CapturedTake


@dataclass(frozen=True)
class StagedRace:
    needs: tuple[str, ...]
    deeds: tuple[StagedDeed, ...]  # in order of time
    winner: int
    finish_s: float


@dataclass(frozen=True)
class Fold:
    """Races that play only the `held_out` takes, to be judged by a profile that was fitted on the rest."""

    held_out: frozenset[CapturedTake]
    races: tuple[StagedRace, ...]


def script_races(takes: Sequence[CapturedTake], seats: int, count: int, rng: np.random.Generator) -> list[Fold]:
    """The seats win in turn, by each of their actions in turn, so that each player's figures rest on as many races."""
    by_deed: dict[tuple[int, str], list[CapturedTake]] = {}
    for take in takes:
        by_deed.setdefault((take.seat, take.action), []).append(take)
    held_out = [_held_out(by_deed, fold) for fold in range(FOLDS)]
    racers = sorted({seat for seat, _ in by_deed})
    actions = {seat: itertools.cycle([action for own, action in by_deed if own == seat]) for seat in racers}
    races: list[list[StagedRace]] = [[] for _ in range(FOLDS)]
    times_staged: Counter[tuple[int, str]] = Counter()
    for winner in itertools.islice(itertools.cycle(racers), count):
        key = (winner, next(actions[winner]))
        folds = [fold for fold in range(FOLDS) if key in held_out[fold]]
        fold = folds[(times_staged[key] + winner) % len(folds)]
        times_staged[key] += 1
        needs = _deal(key[1], [action for seat, action in held_out[fold] if seat == winner], seats, rng)
        races[fold].append(_race_won_by(winner, needs, held_out[fold], rng))
    return [
        Fold(frozenset(itertools.chain(*held.values())), tuple(own))
        for held, own in zip(held_out, races, strict=True)
        if own
    ]


def _held_out(takes: Takes, fold: int) -> Takes:
    held = {}
    for (seat, action), own in takes.items():
        # Staggered by seat, so that a noise of which each player gave one take is still fitted on some of them.
        chosen = [take for index, take in enumerate(own) if (index + seat) % FOLDS == fold]
        if not chosen and action in ACTIONS:
            chosen = [own[fold % len(own)]]  # everybody must be able to race
        if chosen:
            held[seat, action] = chosen
    return held


def _deal(first: str, actions: Sequence[str], seats: int, rng: np.random.Generator) -> tuple[str, ...]:
    """What a flip asks for, given that it asks for `first`. A taught noise is raced alone."""
    if first not in ACTIONS:
        return (first,)
    deck = [action for action in actions if action in ACTIONS] * CARDS_FOR_AN_ACTION + [""] * len(ANIMALS)
    while not (needs := [deck[card] for card in rng.permutation(len(deck))[:seats] if deck[card]]):
        pass
    return (first, *needs[1:])


def _race_won_by(winner: int, needs: tuple[str, ...], takes: Takes, rng: np.random.Generator) -> StagedRace:
    """Draws whole races until this seat wins one, which leaves the margins as they are between equal players."""
    seats = sorted({seat for seat, _ in takes})
    while True:
        runs = {seat: _run(seat, needs, takes, rng) for seat in seats}
        finishes_s = {seat: _finish_s(run, needs) for seat, run in runs.items()}
        finish_s = finishes_s.pop(winner)
        if finish_s < min(finishes_s.values(), default=math.inf):
            deeds = (deed for run in runs.values() for deed in run if deed.t <= finish_s + RUNS_ON_S)
            return StagedRace(needs, tuple(sorted(deeds, key=lambda deed: deed.t)), winner, finish_s)


def _run(seat: int, needs: Sequence[str], takes: Takes, rng: np.random.Generator) -> list[StagedDeed]:
    """One player's go. They leave out what they have no take of."""
    actions = [needs[index] for index in rng.permutation(len(needs))]
    if rng.random() < FREEZE_CHANCE:
        actions = actions[: rng.integers(len(actions))]
    wrong = [action for action in ACTIONS if action not in needs]
    if wrong and rng.random() < SLIP_CHANCE:
        actions.insert(0, wrong[rng.integers(len(wrong))])
    t = max(QUICKEST_S, rng.normal(REACTION_S, REACTION_SIGMA_S) + rng.exponential(REACTION_TAIL_S))
    deeds = []
    for action in actions:
        if own := takes.get((seat, action)):
            deeds.append(StagedDeed(t, own[int(rng.integers(len(own)))]))
            t += (HANDS_BUSY_S if action in HAND_ACTIONS else MOUTH_BUSY_S) + rng.uniform(*BETWEEN_ACTIONS_S)
    return deeds


def _finish_s(run: Sequence[StagedDeed], needs: Sequence[str]) -> float:
    left = Counter(needs)
    for deed in run:
        left -= Counter([deed.take.action])
        if not left:
            return deed.t
    return math.inf
