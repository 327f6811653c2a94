"""How likely a stroke is to be a slap or a clap. Lengths are in faces, and speeds in faces a second.

Each chance is a product of doubts. A doubt that a sound could answer has a floor, so that the stroke is still
reported. The numbers were set by eye on the bench's real videos and on the puppets of its train split.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from flipper.events import CLAP, SLAP
from flipper.sight.body import sample
from flipper.sight.measurements import Movements
from flipper.sight.nets import Array, Hand
from flipper.sight.pair import Way, together
from flipper.sight.ramp import ramp
from flipper.sight.strokes import Stroke

LEAST_CHANCE, MOST_CHANCE = 0.05, 0.97
BRISK_SLAP, BRISK_CLAP = 8.0, 2.2
BLURRED_ABOVE = 8.0  # hands that close faster than this are not followed well


@dataclass(frozen=True)
class Checks:
    """What has come to light about a stroke since it was found. Each is None until it is known."""

    hands: Sequence[Hand] | None = None  # all that landmarks found as it began
    way: Way | None = None  # how two of those moved, if they were followed to its end
    unrest: float | None = None  # the change just after it, as a share of the most during it


def chances_of(stroke: Stroke, checks: Checks, own: Movements) -> dict[str, float]:
    # A player who sits down or sways takes their hands along.
    plausible = MOST_CHANCE * ramp(stroke.head_speed / stroke.stop.speed, 0.6, 0.3)
    clap = _clap(stroke, checks)
    slap = _slap(stroke, checks, own) if len(stroke.ends) == 1 else 0.0
    return {SLAP: plausible * slap * (1 - clap), CLAP: plausible * clap}


def is_blurred_clap(stroke: Stroke) -> bool:
    return len(stroke.ends) == 2 and not stroke.followed and stroke.stop.speed > BLURRED_ABOVE


def _distance_to(hands: Sequence[Hand], place: Array) -> list[float]:
    return [float(np.linalg.norm(hand.points - place, axis=1).min()) for hand in hands]


def _clap(stroke: Stroke, checks: Checks) -> float:
    stop, both = stroke.stop, len(stroke.ends) == 2
    chance = ramp(stroke.depth, 0.4, 0.9, floor=0.15) * ramp(stop.braking_s, 0.22, 0.1, floor=0.2)
    chance *= ramp(stop.speed, 0.8, BRISK_CLAP) * ramp(stroke.gap, 0.5, 0.25)
    # Hands that move on have not clapped, unless they plainly hit each other and sprang apart.
    hit = both and stop.speed > 2 * BLURRED_ABOVE and stroke.gap < 0.1
    chance *= ramp(checks.unrest or 0, 0.85, 0.5, floor=0.75 if hit else 0.15)
    chance *= _met(stroke) if both else stroke.in_way
    chance *= ramp(stroke.area, 0.02, 0.07)
    if stroke.followed:
        carried = together(stroke.starts, stroke.ends) / stop.travel
        return chance * min(_in_place(carried), ramp(stroke.drift, 3.5, 1.8, floor=0.3)) * ramp(stop.travel, 0.08, 0.2)
    if checks.way:  # flicker on a table of the skin's colour can pass for a second hand
        chance *= ramp(checks.way.apart, 1.8, 1.4, floor=0.1)
    if (way := checks.way) and (way.closed < 0.1 or not is_blurred_clap(stroke)):
        agreed = ramp(way.closed, 0.1, 0.25, floor=0.1) * _in_place(way.together / max(way.closed, 0.1))
        sudden = 1 if both else ramp(stop.braking_s, 0.1, 0.05, floor=0.4)
        return 0.7 * chance * agreed * sudden * ramp(stop.travel, 0.05, 0.2)
    alone = 0.7 if _lands_on_hand(stroke, checks.hands or ()) else 0.35
    chance *= ramp(stop.travel, 0.1, 0.5, floor=0.4) if both else alone
    if checks.hands is None:
        return chance * ramp(stop.speed, BLURRED_ABOVE, 2 * BLURRED_ABOVE, floor=0.85)
    if any(
        distance < 0.8 for place in (*stroke.starts, *stroke.ends) for distance in _distance_to(checks.hands, place)
    ):
        return chance
    return 0.8 * chance * ramp(stop.speed, BLURRED_ABOVE, 2 * BLURRED_ABOVE, floor=0.5)


def _met(stroke: Stroke) -> float:
    """The two ended near each other, and were seen to cover the distance, as unrelated patches of skin are not."""
    before, after = (float(np.linalg.norm(one - other)) for one, other in (stroke.starts, stroke.ends))
    return ramp(after, 1.9, 1.3) * ramp(before - after - 2 * stroke.stop.travel, 1.5, 0.9, floor=0.2)


def _lands_on_hand(stroke: Stroke, hands: Sequence[Hand]) -> bool:
    """Landmarks found one hand where a single movement began, and another just beyond where it ended."""
    start, end = stroke.starts[0], stroke.ends[0]
    movers = [hand.middle for hand in hands if np.linalg.norm(hand.middle - start) < 0.6]
    others = [hand.middle for hand in hands if np.linalg.norm(hand.middle - end) < 0.7]
    return any((other - mover) @ stroke.aim > 0.5 for mover in movers for other in others)


def _in_place(carried: float) -> float:
    """Hands that go further together than towards each other are being folded, or carried to the face."""
    return ramp(carried, 1.5, 0.9, floor=0.3)


def _slap(stroke: Stroke, checks: Checks, own: Movements) -> float:
    stop, start = stroke.stop, stroke.starts[0]
    # With no stop to be seen, speed is all that tells a slap from a hand being put down.
    brisk = min(BRISK_SLAP * (1.3 if stroke.leaves else 1), max(4.0, 0.7 * own.speeds.get(SLAP, np.inf)))
    chance = ramp(stroke.aim[1], 0.58, 0.88) * ramp(stop.speed, 0.3 * brisk, brisk) * ramp(stroke.area, 0.03, 0.12)
    travel = (stop.travel + stroke.ends[0, 1] - start[1]) / 2  # the first is low for a small hand, the second high
    chance *= ramp(travel / (0.6 if stroke.leaves else 1), 0.3, 0.7)
    chance *= ramp(stop.speed, 48, 36, floor=0.4)  # no hand is that quick: frames were lost
    if SLAP in own.depths and not stroke.leaves:  # it stopped short of the table, as when tossing a card
        chance *= ramp(own.depths[SLAP] - stroke.depth, 0.9, 0.45, floor=0.35)
    there = [hand for hand in checks.hands or () if _distance_to([hand], start)[0] < 0.6]
    chance *= _driven(stroke, min([start[1], *(hand.middle[1] for hand in there)]) - stroke.first.face[1])
    if not there:
        return chance * (0.8 if checks.hands is None else 0.4)
    if checks.way:  # a shadow that crosses a hand leaves it where it was
        top = there[0].points[np.argsort(there[0].points[:, 1])[:10]]
        before, after = (sample(frame.cover, top).mean() for frame in (stroke.first, stroke.last))
        chance *= min(ramp(checks.way.fell, 0.08, 0.2, floor=0.2), ramp(after / (before + 0.02), 0.65, 0.4, floor=0.3))
    opened = [hand.straight_fingers >= 2 for hand in there]
    return chance * (1 if all(opened) else 0.6 if any(opened) else 0.45)


def _driven(stroke: Stroke, from_below_face: float) -> float:
    """An arm that is only let fall has no wind-up, starts higher, takes longer, and slows before it stops."""
    stop, both = stroke.stop, ramp(stroke.company, 0.25, 0.6)
    lowering = max(both, float(stroke.leaves), ramp(from_below_face, 1.6, 1.2))
    chance = ramp(stroke.lift, 0.02, 0.12, floor=0.8 - 0.4 * lowering) * (1 - 0.5 * both * ramp(stop.travel, 1.2, 2))
    chance *= ramp(from_below_face, 0.0, 0.7, floor=0.4) * ramp(from_below_face, 4.0, 3.0, floor=0.15)
    return chance * ramp(stop.lasted_s, 0.32, 0.2, floor=0.2) * ramp(stop.braking_s, 0.13, 0.07, floor=0.3)


def sigma_of(stroke: Stroke) -> float:
    """The fit's own doubt, and what it cannot know: a slow stroke's end is vague, and an unseen end is a guess."""
    return float(np.hypot(stroke.stop.sigma_s, 0.005 + 0.06 / stroke.stop.speed + 0.004 * stroke.leaves))
