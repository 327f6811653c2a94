"""Runs the senses over a bench scene once, and keeps what they said, so that fusion can be tried many times."""

import argparse
import json
import math
import pickle
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from flipper.dealer.race_dealer import RaceDealer
from flipper.devices.media import MediaFile
from flipper.engine.engine import ATTEND_BEFORE_S
from flipper.engine.steps import ROUNDING_S, Stepper
from flipper.events import ACTIONS, BLOW, STEP_S, AudioBlock, Evidence, Frame, Gesture, Input, Race, end_of
from flipper.formats.rounds import read_rounds
from flipper.formats.script import read_script
from flipper.hearing.ear import Ear
from flipper.profile import Profile
from flipper.sight.eye import Eye
from flipper.sight.models import fetch_models
from flipper.sight.view import SightView
from flipper.warmup.script_host import calibrate_from
from training.sight.left_out import leaving_out

SOUND_CONDITIONS = {"party", "clatter", "gate", "duck", "pump", "fan", "thump", "swap"}
PICTURE_CONDITIONS = {"hidden", "slump", "shadow", "dim", "flicker", "exposure", "grey"}
AFTER_THE_WARM_UP = {"party", "clatter", "slump", "duck", "fan", "swap"}
WATCHED_AFTER_S = 1.3  # past the true finish, by when the dealer has ruled even with the needs withheld
RATE = 100  # of the stand-in sound, which only keeps time
# For each push: when it ended, what was reported, and the watermarks. The ear has one for each action.
# The eye has one for any, and its unripe gestures beside it.
Tape = list[tuple[float, list[Evidence], Any]]
Kept = TypeVar("Kept")


class Playback:
    """Stands in for the ear or the eye."""

    recovery_s, view = 0.0, SightView()

    def __init__(self, tape: Tape) -> None:
        self._tape = deque(tape)
        self._watermarks_s: dict[str, float] = dict.fromkeys((*ACTIONS, "any"), -math.inf)
        self.unripe: list[Gesture] = []

    @property
    def watermark_s(self) -> float:
        return min(self._watermarks_s.values())

    def push(self, item: Input) -> list[Evidence]:
        found = []
        while self._tape and self._tape[0][0] <= end_of(item) + ROUNDING_S:
            _, reported, marks = self._tape.popleft()
            self._watermarks_s, self.unripe = (marks, []) if isinstance(marks, dict) else marks
            found += reported
        return found

    def watermark_of(self, action: str) -> float:
        return self._watermarks_s[action]

    def note_speaker(self, start_s: float, end_s: float) -> None:
        """No speaker sounded on the tape."""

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
        blocks = [(t - STEP_S, AudioBlock(t - STEP_S, noise, RATE)) for t, _, _ in self.heard]
        frames = [(t, Frame(t, pixels)) for t, _, _ in self.seen]
        return (item for _, item in sorted(blocks + frames, key=lambda timed: timed[0]))


def add_scene_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenes", nargs="+", type=Path, help="scenes, or the tracks that --build-only printed")
    parser.add_argument("--ear", type=Path, required=True, help="a folder for the tapes of this version of hearing")
    parser.add_argument("--eye", type=Path, help="the same for sight. Without it there is no camera")
    left_out = (
        "the corpus, and the folder of sight's training. Real people are then seen by networks that left them out"
    )
    parser.add_argument("--left-out", nargs=2, type=Path, metavar="DIR", help=left_out)


def scenes_from(options: argparse.Namespace) -> Iterator[Scene]:
    truths = (truth for folder in options.scenes for truth in sorted(folder.glob("**/truth.json")))
    for truth in truths:
        with leaving_out(*options.left_out, truth) if options.left_out else nullcontext():
            scene = load_scene(truth.parent, options.ear, options.eye)
        yield scene


