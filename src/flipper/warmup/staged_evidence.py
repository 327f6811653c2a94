"""What the senses would report of staged races. The sound is mixed and heard again; what was seen is only shifted."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import soxr

from flipper.events import (
    ACTIONS,
    HAND_ACTIONS,
    AudioBlock,
    Evidence,
    Gap,
    Gesture,
    Lips,
    Masked,
    Samples,
    Sound,
    Unseen,
)
from flipper.hearing.ear import Ear
from flipper.hearing.spectra import RATE_HZ
from flipper.profile import Profile
from flipper.recent_sound import LEVEL_S, cut, levels_db
from flipper.warmup.seen_takes import SeenTake
from flipper.warmup.staged_races import RUNS_ON_S, StagedDeed, StagedRace
from flipper.warmup.takes import CapturedTake

LEAD_IN_S = 0.6  # of the room's noise, for the ear to settle
BEFORE_RACE_S, AFTER_RACE_S = 0.15, 0.35  # of sound, before a race's first onset and after its last
BEFORE_ONSET_S, LONGEST_S = 0.06, 0.55  # of a take's sound. Players are briefer in a race than in the warm-up
MOST_STRETCH, MOST_GAIN_DB = 0.04, 3.0  # nobody makes a sound twice alike. Both are assumptions
BREATH_S = 0.08  # a player's sound stops this long before their next
FADE_IN_S, FADE_OUT_S = 0.02, 0.06
OVER_NOISE_DB = 4.0  # below this a take has died away, and would add only a second helping of the room's noise
OWN_SPAN_S = 0.6  # to either side of an onset, in which a player's lips are those of that take
IDLE_SPAN_S = 0.4  # the same, for those who sat and watched the take


def hear_races(
    races: Sequence[StagedRace], quiet: AudioBlock, profile: Profile, rng: np.random.Generator
) -> list[list[Evidence]]:
    """One ear hears the races one after another. Each race's times are counted from its own reveal."""
    reveals_s, ends_s = [], [LEAD_IN_S]
    for race in races:
        reveals_s.append(ends_s[-1] + BEFORE_RACE_S - race.deeds[0].t)
        ends_s.append(reveals_s[-1] + race.deeds[-1].t + AFTER_RACE_S)
    ear = Ear(profile, {*ACTIONS, *(need for race in races for need in race.needs)})
    heard = [*ear.push(_mix(races, reveals_s, ends_s[-1], quiet, rng)), *ear.finish()]
    return [
        [_shifted(item, -reveal_s) for item in heard if start_s <= _time_s(item) < end_s]
        for reveal_s, (start_s, end_s) in zip(reveals_s, itertools.pairwise(ends_s), strict=True)
    ]


def see_race(
    race: StagedRace, takes: Sequence[CapturedTake], seats: int, lag_s: float, rng: np.random.Generator
) -> list[Evidence]:
    """Seats are seen apart, so each seat's part of a take can be moved by itself. `takes` supply the idle stretches.

    Gestures at other seats move with the take, since a slap may have shaken the camera or an arm strayed.
    """
    seen: list[Evidence] = []
    for deed in race.deeds:
        if deed.take.seen:
            seen += [_shifted(gesture, deed.t - deed.take.onset_s - lag_s) for gesture in deed.take.seen.gestures]
    for seat in range(seats):
        own = [deed for deed in race.deeds if deed.take.seat == seat]
        idle = [take for take in takes if take.seat != seat]
        found_s = _first_stroke_s(takes, seat)
        for start_s, end_s, deed in _stretches(own, idle, race.finish_s + 2 * RUNS_ON_S, rng):
            if shown := deed.take.seen:
                shown = replace(shown, unseen=[]) if deed.take.onset_s <= found_s else shown
                seen += _part_of(shown, seat, start_s, end_s, deed.t - deed.take.onset_s - lag_s)
    return sorted(seen, key=_time_s)


def _first_stroke_s(takes: Sequence[CapturedTake], seat: int) -> float:
    """Hands that rest out of view are `Unseen` until this take shows them coming into it. In play that is known."""
    by_hand = (take for take in takes if take.seat == seat and take.action in HAND_ACTIONS)
    return min((take.onset_s for take in by_hand if take.seen and take.seen.seat_seen == seat), default=-math.inf)


