"""Runs the live pipeline over a media file."""

import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from flipper.devices.media import MediaFile
from flipper.engine import Conditions, Engine, open_engine, rulings_over
from flipper.errors import BadInput, FlipperError
from flipper.events import (
    ACTIONS,
    HAND_ACTIONS,
    HISS,
    MOST_SEATS,
    Deed,
    Frame,
    Race,
    Ruling,
    Verdict,
)
from flipper.formats.profile_file import load_profile
from flipper.formats.rounds import read_rounds
from flipper.profile import Profile, Room
from flipper.sight.models import Models, fetch_models, progress_bar

AnyPath = str | PathLike[str]
Warn = Callable[[str], None]
_Found = TypeVar("_Found", Deed, Verdict)

FRAMES_FOR_FACES = (0, 46, 15)  # they are counted in four frames of the first second and a half


def deeds_in(
    path: AnyPath,
    seats: int | None,
    profile_path: AnyPath | None,
    warn: Warn = warnings.warn,
    *,
    equal_columns: bool = False,
) -> Iterator[Deed]:
    if seats is not None and not 1 <= seats <= MOST_SEATS:
        raise BadInput(f"There cannot be {seats} seats. Give a number from 1 to {MOST_SEATS}.")
    profile = _profile(profile_path, seats)
    media, models = _open(path, warn)
    with media:
        seated = profile is not None or models is not None
        profile = profile or Profile.plain(_faces_in(path, models) if models else 1)
        listen_for = (*ACTIONS, *profile.room.taught)
        engine = _engine_for(media, profile, models, listen_for, equal_columns=equal_columns)
        with closing(engine):
            for deed in _rulings(engine, media, []):
                if isinstance(deed, Deed):
                    yield deed if seated else replace(deed, seat=None)


def verdicts_on(
    path: AnyPath,
    rounds_path: AnyPath,
    profile_path: AnyPath | None,
    warn: Warn = warnings.warn,
    *,
    equal_columns: bool = False,
) -> Iterator[Verdict]:
    seats, races = read_rounds(Path(rounds_path))
    profile = _profile(profile_path, seats) or Profile.plain(seats)
    needs = {need for race in races for need in race.needs}
    if unknown := sorted(needs - {*ACTIONS, HISS, *profile.room.taught}):
        raise BadInput(
            f"{rounds_path} needs {unknown[0]!r}, which is none of {', '.join((*ACTIONS, HISS))}. Check the spelling,"
            " or teach it with `flipper calibrate` and give that --profile."
        )
    media, models = _open(path, warn)
    with media:
        if not media.has_sound and (unheard := sorted(needs - set(HAND_ACTIONS))):
            warn(f"{path} has no sound, so races that need {' or '.join(unheard)} can hardly be judged.")
        listen_for = {*ACTIONS, *needs}
        engine = _engine_for(media, profile, models, listen_for, equal_columns=equal_columns)
        engine.conditions = Conditions(rests_after_s=0.0)
        with closing(engine):
            verdicts = (ruling for ruling in _rulings(engine, media, races) if isinstance(ruling, Verdict))
            yield from islice(verdicts, len(races))  # what follows the last is not read
        for flaw in engine.flaws:
            warn(flaw.words)
        if late := [race.number for race in races if race.reveal_s > engine.now_s]:
            warn(f"{path} ends at {engine.now_s:.1f} s, before the reveal of round {late[0]}. Check the times.")


def on_one_thread(found: Iterator[_Found]) -> Iterator[_Found]:
    """On matrices this small, more of numpy's threads would only spin. The caller has them back between items."""
    libraries = ThreadpoolController()
    while True:
        with libraries.limit(limits=1):
            item = next(found, None)
        if item is None:
            return
        yield item


def _engine_for(
    media: MediaFile, profile: Profile, models: Models | None, listen_for: Collection[str], *, equal_columns: bool
) -> Engine:
    return open_engine(
        profile, sound=media.has_sound, models=models, equal_columns=equal_columns, listen_for=listen_for, signals=False
    )


def _rulings(engine: Engine, media: MediaFile, races: Sequence[Race]) -> Iterator[Ruling]:
    yield from rulings_over(engine, media, races)
    yield from engine.finish()


def _profile(path: AnyPath | None, seats: int | None) -> Profile | None:
    if path is None:
        return None if seats is None else Profile.plain(seats)
    profile = load_profile(Path(path))
    if seats not in (None, profile.seats):
        raise BadInput(f"{path} is a profile for {profile.seats} seats, not {seats}. Give one that matches, or none.")
    return profile


def _open(path: AnyPath, warn: Warn) -> tuple[MediaFile, Models | None]:
    media = MediaFile(Path(path))
    if not media.has_picture:
        return media, None
    from flipper.sight.nets import tried

    try:
        return media, tried(fetch_models(progress_bar))
    except FlipperError as error:
        media.close()
        if not media.has_sound:
            raise
        warn(f"{error} Going by ear alone.")
        return MediaFile(Path(path), picture=False), None


def _faces_in(path: AnyPath, models: Models) -> int:
    from flipper.sight.head import Head
    from flipper.sight.nets import Nets
    from flipper.sight.picture import Picture
    from flipper.sight.righting import Righting
    from flipper.sight.seating import at_the_table, survey

    counts = [1]
    with MediaFile(Path(path)) as media, closing(Nets(models, hands=False)) as nets:
        righting = Righting(Room(), nets)
        for frame in islice((item for item in media if isinstance(item, Frame)), *FRAMES_FOR_FACES):
            picture = Picture(frame.t, righting.push(frame.t, frame.pixels))
            faces = [face for face in survey(nets, picture, [], MOST_SEATS) if Head.find(nets, picture, face)]
            counts.append(len(at_the_table(faces, MOST_SEATS)))
    return min(max(counts), MOST_SEATS)