def load_scene(folder: Path, ear_cache: Path, eye_cache: Path | None) -> Scene:
    """Runs only a sense that has no tape in its cache, so empty that when the sense changes. None is no camera."""
    seats, races = read_rounds(folder / "rounds.json")
    truths = json.loads((folder / "truth.json").read_text(encoding="utf-8"))

    def warmed_up(cache: Path, conditions: set[str], picture: bool) -> Profile:
        scene = _clean_unless(conditions - AFTER_THE_WARM_UP, folder)
        if not (scene / "script.json").exists():
            return Profile.plain(seats)
        return _cached(cache, scene, "profile", lambda: _warm_up(scene, picture))

    profile, scene = warmed_up(ear_cache, SOUND_CONDITIONS, picture=False), _clean_unless(SOUND_CONDITIONS, folder)
    heard = _cached(ear_cache, scene, "tape", lambda: _listen(scene, profile))
    if eye_cache is None or not (folder / "races.mkv").exists():
        return Scene(folder, profile, races, truths, heard, [])

    watched, scene = warmed_up(eye_cache, PICTURE_CONDITIONS, picture=True), _clean_unless(PICTURE_CONDITIONS, folder)
    spans_s = [
        (
            RaceDealer(race).start_s - ATTEND_BEFORE_S,
            (race.needs and truth["finish"] or race.deadline_s) + WATCHED_AFTER_S,
        )
        for race, truth in zip(races, truths, strict=True)
    ]
    seen = _cached(eye_cache, scene, "tape", lambda: _watch(scene, watched, spans_s))
    players = [
        replace(hearer, lips_lead_s=seer.lips_lead_s, learned={**hearer.learned, **seer.learned})
        for seer, hearer in zip(watched.players, profile.players, strict=True)
    ]
    return Scene(folder, Profile(tuple(players), watched.room), races, truths, heard, seen)


def _clean_unless(conditions: Collection[str], folder: Path) -> Path:
    """A condition of the picture leaves the sound as it was, and the reverse, so the clean scene's tape serves."""
    track, condition, *_ = (*folder.parent.name.split("-"), "")
    clean = folder.parent.parent / track / folder.name
    harmless = condition in SOUND_CONDITIONS | PICTURE_CONDITIONS and condition not in conditions
    return clean if harmless and clean.exists() else folder


def _cached(cache: Path, scene: Path, suffix: str, make: Callable[[], Kept]) -> Kept:
    path = cache / f"{'-'.join(scene.resolve().parts[-3:])}.{suffix}"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(make()))
    return pickle.loads(path.read_bytes())


def _media(scene: Path, stem: str, picture: bool) -> MediaFile:
    return MediaFile(next(scene.glob(f"{stem}.*")), picture=picture)


def _warm_up(scene: Path, picture: bool) -> Profile:
    with _media(scene, "warm-up", picture) as media:
        return calibrate_from(media, read_script(scene / "script.json"), fetch_models() if picture else None).profile


def _listen(scene: Path, profile: Profile) -> Tape:
    ear, stepper, tape = Ear(profile, (*ACTIONS, BLOW)), Stepper(sound=True, picture=False), []
    with _media(scene, "races", picture=False) as media:
        for step in (step for item in media for step in stepper.push(item)):
            reported: list[Evidence] = [found for block in step.blocks for found in ear.push(block)]
            watermarks_s = {action: ear.watermark_of(action) for action in ACTIONS}
            tape.append((step.end_s, reported, watermarks_s | {"any": ear.watermark_s}))
    return tape


def _watch(scene: Path, profile: Profile, racing_s: list[tuple[float, float]]) -> Tape:
    tape: Tape = []
    with _media(scene, "races", picture=True) as media, closing(Eye(profile, fetch_models(), signals=False)) as eye:
        for frame in (item for item in media if isinstance(item, Frame)):
            eye.racing = any(start_s <= frame.t <= end_s for start_s, end_s in racing_s)
            tape.append((frame.t, [*eye.push(frame)], ({"any": eye.watermark_s}, eye.unripe)))
    return tape
