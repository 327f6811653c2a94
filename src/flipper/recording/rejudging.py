"""Runs a recording's races through the pipeline again."""

import math
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from flipper.dealer.timing import FALSE_START_BEFORE_S
from flipper.engine import Conditions, Engine, open_engine, rulings_over
from flipper.errors import BadInput
from flipper.events import ACTIONS, HISS, Input, Race, Ruling, Tick, Verdict
from flipper.profile import Profile
from flipper.recording.footage import Footage, as_played, open_film
from flipper.recording.reader import Recording

if TYPE_CHECKING:
    from flipper.sight.models import Models

AHEAD_S = 1.0  # keys are taken from this long before a race


def rejudge(recording: Recording, profile: Profile, models: "Models | None") -> Iterator[Verdict]:
    """A new verdict for each race that had one, unless its sound and picture were cut off."""
    _check(recording, profile)
    races = sorted((recording.races[number] for number in recording.verdicts), key=lambda race: race.reveal_s)
    if not (recording.hearing or recording.sight):
        for race in races:
            yield from _by_keys(recording, profile, race)
        return
    ends_s = [*recording.films_s[1:], math.inf]
    for index, (start_s, end_s) in enumerate(zip(recording.films_s, ends_s, strict=False)):
        filmed = [race for race in races if start_s <= race.reveal_s < end_s]
        if not filmed or not (film := open_film(recording, index, picture=models is not None)):
            continue
        races = [race for race in races if not start_s <= race.reveal_s < end_s]
        listen_for = recording.listen_for
        engine = open_engine(profile, sound=recording.hearing, models=models, listen_for=listen_for, signals=False)
        engine.conditions = Conditions(hearing=film.has_sound, key_seats=frozenset(key.seat for key in recording.keys))
        with film, closing(engine):
            yield from _by_film(recording, engine, as_played(recording, index, film), filmed)


def _check(recording: Recording, profile: Profile) -> None:
    if profile.seats != (seats := recording.profile.seats):
        raise BadInput(
            f"That profile is for {profile.seats} seats, and the recording has {seats}. Give one that matches."
        )
    known = {*ACTIONS, HISS, *recording.profile.room.taught}
    for race in recording.races.values():
        if unknown := sorted(set(race.needs) - known - set(recording.listen_for)):
            raise BadInput(
                f"{recording.path} has a race for {unknown[0]!r}, which nobody listened for. Remove its line."
            )
    needs = {need for race in recording.races.values() for need in race.needs}
    if untaught := sorted(needs & set(recording.profile.room.taught) - {HISS, *profile.room.taught}):
        raise BadInput(f"That profile has not been taught {untaught[0]!r}, which this game needs. Give one that has.")


def _by_film(recording: Recording, engine: Engine, footage: Iterable[Footage], races: list[Race]) -> Iterator[Verdict]:
    first_s = races[0].reveal_s - FALSE_START_BEFORE_S - AHEAD_S
    keys = (key for key in recording.keys if key.t >= first_s)
    for count, verdict in enumerate(_verdicts(rulings_over(engine, footage, races, keys, recording.speaker_s)), 1):
        yield verdict
        if count == len(races):
            return
    for verdict in _verdicts(engine.finish()):
        if engine.now_s >= recording.verdicts[verdict.round].decided_at_s:
            yield verdict


def _by_keys(recording: Recording, profile: Profile, race: Race) -> Iterator[Verdict]:
    """A table with no devices has no film."""
    start_s = race.reveal_s - FALSE_START_BEFORE_S - AHEAD_S
    end_s = min(race.deadline_s, recording.verdicts[race.number].decided_at_s) + AHEAD_S
    keys = sorted((key for key in recording.keys if start_s <= key.t <= end_s), key=lambda key: key.t)
    engine = open_engine(profile, sound=False, models=None, listen_for=recording.listen_for)
    engine.open(race)
    items: list[Input] = [Tick(max(0.0, start_s)), *keys, Tick(end_s)]
    for item in items:
        yield from _verdicts(engine.push(item))
    yield from _verdicts(engine.finish())


def _verdicts(rulings: Iterable[Ruling]) -> Iterator[Verdict]:
    return (ruling for ruling in rulings if isinstance(ruling, Verdict))
