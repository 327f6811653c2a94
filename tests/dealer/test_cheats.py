"""No cheat wins more than honest play. Seat 0 plays the same flips both ways, against three rivals who are as quick."""

from functools import cache, partial

import numpy as np
import pytest
from support.scripted_senses import engine_for, gesture, inputs, lips, sound

from flipper.events import ACTIONS, HAND_ACTIONS, SLAP, Masked, Race, Sound, Unseen, Verdict
from flipper.rules.cards import BIRDS_DECK, needs_of
from flipper.simulator.acts import reaction_s
from flipper.table.forgiveness import Forgiveness

SEATS, REVEAL_S, DEADLINE_S, NEXT_ACTION_S = 4, 1.0, 3.6, 0.35
RACES = 60


@cache
def races():
    """Each is a flip's number, its needs, and by seat the times and actions of an honest player."""
    rng, found = np.random.default_rng(0), []
    for number in range(4 * RACES):
        if needs := needs_of(rng.choice(BIRDS_DECK, SEATS, replace=False), {}):
            starts_s = [REVEAL_S + reaction_s(rng) for _ in range(SEATS)]
            plans = [[(t + NEXT_ACTION_S * n, need) for n, need in enumerate(rng.permutation(needs))] for t in starts_s]
            found.append((number, needs, plans))
    return found[:RACES]


def verdict_of(race, plans, *, hidden=False, jam=None):
    """One microphone says when, and the camera says whose hands and lips."""
    heard, seen = [], [Unseen(t / 2, t / 2 + 0.5, 0) for t in range(10)] * hidden
    for seat, plan in enumerate(plans):
        heard += [sound(t, action) for t, action in plan if not (jam and jam[0] < t < jam[1])]
        if seat or not hidden:
            seen += [gesture(t, action, seat) for t, action in plan if action in HAND_ACTIONS]
            seen += lips(seat, [(t - 0.1, t + 0.15) for t, action in plan if action not in HAND_ACTIONS], length_s=4)
    if jam:
        heard.append(Masked(*jam, dict.fromkeys(ACTIONS, 0.9)))
        heard += [Sound(t, 0.02, dict.fromkeys(ACTIONS, 0.05)) for t in np.arange(*jam, 0.2)]
    engine = engine_for(heard, seen, SEATS)
    engine.open(race)
    return next(ruling for item in inputs(4.6) for ruling in engine.push(item) if isinstance(ruling, Verdict))


def share_of(verdict):
    """Seat 0's chance of the pile, which equal players take equally often in a slap-off or after it has ridden."""
    if verdict.why == "nobody":
        return 1 / SEATS
    return verdict.winner == 0 if verdict.winner is not None else (0 in verdict.in_doubt) / len(verdict.in_doubt)


def piles_won_by(strategy, *, little=False):
    won, forgiveness = 0.0, Forgiveness()
    for number, needs, plans in races():
        forgiven = forgiveness.due([0] * little, number)
        race = Race(number, REVEAL_S, DEADLINE_S, needs, tuple(range(SEATS)), forgiven_seats=forgiven)
        own, how = strategy(plans, np.random.default_rng(number))
        verdict = verdict_of(race, [own, *plans[1:]], **how)
        forgiveness.note(race, verdict)
        won += share_of(verdict)
    return won


def honest(plans, rng):
    return plans[0], {}


def hiding(plans, rng):
    return plans[0], {"hidden": True}


def drumming(plans, rng):
    return [(t, SLAP) for t in np.arange(0.2, DEADLINE_S, 0.25)], {}


def jamming(plans, rng):
    """As soon as a rival has begun, they shout in place of racing."""
    rival_s = min(plan[0][0] for plan in plans[1:])
    return honest(plans, rng) if plans[0][0][0] < rival_s + 0.1 else ([], {"jam": (rival_s + 0.1, rival_s + 0.8)})


def blind(plans, rng, turn):
    """All four actions, from the first moment at which a wrong one is forgiven."""
    order = np.roll(rng.permutation(ACTIONS), turn)
    return [(REVEAL_S + 0.42 + 0.2 * n, action) for n, action in enumerate(order)], {}


@pytest.fixture(scope="module")
def honest_piles():
    piles = piles_won_by(honest)
    assert 0.15 * RACES < piles < 0.35 * RACES
    return piles


HIDING_PAYS = pytest.mark.xfail(reason="Any sound may well be a hidden player's, so they get slap-offs for lost races.")


@pytest.mark.slow
@pytest.mark.parametrize("cheat", [pytest.param(hiding, marks=HIDING_PAYS), drumming, jamming])
def test_a_cheat_wins_no_more_piles_than_honest_play(cheat, honest_piles):
    piles = piles_won_by(cheat)
    print(f"{cheat.__name__} wins {piles:.1f} of {RACES} piles, and honest play {honest_piles:.1f}")
    assert round(piles - honest_piles) <= 0


@pytest.mark.slow
def test_a_little_one_who_acts_blind_wins_no_more_piles_than_honest_play(honest_piles):
    """Each flip is played with each action first, so that no run of lucky guesses decides this."""
    piles = np.mean([piles_won_by(partial(blind, turn=turn), little=True) for turn in range(len(ACTIONS))])
    print(f"blind wins {piles:.1f} of {RACES} piles, and honest play {honest_piles:.1f}")
    assert round(piles - honest_piles) <= 0
