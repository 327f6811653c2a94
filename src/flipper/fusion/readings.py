"""Which flip the cards showed, going by what the table did.

The beam draws accounts that favour no flip. Here each is weighed again under every flip that the deck could have
shown, by how people race. Like `reaction_times.py`, the numbers are assumptions, and the same for every seat.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from flipper.events import CLAP, HAND_ACTIONS, Accounts, Support, WeighedFlip
from flipper.fusion import reaction_times
from flipper.fusion.beam import any_deed_per_s
from flipper.fusion.clues import Floats

Needs = tuple[str, ...]
Ints = NDArray[np.intp]

# The race's first deed: seconds after the time given for the flip, which may be that of the toss, and how likely.
FIRST_DEED = ((0.1, 0.35, 1.5, 2.5), (0.05, 0.6, 0.6, 0.03))
# A deed after a lull may be the race's first, and all before it strays. The lull is short after a few, or else long.
FEW_STRAYS, NEW_START_S = 2, (0.25, 1.0)
STRAYS_PER_S = 5e-4  # of one action from one seat, outside any race
CLATTER_ODDS = 8.0  # cards pass for a slap or a clap more often than other noise does, if no sense names the seat
BEHIND_S = {0.15: 0.65, 0.4: 0.35}  # how far the others start behind the first, on average: among equals, or not
STALLS = 0.08  # the chance that a player who has begun does no more, unbeaten
STOPS = 0.6  # the chance that a loser stops on being beaten
NOTICES_S = (0.22, 0.4)  # how long that takes, usually and at the most
WRONG_FIRST, WRONG_LATER, WRONG_AGAIN = 0.03, 0.02, 0.15  # the chance of each action that no card asks for
REPEATS_EARLY, REPEATS = 0.02, 0.35  # the last action at once, before finishing and after
ONE_TOO_MANY = 0.007  # of a needed action, in any other way
APPLAUDS, APPLAUSE_REPEATS = 0.003, 1.0  # applause is a race to clap in which nobody leaves off

ACTED = 0.2  # with deeds in fewer of the accounts, nothing has happened
FIRST_LOOK, CLOSELY_WEIGHED = 50, 8  # every flip is weighed on so many accounts, and the likeliest few on all


def weigh_flips(accounts: Accounts, flips: Mapping[Needs, float], flip_s: float, until_s: float) -> list[WeighedFlip]:
    """`flips` has the deck's own chance of each. The accounts are of an `AnyRace`, and reach to `until_s`."""
    if (accounts.kinds >= 0).any(axis=(1, 2)).mean() < ACTED:
        return [WeighedFlip((), 1.0)]
    kinds, times_s = _in_order(accounts.kinds, accounts.times_s)
    as_drawn = np.where(kinds >= 0, any_deed_per_s(_earlier_alike(kinds)), 1).prod(axis=(1, 2))
    by_mouth = np.array([action not in HAND_ACTIONS for action in accounts.actions], np.intp)
    maybe_cards = (accounts.kinds >= 0) & (by_mouth[accounts.kinds] == 0) & (accounts.support < Support.NAMED)
    as_drawn *= CLATTER_ODDS ** maybe_cards.sum(axis=(1, 2))
    no_race = flips[()] * float((STRAYS_PER_S ** (kinds >= 0).sum(axis=(1, 2)) / as_drawn).sum())

    rows, starts_s = _starts(times_s)
    before = times_s[rows] < starts_s[:, None, None]
    kinds, times_s = _in_order(np.where(before, -1, kinds[rows]), np.where(before, np.inf, times_s[rows]))
    begun = np.interp(starts_s - flip_s, *FIRST_DEED) * STRAYS_PER_S ** before.sum(axis=(1, 2)) / as_drawn[rows]

    def weigh(races: Sequence[Needs], some: slice, repeats: float = REPEATS) -> tuple[Floats, Floats]:
        asked = np.array([[needs.count(action) for action in accounts.actions] for needs in races])
        likelihoods, finishes_s = _as_raced(kinds[some], times_s[some], by_mouth, asked, repeats, until_s)
        return likelihoods * begun[some], finishes_s

    def likelier(races: Sequence[Needs], some: slice) -> tuple[Floats, Floats]:
        likelihoods, finishes_s = weigh(races, some)
        return likelihoods * np.array([[flips[needs]] for needs in races]), finishes_s

    races = [needs for needs in flips if needs]
    roughly = likelier(races, slice(None, None, len(rows) // FIRST_LOOK | 1))[0].sum(axis=1)
    races = [races[at] for at in np.argsort(-roughly, kind="stable")[:CLOSELY_WEIGHED]]
    weights, finishes_s = likelier(races, slice(None))
    no_race += APPLAUDS * weigh([(CLAP,)], slice(None), APPLAUSE_REPEATS)[0].sum()
    total = no_race + weights.sum()
    weighed = [WeighedFlip((), float(no_race / total))]
    for needs, shares, finish_s in zip(races, weights / total, finishes_s, strict=True):
        won = shares * np.isfinite(finish_s)
        times = _quantile(starts_s, won, 0.1), _quantile(finish_s, won, 0.5)
        weighed.append(WeighedFlip(needs, float(shares.sum()), float(won.sum()), *times))
    return weighed


def _in_order(kinds: NDArray[np.integer], times_s: Floats) -> tuple[Ints, Floats]:
    order = np.argsort(times_s, axis=2)[..., : max(1, (kinds >= 0).sum(axis=2).max())]
    return np.take_along_axis(kinds, order, axis=2).astype(np.intp), np.take_along_axis(times_s, order, axis=2)


def _earlier_alike(kinds: Ints) -> Ints:
    """For each deed: how often its seat had done that action before."""
    return np.asarray(np.tril(kinds[..., :, None] == kinds[..., None, :], -1).sum(axis=-1))


def _starts(times_s: Floats) -> tuple[Ints, Floats]:
    """Each account, once for each deed with which its race may have begun."""
    flat_s = np.sort(times_s.reshape(len(times_s), -1), axis=1)
    previous_s = np.hstack([np.full((len(flat_s), 1), -np.inf), flat_s[:, :-1]])
    lulls_s = np.where(np.arange(flat_s.shape[1]) <= FEW_STRAYS, *NEW_START_S)
    rows, columns = np.nonzero(np.isfinite(flat_s) & (flat_s > previous_s + lulls_s))
    return rows, flat_s[rows, columns]


def _as_raced(
    kinds: Ints, times_s: Floats, by_mouth: Ints, asked: Ints, repeats: float, until_s: float
) -> tuple[Floats, Floats]:
    """By flip and account: how likely just these deeds are, given when the first came, and when the first finished."""
    earlier = _earlier_alike(kinds)
    left = np.broadcast_to(asked.sum(axis=1)[:, None, None], (len(asked), *kinds.shape[:2]))
    likelihoods, finishes_s, erred = np.ones(left.shape), np.full(left.shape, np.inf), np.zeros(left.shape, bool)
    last_s, last_kind = np.zeros(kinds.shape[:2]), np.zeros(kinds.shape[:2], np.intp)
    for nth in range(kinds.shape[2]):
        kind, done = kinds[..., nth], kinds[..., nth] >= 0
        t, wanted = np.where(done, times_s[..., nth], last_s), asked[:, kind]
        due = np.maximum(wanted - earlier[..., nth], 0) * done
        slip = np.where(wanted, ONE_TOO_MANY, np.where(erred, WRONG_AGAIN, WRONG_LATER if nth else WRONG_FIRST))
        chance = np.where(due > 0, due / np.maximum(left, 1), slip)
        if nth:
            paced = reaction_times.acts_per_s(reaction_times.HANDS + by_mouth[last_kind], t - last_s)
            again = reaction_times.acts_per_s(reaction_times.HANDS_AGAIN + by_mouth[last_kind], t - last_s)
            chance = chance * paced + again * ((kind == last_kind) & (due == 0)) * np.where(
                left, REPEATS_EARLY, repeats
            )
            chance += STRAYS_PER_S
        likelihoods *= np.where(done, chance, 1)
        finishes_s = np.where((left == 1) & (due > 0), t, finishes_s)
        left, erred = left - (due > 0), erred | (wanted == 0)
        last_s, last_kind = t, np.where(done, kind, last_kind)

    finish_s, acted = finishes_s.min(axis=2, keepdims=True), kinds[..., 0] >= 0
    start_s = times_s[..., 0].min(axis=1, keepdims=True)
    may_have_stopped = STOPS * (np.where(left, last_s, finishes_s) < finish_s + NOTICES_S[1])
    ends = ((may_have_stopped, np.minimum(finish_s + NOTICES_S[0], until_s)), (1 - STOPS, np.array(until_s)))
    after = reaction_times.HANDS + by_mouth[last_kind]
    unrepeated = reaction_times.chance_still(reaction_times.HANDS_AGAIN + by_mouth[last_kind], until_s - last_s)
    going_on = (1 - STALLS) / (1 - reaction_times.FREEZES)
    no_more = sum(
        share * (1 - going_on * (left > 0) * (1 - reaction_times.chance_still(after, t - last_s))) for share, t in ends
    ) * np.where(left, 1, 1 - repeats * (1 - unrepeated))
    likelihoods *= np.where(acted, no_more, 1)

    freezes, together = reaction_times.FREEZES, np.zeros(finish_s.shape[:2])
    behind_s = np.where(acted, times_s[..., 0], start_s) - start_s
    for mean_s, weight in BEHIND_S.items():
        joined = (1 - freezes) * np.exp(-behind_s / mean_s) / mean_s + STRAYS_PER_S
        joined[np.arange(len(joined)), times_s[..., 0].argmin(axis=1)] = 1 / kinds.shape[1]
        stopped, went_on = (np.exp((start_s - t) / mean_s) for _, t in ends)
        silent = freezes + (1 - freezes) * (STOPS * stopped + (1 - STOPS) * went_on)
        together += weight * np.where(acted, joined, silent).prod(axis=2)
    return likelihoods.prod(axis=2) * together, finish_s[..., 0]


def _quantile(values: Floats, weights: Floats, share: float) -> float:
    return float(np.quantile(values, share, weights=weights, method="inverted_cdf")) if weights.any() else np.inf
