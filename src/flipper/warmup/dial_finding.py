"""Finds the setting of a dial that lets a table's tries in and keeps its noise out."""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from flipper.events import Try
from flipper.fusion.clues import odds
from flipper.fusion.dials import deed_of
from flipper.profile import Profile

SETTINGS = tuple(percent / 100 for percent in range(1, 100))
LEAST_CHANCE = 1 - SETTINGS[-1]  # no setting lets a fainter try in
LEAST_TRIES = 3
SLIP_BELOW = 0.15  # one such try among better ones is a turn that somebody missed, and must not set the dial
MARGIN = 1.0  # in log odds, from the line to the nearest try and the nearest noise, where there is room


@dataclass(frozen=True)
class Finding:
    action: str
    tries: tuple[Try, ...]
    noises: tuple[Try, ...]
    outcome: Literal["parted", "not_parted", "too_few"]
    setting: float | None = None  # if parted


def with_dials(profile: Profile, seat: int | None, sensitivity: Mapping[str, float]) -> Profile:
    """With these in place of all the dials of one seat, or of the table for None."""
    if seat is None:
        return replace(profile, sensitivity=sensitivity)
    own = replace(profile.players[seat], sensitivity=sensitivity)
    return replace(profile, players=(*profile.players[:seat], own, *profile.players[seat + 1 :]))


def with_dial(profile: Profile, seat: int | None, action: str, setting: float) -> Profile:
    owner = profile if seat is None else profile.players[seat]
    return with_dials(profile, seat, {**owner.sensitivity, action: setting})


def as_theirs(tries: Sequence[Try], seat: int | None) -> list[Try]:
    """Those that a seat's own dial may have to judge, each taken for that seat's. For the table, all."""
    if seat is None:
        return list(tries)
    own = (one for one in tries if one.seat in (seat, None))
    return [replace(one, shares=tuple(float(each == seat) for each in range(len(one.shares)))) for one in own]


def counts_as(tried: Try, action: str, profile: Profile) -> bool:
    return (deed := deed_of(tried, profile)) is not None and deed.action == action


def find_dial(action: str, tries: Sequence[Try], noises: Sequence[Try], profile: Profile, seat: int | None) -> Finding:
    """Of the settings that part the two, the nearest to the usual one that keeps clear of both."""

    def chance(one: Try) -> float:
        return one.chances.get(action, 0.0)

    tries, noises = ([one for one in each if chance(one) > LEAST_CHANCE] for each in (tries, noises))
    if sum(chance(one) < SLIP_BELOW for one in tries) == 1:
        tries = [one for one in tries if chance(one) >= SLIP_BELOW]
    found = Finding(action, tuple(tries), tuple(noises), "too_few")
    if len(tries) < LEAST_TRIES:
        return found

    def first_to_count(one: Try) -> int:
        return bisect_left(
            SETTINGS, True, key=lambda dial: counts_as(one, action, with_dial(profile, seat, action, dial))
        )

    # A noise that even the strictest setting lets in belongs to somebody with a dial of their own.
    lowest = max(map(first_to_count, tries))
    highest = min(filter(None, map(first_to_count, noises)), default=len(SETTINGS)) - 1
    if lowest > highest:
        return replace(found, outcome="not_parted")
    low, high = math.log(odds(SETTINGS[lowest])), math.log(odds(SETTINGS[highest]))
    margin = min(MARGIN, (high - low) / 2)
    chosen = min(max(0.0, low + margin), high - margin)
    return replace(found, outcome="parted", setting=round(1 / (1 + math.exp(-chosen)), 2))
