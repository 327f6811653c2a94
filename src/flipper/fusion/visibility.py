"""The one estimate of whether a seat can be seen: the chance that its deed would show in the picture.

In each frame sight says what is in view. It cannot say what it fails to notice, such as a toot that hardly moves the
lips, so that is learned from the warm-up's takes and then followed in play: a sure sound that nobody was seen to make
counts against every seat, and a seat that is seen to act clears itself. No verdict teaches anything.
"""

from collections.abc import Sequence

import numpy as np

from flipper.events import HAND_ACTIONS
from flipper.fusion.clues import Clues, Floats
from flipper.fusion.measurements import shown_takes
from flipper.profile import Player

# Assumptions. A seat's deeds are noticed as usual, half the time or hardly at all, and now and then that changes.
NOTICED = np.array([1.0, 0.5, 0.03])
USUAL = np.array([0.95, 0.03, 0.02])
WITH_A_STAND_IN = np.array([0.1, 0.2, 0.7])  # a noise in place of a whistle or a toot
TAKES_NOTICED = 0.92  # by a player who is noticed as usual
CHANGE_CHANCE = 0.02  # from one sound to the next
STRAY_SOUNDS = 0.15  # sure sounds that are no player's, for each that is one player's

LOOK_REACHES_S = 0.15  # further than this from any look at the lips, nothing is known of them
UNSEEN_BELOW = 0.5
LATELY_S = np.arange(-0.4, -0.05, 0.05)


def noticed(clues: Clues, seat: int, action: str) -> float:
    """The share of this seat's deeds that sight reports, of those that it usually would."""
    return clues.noticed[action][seat] if action in clues.noticed else 1.0


def in_view(clues: Clues, seat: int, action: str, times_s: Floats) -> Floats:
    """By sight's own word."""
    if action in HAND_ACTIONS:
        chances = np.ones(len(times_s))
        for stretch in (one for one in clues.unseen if one.seat == seat):
            within = (times_s >= stretch.start_s) & (times_s < stretch.end_s)
            chances[within] = np.minimum(chances[within], 1 - stretch.miss_chances.get(action, 0.0))
        return chances
    looks_s, *_, views = clues.lips_of(seat)
    if not len(looks_s):
        return np.zeros(len(times_s))
    edges_s = np.concatenate([[-np.inf], looks_s, [looks_s[-1] + LOOK_REACHES_S / 2, np.inf]])
    after = np.searchsorted(edges_s, times_s)
    return np.asarray((edges_s[after] - edges_s[after - 1] < 2 * LOOK_REACHES_S) * np.interp(times_s, looks_s, views))


def unseen_seats(clues: Clues, seats: int, actions: Sequence[str], until_s: float) -> tuple[int, ...]:
    """Those at which the camera would most likely have missed one of the actions, shortly before `until_s`."""
    if clues.seen_until_s is None:
        return ()
    times_s = min(until_s, clues.seen_until_s) + LATELY_S
    return tuple(
        seat
        for seat in range(seats)
        if seat not in clues.key_seats
        and any(noticed(clues, seat, a) * in_view(clues, seat, a, times_s).mean() < UNSEEN_BELOW for a in set(actions))
    )


class Noticing:
    """For one action: a hidden Markov model for each seat, updated in mean field."""

    def __init__(self, players: Sequence[Player], action: str) -> None:
        self._usual = np.array([_after_takes(player, action) for player in players])
        self._chances = self._usual

    @property
    def by_seat(self) -> tuple[float, ...]:
        return tuple((self._chances @ NOTICED).tolist())

    def observe(self, ratios: Floats) -> None:
        """Takes, for a sound that is surely this action, sight's ratio for each seat if it were noticed as usual."""
        chances = (1 - CHANGE_CHANCE) * self._chances + CHANGE_CHANCE * self._usual
        by_level = 1 - NOTICED + NOTICED * ratios[:, None]
        expected = (chances * by_level).sum(axis=1, keepdims=True)
        chances *= by_level + expected.sum() - expected + STRAY_SOUNDS
        self._chances = chances / chances.sum(axis=1, keepdims=True)


def _after_takes(player: Player, action: str) -> Floats:
    if action in player.stand_ins and action in HAND_ACTIONS:
        return np.array([0.0, 0.0, 1.0])
    shown, rates = shown_takes(action).of(player).clip(0, 1), TAKES_NOTICED * NOTICED
    likelihoods = np.prod(np.outer(shown, rates) + np.outer(1 - shown, 1 - rates), axis=0)
    chances = (WITH_A_STAND_IN if action in player.stand_ins else USUAL) * likelihoods
    return np.asarray(chances / chances.sum())