def _mix(
    races: Sequence[StagedRace],
    reveals_s: Sequence[float],
    length_s: float,
    quiet: AudioBlock,
    rng: np.random.Generator,
) -> AudioBlock:
    """At the ear's own rate, which is quicker to hear."""
    mix = np.zeros((round((length_s + 2 * LONGEST_S) * RATE_HZ), quiet.samples.shape[1]), np.float32)
    noise_power = np.zeros(len(mix), np.float32)  # that the takes bring with them, against the room's
    floor_db = np.median(levels_db(quiet), axis=0)
    sounds = {take: _sounding(take, floor_db) for take in {deed.take for race in races for deed in race.deeds}}
    for race, reveal_s in zip(races, reveals_s, strict=True):
        for deed in race.deeds:
            own_s = (other.t - deed.t for other in race.deeds if other.take.seat == deed.take.seat)
            longest_s = min([LONGEST_S, *(wait_s - BREATH_S for wait_s in own_s if wait_s > 0)])
            sound = sounds[deed.take]
            stretch = 1 + rng.uniform(-MOST_STRETCH, MOST_STRETCH)
            lead_s = (deed.take.onset_s - sound.start_s) * stretch
            samples = _resampled(sound, stretch)[: round((lead_s + longest_s) * RATE_HZ)]
            first = round((reveal_s + deed.t - lead_s) * RATE_HZ)
            gains = _fades(len(samples)) * 10 ** (rng.uniform(-MOST_GAIN_DB, MOST_GAIN_DB) / 20)
            mix[first : first + len(gains)] += samples * gains[:, None]
            noise_power[first : first + len(gains)] += gains**2
    room = _resampled(quiet)
    room = np.pad(room, ((0, max(0, len(mix) - len(room))), (0, 0)), "reflect")[: len(mix)]
    mix += room * np.sqrt(np.maximum(1 - noise_power, 0))[:, None]
    return AudioBlock(0.0, np.clip(mix[: round(length_s * RATE_HZ)], -1, 1), RATE_HZ)


def _sounding(take: CapturedTake, floor_db: np.ndarray) -> AudioBlock:
    """The take's sound, from just before its onset until it has died away."""
    assert take.clip is not None
    clip = cut(take.clip, take.onset_s - BEFORE_ONSET_S, take.onset_s + LONGEST_S)
    loud = np.flatnonzero((levels_db(clip) > floor_db + OVER_NOISE_DB).any(axis=1))
    return cut(clip, clip.start_s, clip.start_s + (loud[-1] + 1) * LEVEL_S + FADE_OUT_S) if len(loud) else clip


def _resampled(clip: AudioBlock, stretch: float = 1.0) -> Samples:
    """At RATE_HZ and `stretch` times as long. A microphone's steady offset is removed, or each take would add it."""
    return np.asarray(soxr.resample(clip.samples - clip.samples.mean(axis=0), clip.rate, RATE_HZ * stretch), np.float32)


def _fades(length: int) -> Samples:
    times_s = np.arange(length, dtype=np.float32) / RATE_HZ
    return np.asarray(np.minimum(np.minimum(times_s / FADE_IN_S, times_s[::-1] / FADE_OUT_S), 1), np.float32)


def _stretches(
    own: Sequence[StagedDeed], idle: Sequence[CapturedTake], until_s: float, rng: np.random.Generator
) -> Iterator[tuple[float, float, StagedDeed]]:
    """Covers one seat's race with its own takes, and the time before and after them with others' takes."""
    edges_s = [(earlier.t + later.t) / 2 for earlier, later in itertools.pairwise(own)]
    edges_s = [own[0].t - OWN_SPAN_S, *edges_s, own[-1].t + OWN_SPAN_S] if own else [until_s]
    yield from ((*span_s, deed) for span_s, deed in zip(itertools.pairwise(edges_s), own, strict=True))
    for from_s, to_s in ((-OWN_SPAN_S, edges_s[0]), (edges_s[-1], until_s)) if idle else ():
        for start_s in np.arange(from_s, to_s, 2 * IDLE_SPAN_S).tolist():
            watched = StagedDeed(start_s + IDLE_SPAN_S, idle[int(rng.integers(len(idle)))])
            yield start_s, min(start_s + 2 * IDLE_SPAN_S, to_s), watched


def _part_of(seen: SeenTake, seat: int, start_s: float, end_s: float, by_s: float) -> Iterator[Lips | Unseen]:
    for lips in seen.lips:
        if lips.seat == seat and start_s <= lips.t + by_s < end_s:
            yield replace(lips, t=lips.t + by_s)
    for unseen in seen.unseen:
        if unseen.seat == seat and unseen.start_s + by_s < end_s and unseen.end_s + by_s > start_s:
            yield Unseen(max(start_s, unseen.start_s + by_s), min(end_s, unseen.end_s + by_s), seat)


def _time_s(item: Evidence) -> float:
    return item.start_s if isinstance(item, Masked | Unseen | Gap) else item.t


def _shifted(item: Sound | Masked | Gesture, by_s: float) -> Evidence:
    if isinstance(item, Masked):
        return replace(item, start_s=item.start_s + by_s, end_s=item.end_s + by_s)
    return replace(item, t=item.t + by_s)
