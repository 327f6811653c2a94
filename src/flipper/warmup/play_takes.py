"""Finds the actions of a race whose player is known without the dealer's help.

A sense never teaches itself: the camera's word on a sound teaches the ear, and the ear's word teaches how far the
camera can be believed. The table's word, and the rules' where only one player races, teach both.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from flipper.dealer.timing import FALSE_START_AFTER_S
from flipper.events import ACTIONS, HAND_ACTIONS, Deed, Evidence, Gap, Gesture, Lips, Race, Sound, Unseen
from flipper.fusion.reliability import record_of
from flipper.profile import Profile

Witness = Literal["table", "sight", "sound"]

SURE_ACTION, MAYBE_ACTION = 0.8, 0.3  # a sound's chance of being the action
SURE_SEAT = 0.97  # by sound alone
ALONE_BEFORE_S, ALONE_AFTER_S = 0.2, 0.12  # with no other action. The ear's takes are measured within this
SAME_DEED_S = 0.08  # between a gesture and its sound
SHOWN, STILL = 0.6, 0.3  # a gesture's chance, or how pursed the lips are
WELL_SEEN = 0.7  # the share of a player's actions that must show, for their stillness to mean anything


@dataclass(frozen=True)
class PlayTake:
    deed: Deed
    witnesses: frozenset[Witness]  # who says that it was this seat's


@dataclass(frozen=True)
class RaceEvidence:
    race: Race
    evidence: Sequence[Evidence]  # on the microphone's clock
    until_s: float  # the dealer's own speaker may sound after this
    locked_out: bool = False  # somebody was, so the first action may not have counted


def play_takes(raced: RaceEvidence, profile: Profile, ruled_for: int | None) -> list[PlayTake]:
    """`ruled_for` is the seat to which the table itself gave the race, if it did."""
    race, takes = raced.race, []
    if any(isinstance(item, Gap) for item in raced.evidence):
        return []
    for action in (action for action in ACTIONS if action in race.needs):
        sounds = _sounds_of(action, raced)
        named = dict.fromkeys(range(len(sounds)), race.racers[0]) if len(race.racers) == 1 else {}
        if ruled_for is not None:
            named = dict.fromkeys(range(_count_by_winner(raced, action, len(sounds))), ruled_for)
        for index, sound in enumerate(sounds):
            if sound.chances[action] >= SURE_ACTION and _stands_alone(sound, raced):
                words: dict[Witness, int | None] = {
                    "table": named.get(index),
                    "sight": _seat_by_sight(sound, action, raced.evidence, profile),
                    "sound": _seat_by_sound(sound, action),
                }
                takes += _agreed(sound, action, words)
    return [take for take in takes if take.deed.seat in race.racers]


def _agreed(sound: Sound, action: str, words: dict[Witness, int | None]) -> list[PlayTake]:
    """The table may correct the ear. Any other disagreement, as after a mischievous overrule, teaches nothing."""
    said = {witness: seat for witness, seat in words.items() if seat is not None}
    if "table" in said:
        said.pop("sound", None)
    seats = set(said.values())
    return [PlayTake(Deed(sound.t, seats.pop(), action), frozenset(said))] if len(seats) == 1 else []


def _sounds_of(action: str, raced: RaceEvidence) -> list[Sound]:
    start_s = raced.race.reveal_s + FALSE_START_AFTER_S
    sounds = (item for item in raced.evidence if isinstance(item, Sound) and item.t > start_s)
    return sorted((sound for sound in sounds if sound.chances.get(action, 0) >= MAYBE_ACTION), key=lambda one: one.t)


def _count_by_winner(raced: RaceEvidence, action: str, heard: int) -> int:
    """How many of the first sounds of this action must have been the winner's."""
    race = raced.race
    if len(race.needs) == 1 and not (raced.locked_out or any(race.handicaps_s.values())):
        return 1
    return heard if heard == race.needs.count(action) else 0


def _stands_alone(sound: Sound, raced: RaceEvidence) -> bool:
    return sound.t + ALONE_AFTER_S <= raced.until_s and not any(
        -ALONE_BEFORE_S < other.t - sound.t < ALONE_AFTER_S and sum(other.chances.values()) >= MAYBE_ACTION
        for other in raced.evidence
        if isinstance(other, Sound) and other is not sound
    )


def _seat_by_sound(sound: Sound, action: str) -> int | None:
    return next((seat for seat, chance in enumerate(sound.seat_chances.get(action, ())) if chance >= SURE_SEAT), None)


def _seat_by_sight(sound: Sound, action: str, evidence: Sequence[Evidence], profile: Profile) -> int | None:
    """The one seat that was seen to act, if every other was in plain view and kept still."""
    signs = [_sign(seat, action, sound.t, evidence) for seat in range(profile.seats)]
    for seat, sign in enumerate(signs):
        others = [other for other in range(profile.seats) if other != seat]
        if sign is not None and sign >= SHOWN and all(_kept_still(signs[o], profile, o, action) for o in others):
            return seat
    return None


def _kept_still(sign: float | None, profile: Profile, seat: int, action: str) -> bool:
    seen = record_of(profile.players[seat], action).seen
    return sign is not None and sign < STILL and seen.hits >= WELL_SEEN * seen.trials


def _sign(seat: int, action: str, t: float, evidence: Sequence[Evidence]) -> float | None:
    """How plainly the seat's hands or lips show an action at `t`, or None if they could not be seen."""
    own = [item for item in evidence if isinstance(item, Gesture | Lips | Unseen) and item.seat == seat]
    if action not in HAND_ACTIONS:
        looks = [item.pursed for item in own if isinstance(item, Lips) and 0 <= item.t - t <= ALONE_AFTER_S]
        return fmean(looks) if looks else None
    if any(isinstance(item, Unseen) and item.start_s - SAME_DEED_S < t < item.end_s + SAME_DEED_S for item in own):
        return None
    gestures = (item for item in own if isinstance(item, Gesture) and abs(item.t - t) <= SAME_DEED_S)
    return max((sum(gesture.chances.get(hand, 0) for hand in HAND_ACTIONS) for gesture in gestures), default=0.0)
