"""What the hands' landmarks show just before a contact, as numbers for the fitted model. Lengths are in faces."""

from collections.abc import Sequence

import numpy as np

from flipper.sight.nets import Array, Hand

BEFORE_S = 0.1  # this long before a contact, hands are still apart
STACKED_WITHIN = (0.5, 1.4)  # across and down: one hand is over the other
FEATURES = ("unlooked", "no_hand", "one_hand", "two_hands", "curled", "uneven", "apart", "stacked")
_FINGERS = np.arange(5, 21).reshape(4, 4)


def features(hands: Sequence[Hand] | None) -> Array:
    """In the order of FEATURES. `hands` is None if there was no look."""
    found = dict.fromkeys(FEATURES, 0.0)
    found[FEATURES[0 if hands is None else 1 + min(len(hands), 2)]] = 1.0
    if hands:
        curls = np.array([_curls(hand) for hand in hands])
        found["curled"] = float(curls.mean(axis=1).max())
        found["uneven"] = float(np.ptp(curls, axis=1).max())
    if hands and len(hands) > 1:
        found["apart"] = float(np.linalg.norm(hands[0].middle - hands[1].middle)) / 2
        found["stacked"] = float(np.all(np.abs(hands[0].middle - hands[1].middle) < STACKED_WITHIN))
    return np.array(list(found.values()), np.float32)


def _curls(hand: Hand) -> Array:
    """For each finger, 0 if it is straight and about 1 in a fist."""
    joints = hand.solid[_FINGERS]
    reach = np.linalg.norm(joints[:, -1] - joints[:, 0], axis=1)
    return np.asarray(2 * (1 - reach / (np.linalg.norm(np.diff(joints, axis=1), axis=2).sum(axis=1) + 1e-9)))
