"""Runs the senses over a bench scene once, and keeps what they said, so that fusion can be tried many times."""

import json
import pickle
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from flipper.devices.media import MediaFile
from flipper.engine.engine import ATTEND_BEFORE_S
from flipper.engine.steps import STEP_S, Stepper
from flipper.events import ACTIONS, AudioBlock, Evidence, Frame, Input, Race
from flipper.formats.rounds import read_rounds
from flipper.formats.script import read_script
from flipper.profile import Profile
from flipper.sight.models import fetch_models
from flipper.warmup.script_host import calibrate_from

SOUND_CONDITIONS = ("party", "clatter", "gate")
PICTURE_CONDITIONS = ("hidden", "slump", "shadow", "dim", "flicker", "exposure", "grey")
WATCHED_AFTER_S = 1.0  # past the true finish, by when the dealer has ruled and the eye rests
RATE = 100  # of the stand-in sound, which only keeps time
# For each push: its time, what was reported, and the watermark. The ear has one for each action.
Tape = list[tuple[float, list[Evidence], Any]]


class Playback:
    """Stands in for the ear or the eye."""

    def __init__(self, tape: Tape) -> None:
        self._tape, self.watermark_s = iter(tape), -np.inf

    def push(self, item: Input) -> list[Evidence]:
        _, reported, self.watermark_s = next(self._tape)
        return reported

    def watermark_of(self, action: str) -> float:
        return self.watermark_s[action] if isinstance(self.watermark_s, dict) else self.watermark_s

    def finish(self) -> list[Evidence]:
        return []


@dataclass(frozen=True)
class Scene:
    folder: Path
    profile: Profile
    races: list[Race]
    truths: list[dict[str, Any]]
    heard: Tape
    seen: Tape

    def senses(self) -> tuple[Any, Any]:
        return Playback(self.heard), Playback(self.seen) if self.seen else None

    def inputs(self) -> Iterator[Input]:
        noise, pixels = np.ones((round(STEP_S * RATE), 1), np.float32), np.zeros((1, 1, 3), np.uint8)
        blocks = [(t, AudioBlock(t, noise, RATE)) for t, _, _ in self.heard]
        frames = [(t, Frame(t, pixels)) for t, _, _ in self.seen]
        return (item for _, item in sorted(blocks + frames, key=lambda timed: timed[0]))


def load_scene(folder: Path, cache: Path) -> Scene:
    """Empty the cache's `heard` or `seen` folder when that sense changes."""
    races = read_rounds(folder / "rounds.json")[1]
    truths = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    profile, heard = _cached(cache / "heard", _clean_unless(SOUND_CONDITIONS, folder), _listen)
    seen: Tape = []
    if (folder / "races.mkv").exists():
        spans_s = [
            (race.reveal_s - ATTEND_BEFORE_S, min(race.deadline_s, truth["finish"] or np.inf) + WATCHED_AFTER_S)
            for race, truth in zip(races, truths, strict=True)
        ]
        watched, seen = _cached(
            cache / "seen", _clean_unless(PICTURE_CONDITIONS, folder), lambda scene: _watch(scene, spans_s)
        )
        players = [
            replace(seer, learned={**hearer.learned, **seer.learned})
            for seer, hearer in zip(watched.players, profile.players, strict=True)
        ]
        profile = Profile(tuple(players), watched.room)
    return Scene(folder, profile, races, truths, heard, seen)


def _clean_unless(conditions: Collection[str], folder: Path) -> Path:
    """A condition of the picture leaves the sound as it was, and the reverse, so the clean scene's tape serves."""
    track, condition, *_ = (*folder.parent.name.split("-"), "")
    clean = folder.parent.parent / track / folder.name
    return clean if condition in {*SOUND_CONDITIONS, *PICTURE_CONDITIONS} - {*conditions} and clean.exists() else folder


def _cached(cache: Path, folder: Path, make: Callable[[Path], tuple[Profile, Tape]]) -> tuple[Profile, Tape]:
    path = cache / "-".join(folder.resolve().parts[-3:])
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(make(folder)))
    return pickle.loads(path.read_bytes())


def _media(folder: Path, stem: str, picture: bool) -> MediaFile:
    return MediaFile(next(folder.glob(f"{stem}.*")), picture=picture)


def _warmed_up(folder: Path, picture: bool) -> Profile:
    with _media(folder, "warm-up", picture) as media:
        return calibrate_from(media, read_script(folder / "script.json"), fetch_models() if picture else None).profile


def _listen(folder: Path) -> tuple[Profile, Tape]:
    from flipper.hearing.ear import Ear

    profile, stepper, tape = _warmed_up(folder, picture=False), Stepper(sound=True, picture=False), []
    ear = Ear(profile, ACTIONS)
    with _media(folder, "races", picture=False) as media:
        for step in (step for item in media for step in stepper.push(item)):
            reported = [found for block in step.blocks for found in ear.push(block)]
            tape.append((step.end_s - STEP_S, reported, {action: ear.watermark_of(action) for action in ACTIONS}))
    return profile, tape


def _watch(folder: Path, racing_s: list[tuple[float, float]]) -> tuple[Profile, Tape]:
    from flipper.sight.eye import Eye

    profile = _warmed_up(folder, picture=True)
    with (
        _media(folder, "races", picture=True) as media,
        closing(Eye(profile, fetch_models(), equal_columns=True)) as eye,
    ):
        tape: Tape = []
        for frame in (item for item in media if isinstance(item, Frame)):
            eye.racing = any(start_s <= frame.t <= end_s for start_s, end_s in racing_s)
            tape.append((frame.t, [*eye.push(frame)], eye.watermark_s))
        return profile, tape
