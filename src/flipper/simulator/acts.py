"""What a simulated player does. The dealer never sees an Act, only the sound and pictures that it makes."""

from dataclasses import dataclass

from numpy.random import Generator

from flipper.events import CLAP, HAND_ACTIONS, RAISE_HAND, RASPBERRY, SLAP, WHISTLE

FEINT = "feint"  # the start of a clap that never lands
TOSS = "toss"  # a card lands on the table
GATHER = "gather"  # hands come down on a won pile, and drag it home
SQUARE = "square"  # a stack is knocked or patted straight
TALK = "talk"
WITH_CARDS = (TOSS, GATHER, SQUARE)
SILENT = (FEINT, RAISE_HAND)
BY_HAND = (SLAP, CLAP, *WITH_CARDS, *SILENT)

_LASTS_S = {WHISTLE: (0.2, 0.45), RASPBERRY: (0.2, 0.3)}


@dataclass(frozen=True)
class Act:
    """One thing that one player does. Its sound begins at `t`, and a held-up hand is up by then."""

    t: float
    seat: int
    action: str
    lasts_s: float


def act_of(rng: Generator, t: float, seat: int, action: str) -> Act:
    """An act of an everyday length."""
    lasts_s = {mouthed: rng.uniform(*span_s) for mouthed, span_s in _LASTS_S.items()}
    return Act(t, seat, action, lasts_s.get(action, 0.6))


def reaction_s(rng: Generator) -> float:
    """Ex-Gaussian, as people's reactions are. The numbers are assumptions."""
    return max(0.3, rng.normal(0.6, 0.09) + rng.exponential(0.12))


def until_next_s(rng: Generator, act: Act) -> float:
    """From the start of an act to the start of the same player's next."""
    return (0.15 if act.action in HAND_ACTIONS else act.lasts_s) + rng.uniform(0.12, 0.3)
