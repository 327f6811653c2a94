"""Learns the players' voices and the seats' places from the warm-up, and reports which cues the table has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from flipper.events import ACTIONS, CALLS, CLAP, HISS, WHISTLE, AudioBlock
from flipper.hearing.measurements import (
    WHISTLE_PITCHES_HZ,
    Floats,
    Places,
    Rows,
    slaps_stray,
    voice_levels,
    with_slaps_stray,
)
from flipper.hearing.seats.excerpt import floor_db
from flipper.hearing.seats.layout import Direction, Layout
from flipper.hearing.seats.places import aligned, measure_places
from flipper.hearing.seats.voices import MOST_TAKES, TAKES, Pitches, Timbres, measure_pitch_hz, measure_voice_levels
from flipper.hearing.seats.wiring import DEAD
from flipper.profile import Player, Profile, Take

_SHORTEST_S = 0.1
_ALIKE_OCTAVES = 2 / 12  # whistles within a whole tone of each other are often confused
_CROWDED = 0.6  # of the usual step in direction from one seat to the next
_DISTINCT_VOICES = 1.0  # the players differ from each other as much as their own takes do


@dataclass(frozen=True)
class Survey:
    """What the warm-up found out about telling the seats apart by ear."""

    cues: frozenset[str] = frozenset()  # of "voice", "direction" and "nearness" (a microphone for each player)
    channels: int = 0  # 0 before any warm-up
    live: tuple[int, ...] = ()  # the channels that are microphones of their own
    dead: tuple[int, ...] = ()
    doubled: tuple[tuple[int, int], ...] = ()  # a copy, and the channel that it copies
    delays_s: tuple[float, ...] = ()  # by channel: how far its device lags the promptest
    whistle_alike: tuple[tuple[int, int], ...] = ()  # the seat that should go high, and the one that should go low
    crowded: frozenset[int] = frozenset()  # the seats whose direction is a neighbour's, or on the wrong side of it


def learn(profile: Profile, quiet: AudioBlock, takes: Sequence[Take]) -> Profile:
    """Keeps what these takes do not replace. One clap each is enough to find the seats again, in any order."""
    takes = _usable(takes)
    if not takes:
        return profile
    places = measure_places(takes, profile.seats, Places.read(profile.room.learned))
    layout = _layout(profile, places)
    learned = with_slaps_stray(places.write(profile.room.learned), layout.slaps_stray)
    profile = replace(profile, room=replace(profile.room, learned=learned))
    if not places.live:
        return profile
    has_quiet = quiet.samples.shape[1] == len(places.sources) and quiet.end_s - quiet.start_s > _SHORTEST_S
    return _with_voices(profile, layout, takes, quiet if has_quiet else None)


def survey(profile: Profile) -> Survey:
    distinct = any(timbres.separation > _DISTINCT_VOICES for timbres in timbres_of(profile).values())
    found = Survey(frozenset({"voice"} if distinct else ()), whistle_alike=_whistle_alike(profile))
    layout = layout_of(profile)
    if layout is None:
        return found
    sources, live = [int(source) for source in layout.places.sources], layout.places.live
    delays_s = dict(zip(live, layout.delays_s.tolist(), strict=True))
    return replace(
        found,
        cues=found.cues | {"direction" if isinstance(cue, Direction) else "nearness" for cue in layout.cues_for(CLAP)},
        channels=len(sources),
        crowded=_crowded(layout),
        live=tuple(live),
        dead=tuple(channel for channel, source in enumerate(sources) if source == DEAD),
        doubled=tuple((channel, source) for channel, source in enumerate(sources) if source not in (DEAD, channel)),
        delays_s=tuple(delays_s.get(source, 0.0) for source in sources),
    )


def layout_of(profile: Profile) -> Layout | None:
    places = Places.read(profile.room.learned)
    return None if places is None else _layout(profile, places)


def timbres_of(profile: Profile) -> dict[str, Timbres]:
    """By action, where at least two players have taught it."""
    actions = {*ACTIONS, *CALLS, HISS, *profile.room.taught}
    taught = {action: _takes_of(profile, voice_levels(action)) for action in actions}
    return {action: Timbres(takes) for action, takes in taught.items() if takes}


def pitches_of(profile: Profile) -> Pitches | None:
    takes_hz = _takes_of(profile, WHISTLE_PITCHES_HZ)
    return Pitches(takes_hz) if takes_hz else None


def _layout(profile: Profile, places: Places) -> Layout:
    return Layout(places, profile.seats, len(profile.room.microphones), slaps_stray(profile.room.learned))


def _usable(takes: Sequence[Take]) -> list[Take]:
    """Leaves out takes from before a change of microphone, and those that hold too little of their sound."""
    return [
        replace(take, clip=replace(take.clip, samples=np.nan_to_num(take.clip.samples, posinf=0, neginf=0)))
        for take in takes
        if take.clip.samples.shape[1] == takes[-1].clip.samples.shape[1]
        and take.clip.start_s <= take.onset_s < take.clip.end_s - _SHORTEST_S
    ]


def _takes_of(profile: Profile, stored: Rows) -> list[Floats | None]:
    takes = [stored.read(player.learned) for player in profile.players]
    return [own if len(own) else None for own in takes] if sum(len(own) > 0 for own in takes) >= 2 else []


def _with_voices(profile: Profile, layout: Layout, takes: Sequence[Take], quiet: AudioBlock | None) -> Profile:
    live = layout.places.live
    measured: list[dict[Rows, list[Floats]]] = [{} for _ in profile.players]
    for take in takes:
        rows = aligned(take, live, layout.delays_s.tolist())
        noise, until_s = (quiet, quiet.end_s) if quiet else (take.clip, take.onset_s)
        timbre = measure_voice_levels(rows, floor_db(noise, until_s, live))
        measured[take.seat].setdefault(voice_levels(take.action), []).append(timbre.during_db.ravel())
        if take.action == WHISTLE:
            measured[take.seat].setdefault(WHISTLE_PITCHES_HZ, []).append(measure_pitch_hz(rows))
    return replace(profile, players=tuple(map(_with_takes, profile.players, measured)))


def _with_takes(player: Player, measured: dict[Rows, list[Floats]]) -> Player:
    learned = player.learned
    for stored, takes in measured.items():
        # A lone take, or a short check's claps, add to what is known. More replace it, as for a higher whistle.
        adds = len(takes) == 1 or (stored == voice_levels(CLAP) and len(takes) < TAKES)
        learned = stored.write(learned, [*stored.read(learned), *takes][-MOST_TAKES:] if adds else takes[-TAKES:])
    return replace(player, learned=learned)


def _crowded(layout: Layout) -> frozenset[int]:
    crowded: set[int] = set()
    for cue in (cue for cue in layout.cues_for(CLAP) if isinstance(cue, Direction)):
        steps_s = np.diff(cue.lags_s) * np.sign(cue.lags_s[-1] - cue.lags_s[0])
        for seat in np.flatnonzero(steps_s < _CROWDED * np.percentile(steps_s, 75)).tolist():
            crowded |= {seat, seat + 1}
    return frozenset(crowded)


def _whistle_alike(profile: Profile) -> tuple[tuple[int, int], ...]:
    whistlers = [
        (float(np.median(np.log2(takes_hz))), seat)
        for seat, takes_hz in enumerate(_takes_of(profile, WHISTLE_PITCHES_HZ))
        if takes_hz is not None and WHISTLE not in profile.players[seat].stand_ins
    ]
    pairs = combinations(sorted(whistlers, reverse=True), 2)
    return tuple((high, low) for (above, high), (below, low) in pairs if above - below < _ALIKE_OCTAVES)
